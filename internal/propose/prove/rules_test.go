package prove

import (
	"context"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
)

func ruleNames() []string { return slices.Sorted(maps.Keys(kernel.Signatures())) }

// use is a step of a stored certificate, with the search over the graph that holds its goal.
type use struct {
	s      *strategy
	goal   goal
	record kernel.Record
}

// storedUses lists the steps of the stored certificates, by rule.
func storedUses(t *testing.T) map[string][]use {
	uses := map[string][]use{}
	for _, c := range storedCertificates(t) {
		p := oneProblem(t, c.Claim)
		k, derivations, err := kernel.Derive(t.Context(), p, c.Proof)
		if err != nil {
			t.Fatalf("%s: %v", c.Claim, err)
		}
		s, records := newStrategy(k, p, nil), c.Proof.Steps
		var visit func(derivations []*derivation)
		visit = func(derivations []*derivation) {
			for _, d := range derivations {
				uses[d.Step.Rule], records = append(uses[d.Step.Rule], use{s, d.Goal, records[0]}), records[1:]
				visit(d.Parts)
			}
		}
		visit(derivations)
	}
	return uses
}

// ruleTally counts what became of one rule's steps.
type ruleTally struct {
	// Of the steps that were tried on false goals, some were accepted, and some of those left a subgoal that a sample refutes.
	tried, accepted, leftFalse int
	// closed counts the goals, not known to be false, that a step closed outright.
	closed int
}

// TestNoRuleLosesACounterexample goes through the kernel's table. It damages the goals on which the stored
// certificates use a rule, so that they are false but still suit it. The stored step, variants of it and an
// arbitrary step must each be refused, or leave a subgoal that is false or that the search cannot prove.
func TestNoRuleLosesACounterexample(t *testing.T) {
	uses := storedUses(t)
	for _, rule := range ruleNames() {
		t.Run(rule, func(t *testing.T) {
			if len(uses[rule]) == 0 {
				t.Fatalf("no stored certificate uses the rule: add a claim and its twin to %s", unreleased)
			}
			var tally ruleTally
			rapid.Check(t, func(t *rapid.T) {
				u := pick(t, "use", uses[rule])
				_ = u.s.k.Within(fuzzBudget, func() { fuzzer{t, u.s}.try(u, &tally) })
			})
			// A sound rule that leaves no subgoals is never accepted on a false goal.
			if t.Logf("%+v", tally); tally.tried == 0 || tally.accepted+tally.closed == 0 {
				t.Error("the rule was never applied: store a certificate that uses it on a simpler goal, or add a kind of damage")
			}
		})
	}
}

// fuzzBudget lets one case sample a goal with an integral, and then search a little.
const fuzzBudget = 50 * randomBudget

// variedTerms keeps a step with a long list of terms from making as many variants.
const variedTerms = 5

func (f fuzzer) try(u use, tally *ruleTally) {
	g := f.damaged(u.goal)
	witness := f.witness(g)
	steps := []kernel.Step{f.arbitraryStep(g, u.record.Rule)}
	// The terms are read anew, so that they name the folds of the damaged goal.
	if terms, err := f.k.ReadTerms(g, u.record.Terms); err == nil {
		stored := stepWith(u.record.Rule, u.record.Data, terms...)
		steps = append(steps, stored)
		for i := range min(len(terms), variedTerms) {
			negated := stepWith(stored.Rule, stored.Data, slices.Clone(terms)...)
			if !f.g.Op(terms[i]).IsCondition() {
				negated.Terms[i] = f.g.Neg(terms[i])
			}
			steps = append(steps, negated, f.varied(g, stored))
		}
		steps = append(steps, f.varied(g, f.varied(g, stored)))
	}
	for _, st := range steps {
		subgoals, err := f.k.Apply(g, st)
		if witness == nil {
			tally.closed += boolIndex(err == nil && len(subgoals) == 0)
			continue
		}
		if tally.tried++; err != nil {
			continue
		}
		if tally.accepted++; slices.ContainsFunc(subgoals, f.samples.isFalse) {
			tally.leftFalse++
			continue
		}
		f.fuel, f.patience = 3, quickWork/4
		_ = f.k.Within(randomBudget, func() {
			if f.provesAll(subgoals) {
				terms, _ := f.k.WriteTerms(g, st.Terms)
				f.t.Fatalf("the step %q %q proves %s where %s, which fails at %v",
					terms, st.Data, f.g.Format(g.Show), f.g.Format(f.membership(g)), witness.Texts())
			}
		})
	}
}

