package general

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Each constant of the file is sharp, or else so near it that the twin is false.
func TestHorizons(t *testing.T) {
	for _, claim := range loadFile(t, "testdata/horizons.claim") {
		t.Run(claim.Info().ID, func(t *testing.T) {
			if out := Prove(t.Context(), claim.Typed(), Options{}); (out.Plan != nil) != (claim.Info().Expect == resolve.ExpectProved) {
				t.Errorf("proved: %t. %s", out.Plan != nil, out.Left)
			}
			if stated := claim.Info().Const; stated != nil {
				twin, err := claim.WithConst("0.4*" + stated.Text)
				if err != nil {
					t.Fatal(err)
				}
				if out := Prove(t.Context(), twin.Typed(), Options{}); out.Plan != nil {
					t.Errorf("the twin is proved:\n%s", strings.Join(out.Outline, "\n"))
				}
			}
		})
	}
}

const everyHorizon = `claim descent
  for d in 1..inf, f in functions(d), L in (0, inf)
  assume convex(f), smooth(f, L)
  for T in 1..inf, best in minimizers(f), start in vector(d)
  seq x[0] = start
  seq x[t + 1] = x[t] - grad(f, x[t])/L
  show f(x[T]) - f(best) <= L*norm(start - best)^2/`

func TestThePotentialIsPrinted(t *testing.T) {
	outline := strings.Join(Prove(t.Context(), load(t, everyHorizon+"(2*T)")[0].Typed(), Options{}).Outline, "\n")
	if !strings.Contains(outline, "the potential t*(f(x[t]) - f(best)) + L/2*norm(x[t] - best)^2 does not grow") {
		t.Error(outline)
	}
}

func TestAFailedStepGivesItsStateAndASuspect(t *testing.T) {
	out := Prove(t.Context(), load(t, everyHorizon+"(T + 1)^2")[0].Typed(), Options{})
	if !strings.Contains(out.Left, "x[t] = [") || !strings.Contains(out.Left, "refutes only the invariant") || len(out.Suspect) != 6 || out.Suspect[3] != "3" {
		t.Errorf("%s, with the suspect %v", out.Left, out.Suspect)
	}
}

// x[t + 1] = r*x[t] + b is run in exact arithmetic, which gives the least constant of a bound up to some step.
// Just below it the bound is false, though it may hold for many steps.
func TestNoFalseRateIsProved(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(14, 0)), 0
	for range 10 {
		r, b, x := big.NewRat(1+random.Int64N(8), 10), big.NewRat(random.Int64N(3), 2), big.NewRat(1+random.Int64N(9), 1)
		lines := fmt.Sprintf("claim rate\nfor T in 0..inf\nseq x[0] = %v\nseq x[t + 1] = %v*x[t] + %v\n", x, r, b)
		floor, rate := new(big.Rat).Quo(b, new(big.Rat).Sub(big.NewRat(1, 1), r)), new(big.Rat).Add(r, big.NewRat(random.Int64N(2), 10))
		shape := random.IntN(3)
		least, power, sum := new(big.Rat), big.NewRat(1, 1), new(big.Rat)
		for step := range int64(40) {
			above := new(big.Rat).Sub(x, floor)
			sum.Add(sum, above)
			needed := []*big.Rat{new(big.Rat).Quo(above, power), new(big.Rat).Mul(above, big.NewRat(step+1, 1)), sum}[shape]
			if step == 0 || needed.Cmp(least) > 0 {
				least.Set(needed)
			}
			x, power = x.Add(x.Mul(x, r), b), power.Mul(power, rate)
		}
		isProved := func(c *big.Rat) bool {
			show := []string{"x[T] <= (%[1]v)*(%[3]v)^T + %[2]v", "x[T] <= (%[1]v)/(T + 1) + %[2]v", "sum(x[t] - %[2]v for t in 0..T) <= %[1]v"}[shape]
			return Prove(t.Context(), load(t, lines+"show "+fmt.Sprintf(show, c, floor, rate))[0].Typed(), Options{}).Plan != nil
		}
		if isProved(new(big.Rat).Add(least, big.NewRat(1, 1))) {
			proved++
		}
		if tooLow := new(big.Rat).Sub(least, big.NewRat(1, 1_000_000_000)); isProved(tooLow) {
			t.Errorf("the bound of shape %d is proved with %v for\n%s", shape, tooLow, lines)
		}
	}
	if proved < 5 {
		t.Errorf("only %d true rates were proved, so the test says little", proved)
	}
}
