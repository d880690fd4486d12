package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// quantifiers is what a lowering keeps of its conditions about all the points of a continuum.
// Each stands in the graph as an undecided atom: see problem.Owed. In a show, its points become variables instead.
type quantifiers struct {
	owed []owed
	// sides are those of the comparisons inside such conditions. It is nil outside them.
	sides map[expr.Node][]expr.Node
}

type owed struct {
	atom          expr.Node
	means, enough *statement
}

// statement says that holds is true at all values of the points at which within is.
type statement struct {
	points        []quantified
	within, holds expr.Node
	sides         []expr.Node // of holds, if that is one comparison
}

// quantified is a name whose entries are placeholders. over is nil for the whole space.
type quantified struct {
	array
	name string
	over domain
	at   syntax.Expr
}

func isContinuum(d domain) bool {
	switch d := d.(type) {
	case numbers:
		return !d.integer && !d.listed
	case arrays:
		return isContinuum(d.entry)
	}
	_, isRegion := d.(region)
	return isRegion
}

func (l *lowering) anyPoint(name string, dims []int) quantified {
	return quantified{array: array{dims: dims, entries: generate(entryCount(dims), func(int) expr.Node { return l.g.Fresh() })}, name: name}
}

// always is the statement that a condition holds everywhere, or nil for None.
func (l *lowering) always(holds expr.Node, points ...quantified) *statement {
	if holds == expr.None {
		return nil
	}
	return &statement{points: points, within: l.g.Bool(true), holds: holds}
}

// owe gives the atom of a new condition.
func (l *lowering) owe(means, enough *statement) expr.Node {
	l.spend(1 + len(l.owed)/64)
	atom := l.g.Undecided(fmt.Sprintf("whether condition %d holds at every point", len(l.owed)+1))
	l.owed = append(l.owed, owed{atom, means, enough})
	return atom
}

// forAll lowers "all(body for name in d)".
func (l *lowering) forAll(name string, d domain, at syntax.Expr, body func(x array) expr.Node) expr.Node {
	x := l.anyPoint(name, dimsOf(d))
	x.over, x.at = d, at
	if over, ok := d.(arrays); ok {
		for k := 0; over.symmetric && k < len(x.entries); k++ {
			x.entries[k] = x.entries[min(k, k%x.cols()*x.cols()+k/x.cols())]
		}
		for i := 0; over.block == problem.Simplex && over.byRow && i < x.rows(); i++ {
			l.knownLaw(vector(x.row(i)))
		}
		if over.block == problem.Simplex && !over.byRow {
			l.knownLaw(x.array)
		}
	}
	if l.sides == nil {
		l.sides = map[expr.Node][]expr.Node{}
		defer func() { l.sides = nil }()
	}
	s := &statement{points: []quantified{x}, within: l.holds(d, x.array), holds: body(x.array)}
	if inner := l.meaningOf(s.holds); inner != nil {
		s.points, s.within, s.holds, s.sides = append(s.points, inner.points...), l.g.And(s.within, inner.within), inner.holds, inner.sides
	} else {
		s.sides = l.sides[s.holds]
		s.holds = l.unfolded(s.holds, func(inner *statement) expr.Node {
			s.points = append(s.points, inner.points...)
			return l.g.Implies(inner.within, inner.holds)
		})
	}
	return l.owe(s, nil)
}

func (l *lowering) noteSides(links []link) {
	if l.sides != nil && len(links) == 1 {
		l.sides[links[0].cond] = links[0].sides
	}
}

// meaningOf is the statement that cond is the atom of, or nil.
func (l *lowering) meaningOf(cond expr.Node) *statement {
	if l.g.Op(cond) == expr.OpEqual && l.g.Op(l.g.Arg(cond, 0)) == expr.OpUndefined {
		if i := slices.IndexFunc(l.owed, func(o owed) bool { return o.atom == cond }); i >= 0 {
			return l.owed[i].means
		}
	}
	return nil
}

// unfolded replaces each atom that only "and" and "or" stand above by its statement at one point. The result holds
// at all those points exactly if cond holds, since the quantifiers move outward through both connectives.
func (l *lowering) unfolded(cond expr.Node, atOnePoint func(*statement) expr.Node) expr.Node {
	g, done := l.g, map[expr.Node]expr.Node{}
	var visit func(n expr.Node) expr.Node
	visit = func(n expr.Node) expr.Node {
		if _, ok := done[n]; ok {
			return done[n]
		}
		if s := l.meaningOf(n); s != nil {
			done[n] = atOnePoint(s)
		} else if done[n] = n; g.Op(n) == expr.OpAnd || g.Op(n) == expr.OpOr {
			done[n] = g.With(n, slicex.Map(g.Args(n), visit)...)
		}
		return done[n]
	}
	if len(l.owed) == 0 {
		return cond
	}
	return visit(cond)
}

