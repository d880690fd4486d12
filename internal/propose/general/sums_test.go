package general

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

func TestSums(t *testing.T) {
	for _, claim := range loadFile(t, "testdata/sums.claim") {
		t.Run(claim.Info().ID, func(t *testing.T) {
			t.Parallel()
			out := Prove(t.Context(), claim.Typed(), Options{})
			if (out.Plan != nil) != (claim.Info().Expect == resolve.ExpectProved) {
				t.Errorf("proved: %t. %s", out.Plan != nil, out.Left)
			}
			t.Logf("work %d\n%s", out.Work, strings.Join(out.Outline, "\n"))
		})
	}
}

// Samples cannot see the smallest of these errors, so the search goes on to steps that the checker must refuse.
func TestNoTwinOfASumIsProved(t *testing.T) {
	const budget = 12_000_000 // more than any of the true claims takes
	random := rand.New(rand.NewPCG(14, 0))
	for _, claim := range loadFile(t, "testdata/sums.claim") {
		stated, factor := claim.Info().Const, fmt.Sprintf("(1 - 1e-%d)*", 1+random.IntN(14))
		if stated == nil {
			continue
		}
		t.Run(claim.Info().ID, func(t *testing.T) {
			t.Parallel()
			twin, err := claim.WithConst(factor + stated.Text)
			if err != nil {
				t.Fatal(err)
			}
			if out := Prove(t.Context(), twin.Typed(), Options{Budget: budget}); out.Plan != nil {
				t.Errorf("proved with the factor %s:\n%s", factor, strings.Join(out.Outline, "\n"))
			}
		})
	}
}

func TestOutlineOfASum(t *testing.T) {
	out := Prove(t.Context(), load(t, "claim c\nfor P in laws([0, inf)), t in (0, inf)\nshow Pr(z >= t for z ~ P) <= E(z for z ~ P)/t")[0].Typed(), Options{})
	const want = `to show Pr(z >= t for z ~ P) <= E(z for z ~ P)/t:
  at each atom z[i] of P:
    if(t <= z[i], 1, 0) <= z[i]/t
  times its weight, and summed over i:
    Pr(t <= z for z ~ P) <= E(z for z ~ P)/t`
	if got := strings.Join(out.Outline, "\n"); !strings.HasPrefix(got, want) {
		t.Errorf("the outline is\n%s", got)
	}
}
