package sdp

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// allowance is a meter that never interrupts.
type allowance int64

func (a *allowance) Spend(work int64) { *a -= allowance(work) }
func (a *allowance) Left() int64      { return int64(*a) }
func (a *allowance) Poll()            {}

func plenty() Meter { return new(allowance(1 << 40)) }

// hankel asks that a polynomial in one variable, times block 1, be the quadratic form of block 0 in the powers.
func hankel(coefs []int64) *Program {
	n := len(coefs)/2 + 1
	p := &Program{Blocks: []Block{{Size: n}, {Size: 1}}, Positive: []int{1}, Rows: make([][]Term, len(coefs))}
	for k, c := range coefs {
		for i := max(0, k-n+1); i <= k/2; i++ {
			p.Rows[k] = append(p.Rows[k], Term{0, i, k - i, big.NewRat(int64(min(2, 1+k-2*i)), 1)})
		}
		if c != 0 {
			p.Rows[k] = append(p.Rows[k], Term{Block: 1, Coef: big.NewRat(-c, 1)})
		}
	}
	return p
}

func times(p, q []int64) []int64 {
	product := make([]int64, len(p)+len(q)-1)
	for i, a := range p {
		for j, b := range q {
			product[i+j] += a * b
		}
	}
	return product
}

// A polynomial with a double root is a sum of squares only on the boundary of the cone.
func TestDoubleRootsAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := []int64{rapid.Int64Range(-3, 3).Draw(t, "root"), rapid.Int64Range(1, 3).Draw(t, "slope")}
		coefs := times(times(line, line), []int64{3, rapid.Int64Range(-2, 2).Draw(t, "tilt"), 1, 0, 2})
		p := hankel(coefs)
		solution, err := Exact(plenty(), p)
		if err != nil || solution.Value(1).Sign() <= 0 {
			t.Fatalf("%v: %v", coefs, err)
		}
		for k, row := range p.Rows {
			sum := new(big.Rat)
			for _, term := range row {
				for _, s := range solution[term.Block] {
					product := new(big.Rat).Mul(s.Vector[term.I], s.Vector[term.J])
					if sum.Add(sum, product.Mul(product, s.Weight).Mul(product, term.Coef)); s.Weight.Sign() <= 0 {
						t.Fatalf("%v: a square has the weight %v", coefs, s.Weight)
					}
				}
			}
			if sum.Sign() != 0 {
				t.Fatalf("%v: coefficient %d is off by %v", coefs, k, sum)
			}
		}
		for i := range coefs {
			coefs[i] *= 1000
		}
		coefs[0]--
		if _, err := Exact(plenty(), hankel(coefs)); err == nil {
			t.Fatalf("%v is negative somewhere, and was solved", coefs)
		}
	})
}

// The least c for which c - 4*x + x^4 is a sum of squares is 3.
func TestMinimise(t *testing.T) {
	p := hankel([]int64{0, -4, 0, 0, 1})
	c := p.Add(Block{Size: 1, Free: true})
	p.Rows[0] = append(p.Rows[0], Term{Block: c, Coef: big.NewRat(-1, 1)})
	cost := NewPoint(p)
	cost.Set(c, 0, 0, 1)
	if x, err := Minimise(plenty(), p, cost); err != nil || math.Abs(x.At(c, 0, 0)-3) > 1e-7 {
		t.Errorf("got %v and %v, want 3", x.values, err)
	}
}

func TestALargeProgramIsRefused(t *testing.T) {
	coefs := make([]int64, 101)
	coefs[0], coefs[50], coefs[100] = 1, -1, 1
	var large *TooLargeError
	if _, err := Centre(new(allowance(1_000_000)), hankel(coefs)); !errors.As(err, &large) {
		t.Errorf("got %v, want a refusal", err)
	}
}
