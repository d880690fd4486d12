package resolve

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Whole stands for the claim itself, where the number of a step is expected.
const Whole = -1

// Part is a claim without steps: the lines of c above a step and then that step, or all of them for Whole.
// The given steps, which ascend and stand above, are hypotheses at their places. So where those steps and
// the part are proved, the step or the whole claim is.
//
// The part of a use shows that the values lie in the cited claim's domains and meet its hypotheses.
// As a hypothesis, a use is the cited claim's conclusions. Neither says that the cited claim is true.
//
// A use that ends in "to show COND" is COND as a hypothesis. Its part has a variable for each index of COND,
// and goes on to show COND there from the cited claim's conclusions. So it holds only if that claim is true.
func (c *Claim) Part(step int, given []int) (*Claim, error) {
	end := step
	if step == Whole {
		end = len(c.Steps)
	} else if step < 0 || step >= len(c.Steps) {
		return nil, fmt.Errorf("claim %s has no step %d", c.Tree.ID, step+1)
	}
	for k, i := range given {
		if i < 0 || i >= end || k > 0 && i <= given[k-1] {
			return nil, fmt.Errorf("step %d cannot be taken as given there", i+1)
		}
	}
	part := &Claim{Tree: &syntax.Claim{Span: c.Tree.Span, ID: c.Tree.ID, IDPos: c.Tree.IDPos}, Universe: c.Universe, IsPart: true, Aided: len(given) > 0}
	d := &deriver{resolver: resolver{errs: &part.faults, copies: map[*Symbol]*Symbol{}}, part: part}
	next := 0
	for i, s := range c.Steps[:min(end+1, len(c.Steps))] {
		d.own(c, c.Tree.Stmts[next:s.Below], step == Whole)
		if next = s.Below; i == step || slices.Contains(given, i) {
			if d.step(s, i == step); c.bringsLengthAfter(s, i == step) {
				part.Nearsighted = len(part.Stmts)
			}
		}
	}
	if step == Whole {
		d.own(c, c.Tree.Stmts[next:], true)
	}
	part.Tree.Stmts = part.Stmts
	return part, part.faults.Err()
}

// bringsLengthAfter reports whether a for line that may have vectors stands below a step or, if
// the step is shown, below a conclusion, which its part leaves out and which may be the first to use a let.
func (c *Claim) bringsLengthAfter(s *Step, shown bool) bool {
	from := s.Below
	if first := slices.IndexFunc(c.Tree.Stmts[:from], isShow); shown && first >= 0 {
		from = first
	}
	return slices.ContainsFunc(c.Tree.Stmts[from:], func(stmt syntax.Stmt) bool {
		line, ok := stmt.(*syntax.For)
		return ok && !holdsNumbers(line.Domain)
	})
}

// holdsNumbers knows an interval, a range and the reals by their spelling.
func holdsNumbers(domain syntax.Expr) bool {
	switch d := syntax.Unparen(domain).(type) {
	case *syntax.Interval, *syntax.List:
		return true
	case *syntax.Binary:
		return d.Op == syntax.Through
	}
	s := NamedBy(domain)
	return s != nil && s.Kind == Builtin && s.Name == "reals"
}

// deriver copies lines into a part. A copied name stands for the copy of its symbol, so no name can be captured.
type deriver struct {
	resolver
	part   *Claim
	inStep bool
}

func (d *deriver) add(stmt syntax.Stmt) { d.part.Stmts = append(d.part.Stmts, stmt) }

// apart is a scope for one line, since two names of one spelling may both be declared.
func (d *deriver) apart() *scope { return d.part.Universe.scope() }

func (d *deriver) state(cond syntax.Expr, shown bool) {
	cond = syntax.Copy(cond)
	if d.expr(cond, d.apart(), NeedNone); shown {
		d.add(&syntax.Show{Span: cond.Extent(), Cond: cond})
	} else {
		d.add(&syntax.Assume{Span: cond.Extent(), Line: new(cond.Extent()), Cond: cond, IsStep: d.inStep})
	}
}

func (d *deriver) define(let *syntax.Let) *Symbol {
	d.add(let)
	return d.declare(d.apart(), let.Name, d.definition(let, d.apart()))
}

