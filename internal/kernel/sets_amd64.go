//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// x86 multiplies unsigned bytes by signed ones.
type activationByte = uint8

const lowestByte = 0

func assemblySets() (sets []*Set) {
	x := cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return nil
	}
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL {
		if x.HasAVX512VNNI {
			paired := pairedAVX512VNNI
			paired.crossTerms, paired.step = crossTermsAVX512, 12 // crossTerms takes four turns at once
			sets = []*Set{
				newSet("avx512-vnni", &rowsAVX512, float32AVX512, int16AVX512VNNI, int8AVX512VNNI, int16AVX512VNNI),
				newSet("avx512-vnni-paired", &rowsAVX512, float32AVX512, paired, int8AVX512VNNI, int16AVX512VNNI),
			}
			if isAMD() {
				sets[0], sets[1] = sets[1], sets[0]
			}
		}
		sets = append(sets, newSet("avx512", &rowsAVX512, float32AVX512, int16AVX512, int8AVX512, int16AVX512))
	}
	if x.HasAVXVNNI {
		sets = append(sets, newSet("avx2-vnni", &rowsAVX2, float32AVX2, int16AVX2VNNI, int8AVX2VNNI, int16AVX2VNNI))
	}
	return append(sets, newSet("avx2", &rowsAVX2, float32AVX2, int16AVX2, int8AVX2, int16AVX2))
}

func isAMD() bool
