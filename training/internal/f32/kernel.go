// Package f32 holds the float32 loops that training spends its time in.
//
// Each runs as AVX-512 or AVX2 assembly where the processor has it, and as a
// plain Go twin elsewhere. The two kinds of assembly give the same bits. The
// twins of Multiply, Combine and Dot differ from them by rounding, and the
// other twins match exactly. Every function checks its operands' extents before
// the assembly sees them, and panics if they do not fit.
package f32

import "unsafe"

//go:generate go run -C generate . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg f32

// routines is one processor's inner loops. They do not check their operands.
type routines struct {
	name     string
	tiles    []tile     // widest first
	combines []combiner // widest first

	// These take a multiple of lanes values, and dot and gaussianStep one of block.
	transpose    func(dst []float32, dstStride int, src []float32, srcStride, cols int)
	dot          func(a, b []float32) float64
	addScaled    func(dst, src []float32, factor float32)
	scale        func(dst []float32, factor float32)
	rectify      func(dst []float32)
	gate         func(dst, src, open []float32)
	pool         func(dst []float32, winners []int32, top, bottom, bias []float32, windows int)
	unpool       func(top, bottom, src []float32, winners []int32, channels, windows int)
	gaussianStep func(state *[4][lanes]uint32, params, grad []float32, eta, sigma float32)
	signStep     func(state *[4][lanes]uint32, params, grad []float32, eta, gain float32)
}

const (
	lanes = 8
	block = 16
)

var plain = routines{
	name:         "go",
	tiles:        []tile{{16, tile16Go}},
	transpose:    transposeGo,
	dot:          dotGo,
	addScaled:    addScaledGo,
	scale:        scaleGo,
	rectify:      rectifyGo,
	gate:         gateGo,
	pool:         poolGo,
	unpool:       unpoolGo,
	gaussianStep: gaussianStepGo,
	signStep:     signStepGo,
}

// active is the fastest set that this processor runs.
var active = supported()[0]

// Name says which routines run here: "avx512", "avx2" or "go".
func Name() string { return active.name }

// Floats allocates n zeros at the start of a cache line, so that no vector of
// an aligned row straddles two.
func Floats(n int) []float32 {
	values := make([]float32, n+block)
	skip := int(-uintptr(unsafe.Pointer(&values[0])) % (4 * block) / 4)
	return values[skip : skip+n : skip+n]
}

// Padded rounds a number of columns up to one that Multiply handles at full speed.
func Padded(n int) int { return (n + block - 1) &^ (block - 1) }
