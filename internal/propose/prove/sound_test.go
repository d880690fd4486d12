package prove

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

const randomBudget = 60_000

var (
	smallNumbers = []string{"0", "1", "2", "1/2", "3", "1/3", "-1", "-1/2"}
	domains      = []string{
		"[0, 1]", "(0, 1)", "(0, 1]", "[-1, 1]", "(-1, 2)", "[1/3, 3]", "[0, inf)", "(0, inf)", "[1, inf)",
		"(-inf, 0]", "reals", "[0, pi/2]", "0..6", "1..inf", "{0, 1/2, 2}",
	}
	dependentDomains = []string{"[x, inf)", "(0, x)", "[-x, x]", "(x, x + 1]"}
	unaryForms       = []string{
		"exp(%s)", "log(%s)", "sqrt(%s)", "abs(%s)", "(%s)^2", "(%s)^3", "1/(%s)", "-(%s)", "tanh(%s)", "atan(%s)", "sin(%s)",
		"cos(%s)", "softplus(%s)", "log1p(%s)", "cosh(%s)", "erf(%s)", "(%s)^(1/3)", "floor(%s)", "sign(%s)", "asin(%s)",
		"xlogy(%[1]s, %[1]s)", "(%[1]s)/(%[1]s)", "exp(log(%s))", "sqrt(%s)^2", "0*(%s)",
	}
	binaryForms = []string{
		"(%s) + (%s)", "(%s) - (%s)", "(%s) - (%s)", "(%s)*(%s)", "(%s)*(%s)", "(%s)/(%s)", "(%s)^(%s)", "min(%s, %s)",
		"max(%s, %s)", "xlogy(%s, %s)", "if(x <= 1/2, %s, %s)", "if(x == 1, %s, %s)",
	}
	// probes are the values at which the tests look for a counterexample.
	probes = []float64{
		0, 1, -1, 0.5, -0.5, 2, -2, 3, 0.25, 0.75, 1.5, 0.34375, 0.125, 0.875, 1.25, 1.5703125, 4, 5, 6, -3, -0.75, -0.25,
		0x1p-10, -0x1p-10, 0x1p-60, 1 - 0x1p-20, 1 + 0x1p-20, -1 + 0x1p-20, 0.5 + 0x1p-20, 2 - 0x1p-20, 10, 40, -40, 1000, 0x1p40,
	}
)

func pick[T any](t *rapid.T, label string, from []T) T {
	return from[evenly(t, label, len(from))]
}

// evenly draws a number below n. rapid's own choice favours the first few.
func evenly(t *rapid.T, label string, n int) int {
	return int(rapid.Uint64().Draw(t, label) * 0x9E3779B97F4A7C15 >> 40 % uint64(n))
}

func formula(t *rapid.T, vars []string, depth int) string {
	switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
	case depth == 0 && kind >= 7:
		return pick(t, "number", smallNumbers)
	case depth == 0:
		return pick(t, "variable", vars)
	case kind%2 == 0:
		return fmt.Sprintf(pick(t, "unary", unaryForms), formula(t, vars, depth-1))
	}
	return fmt.Sprintf(pick(t, "binary", binaryForms), formula(t, vars, depth-1), formula(t, vars, rapid.IntRange(0, depth-1).Draw(t, "depth")))
}

// setting is a random function on a random domain.
type setting struct {
	vars []string
	head string // the claim, up to its conclusion
}

func drawSetting(t *rapid.T) setting {
	s := setting{vars: []string{"x"}, head: "claim random\nfor x in " + pick(t, "domain", domains) + "\n"}
	if rapid.IntRange(0, 2).Draw(t, "variables") == 2 {
		s.vars = append(s.vars, "y")
		s.head += "for y in " + pick(t, "domain", append(dependentDomains, domains...)) + "\n"
	}
	if rapid.IntRange(0, 4).Draw(t, "hypothesis") == 4 {
		s.head += fmt.Sprintf("assume %s %s %s\n", formula(t, s.vars, 1), pick(t, "sign", []string{"<=", "<", "!=", "=="}), formula(t, s.vars, 0))
	}
	s.head += fmt.Sprintf("let f(%s) = %s\n", strings.Join(s.vars, ", "), formula(t, s.vars, rapid.IntRange(1, 3).Draw(t, "depth")))
	return s
}

// claim lowers the setting with a conclusion, in which F stands for the function at the variables.
func (s setting) claim(t *rapid.T, show string) *problem.Problem {
	text := s.head + "show " + strings.ReplaceAll(show, "F", "f("+strings.Join(s.vars, ", ")+")") + "\n"
	t.Log(text)
	problems, err := lowered(text)
	if err != nil || len(problems) != 1 || len(problems[0].Vars) != len(s.vars) {
		return nil
	}
	return problems[0]
}

