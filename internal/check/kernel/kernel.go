// Package kernel holds the rules of proof. Each rule checks its own side conditions and
// turns a goal into subgoals that imply it. Nothing here searches, and nothing outside
// this package and those that it imports can make a false claim pass. See docs/proofs.md.
package kernel

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Goal says: at every point of the region, Show is defined and holds.
// With OnlyDefined, Show may fail too. Equal goals compare equal.
type Goal struct {
	*Region
	Show        expr.Node
	OnlyDefined bool
}

// Step is one use of a rule.
type Step struct {
	Rule  string
	Terms []expr.Node
	Data  string
}

// rule is an entry of the table. To add one, call define from an init function,
// and store a certificate that uses it: see "Adding a rule" in docs/proofs.md.
type rule struct {
	// terms has a letter for each term of a step: v for a variable, n for a number and
	// c for a condition. A final * allows any number of the last kind.
	terms string
	// anyGoal lets the rule see a goal that is OnlyDefined.
	anyGoal bool
	// introduces lets the terms use one variable past those of the region.
	introduces bool
	apply      func(k *Kernel, goal Goal, s Step) ([]Goal, error)
}

var rules = map[string]rule{}

func define(name string, r rule) { rules[name] = r }

// Signatures gives the kinds of term that each rule takes, as rule.terms writes them.
// The tests of soundness go through it, so they cover a rule as soon as it is defined.
func Signatures() map[string]string {
	signatures := map[string]string{}
	for name, r := range rules {
		signatures[name] = r.terms
	}
	return signatures
}

// ErrBudget says that the work passed its limit.
var ErrBudget = errors.New("the work passed its limit")

// nodeCost is the work of building one node. Like every price of work it is a rough ratio of
// times. Prices decide when work stops, and never whether a step is valid.
const nodeCost = 12

// Kernel applies rules to goals over one graph, and counts the work.
// The unit of work is about one product of intervals.
type Kernel struct {
	G       *expr.Graph
	ctx     context.Context
	spent   int64
	limit   int64
	nodes   int
	regions map[string]*Region
	nowhere *Region // has no variables, and encloses constants
}

// New returns a kernel that builds on g.
func New(ctx context.Context, g *expr.Graph) *Kernel {
	return &Kernel{G: g, ctx: ctx, limit: 1 << 62, nodes: g.Len(), regions: map[string]*Region{}}
}

// Spend counts work.
func (k *Kernel) Spend(work int64) { k.spent += work }

// Work is the work so far.
func (k *Kernel) Work() int64 { return k.spent + nodeCost*int64(k.G.Len()-k.nodes) }

// Left is the work that the innermost call of Within still allows.
func (k *Kernel) Left() int64 { return k.limit - k.Work() }

type interruption struct{ err error }

// Poll abandons the innermost call of Within if its work is spent or the context is done.
func (k *Kernel) Poll() {
	if k.Left() < 0 {
		panic(interruption{ErrBudget})
	}
	if err := k.ctx.Err(); err != nil {
		panic(interruption{err})
	}
}

// Within runs f with a limit on its work, and says why if it was cut short.
func (k *Kernel) Within(budget int64, f func()) (err error) {
	outer := k.limit
	k.limit = k.Work() + min(budget, k.Left())
	defer func() {
		k.limit = outer
		if r := recover(); r != nil {
			stop, ok := r.(interruption)
			if !ok {
				panic(r)
			}
			err = stop.err
		}
	}()
	return expr.Guard(f)
}

// applyWork is charged for every step, so that no certificate runs long for free.
const applyWork = 50

// Apply returns subgoals that together imply the goal. It must run inside Within.
func (k *Kernel) Apply(goal Goal, s Step) ([]Goal, error) {
	k.Spend(applyWork)
	k.Poll()
	r, ok := rules[s.Rule]
	switch {
	case !ok:
		return nil, errors.New("there is no such rule")
	case goal.OnlyDefined && !r.anyGoal:
		return nil, errors.New("the rule does not show that a condition is defined")
	}
	if err := k.checkTerms(r, goal, s.Terms); err != nil {
		return nil, err
	}
	return r.apply(k, goal, s)
}

