package verify_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

func tighten(t *testing.T, claims []*theory.Claim, trials int) wire.Constant {
	t.Helper()
	results, err := verify.Tighten(t.Context(), claims, verify.Options{Seed: 1, Trials: trials})
	if err != nil {
		t.Fatal(err)
	}
	if err := verify.Replay(t.Context(), saved(t, results[0])); err != nil {
		t.Error(err)
	}
	return *results[0].Constant
}

// weakness is how far a value is on the weak side of the sharp one, as a share of it.
func weakness(t *testing.T, value *string, sharp float64, direction wire.Direction) float64 {
	t.Helper()
	if value == nil {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(*value, 64)
	if err != nil {
		t.Fatal(err)
	}
	if direction == wire.Larger {
		return 1 - x/sharp
	}
	return x/sharp - 1
}

func TestTightenBracketsTheSharpConstant(t *testing.T) {
	for name, c := range map[string]struct {
		lines     string
		sharp     float64
		direction wire.Direction
	}{
		"attained":         {"for x in [0, 4]; const C = 1; show x*exp(-x) <= C", 1 / math.E, wire.Smaller},
		"approached at 0":  {"for x in reals; const C = 1; show log(cosh(x)) <= C*x^2", 0.5, wire.Smaller},
		"approached afar":  {"for x in [0, inf); const C = 3; show atan(x) <= C", math.Pi / 2, wire.Smaller},
		"larger is better": {"for x in [0, 1]; const C = 1/2; show C*x <= log(1 + x)", math.Ln2, wire.Larger},
		"stated falsely":   {"for x in [0, 1]; const C = 1; show C*x <= log(1 + x)", math.Ln2, wire.Larger},
		"in a domain":      {"const C = 1; for x in [0, C]; show x^3 <= 2*x", math.Sqrt2, wire.Larger},
		"in a hypothesis":  {"for x in [0, 9]; const C = 1; assume x <= C; show x^2 <= 2", math.Sqrt2, wire.Larger},
	} {
		t.Run(name, func(t *testing.T) {
			got := tighten(t, parse(t, "claim c; "+c.lines), 60_000)
			witnessed, proved := weakness(t, got.Witnessed, c.sharp, c.direction), weakness(t, got.Proved, c.sharp, c.direction)
			if got.Direction != c.direction || !(witnessed <= 0 && witnessed > -2e-5 && proved >= 0 && proved < 0.01) {
				t.Errorf("%s: witnessed is off by %g and proved by %g", got.Direction, witnessed, proved)
			}
		})
	}
}

func TestTightenSaysWhenNoConstantIsBest(t *testing.T) {
	for _, lines := range []string{"for x in [1, inf); const C = 3; show log(x) <= C", "for x in reals; const C = 3; show x^2 + C^2 >= 0"} {
		if got := tighten(t, parse(t, "claim c; "+lines), 20_000); got.Detail == "" {
			t.Errorf("%s: got %+v", lines, got)
		}
	}
}

func TestTightenFindsThePapersSharpConstants(t *testing.T) {
	for id, sharp := range map[string]float64{
		"efld.theorem1": 9.0 / 8 * math.Exp(1.0/8), "efld.lemma2": 1.0 / 8, "efld.lemma3": 1, "efld.lemma4": 0.5, "efld.lemma8": 2 * (1 - 1/math.E),
	} {
		got := tighten(t, []*theory.Claim{catalogClaim(t, id)}, 100_000)
		if off := weakness(t, got.Witnessed, sharp, got.Direction); !(off <= 0 && off > -2e-5) {
			t.Errorf("%s: the witnessed constant is off by %g", id, off)
		}
		if id == "efld.theorem1" && (got.Proved == nil || *got.Proved != "9/8*exp(1/8)") {
			t.Errorf("%s: the closed form is not proved", id)
		}
	}
}

func TestThePointThatBoundsAConstantIsShort(t *testing.T) {
	got := tighten(t, parse(t, "claim c; for p in [0, 1]; for t in [-10, 10]; const C = 1; show log(1 - p + p*exp(t)) - p*t <= C*t^2"), 60_000)
	if point := got.Point.Texts(); len(point["p"])+len(point["t"]) > 24 {
		t.Errorf("got %v", point)
	}
}

func TestTightenFollowsSumsOverWholeNumbers(t *testing.T) {
	for lines, want := range map[string]string{
		"for n in 2..20; const C = 2; show sum((k/n)^k for k in 0..n) <= C*n":                                      "1.25",
		"for n in 8..20; const C = 2; show sum(choose(n, k)*(k/n)^k*(1 - k/n)^(n - k) for k in 0..n) <= C*sqrt(n)": "1.5008",
		"for n in 3..9; const C = 4; show sum(floor(k/n*n) for k in 1..n) <= C*n^2":                                "0.666666666",
	} {
		if got := tighten(t, parse(t, "claim c; "+lines), 8000); got.Witnessed == nil || !strings.HasPrefix(*got.Witnessed, want) {
			t.Errorf("%s: got %s at %v", lines, got.RuledOut, got.Point)
		}
	}
}

func TestTightenVariesALength(t *testing.T) {
	for lines, want := range map[string][2]string{
		"const D = 3; for v in vector(D, [0, 1]); show sum(v) <= 6.5; witness v = [1, 1, 1]": {"6", "7"},
		"const D = 9; for d in 1..D; for v in vector(d, [0, 1]); show sum(v) <= 3":           {"3", "4"},
		"const D = 9; for p in simplex(D); show min(p) <= 0.3":                               {"4", "3"},
	} {
		if got := tighten(t, parse(t, "claim c; "+lines), 8000); got.Witnessed == nil || [2]string{*got.Witnessed, got.RuledOut} != want {
			t.Errorf("%s: got %+v", lines, got)
		}
	}
}

// Its value in floats lies between the ten-digit values on either side of the sharp one.
func TestTightenReplaysAnIrrationalSharpConstant(t *testing.T) {
	got := tighten(t, parse(t, "claim c; for x in [0, 1]; const C = tanh(1); show C*x <= tanh(x)"), 8000)
	if got.Witnessed == nil || *got.Witnessed != "0.761594156" {
		t.Errorf("got %+v", got)
	}
}
