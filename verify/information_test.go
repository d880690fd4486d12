package verify_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/verify"
)

const threeVariables = "claim c\nfor X, Y, Z in random_variables\n"

// checkInformation keeps the semicolons, which check reads as the ends of lines.
func checkInformation(t *testing.T, source string, options verify.Options) verify.Result {
	t.Helper()
	return check(t, strings.ReplaceAll(source, "; ", ";"), options)
}

func TestJointLawsPasteBackAndReplay(t *testing.T) {
	for _, lines := range []string{
		"show I(X; Y | Z) <= I(X; Y)",
		"assume markov(X, Y, Z), H(Y | X) > 0, H(Z | Y) > 0\nshow I(X; Z) <= I(X; Y)*I(Y; Z)",
		"for eps in (0, 1), V in {Y, Z}\nassume 0 < H(X) < eps\nshow H(V) < 2*eps",
	} {
		r := checkInformation(t, threeVariables+lines, verify.Options{Trials: 20_000})
		if err := verify.Replay(t.Context(), saved(t, r)); r.Verdict != verify.Refuted || err != nil {
			t.Fatalf("%s is %s: %v", lines, r.Verdict, err)
		}
		again := checkInformation(t, r.Source+"\nwitness "+r.Point.String(), verify.Options{Trials: 1})
		if again.Verdict != r.Verdict || again.Trials != 1 || !reflect.DeepEqual(again.Point, r.Point) {
			t.Errorf("%v pastes back as %s at %v", r.Point, again.Verdict, again.Point)
		}
	}
}

func TestALawThatIsAlmostAChainIsNone(t *testing.T) {
	const almost = "[1/4 + 1e-30, 1/4 - 1e-30, 1/4, 1/4]"
	r := checkInformation(t, threeVariables+"let P = "+almost+"\nassume markov(X, Y, Z)\nshow I(X; Z | Y) == 0\n"+
		"witness X = outcomes([0, 0, 1, 1], P), Y = outcomes([0, 0, 0, 0], P), Z = outcomes([0, 1, 0, 1], P)", verify.Options{Trials: 4000})
	if r.Verdict != verify.Proved || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "does not meet markov") {
		t.Errorf("%s: %q", r.Verdict, r.Warnings)
	}
}

func TestASurvivorBeyondShannonSaysSo(t *testing.T) {
	r := checkInformation(t, threeVariables+"for W in random_variables\nshow 2*I(Z; W) <= I(X; Y) + I(X; Z, W) + 3*I(Z; W | X) + I(Z; W | Y)", verify.Options{Trials: 8000})
	if r.Verdict != verify.Survived || !strings.Contains(r.Detail, "does not follow from Shannon's inequalities") {
		t.Errorf("%s: %s", r.Verdict, r.Detail)
	}
}

func TestAblationOfAChain(t *testing.T) {
	r := checkInformation(t, threeVariables+"assume markov(X, Y, Z), H(Y) <= 1\nshow I(X; Z) <= I(X; Y)", verify.Options{Trials: 8000, Ablate: true})
	if err := verify.Replay(t.Context(), saved(t, r)); err != nil || r.Verdict != verify.Proved ||
		r.Ablations[0].Verdict != verify.Refuted || r.Ablations[1].Verdict != verify.Proved {
		t.Errorf("%s, %+v: %v", r.Verdict, r.Ablations, err)
	}
}

func TestOwnNamesHAndIKeepTheirMeaning(t *testing.T) {
	r := checkInformation(t, "def H(p) = 2*p\nclaim c\nfor 𝐼 in [0, 1]\nshow H(I) <= 2", verify.Options{Trials: 1000})
	if r.Verdict != verify.Proved {
		t.Errorf("%s: %s", r.Verdict, r.Detail)
	}
}
