package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Format marks a general proof. The kernel's proofs, one for each shape, have format 1.
const Format = 2

// Plan proves a whole claim. Its terms are in the kernel's postfix, where x3 is Atoms[3].
type Plan struct {
	Format int `json:"format"`
	// Laws says that each vector and matrix is read as the law of some random variables, or as a channel.
	Laws bool `json:"laws,omitempty"`
	// Each names the variables whose finitely many values are taken one by one.
	Each  []string      `json:"each,omitempty"`
	Atoms []WrittenAtom `json:"atoms,omitempty"`
	// Steps has, for each goal of the claim, a step and then the steps of its subgoals.
	Steps []Step `json:"steps"`
}

// WrittenAtom is an atom whose arguments use only those before it.
type WrittenAtom struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name,omitempty"`
	Args string `json:"args,omitempty"`
}

// Step is one use of a rule.
type Step struct {
	Rule  Rule   `json:"rule"`
	Terms string `json:"terms,omitempty"`
	// Facts and Proof are for the rule Scalar: the places of the facts that it keeps, and the kernel's steps.
	Facts []int           `json:"facts,omitempty"`
	Proof []kernel.Record `json:"proof,omitempty"`
}

// Reduced is a goal about numbers, which is the last step of its Problem. Variable i stands for Atoms[i].
type Reduced struct {
	Problem *problem.Problem
	Atoms   []Node
	// Owed are the goals under which the normal forms are equal to the terms.
	Owed []Goal
}

// Scalar brings the conclusion and some facts to normal form, and forgets what the atoms mean.
// The variables are the given atoms, and then the others from the left.
func (t *Terms) Scalar(goal Goal, facts []int, first ...Node) Reduced {
	var conds []Node
	needs := t.collect(func() {
		z := t.Normalizer(goal)
		for _, i := range facts {
			if i < 0 || i >= len(goal.Facts) {
				panic(refuse("there is no fact %d", i))
			}
			conds = append(conds, z.Normal(goal.Facts[i]))
		}
		conds = append(conds, z.Normal(goal.Show))
	})
	p, atoms := &problem.Problem{Graph: expr.New()}, t.AtomsIn(slices.Concat(first, conds)...)
	for i := range atoms {
		p.Vars = append(p.Vars, problem.Var{Name: fmt.Sprint("x", i), Lo: p.Graph.NegInf(), Hi: p.Graph.Inf(), Ends: expr.Ends{LoOpen: true, HiOpen: true}})
	}
	copier := t.numbered(p.Graph, atoms)
	for _, c := range conds {
		p.Steps = append(p.Steps, problem.Step{Kind: problem.Assume, Cond: copier.Rewrite(c), Block: problem.Block{Radius: expr.None}})
	}
	p.Steps[len(facts)].Kind = problem.Show
	return Reduced{p, atoms, t.open(goal.Showing(t.G.And(needs...)))}
}

// Last runs f on the kernel's goal for the conclusion, and counts its work. The facts are already known to be defined.
func (t *Terms) Last(p *problem.Problem, budget int64, f func(k *kernel.Kernel, goal kernel.Goal)) error {
	k := kernel.New(t.ctx, p.Graph)
	err := k.Within(min(budget, t.Meter.Left()), func() { f(k, k.Goals(p)[len(p.Steps)-1]) })
	t.Meter.Spend(k.Work())
	t.Meter.Poll()
	return err
}

const (
	// CheckBudget is the most work that the check of a plan may take.
	CheckBudget = 2 * kernel.CheckBudget
	// maxDepth bounds the nesting of a plan, and so the checker's stack.
	maxDepth = 5000
)

