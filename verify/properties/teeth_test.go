package properties

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

// As printed, Lemma 6 has slack in its other exponents, which hides that of the const.
const sharpLemma6 = `
claim lemma6.sharp_exponents
  for F in smooth_families
  for d in 1..8
  for tA, tB, tB' in natural(F, d)
  for s in [0, 1]
  for x in support(F, d)
  let c2 = smoothness(F)
  let reflected(t) = exp(c2*norm(t - tA)^2)*pdf(F(2*t - tA), x)
  const C = 1/4
  show pdf(F((1 - s)*tB + s*tB'), x)^2/pdf(F(tA), x) <= exp(C*c2*norm(tB - tB')^2)*max(reflected(tB), reflected(tB'))
`

func verdictWith(t *testing.T, claim *theory.Claim, constant string, trials int) verify.Result {
	t.Helper()
	changed, err := claim.WithConst(constant)
	if err != nil {
		t.Fatal(err)
	}
	if len((*instance.Claim)(changed).Witnesses()) > 0 {
		t.Fatal("the claim has a witness line, so it does not test the search")
	}
	results, err := verify.Check(t.Context(), []*theory.Claim{changed}, verify.Options{Seed: 1, Trials: trials})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s: %s at %v", constant, results[0].Verdict, results[0].Point)
	return results[0]
}

// sharpness is a claim with the best value of its const.
type sharpness struct {
	claim *theory.Claim
	value string
	// stronger is -1 if a smaller const makes the claim stronger, and 1 if a larger one does.
	stronger int
	draw     func(*rapid.T) point
}

func (s sharpness) past(percent int) string {
	return fmt.Sprintf("%d/100*(%s)", 100+s.stronger*percent, s.value)
}

func sharpConstants(t *testing.T) []sharpness {
	lemma6, err := theory.Parse("lemma6", []byte(sharpLemma6))
	if err != nil {
		t.Fatal(err)
	}
	return []sharpness{
		{catalogClaim(t, "efld.prop2.kl"), "1", -1, twoLaws},
		// 0.9025125 is the greatest 2(1 - exp(-k/2))/sqrt(k), rounded up.
		{catalogClaim(t, "efld.prop2.pinsker"), "0.9025125*sqrt(2)", -1, twoLaws},
		{catalogClaim(t, "efld.prop2.pinsker_fixed"), "0.9025125", -1, twoLaws},
		{catalogClaim(t, "efld.lemma2"), "1/8", -1, lemma2Point},
		{catalogClaim(t, "efld.lemma3"), "1", -1, lemma3Point},
		{catalogClaim(t, "efld.lemma4"), "1/2", -1, lemma4Point},
		{lemma6[0], "1/4", -1, lemma6Point},
		{catalogClaim(t, "efld.lemma7"), "tanh(1)", 1, lemma7Point},
		{catalogClaim(t, "efld.lemma8"), "2*(1 - 1/e)", 1, lemma8Point},
		{catalogClaim(t, "efld.theorem1"), "9/8*exp(1/8)", -1, theorem1Point},
		{catalogClaim(t, "efld.theorem1.sharp"), "1", -1, sharpPoint},
		{catalogClaim(t, "efld.theorem1.eq11"), "1", 1, eq11Point},
	}
}

func TestTheSearchPinsEachSharpConstant(t *testing.T) {
	// A survivor spends its whole budget, so it gets a small one; a refutation stops early.
	const survivorTrials = 2000
	for _, s := range sharpConstants(t) {
		t.Run(s.claim.ID(), func(t *testing.T) {
			if r := verdictWith(t, s.claim, s.past(1), 0); r.Verdict != verify.Refuted {
				t.Errorf("1%% past the sharp constant it is %s, with the tightest point %v", r.Verdict, r.Point)
			} else if err := verify.Replay(t.Context(), r); err != nil {
				t.Error(err)
			}
			if r := verdictWith(t, s.claim, s.value, survivorTrials); r.Verdict != verify.Proved && r.Verdict != verify.Survived {
				t.Errorf("at the sharp constant it is %s at %v %s", r.Verdict, r.Point, r.Detail)
			}
		})
	}
}

// The properties' own draws climb nowhere, yet they catch a constant that is 10% too strong.
func TestRandomDrawsCatchATooStrongConstant(t *testing.T) {
	const mostDraws = 1000
	for _, s := range sharpConstants(t) {
		t.Run(s.claim.ID(), func(t *testing.T) {
			claim, err := s.claim.WithConst(s.past(10))
			if err != nil {
				t.Fatal(err)
			}
			var n tally
			for seed := 0; n.failed == 0 && n.drawn < mostDraws; seed++ {
				// Finite families are slow to judge, and the constants are sharp for the Gaussian.
				if at := rapid.Custom(s.draw).Example(seed); !strings.HasPrefix(at["F"], "finite_family") {
					n.judge(t, claim, at)
				}
			}
			if t.Logf("%+v", n); n.failed == 0 {
				t.Errorf("none of %d draws refutes it", mostDraws)
			}
		})
	}
}

func TestNoConstantSavesTheLocalReading(t *testing.T) {
	if r := verdictWith(t, catalogClaim(t, "efld.theorem1.local"), "1e6", 0); r.Verdict != verify.Refuted {
		t.Errorf("with C = 1e6 it is %s", r.Verdict)
	}
}
