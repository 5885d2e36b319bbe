package head

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"gattina/internal/lexical"
)

// FileName is the name of the head in a folder that holds one. The file is one
// line of JSON, then the cells of the head's tables, which are used where they lie,
// and then the adapter of a tuned head.
const FileName = "gattina.head"

// tables returns the head's tables in the order of their cells.
func (h *Head) tables() []*lexical.Table {
	tables := []*lexical.Table{&h.Grammar}
	if h.Task == HA {
		tables = append(tables, &h.Commonness)
	}
	if h.Task == HA && h.Format > 1 {
		tables = append(tables, &h.InTitles, &h.Frames)
	}
	for i := range h.Experts {
		tables = append(tables, &h.Experts[i].Style)
	}
	return tables
}

func (h *Head) checksum() (sum uint32) {
	var buffer [32 << 10]byte // spares a copy of each table
	for _, t := range h.tables() {
		for cells := t.Cells(); cells != ""; {
			n := copy(buffer[:], cells)
			sum, cells = crc32.Update(sum, crc32.IEEETable, buffer[:n]), cells[n:]
		}
	}
	return sum
}

func (h Head) header(embedded bool) (string, error) {
	h.Checksum, h.Embedded = h.checksum(), embedded
	line, err := json.Marshal(h)
	return string(line) + "\n", err
}

func cells(tables []*lexical.Table) string {
	var b strings.Builder
	for _, t := range tables {
		b.WriteString(t.Cells())
	}
	return b.String()
}

// Marshal returns the head's file.
func (h *Head) Marshal() (string, error) {
	header, err := h.header(false)
	file := header + cells(h.tables())
	if h.Tuning != nil {
		file += h.Tuning.adapter
	}
	return file, err
}

var errDamaged = errors.New("the head is cut off or damaged; copy or train it again")

// Parse reads the file of a head.
func Parse(file string) (*Head, error) {
	header, rest, _ := strings.Cut(file, "\n")
	var h Head
	err := json.Unmarshal([]byte(header), &h)
	if h.Format > Format {
		return nil, fmt.Errorf("the head has format %d, and this release reads up to %d; upgrade gattina", h.Format, Format)
	}
	if err != nil || h.Format < 1 || h.Task != HA && h.Task != NS {
		return nil, errDamaged
	}
	tables := h.tables()
	if h.Embedded {
		_, _ = tables[0].Take(grammarCells) // the checksum notices a failure
		tables, rest = tables[1:], map[string]string{HA: haCells, NS: nsCells}[h.Task]
	}
	for _, t := range tables {
		var whole bool
		if rest, whole = t.Take(rest); !whole {
			return nil, errDamaged
		}
	}
	if h.Tuning != nil && h.Encoder != "" && h.Tuning.Size == len(rest) {
		h.Tuning.adapter, rest = rest, ""
	} else if h.Tuning != nil {
		return nil, errDamaged
	}
	if h.Format == 1 && h.Task == HA {
		h.nameFormat1Inputs()
	}
	if rest != "" || h.Grammar.Cells() == "" || h.Checksum != 0 && h.Checksum != h.checksum() || !h.consistent() {
		return nil, errDamaged
	}
	return &h, nil
}

func (h *Head) consistent() bool {
	if h.Task == NS {
		otherSize := func(e Expert) bool {
			return len(e.Meaning) != len(h.Experts[0].Meaning) || h.Format > 1 && len(e.Meaning) > 0
		}
		return len(h.Experts) > 0 && !slices.ContainsFunc(h.Experts, otherSize) && (h.Encoder != "" || h.Dimensions() == 0)
	}
	known := knownInputs(h.Match, pairInputs) && knownInputs(h.Tricks, pairInputs) && knownInputs(h.Reworded, pairInputs)
	return known && knownInputs(h.Terms, termInputs) && len(h.Match.Inputs) > 0
}

// Hash identifies the file of a head.
func Hash(file string) string {
	sum := sha256.Sum256([]byte(file))
	return hex.EncodeToString(sum[:])
}

// TaskOf returns the task of a head's file of any format, or "" if it is no such file.
func TaskOf(file string) string {
	var h struct{ Task string }
	header, _, _ := strings.Cut(file, "\n")
	_ = json.Unmarshal([]byte(header), &h)
	return h.Task
}