func (k *Kernel) checkTerms(r rule, goal Goal, terms []expr.Node) error {
	kinds, repeats := strings.CutSuffix(r.terms, "*")
	if len(terms) != len(kinds) && (!repeats || len(terms) < len(kinds)-1) {
		return fmt.Errorf("the rule does not take %d terms", len(terms))
	}
	for i, t := range terms {
		kind := kinds[min(i, len(kinds)-1)]
		if op := k.G.Op(t); op.IsCondition() != (kind == 'c') || kind == 'v' && (op != expr.OpVar || k.G.Aux(t) >= len(goal.Box)) {
			return fmt.Errorf("term %d is of the wrong kind", i+1)
		}
	}
	if vars := k.G.Vars(terms...); len(vars) > 0 {
		if last := vars[len(vars)-1]; last > len(goal.Box) || last == len(goal.Box) && !r.introduces {
			return errors.New("a term has an unknown variable")
		}
	}
	return nil
}

// Gap reads a goal a <= b, a < b or a == b as the comparison of 0 with b - a.
// Wherever that comparison is defined and holds, so does the goal's.
func (k *Kernel) Gap(goal Goal) (gap expr.Node, op expr.Op, ok bool) {
	if op = k.G.Op(goal.Show); !op.IsComparison() || goal.OnlyDefined {
		return expr.None, op, false
	}
	return k.G.Sub(k.G.Arg(goal.Show, 1), k.G.Arg(goal.Show, 0)), op, true
}

var errNoInequality = errors.New("the goal is not an inequality")

// inequality is Gap for < and <= alone.
func (k *Kernel) inequality(goal Goal) (gap expr.Node, strict bool, err error) {
	gap, op, ok := k.Gap(goal)
	if !ok || op == expr.OpEqual {
		return gap, false, errNoInequality
	}
	return gap, op == expr.OpLess, nil
}

// Below is the condition a < b if strict, and otherwise a <= b.
func (k *Kernel) Below(a, b expr.Node, strict bool) expr.Node {
	if strict {
		return k.G.Less(a, b)
	}
	return k.G.LessEq(a, b)
}

// Positive is the condition 0 < n if strict, and otherwise 0 <= n.
func (k *Kernel) Positive(n expr.Node, strict bool) expr.Node { return k.Below(k.G.Int(0), n, strict) }

// substitutionWork is for setting up a substitution. The nodes that it builds are charged apart.
const substitutionWork = 100

// At is n with a finite real in place of the variable x.
func (k *Kernel) At(n, x, value expr.Node) expr.Node {
	k.Spend(substitutionWork)
	return k.substitution(x, value).Rewrite(n)
}

// maxUnrolled is how many terms of sums and products one substitution writes out.
// It shapes subgoals, so saved certificates depend on it.
const maxUnrolled = 512

func (k *Kernel) substitution(x, value expr.Node) *expr.Rewriter {
	r := expr.NewRewriter(k.G, k.G, map[expr.Node]expr.Node{x: value})
	r.Unroll = maxUnrolled
	return r
}

// Negate is "not c", with the negation moved inside.
func (k *Kernel) Negate(c expr.Node) expr.Node { return k.pushNot(k.G.Not(c)) }

// pushNot removes a negation from the top of a condition, but for that of a fold.
// Its result and its undefinedness stay the same.
func (k *Kernel) pushNot(c expr.Node) expr.Node {
	g := k.G
	if g.Op(c) != expr.OpNot {
		return c
	}
	switch inner := g.Arg(c, 0); g.Op(inner) {
	case expr.OpAnd:
		return g.Or(g.Not(g.Arg(inner, 0)), g.Not(g.Arg(inner, 1)))
	case expr.OpOr:
		return g.And(g.Not(g.Arg(inner, 0)), g.Not(g.Arg(inner, 1)))
	case expr.OpEqual:
		return g.Or(g.Less(g.Arg(inner, 0), g.Arg(inner, 1)), g.Less(g.Arg(inner, 1), g.Arg(inner, 0)))
	}
	return c
}

// replaceWork is for a node that is visited, which is less than building one.
const replaceWork = 5

// Replace is n with another expression in place of old, outside folds.
func (k *Kernel) Replace(n, old, with expr.Node) expr.Node {
	g, done := k.G, map[expr.Node]expr.Node{old: with}
	var visit func(n expr.Node) expr.Node
	visit = func(n expr.Node) expr.Node {
		if m, ok := done[n]; ok {
			return m
		}
		if n < old || g.Op(n).IsFold() {
			return n
		}
		k.Spend(replaceWork)
		args := make([]expr.Node, len(g.Args(n)))
		for i, a := range g.Args(n) {
			args[i] = visit(a)
		}
		done[n] = g.With(n, args...)
		return done[n]
	}
	return visit(n)
}