// isClosed reports whether s has no placeholder but its own points.
func (l *lowering) isClosed(s *statement) bool {
	own := slices.Concat(slicex.Map(s.points, func(x quantified) []expr.Node { return x.entries })...)
	return every(l.g.Placeholders(s.within, s.holds), func(n expr.Node) bool { return slices.Contains(own, n) })
}

// opened makes variables of the points that a show ranges over. A domain that might be empty
// stays a condition of this show, so that it does not restrict the lines below.
func (l *lowering) opened(cond expr.Node, from problem.Origin) (holds expr.Node, sides []expr.Node) {
	g, whole := l.g, l.meaningOf(cond)
	holds = l.unfolded(cond, func(s *statement) expr.Node {
		if !l.isClosed(s) {
			return l.owe(nil, nil)
		}
		variables := map[expr.Node]expr.Node{}
		bound := func(n expr.Node) expr.Node { return g.Substitute(n, variables) }
		for _, x := range s.points {
			b := binding{l, l.unusedName(x.name), x.at, from}
			point := b.point(l.inhabitedAround(x, bound))
			for k, leaf := range x.entries {
				variables[leaf] = point.entries[k]
			}
			l.out.Bindings = append(l.out.Bindings, problem.Binding{Name: b.name, Value: l.pattern(point)})
		}
		if s == whole {
			sides = slicex.Map(s.sides, bound)
		}
		return g.Implies(bound(s.within), bound(s.holds))
	})
	return holds, sides
}

// inhabitedAround is a domain that holds that of x, and is certainly not empty.
func (l *lowering) inhabitedAround(x quantified, bound func(expr.Node) expr.Node) domain {
	g := l.g
	inhabited := func(d numbers) bool {
		return g.IsConstant(d.lo) && g.IsConstant(d.hi) && (g.Op(g.Less(d.lo, d.hi)) == expr.OpTrue || g.IsInf(d.lo, -1) && g.IsInf(d.hi, 1))
	}
	switch d := x.over.(type) {
	case numbers:
		if inhabited(d) {
			return d
		}
	case arrays:
		if inhabited(d.entry) && len(x.entries) > 0 {
			return d
		}
	}
	everything := region{dims: x.dims, contains: func([]expr.Node) expr.Node { return g.Bool(true) }}
	if d, ok := x.over.(region); ok && d.hint != nil {
		everything.hint = func(raw []expr.Node) ([]expr.Node, expr.Node) {
			values, _ := d.hint(raw)
			return slicex.Map(values, bound), g.Bool(true)
		}
	}
	return everything
}

// unusedName adds primes to a name until it is no other of the claim's.
func (l *lowering) unusedName(name string) string {
	for l.claim.resolved.Declares(name) || slices.ContainsFunc(l.out.Bindings, func(b problem.Binding) bool { return b.Name == name }) {
		name += "'"
	}
	return name
}

// listOwed gives the problem the conditions that its steps rest on.
func (l *lowering) listOwed() {
	if len(l.owed) == 0 {
		return
	}
	var roots []expr.Node
	for _, step := range l.out.Steps {
		if roots = append(roots, step.Cond); step.Block.Hint != nil {
			roots = append(roots, step.Block.Hint.Where)
		}
	}
	used := l.g.Reachable(roots...)
	for _, o := range l.owed {
		if _, found := slices.BinarySearch(used, o.atom); found {
			l.out.Owed, l.out.Rereads = append(l.out.Owed, problem.Owed{Atom: o.atom, Means: l.stated(o.means), Enough: l.stated(o.enough)}), true
		}
	}
}

// stated is nil for a statement that depends on the variable of a binder, as it is then many statements.
func (l *lowering) stated(s *statement) *problem.Statement {
	if s == nil || !l.isClosed(s) {
		return nil
	}
	return &problem.Statement{Within: s.within, Holds: s.holds, Points: slicex.Map(s.points, func(x quantified) (leaves []problem.Leaf) {
		ends := l.reals()
		switch d := x.over.(type) {
		case numbers:
			ends = d
		case arrays:
			ends = d.entry
		}
		for k, n := range x.entries {
			if !slices.Contains(x.entries[:k], n) {
				leaves = append(leaves, problem.Leaf{Node: n, Lo: ends.lo, Hi: ends.hi})
			}
		}
		return leaves
	})}
}
