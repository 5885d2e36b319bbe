package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A file collects the assembly and the Go declarations of one architecture.
type file struct {
	functions, data, declarations strings.Builder

	types     *types.Package
	constants map[uint32]bool
	frame
}

// A frame is the state of the function being written.
type frame struct {
	prologue, code   strings.Builder
	labels           int
	arguments        map[string]int // offsets, by the names that go vet expects
	vectors, scalars int            // registers in use
	mostVectors      int
	loaded           []uint32 // constants held in registers
}

// newFile reads the types that the kernels take from a Go source file.
func newFile(source string) (*file, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, source, nil, 0)
	if err != nil {
		return nil, err
	}
	pkg, err := new(types.Config).Check("kernel", positions, []*ast.File{parsed}, nil)
	return &file{types: pkg, constants: map[uint32]bool{}}, err
}

// function writes a function with the given Go parameters.
func (f *file) function(m machine, name, parameters string, body func()) {
	signature, err := types.Eval(token.NewFileSet(), f.types, token.NoPos, "func("+parameters+")")
	if err != nil {
		panic(err)
	}
	f.frame = frame{arguments: map[string]int{}}
	size := 0
	for p := range signature.Type.(*types.Signature).Params().Variables() {
		size = f.layOut(p.Name(), p.Type(), size)
	}
	fmt.Fprintf(&f.declarations, "\n//go:noescape\nfunc %s(%s)\n", name, parameters)
	body()
	m.leave()
	fmt.Fprintf(&f.functions, "\n// func %s(%s)\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n%s%s", name, parameters, size, &f.prologue, &f.code)
}

// layOut records where an argument lies, and returns the next offset. Only a last one may be a float32.
func (f *file) layOut(name string, t types.Type, offset int) int {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			offset = f.layOut(name+"_"+field.Name(), field.Type(), offset)
		}
		return offset
	case *types.Slice:
		name += "_base"
	}
	f.arguments[name] = offset
	return offset + int(types.SizesFor("gc", "amd64").Sizeof(t))
}

// argument returns the operand for a parameter or a field of one, such as "x.Rows". A slice gives its address.
func (f *file) argument(path string) string {
	name := strings.ReplaceAll(path, ".", "_")
	for _, name := range []string{name, name + "_base"} {
		if offset, ok := f.arguments[name]; ok {
			return fmt.Sprintf("%s+%d(FP)", name, offset)
		}
	}
	panic("no argument " + path)
}

// scope frees the registers that body takes.
func (f *file) scope(body func()) {
	vectors, scalars := f.vectors, f.scalars
	body()
	f.vectors, f.scalars = vectors, scalars
}

func (f *file) emit(format string, args ...any) { fmt.Fprintf(&f.code, "\t"+format+"\n", args...) }

func (f *file) newLabel(purpose string) string {
	f.labels++
	return fmt.Sprint(purpose, f.labels)
}

func (f *file) place(label string) { fmt.Fprintf(&f.code, "\n%s:\n", label) }

// Vectors take the registers from the first up, and constants from the last of 32 down.
func (f *file) takeVector(registers int) int {
	f.mostVectors = max(f.mostVectors, f.vectors+1)
	return take(&f.vectors, registers-len(f.loaded))
}

// hold returns the register of a constant. The prologue fills it with load, a format of the bits and the register.
func (f *file) hold(bits uint32, load string) int {
	if !slices.Contains(f.loaded, bits) {
		fmt.Fprintf(&f.prologue, load, bits, 31-len(f.loaded))
		f.loaded = append(f.loaded, bits)
	}
	if f.mostVectors+len(f.loaded) > 32 {
		panic("out of registers")
	}
	return 31 - slices.Index(f.loaded, bits)
}

// take returns the next free one of limit registers.
func take(used *int, limit int) int {
	if *used == limit {
		panic("out of registers")
	}
	*used++
	return *used - 1
}
