package poly

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// check runs a property in a ring that must not give up.
func check(t *testing.T, property func(t *rapid.T, r *Ring)) {
	rapid.Check(t, func(t *rapid.T) {
		if r := NewRing(5_000_000); !r.Try(func() { property(t, r) }) {
			t.Fatal("gave up")
		}
	})
}

func drawRat(t *rapid.T) *big.Rat {
	return big.NewRat(rapid.Int64Range(-9, 9).Draw(t, "num"), rapid.Int64Range(1, 3).Draw(t, "den"))
}

// drawPoly is not 0. Variable 0 has exponents in halves.
func drawPoly(t *rapid.T, r *Ring) Poly {
	var terms []Term
	for range rapid.IntRange(1, 4).Draw(t, "terms") {
		m := powerOf(0, NewExponent(big.NewRat(rapid.Int64Range(0, 3).Draw(t, "halves"), 2)))
		for v := 1; v < 3; v++ {
			m = m.Mul(powerOf(v, Whole(rapid.IntRange(0, 2).Draw(t, "degree"))))
		}
		terms = append(terms, Term{drawRat(t), m})
	}
	if p := r.Collect(terms); len(p) > 0 {
		return p
	}
	return one
}

// valueOf evaluates p at a point where no small polynomial is 0.
func valueOf(r *Ring, p Poly) *big.Rat {
	squareRoots := []*big.Rat{big.NewRat(1009, 997), big.NewRat(100003, 7919), big.NewRat(65537, 10007)}
	sum := new(big.Rat)
	for _, t := range p {
		term := new(big.Rat).Set(t.Coef)
		for _, power := range t.Mono {
			k, _ := power.Exp.Times(2).Int()
			term.Mul(term, r.powRat(squareRoots[power.Var], k))
		}
		sum.Add(sum, term)
	}
	return sum
}

func TestFractionsAgreeWithRationals(t *testing.T) {
	check(t, func(t *rapid.T, r *Ring) {
		polys := []Poly{drawPoly(t, r), drawPoly(t, r), drawPoly(t, r)}
		polys = append(polys, r.Mul(polys[0], polys[1]))
		f, want := FracOf(ratOne), big.NewRat(1, 1)
		for range 6 {
			p, k := rapid.SampledFrom(polys).Draw(t, "operand"), rapid.IntRange(-2, 2).Draw(t, "power")
			g, value := r.Power(r.Frac(p), k), r.powRat(valueOf(r, p), k)
			if rapid.Bool().Draw(t, "add") {
				f, want = r.Difference(f, g), want.Sub(want, value)
			} else {
				f, want = r.Product(f, g), want.Mul(want, value)
			}
		}
		for _, form := range []Frac{f, r.Factorise(f)} {
			num, den := r.Expand(form)
			if got := new(big.Rat).Quo(valueOf(r, num), valueOf(r, den)); got.Cmp(want) != 0 {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestGCDFindsAPlantedFactor(t *testing.T) {
	check(t, func(t *rapid.T, r *Ring) {
		_, planted := r.Primitive(drawPoly(t, r))
		_, p := r.Primitive(r.Mul(planted, drawPoly(t, r)))
		_, q := r.Primitive(r.Mul(planted, drawPoly(t, r)))
		common, pRest, qRest := r.GCD(p, q)
		if _, ok := r.Div(common, planted); !ok || r.Mul(common, pRest).Cmp(p) != 0 || r.Mul(common, qRest).Cmp(q) != 0 {
			t.Fatalf("the gcd of %v and %v is not %v", p, q, common)
		}
	})
}

func TestFactoriseFindsSquares(t *testing.T) {
	check(t, func(t *rapid.T, r *Ring) {
		square := r.Factorise(r.Frac(r.Pow(drawPoly(t, r), 2)))
		if slices.ContainsFunc(square.Factors, func(f Factor) bool { return f.Power%2 != 0 }) {
			t.Fatalf("%v is not written as a square", square)
		}
	})
}

func TestCombination(t *testing.T) {
	check(t, func(t *rapid.T, r *Ring) {
		polys := []Poly{drawPoly(t, r), drawPoly(t, r), drawPoly(t, r)}
		target := r.Sub(r.Mul(Const(drawRat(t)), polys[2]), polys[0])
		if _, ok := r.Combination(r.Add(target, Var(3)), polys); ok {
			t.Fatal("a new variable is a combination of the old ones")
		}
		coefs, ok := r.Combination(target, polys)
		for i, c := range coefs {
			target = r.Sub(target, r.Mul(Const(c), polys[i]))
		}
		if !ok || len(target) > 0 {
			t.Fatalf("found %v, which leaves %v", ok, target)
		}
	})
}

func TestExponentsAreExactAtAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() *big.Rat {
			return big.NewRat(rapid.Int64().Draw(t, "num"), rapid.SampledFrom([]int64{1, 6, 11, 1 << 40}).Draw(t, "den"))
		}
		x, y, k := draw(), draw(), rapid.IntRange(-maxPower, maxPower).Draw(t, "k")
		want := new(big.Rat).Mul(x, big.NewRat(int64(k), 1))
		got := NewExponent(x).Times(k).Add(NewExponent(y))
		if want.Add(want, y); got.Rat().Cmp(want) != 0 || got.ticks != NewExponent(want).ticks {
			t.Fatalf("%v*%d + %v is not %v", x, k, y, got)
		}
	})
}

// The roots are at halves, so the signs at quarters are all the signs there are.
func TestSignsOnMatchesKnownRoots(t *testing.T) {
	check(t, func(t *rapid.T, r *Ring) {
		for range 10 {
			p := r.Mul(Const(drawRat(t)), r.Add(r.Pow(Var(0), 2*rapid.IntRange(0, 2).Draw(t, "even")), one))
			for _, root := range rapid.SliceOfN(rapid.Int64Range(-3, 3), 0, 7).Draw(t, "roots") {
				p = r.Mul(p, r.Sub(Var(0), Const(big.NewRat(root, 2))))
			}
			var d Dense
			for k := 0; len(p) > 0 && Whole(k).Cmp(p.Degree(0)) <= 0; k++ {
				d = append(d, p.Coefficient(powerOf(0, Whole(k))))
			}
			lo := rapid.Int64Range(-5, 4).Draw(t, "lo")
			hi := rapid.Int64Range(max(lo, -4), 5).Draw(t, "hi")
			on := Range{big.NewRat(lo, 2), big.NewRat(hi, 2), lo < hi && rapid.Bool().Draw(t, "open"), lo < hi && rapid.Bool().Draw(t, "open")}
			var want Signs
			for i := 2 * lo; i <= 2*hi; i++ {
				if (i > 2*lo || !on.LoOpen) && (i < 2*hi || !on.HiOpen) {
					want.add(r.At(d, big.NewRat(i, 4)).Sign())
				}
			}
			if lo == -5 {
				on.Lo = nil
			}
			if hi == 5 {
				on.Hi = nil
			}
			if got := r.SignsOn(d, on); got != want {
				t.Fatalf("%v on %v: got %+v, want %+v", d, on, got, want)
			}
		}
	})
}

func TestGivesUpAtTheBudget(t *testing.T) {
	r := NewRing(1000)
	if r.Try(func() { r.Pow(r.Add(r.Add(Var(0), Var(1)), one), 30) }) || r.Used() > 1000 {
		t.Errorf("finished, or used %d units", r.Used())
	}
}
