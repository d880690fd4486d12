// Generate writes the assembly of package f32. It is a module of its own so
// that avo is no dependency of lemmacheck. Run it with go generate in the
// parent folder, whose plain Go twins say what each routine computes.
//
// Operands are in Go's order: the sources reversed, then the destination.
package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is a width of vector.
type isa struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
}

var (
	avx2   = isa{"AVX2", 8, asm.YMM}
	avx512 = isa{"AVX512", 16, asm.ZMM}
)

func main() {
	for vectors := 1; vectors <= 2; vectors++ {
		tile(avx2, vectors)
	}
	for vectors := 1; vectors <= 4; vectors++ {
		tile(avx512, vectors)
	}
	for _, vectors := range []int{1, 4, 10} {
		combine(avx2, vectors)
		combine(avx512, vectors)
	}
	transpose()
	dot()
	addScaled()
	scale()
	rectify()
	gate()
	pool()
	unpool()
	gaussianStep()
	signStep()
	asm.Generate()
}

func begin(name, signature string) {
	asm.TEXT(name, asm.NOSPLIT, signature)
	asm.Pragma("noescape")
}

func end() {
	asm.VZEROUPPER()
	asm.RET()
}

func integer(param string) reg.Register { return asm.Load(asm.Param(param), asm.GP64()) }
func base(param string) reg.Register    { return asm.Load(asm.Param(param).Base(), asm.GP64()) }
func length(param string) reg.Register  { return asm.Load(asm.Param(param).Len(), asm.GP64()) }

// at is the address of p[i] for four-byte elements.
func at(p, i reg.Register) operand.Mem { return operand.Mem{Base: p, Index: i, Scale: 4} }

// advance moves each pointer on by n four-byte elements.
func advance(n reg.Register, pointers ...reg.Register) {
	for _, p := range pointers {
		asm.LEAQ(at(p, n), p)
	}
}

// loop runs body for i = 0, step, ... while i < n.
func loop(label string, n reg.Register, step int, body func(i reg.Register)) {
	i := asm.GP64()
	asm.XORQ(i, i)
	asm.CMPQ(i, n)
	asm.JGE(operand.LabelRef(label + "_done"))
	asm.Label(label)
	body(i)
	asm.ADDQ(operand.Imm(uint64(step)), i)
	asm.CMPQ(i, n)
	asm.JL(operand.LabelRef(label))
	asm.Label(label + "_done")
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	asm.VXORPS(v, v, v)
	return v
}

func (s isa) zeros(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = s.zero()
	}
	return vectors
}

func (s isa) load(from operand.Mem) reg.VecVirtual {
	v := s.vector()
	asm.VMOVUPS(from, v)
	return v
}

func (s isa) broadcast(from operand.Mem) reg.VecVirtual {
	v := s.vector()
	asm.VBROADCASTSS(from, v)
	return v
}

// nth is the address of the nth vector from m.
func (s isa) nth(m operand.Mem, n int) operand.Mem { return m.Offset(4 * s.lanes * n) }

// scalar broadcasts a float32 parameter.
func scalar(param string) reg.VecVirtual {
	p, err := asm.Param(param).Resolve()
	if err != nil {
		panic(err)
	}
	return avx2.broadcast(p.Addr)
}

// apply puts the result of an AVX2 instruction in a new register.
func apply(instruction func(...operand.Op), sources ...operand.Op) reg.VecVirtual {
	v := asm.YMM()
	instruction(append(sources, v)...)
	return v
}

var constants = map[uint32]operand.Mem{}

// word is an AVX2 vector in memory with bits in every lane.
func word(bits uint32) operand.Mem {
	if _, ok := constants[bits]; !ok {
		constants[bits] = asm.GLOBL(fmt.Sprintf("lanes%08x", bits), asm.RODATA|asm.NOPTR)
		for offset := 0; offset < 32; offset += 8 {
			asm.DATA(offset, operand.U64(uint64(bits)<<32|uint64(bits)))
		}
	}
	return constants[bits]
}

func number(x float32) operand.Mem { return word(math.Float32bits(x)) }

// Predicates of VCMPPS.
const (
	unordered = operand.U8(0x03)
	notEqual  = operand.U8(0x04) // true of NaN
	less      = operand.U8(0x11)
)