// aimedSteps lists uses of rules that no tactic has vetted, and that terms drawn at random would seldom make.
func aimedSteps(s *strategy, g goal, a, b node) []kernel.Step {
	gr, t := s.g, g.Next()
	steps := []kernel.Step{
		step("evident"), step("identity"), step("digits"), step("sturm"), step("parts"), step("through", a), step("squares", gr.Square(a)),
		stepWith("bisect", "."), stepWith("bisect", "aa..a.."), step("cases", gr.Less(a, b)), step("have", gr.LessEq(a, b)),
		stepWith("apply", "log"), stepWith("apply", "exp"), stepWith("apply", "square"), stepWith("apply", "sqrt"), step("drop", g.Conds()...),
	}
	if gap, _, ok := s.k.Gap(g); ok {
		steps = append(steps, step("rewrite", gr.Int(0), s.forms.simplify(g.Region, gap), gr.Int(1)), step("rewrite", gr.Int(0), gr.Mul(gap, a), a))
	}
	for _, n := range s.subterms(g.Show) {
		for _, piece := range s.piecesOf(g.Region, n) {
			steps = append(steps, step("settle", n, piece))
		}
		if !gr.Op(n).IsCondition() {
			steps = append(steps, stepWith("generalize", "[)", n, gr.Int(0), gr.Inf()), step("fraction", n, a))
		}
	}
	for _, v := range s.variables(g) {
		x := gr.Var(v)
		steps = append(steps, step("concave", x), stepWith("concave", kernel.Strictly, x), step("descend", x), step("each", x),
			step("period", x, a, b), step("valley", x, a), step("tangent", x, a), step("split", x, a), step("replace", x, a), stepWith("widen", "()", x, a, b),
			stepWith("between", "(]", x, a, b), stepWith("between", "[)", x, a, gr.Inf()),
			stepWith("change", "[)", x, gr.Square(t), gr.Sqrt(gr.Abs(x)), gr.Int(0), gr.Inf()))
		for _, end := range []string{kernel.Lower, kernel.Upper, kernel.Lower + kernel.Strictly, kernel.Upper + kernel.Strictly} {
			steps = append(steps, stepWith("monotone", end, x), stepWith("ramp", end, x, a), stepWith("peel", end, x))
		}
	}
	return steps
}

// TestNoRuleProvesARandomFalseClaim applies every rule to a false claim, and tries to prove what it leaves.
func TestNoRuleProvesARandomFalseClaim(t *testing.T) {
	applied := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		setting := drawSetting(t)
		shows, at := setting.variants(t)
		if shows == nil {
			return
		}
		p := setting.claim(t, pick(t, "claim", shows))
		if p == nil || counterexample(p, at) == nil {
			return
		}
		p = p.Clone()
		k := kernel.New(context.Background(), p.Graph)
		s := newStrategy(k, p, nil)
		term := func() node {
			g := p.Graph
			return rapid.SampledFrom([]node{g.Int(0), g.Int(1), g.Frac(1, 2), g.Int(-1), g.Var(0), g.Var(len(p.Vars) - 1), g.Int(2), g.Inf()}).Draw(t, "term")
		}
		a, b := term(), term()
		_ = k.Within(8*randomBudget, func() {
			goals := k.Goals(p)
			g := goals[len(goals)-1]
			if s.fuel, s.patience = 3, quickWork/4; !s.provesAll(goals[:len(goals)-1]) {
				return
			}
			steps := aimedSteps(s, g, a, b)
			for _, rule := range ruleNames() {
				steps = append(steps, fuzzer{t, s}.arbitraryStep(g, rule))
			}
			for _, st := range steps {
				_ = k.Within(randomBudget/2, func() {
					s.fuel = 3
					if subgoals, err := k.Apply(g, st); err == nil {
						if applied[st.Rule]++; s.provesAll(subgoals) {
							t.Fatalf("%v proves a false claim", st)
						}
					}
				})
			}
		})
	})
	if t.Log(applied); applied["monotone"] == 0 {
		t.Error("the rules of calculus were never applied")
	}
}