// own copies lines of the claim that has the steps.
func (d *deriver) own(c *Claim, stmts []syntax.Stmt, withShows bool) {
	for i, stmt := range stmts {
		switch stmt := stmt.(type) {
		case *syntax.For:
			d.forLine(stmt)
		case *syntax.Let:
			let := stmt.Copy()
			if let.Const {
				let.Body = syntax.Copy(c.ConstBody)
				d.markConst(d.part, let)
			}
			d.define(let)
		case *syntax.Seq:
			d.block(stmts[i:])
		case *syntax.Assume:
			if slices.Contains(c.Stmts, syntax.Stmt(stmt)) {
				d.state(stmt.Cond, false)
			}
		case *syntax.Show:
			if withShows {
				d.state(stmt.Cond, true)
			}
		}
	}
}

// block copies the seq lines that see one another, if the first of stmts is the first of them.
func (d *deriver) block(stmts []syntax.Stmt) {
	var lines []*syntax.Seq
	for _, line := range adjacentSeqs(stmts) {
		if syntax.Stmt(SymbolOf(line.Name).Block) != stmts[0] {
			break
		}
		lines = append(lines, &syntax.Seq{Span: line.Span, Name: new(*line.Name), Index: syntax.Copy(line.Index), Body: syntax.Copy(line.Body)})
		d.add(lines[len(lines)-1])
	}
	d.seqs(lines, d.apart())
}

func (d *deriver) step(s *Step, shown bool) {
	body, clauses := indexed(s.Cond)
	if s.Cited != nil && shown {
		d.indices(clauses)
	}
	d.inStep = true
	defer func() { d.inStep = false }()
	if s.Cond != nil && (s.Cited == nil || !shown) {
		d.state(s.Cond, shown)
		return
	}
	if d.instance(s, shown); s.Cond != nil {
		for _, stmt := range s.Cited.Stmts {
			if show, ok := stmt.(*syntax.Show); ok {
				d.state(show.Cond, false)
			}
		}
		d.state(body, true)
	}
}

// indices makes a variable of each name of some clauses, and a hypothesis of each filter.
func (d *deriver) indices(clauses []*syntax.Clause) {
	for _, clause := range clauses {
		d.forLine(&syntax.For{Span: syntax.Span{Start: clause.Names[0].Start, End: clause.Domain.Extent().End}, Names: clause.Names, Domain: clause.Domain})
		if clause.Filter != nil {
			d.state(clause.Filter, false)
		}
	}
}

func (d *deriver) forLine(stmt *syntax.For) {
	line := &syntax.For{Span: stmt.Span, Names: syntax.CopyNames(stmt.Names), Domain: syntax.Copy(stmt.Domain)}
	d.variables(d.part, line, d.apart())
	d.add(line)
}

// instance copies the cited claim at the values of a use line: its domains and hypotheses if they are shown, and else its conclusions.
func (d *deriver) instance(s *Step, shown bool) {
	stmts := s.Cited.Stmts
	for !isShow(stmts[len(stmts)-1]) {
		stmts = stmts[:len(stmts)-1]
	}
	for i, stmt := range stmts {
		switch stmt := stmt.(type) {
		case *syntax.For:
			for _, name := range stmt.Names {
				if d.give(name, s.given[SymbolOf(name)], stmt.Domain); shown {
					span := syntax.Span{Start: name.Start, End: stmt.End}
					d.state(&syntax.Binary{Span: span, Op: syntax.In, OpPos: name.Start, X: name, Y: stmt.Domain}, true)
				}
			}
		case *syntax.Let:
			let := stmt.Copy()
			let.Const = false
			d.define(let)
		case *syntax.Seq:
			d.block(stmts[i:])
		case *syntax.Assume:
			if shown {
				d.state(stmt.Cond, true)
			}
		case *syntax.Show:
			if !shown {
				d.state(stmt.Cond, false)
			}
		}
	}
	if shown && !slices.ContainsFunc(d.part.Stmts, isShow) { // a claim about constants asks for nothing
		zero := &syntax.Number{Span: s.Span, Text: "0"}
		d.state(&syntax.Chain{Span: s.Span, Terms: []syntax.Expr{zero, zero}, Ops: []syntax.Op{syntax.LessEq}}, true)
	}
}

// give makes a variable of the cited claim a name for its value.
func (d *deriver) give(variable *syntax.Name, given *syntax.Let, domain syntax.Expr) {
	value := given.Body
	if given.Function {
		d.define(given.Copy())
		value = given.Name
	}
	domain = syntax.Copy(domain)
	d.expr(domain, d.apart(), NeedNone)
	d.define(&syntax.Let{Span: given.Span, Name: new(*variable), Body: syntax.Copy(value)}).Within = domain
}

func isShow(stmt syntax.Stmt) bool {
	_, ok := stmt.(*syntax.Show)
	return ok
}
