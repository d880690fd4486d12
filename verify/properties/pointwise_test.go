package properties

import (
	"context"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/theory"
)

// effort leaves a rare costly tie undecided, which the tally then counts.
var effort = certify.Effort{Precision: 1024, Work: certify.Full.Work / 100}

type tally struct{ drawn, held, failed, inadmissible, undecided int }

func (n *tally) judge(t rapid.TB, claim *theory.Claim, at point) certify.Judgement {
	p, values, err := (*instance.Claim)(claim).At(at)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range p.Bindings {
		if at[b.Name] == "" {
			t.Fatalf("no value is drawn for %s", b.Name)
		}
	}
	j := effort.Judge(context.Background(), p, values)
	switch n.drawn++; j.Status {
	case certify.Holds:
		n.held++
	case certify.Fails:
		n.failed++
	case certify.Inadmissible:
		n.inadmissible++
	case certify.Undecided:
		n.undecided++
	case certify.Undefined:
		where, cause := j.Culprit()
		t.Fatalf("%s is undefined at %v: %s", where.Text, at, cause)
	}
	return j
}

func (n *tally) requireEnough(t *testing.T) {
	t.Helper()
	if t.Logf("%+v", *n); 4*(n.held+n.failed) < 3*n.drawn || n.drawn == 0 {
		t.Errorf("under three quarters of the draws were admissible and decided: %+v", *n)
	}
}

// holds requires that no drawn point is a certified counterexample.
func holds(t *testing.T, id string, draw func(*rapid.T) point) {
	t.Helper()
	claim, n := catalogClaim(t, id), new(tally)
	rapid.Check(t, func(t *rapid.T) {
		at := draw(t)
		if j := n.judge(t, claim, at); j.Status == certify.Fails {
			t.Fatalf("%s fails at %v, with sides %v", id, at, j.Sides(j.Step))
		}
	})
	n.requireEnough(t)
}

// fails requires that some drawn point is one. Until then each check draws several.
func fails(t *testing.T, id string, draw func(*rapid.T) point) {
	t.Helper()
	const drawsPerCheck = 50
	claim, n := catalogClaim(t, id), new(tally)
	rapid.Check(t, func(t *rapid.T) {
		for i := 0; i == 0 || i < drawsPerCheck && n.failed == 0; i++ {
			n.judge(t, claim, draw(t))
		}
	})
	if n.requireEnough(t); n.failed == 0 {
		t.Errorf("%s is false, but no draw was a counterexample", id)
	}
}

func TestProp2KL(t *testing.T)           { holds(t, "efld.prop2.kl", twoLaws) }
func TestProp2Pinsker(t *testing.T)      { fails(t, "efld.prop2.pinsker", twoLaws) }
func TestProp2PinskerFixed(t *testing.T) { holds(t, "efld.prop2.pinsker_fixed", twoLaws) }
func TestLemma2(t *testing.T)            { holds(t, "efld.lemma2", lemma2Point) }
func TestLemma3(t *testing.T)            { holds(t, "efld.lemma3", lemma3Point) }
func TestLemma4(t *testing.T)            { holds(t, "efld.lemma4", lemma4Point) }
func TestLemma6(t *testing.T)            { holds(t, "efld.lemma6", lemma6Point) }
func TestLemma7(t *testing.T)            { holds(t, "efld.lemma7", lemma7Point) }
func TestLemma8(t *testing.T)            { holds(t, "efld.lemma8", lemma8Point) }
func TestTheorem1(t *testing.T)          { holds(t, "efld.theorem1", theorem1Point) }
func TestTheorem1Sharp(t *testing.T)     { holds(t, "efld.theorem1.sharp", sharpPoint) }
func TestTheorem1Eq11(t *testing.T)      { fails(t, "efld.theorem1.eq11", eq11Point) }
func TestTheorem1Local(t *testing.T)     { fails(t, "efld.theorem1.local", localPoint) }
