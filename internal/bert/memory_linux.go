package bert

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocateWeights asks for huge pages: every text streams through all the
// weights, and the CPU's prefetcher stops at the end of each page.
func allocateWeights(n int) []float32 {
	memory := make([]float32, n)
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&memory[0])), 4*n), unix.MADV_HUGEPAGE) // only a hint
	return memory
}