// visitProbes calls visit at each probe with enclosures of the steps' conditions, and then of the extra nodes.
func visitProbes(p *problem.Problem, visit func(at []float64, e *machine.Evaluator[interval.Interval]), extra ...expr.Node) {
	var roots []expr.Node
	for _, step := range p.Steps {
		roots = append(roots, step.Cond)
	}
	e := machine.Compile(p.Graph, append(roots, extra...)...).Boxes()
	for i := range int(math.Pow(float64(len(probes)), float64(len(p.Vars)))) {
		at := []float64{probes[i%len(probes)], probes[i/len(probes)]}[:len(p.Vars)]
		e.Run([]interval.Interval{interval.Point(at[0]), interval.Point(at[len(at)-1])})
		visit(at, e)
	}
}

// lowest finds the admissible probe at which the left side of the conclusion is least.
func lowest(p *problem.Problem) (at []float64, value float64) {
	last := len(p.Steps) - 1
	value = math.Inf(1)
	visitProbes(p, func(probe []float64, e *machine.Evaluator[interval.Interval]) {
		for i := range last {
			if !e.Truth(i).Holds() {
				return
			}
		}
		if v := e.Value(last + 1); v.IsBounded() && v.Hi() < value {
			at, value = probe, v.Hi()
		}
	}, p.Steps[last].Sides[0])
	return at, value
}

// counterexample is a probe, or the suspect, at which the certifier finds the claim false or undefined.
func counterexample(p *problem.Problem, suspect []float64) (found []float64) {
	certified := func(at []float64) bool {
		point := problem.Point{Graph: expr.New()}
		for _, x := range at {
			point.Values = append(point.Values, point.Graph.Rat(exact(x)))
		}
		status := certify.Effort{Precision: 256, Work: 10_000}.Judge(context.Background(), p, point).Status
		return status == certify.Fails || status == certify.Undefined
	}
	if suspect != nil && certified(suspect) {
		return suspect
	}
	visitProbes(p, func(at []float64, e *machine.Evaluator[interval.Interval]) {
		for i, step := range p.Steps {
			if truth := e.Truth(i); !truth.Holds() {
				if found == nil && (truth.Undefined() || truth.Fails() && step.Kind == problem.Show) && certified(at) {
					found = at
				}
				return
			}
		}
	})
	return found
}

// variants moves a claim about the function to just past, to just short of, and onto its least value at the probes.
func (s setting) variants(t *rapid.T) (shows []string, at []float64) {
	p := s.claim(t, "F >= 0")
	if p == nil || len(p.Steps[len(p.Steps)-1].Sides) == 0 {
		return nil, nil
	}
	at, least := lowest(p)
	if at == nil {
		return []string{"F >= 0", "F <= F + 1"}, nil
	}
	var values []string
	for _, x := range at {
		values = append(values, exact(x).RatString())
	}
	there, margin := "f("+strings.Join(values, ", ")+")", pick(t, "margin", []string{"1e-2", "1e-6", "1e-12", "1e-25"})
	return []string{
		fmt.Sprintf("F >= %s + %s", there, margin), fmt.Sprintf("F >= %s - %s", there, margin), "F > " + there, "F >= " + there,
		fmt.Sprintf("F >= %g + %s*(x - %s)", least, pick(t, "slope", smallNumbers), values[0]),
	}, at
}

// credulously runs a search that takes no goal for false, which leaves the kernel as the only guard.
func credulously(p *problem.Problem, search func(s *strategy, goals []goal) bool) (proved bool) {
	p = p.Clone()
	k := kernel.New(context.Background(), p.Graph)
	s := newStrategy(k, p, nil)
	s.samples.credulous, s.fuel, s.patience = true, 4, quickWork/4
	_ = k.Within(randomBudget, func() { proved = search(s, k.Goals(p)) })
	return proved
}

func (s *strategy) provesAll(goals []goal) bool {
	for _, g := range goals {
		if first(s.byDefinitions, s.byBranches, s.byNamingAtoms, s.byParts, s.prove)(g) == nil {
			return false
		}
	}
	return true
}

func TestNothingFalseIsProved(t *testing.T) {
	proved, untrue := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		s := drawSetting(t)
		shows, at := s.variants(t)
		for _, show := range shows {
			p := s.claim(t, show)
			if p == nil {
				continue
			}
			found := counterexample(p, at)
			o := Prove(context.Background(), p, Options{Budget: randomBudget})
			if strings.Contains(o.Left, "its check") {
				t.Fatal(o.Left)
			}
			if found != nil && (o.Proof != nil || credulously(p, (*strategy).provesAll)) {
				t.Fatalf("proved, but false or undefined at %v", found)
			}
			proved, untrue = proved+boolIndex(o.Proof != nil), untrue+boolIndex(found != nil)
		}
	})
	if t.Logf("%d claims proved, and %d false or undefined", proved, untrue); proved == 0 || untrue == 0 {
		t.Error("the test lacks one kind of claim")
	}
}