// Check returns nil if the plan shows that the claim is defined and holds at every point.
func Check(ctx context.Context, claim *term.Claim, plan *Plan) (err error) {
	if plan.Format != Format {
		return fmt.Errorf("the plan has format %d, and this version reads format %d", plan.Format, Format)
	}
	r := &replay{Terms: NewTerms(ctx), steps: plan.Steps}
	r.Laws = plan.Laws
	stop := r.Try(CheckBudget, func() {
		obligations := r.Obligations(claim, plan.Each)
		for _, a := range plan.Atoms {
			r.table = append(r.table, r.readAtom(a))
		}
		for _, o := range obligations {
			r.derive([]Goal{o.Goal}, 0)
		}
		if r.next < len(r.steps) {
			err = errors.New("the plan goes on past its last goal")
		}
	})
	if stop != nil && r.next > 0 {
		return fmt.Errorf("step %d of the plan (%.20q): %w", r.next, r.steps[r.next-1].Rule, stop)
	}
	return errors.Join(stop, err)
}

type replay struct {
	*Terms
	table []Node
	steps []Step
	next  int
}

func (r *replay) derive(goals []Goal, depth int) {
	for _, goal := range goals {
		if r.next == len(r.steps) || depth > maxDepth {
			panic(refuse("the plan leaves a goal open"))
		}
		step := r.steps[r.next]
		r.next++
		if step.Rule != Scalar {
			owed, left := r.Apply(goal, step.Rule, r.readTerms(step.Terms)...)
			r.derive(slices.Concat(owed, left), depth+1)
			continue
		}
		reduced := r.Scalar(goal, step.Facts)
		var err error
		stop := r.Last(reduced.Problem, kernel.CheckBudget, func(k *kernel.Kernel, goal kernel.Goal) {
			_, err = k.Replay([]kernel.Goal{goal}, step.Proof)
		})
		if err = errors.Join(stop, err); err != nil {
			panic(refuse("%v", err))
		}
		r.derive(reduced.Owed, depth+1)
	}
}

// readTerms may give any terms of the right sorts: no rule depends on how a term was made.
func (r *replay) readTerms(text string) (terms []Node) {
	apart := expr.New()
	var err error
	stop := r.Last(&problem.Problem{Graph: apart, Steps: []problem.Step{{Kind: problem.Show, Cond: apart.Bool(true)}}}, kernel.CheckBudget,
		func(k *kernel.Kernel, goal kernel.Goal) { terms, err = k.ReadTerms(goal, text) })
	if err = errors.Join(stop, err); err != nil {
		panic(refuse("%v", err))
	}
	atoms := map[Node]Node{}
	for _, i := range apart.Vars(terms...) {
		if i >= len(r.table) {
			panic(refuse("a term has an unknown atom"))
		}
		atoms[apart.Var(i)] = r.table[i]
	}
	for _, n := range apart.Reachable(terms...) {
		for _, arg := range apart.Args(n) {
			if atom, ok := atoms[arg]; ok && r.Sort(atom) != number {
				panic(refuse("a term does arithmetic on what is not a number"))
			}
		}
	}
	return slicex.Map(terms, expr.NewRewriter(apart, r.G, atoms).Rewrite)
}

func (r *replay) readAtom(written WrittenAtom) Node {
	a := Atom{Kind: written.Kind, Args: r.readTerms(written.Args), Sort: number}
	if len(a.Args) == 1 {
		a.Sort = Sort{Vector, a.Args[0]}
	}
	for shape, k := range symbols {
		if k == a.Kind {
			return r.Symbol(written.Name, Sort{shape, a.Sort.Length})
		}
	}
	switch {
	case a.Kind == Bound:
		return r.variable(Bound, written.Name, a.Sort)
	case !a.Kind.Binds():
		return r.Make(a.Kind, a.Args...)
	case len(a.Args) != len(kinds[a.Kind].args)+2 || r.Atom(a.Variable()).Kind != Bound || r.Sort(a.Variable()) != r.ScopeOf(a).Sort:
		panic(refuse("a binder does not end in its variable and its body"))
	}
	// A binder inside that has the same variable would hide it, and renaming does not look for that.
	r.Walk([]Node{a.Body()}, func(n Node) bool {
		if inner := r.Atom(n); inner.Kind.Binds() && inner.Variable() == a.Variable() {
			panic(refuse("two binders in a nest have one variable"))
		}
		return !r.IsClosed(n)
	})
	return r.Bind(a.Kind, r.ScopeOf(a), func(x Node) Node { return r.rename(a.Body(), a.Variable(), x) })
}
