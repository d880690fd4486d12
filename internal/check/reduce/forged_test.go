package reduce

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// check takes a claim whose lines are joined by semicolons.
func check(t *testing.T, lines string, plan Plan) error {
	t.Helper()
	file, err := instance.Load("test", []byte(strings.ReplaceAll("claim c; "+lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	plan.Format = Format
	return Check(t.Context(), file.Claims()[0].Typed(), &plan)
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
	for term, atoms := range map[string][]WrittenAtom{sum: loose, deep: {{Kind: NumberSymbol, Name: "c"}}} {
		err := check(t, "for c in reals; show c > 0", Plan{Atoms: atoms, Steps: []Step{{Rule: Have, Terms: term + " 0 lt"}}})
		if err == nil || !strings.Contains(err.Error(), tooDeep().Reason) {
			t.Errorf("%.20s: %v", term, err)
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
