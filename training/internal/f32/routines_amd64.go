package f32

import "golang.org/x/sys/cpu"

// supported lists the routines that this processor runs, fastest first.
func supported() []routines {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []routines{plain}
	}
	avx2 := routines{
		name:         "avx2",
		tiles:        []tile{{16, tile16AVX2}, {8, tile8AVX2}},
		combines:     []combiner{{80, combine80AVX2}, {32, combine32AVX2}, {8, combine8AVX2}},
		transpose:    transposeAVX2,
		dot:          dotAVX2,
		addScaled:    addScaledAVX2,
		scale:        scaleAVX2,
		rectify:      rectifyAVX2,
		gate:         gateAVX2,
		pool:         poolAVX2,
		unpool:       unpoolAVX2,
		gaussianStep: gaussianStepAVX2,
		signStep:     signStepAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ {
		return []routines{avx2, plain}
	}
	// Only the products gain much from wider vectors.
	avx512 := avx2
	avx512.name = "avx512"
	avx512.tiles = []tile{{64, tile64AVX512}, {48, tile48AVX512}, {32, tile32AVX512}, {16, tile16AVX512}}
	avx512.combines = []combiner{{160, combine160AVX512}, {64, combine64AVX512}, {16, combine16AVX512}, {8, combine8AVX2}}
	return []routines{avx512, avx2, plain}
}
