package reduce

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// typed takes a claim whose lines are joined by semicolons.
func typed(t *testing.T, lines string) *term.Claim {
	t.Helper()
	file, err := instance.Load("test", []byte(strings.ReplaceAll("claim c; "+lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()[0].Typed()
}

func check(t *testing.T, lines string, plan Plan) error {
	t.Helper()
	plan.Format = Format
	return Check(t.Context(), typed(t, lines), &plan)
}

// No shape fixes n, so the number is repeated and its norm is sqrt(2).
func TestAPlanDoesNotSettleTheLengthOfABranch(t *testing.T) {
	const start = "for v in vector(2), n in 1..2; assume n == 1; "
	for show, proved := range map[string]bool{
		"show norm(if(n == 1, 1, v)) == 1":       false,
		"show norm(if(n == 2, v, 1)) == 1":       false,
		"show norm(if(n == 1, 1, v[n])) == 1":    true,
		"show norm(if(n == 1, v, 1)) == norm(v)": true,
	} {
		if err := check(t, start+show, Plan{Each: []string{"n"}}); (err == nil) != proved {
			t.Errorf("%s: %v", show, err)
		}
	}
}

func TestForgedTermsAreRefused(t *testing.T) {
	for name, forge := range map[string]func(s scene){
		"the gradient of a formula whose argument chooses the function": func(s scene) {
			s.chainRule(s.Bind(Formula, Scope{Sort: number}, func(y Node) Node { return s.Make(Value, s.Make(Psi, y), s.c) }), s.c)
		},
		"a range that holds its own variable": func(s scene) {
			s.Bind(Total, s.Indices(s.variable(Bound, "1", number)), func(i Node) Node { return i })
		},
		"adding up no sum": func(s scene) {
			s.Apply(Goal{Show: s.G.Bool(false)}, AddUp, s.positive(s.G.Mul(s.G.Log(s.c), s.G.Int(0))))
		},
	} {
		if inScene(t, forge) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

// Each power of a power has four times the factors.
func TestLongMonomialsAreCounted(t *testing.T) {
	s := NewTerms(t.Context())
	err := s.Try(1_000_000, func() {
		s.Normalizer(Goal{}).Normal(s.Bind(Total, s.Indices(s.Symbol("d", number)), func(n Node) Node {
			for range 10 {
				n = s.G.PowInt(n, mostPower)
			}
			return n
		}))
	})
	if !errors.Is(err, kernel.ErrBudget) {
		t.Errorf("a million factors cost %d: %v", s.Meter.Work(), err)
	}
}

func TestPlansOfAbsurdSizeAreRefused(t *testing.T) {
	loose, sum := []WrittenAtom(nil), "0"
	for i := range mostLoose + 1 {
		loose, sum = append(loose, WrittenAtom{Kind: Bound, Name: strconv.Itoa(i)}), sum+" x"+strconv.Itoa(i)+" +"
	}
	deep := "x0" + strings.Repeat(" sin", mostLevels+1)
	for text, atoms := range map[string][]WrittenAtom{sum: loose, deep: {{Kind: NumberSymbol, Name: "c"}}} {
		err := check(t, "for c in reals; show c > 0", Plan{Atoms: atoms, Steps: []Step{{Rule: Have, Terms: text + " 0 lt"}}})
		if err == nil || !strings.Contains(err.Error(), tooDeep().Reason) {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestLongListsOfFactsAreCounted(t *testing.T) {
	const facts = 10_000
	s := NewTerms(t.Context())
	err := s.Try(facts*facts/comparesPerUnit/2, func() {
		goal, c := Goal{}, s.Symbol("c", number)
		for k := range int64(facts) {
			goal = s.assume(goal, s.G.Less(c, s.G.Int(k)))
		}
	})
	if !errors.Is(err, kernel.ErrBudget) {
		t.Errorf("they cost %d: %v", s.Meter.Work(), err)
	}
}

func TestATableIsNoTermOfASeq(t *testing.T) {
	if check(t, "for p, q in simplex(2); seq g[t] = p; seq h[t] = q; show max(g[0]) == max(h[0])", Plan{Laws: true}) == nil {
		t.Error("it is proved")
	}
}

// Loading tries only the first sizes, so a fault in the lines of a seq may show at a later one alone.
func TestASeqIsWellFormedAtEverySize(t *testing.T) {
	const (
		twice   = "for n in 0..100; seq x[0] = 1; seq x[%d - n] = 2; show x[0] >= 1"
		byRule  = "for T in 0..inf; seq y[1] = x[T]; seq y[2] = 1; seq z[0] = 1; seq x[0] = 0; seq x[t + 1] = if(t > 500, %s, 0); show y[1] == y[1]"
		written = "for T in 0..inf, v in vector(T); seq x[0] = 0; seq x[1] = y[0]; seq x[2] = 1; seq y[0] = x[%d]; show if(T > 500, 0, 0*y[0]) + x[1] >= 0"
		lengths = "for d in 1..inf, v in vector(d); seq x[0] = %s; seq x[t + 1] = v; show d > 500 implies x[0] == x[0] and x[1] == v"
	)
	for lines, isWellFormed := range map[string]bool{
		fmt.Sprintf(twice, 101): true, fmt.Sprintf(twice, 100): false,
		fmt.Sprintf(byRule, "z[0]"): true, fmt.Sprintf(byRule, "y[2]"): false,
		fmt.Sprintf(written, 0): true, fmt.Sprintf(written, 2): false,
		fmt.Sprintf(lengths, "0*v"): true, fmt.Sprintf(lengths, "0"): false,
	} {
		terms := NewTerms(t.Context())
		err := terms.Try(CheckBudget, func() { terms.Obligations(typed(t, lines), []string{"n"}) })
		if (err == nil) != isWellFormed {
			t.Errorf("%s: %v", lines, err)
		}
	}
}

// Each inner mean is 0, but both signs of the joint one diverge: under gaussian, and under exponential where a < u.
func TestAJointMeanUnderAFamilyIsNotTakenDrawByDraw(t *testing.T) {
	for _, lines := range []string{
		"for F in smooth_families, u in reals; show E(exp(x^2)*(y - grad_psi(F, u)) for x, y ~ F(u)) == 0",
		"for F in families, u, a in natural(F, 1); show E(exp(-dot(a, x))*(y[1] - grad_psi(F, u)[1]) for x ~ F(u), y ~ F(u)) == 0",
	} {
		if err := check(t, lines, Plan{}); err == nil || !strings.Contains(err.Error(), "nest two means") {
			t.Errorf("%s: %v", lines, err)
		}
	}
}
