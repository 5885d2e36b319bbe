//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// SDOT multiplies signed bytes.
type activationByte = int8

const lowestByte = -128

// NEON multiplies no more int16 than float32 in one instruction, so Accurate is float32.
func assemblySets() (sets []*Set) {
	if cpu.ARM64.HasASIMDDP {
		sets = append(sets, newSet("neon-dot", &rowsNEON, float32NEON, float32NEON, int8NEON, float32NEON))
	}
	return append(sets, newSet("neon", &rowsNEON, float32NEON, float32NEON, float32NEON, float32NEON))
}
