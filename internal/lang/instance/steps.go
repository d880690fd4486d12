package instance

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Lower builds the problem of one shape, in a new graph. It can fail on a limit,
// or on lengths that disagree only at a shape which Load did not try.
func (c *Claim) Lower(s Shape) (*problem.Problem, error) {
	return c.lowering(s).problem()
}

// LowerOpen is Lower with the claim's const left as one more variable, the last of Vars,
// which no Bind step or Binding mentions.
func (c *Claim) LowerOpen(s Shape) (*problem.Problem, error) {
	if _, err := c.WithConst("0"); err != nil {
		return nil, err
	}
	// The first pass counts the variables, so that the second can number the const.
	l := c.lowering(s)
	l.openConst = l.g.Fresh()
	p, err := l.problem()
	if err != nil {
		return nil, err
	}
	l = c.lowering(s)
	l.openConst = l.g.Var(len(p.Vars))
	if p, err = l.problem(); err != nil {
		return nil, err
	}
	reals := l.reals()
	p.Vars = append(p.Vars, problem.Var{Name: c.resolved.Const.Name.Text, Lo: reals.lo, Hi: reals.hi, Ends: reals.ends})
	return p, nil
}

func (c *Claim) lowering(s Shape) *lowering {
	l := newLowering(c.resolved.Tree.Pos())
	l.claim, l.shape, l.done = c, s, c.done
	return l
}

func (l *lowering) problem() (*problem.Problem, error) {
	if err := l.finish(func() {
		l.walk(false)
		l.addPremises()
		l.listOwed()
	}); err != nil {
		l.nameShape()
		return nil, err
	}
	out := l.out
	out.Methods, out.Origins = l.dist.Methods(), make(map[expr.Node]problem.Origin, len(l.origins))
	described := map[syntax.Expr]problem.Origin{}
	for n, e := range l.origins {
		if _, ok := described[e]; !ok {
			described[e] = origin(strings.Join(strings.Fields(syntax.Shorten(e.Extent().Verbatim(), 200)), " "), e.Pos())
		}
		out.Origins[n] = described[e]
	}
	return &out, nil
}

// nameShape adds the shape to each error, since it may not arise at the others.
func (l *lowering) nameShape() {
	for _, err := range l.errs {
		if text := l.shape.String(); text != "" {
			err.Cause += " (when " + text + ")"
		}
	}
}

// walk lowers the claim's lines in order, up to a domain or a hypothesis that certainly fails,
// and reports whether it reached the end. If strict, a missing entry that is certainly read is an error.
func (l *lowering) walk(strict bool) (complete bool) {
	if len(l.shape.choices) > MaxFixed {
		panic(refuse(l.claim.resolved.Tree, "the claim passes the limit of %d variables that stand for families, lengths or indices", MaxFixed))
	}
	for i, stmt := range l.claim.typed.Stmts {
		l.statement = stmt.Pos()
		before := len(l.out.Steps)
		l.attempt(func() {
			l.stmt(stmt)
			if strict {
				l.checkReached(slicex.Map(l.out.Steps[before:], func(s problem.Step) expr.Node { return s.Cond })...)
			}
		})
		for _, step := range l.out.Steps[before:] {
			if step.Kind != problem.Show && l.g.Op(step.Cond) == expr.OpFalse {
				l.out.Cut = slices.ContainsFunc(l.claim.typed.Stmts[i:], func(s term.Stmt) bool { _, ok := s.(*term.Show); return ok })
				return false
			}
			strict = strict && (step.Kind != problem.Assume || l.g.Op(step.Cond) == expr.OpTrue)
		}
	}
	return true
}

func (l *lowering) stmt(stmt term.Stmt) {
	switch stmt := stmt.(type) {
	case *term.For:
		for _, v := range stmt.Variables {
			if s := v.Symbol; s.Name == l.shape.empty {
				l.addStep(problem.Bind, l.g.Bool(false), origin(s.Name+" in "+syntax.OneLine(s.Domain), s.Declared()), nil)
				return
			}
			l.attempt(func() { l.variable(v) })
		}
	case *term.Assume:
		holds := l.settle(l.condition(stmt.Holds, l.top))
		l.addStep(problem.Assume, holds, origin(syntax.OneLine(stmt.Cond), stmt.Pos()), nil)
		l.assumed = append(l.assumed, holds)
	case *term.Show:
		chain, ok := stmt.Holds.(*term.Comparison)
		if !ok {
			from := origin(syntax.OneLine(stmt.Cond), stmt.Pos())
			holds, sides := l.opened(l.condition(stmt.Holds, l.top), from)
			l.addStep(problem.Show, holds, from, sides)
			return
		}
		for _, k := range l.links(chain, l.top) {
			text := syntax.OneLine(k.text)
			if k.entry != "" {
				text += ", at entry " + k.entry
			}
			l.addStep(problem.Show, k.cond, origin(text, k.text.Pos()), k.sides)
		}
	}
}

func (l *lowering) addStep(kind problem.StepKind, cond expr.Node, from problem.Origin, sides []expr.Node) {
	l.spend(len(from.Text) / 16)
	l.out.Steps = append(l.out.Steps, problem.Step{Kind: kind, Cond: cond, Sides: sides, Block: problem.Block{Radius: expr.None}, Origin: from})
}

// check reports the faults that the claim's first shapes reach, and reads its witnesses.
func (c *Claim) check() (errs syntax.ErrorList, exhausted bool) {
	const (
		mostTried    = 200
		mostComplete = 12
		mostWork     = 50_000
	)
	e := c.enumeration(nil)
	tried, complete, work := 0, 0, 0
	for shape := range e.simplestFirst {
		l := c.lowering(shape)
		l.openLaw = true
		l.run(func() {
			if l.walk(true) {
				complete++
			}
		})
		if l.incomplete {
			if tried > 0 {
				l.nameShape()
			}
			return l.errs, l.exhausted()
		}
		if tried, work = tried+1, work+l.work; tried == mostTried || complete == mostComplete || complete > 0 && work > mostWork {
			break
		}
	}
	if !c.resolved.Tree.Broken {
		errs = c.readWitnesses()
	}
	return errs, false
}
