package certify

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// settler rewrites constant expressions to equal ones that enclosures can decide.
// No enclosure can show that log(6) - log(2) - log(3) is 0; algebra can.
type settler struct {
	*decider
	values *machine.Evaluator[bigival.Interval]
	output map[expr.Node]int
	done   map[expr.Node]expr.Node
	finite map[expr.Node]bool
	isZero func(expr.Node) bool
}

// settle replaces the roots in place, and reports whether any changed.
func (d *decider) settle(roots []expr.Node, prec uint) (changed bool) {
	// A tie that is settled can uncover one above it.
	const rounds = 6
	for range rounds {
		s := &settler{decider: d, output: map[expr.Node]int{}, done: map[expr.Node]expr.Node{}, finite: map[expr.Node]bool{}}
		var nodes []expr.Node
		for _, root := range roots {
			nodes = s.collect(root, nodes)
		}
		s.values, s.isZero = d.run(prec, nodes...), d.zeroTest(prec)
		progress := false
		for i, root := range roots {
			roots[i] = s.rewrite(root)
			progress = progress || roots[i] != root
		}
		if !progress {
			break
		}
		changed = true
	}
	return changed
}

// operands are the arguments of n that are constants themselves.
func operands(g *expr.Graph, n expr.Node) []expr.Node {
	if g.Op(n).IsFold() {
		return g.Args(n)[:2]
	}
	return g.Args(n)
}

func (s *settler) collect(n expr.Node, nodes []expr.Node) []expr.Node {
	if _, seen := s.output[n]; seen {
		return nodes
	}
	for _, a := range operands(s.g, n) {
		nodes = s.collect(a, nodes)
	}
	s.output[n] = len(nodes)
	return append(nodes, n)
}

func (s *settler) value(n expr.Node) bigival.Interval { return s.values.Value(s.output[n]) }

// isFinite reports whether n and all below it are certainly finite reals, as algebra requires.
func (s *settler) isFinite(n expr.Node) bool {
	finite, known := s.finite[n]
	if !known {
		op := s.g.Op(n)
		finite = !op.IsCondition() && (op == expr.OpSpectral || s.value(n).IsReal())
		for _, a := range operands(s.g, n) {
			finite = finite && (op.IsFold() || s.isFinite(a))
		}
		s.finite[n] = finite
	}
	return finite
}

func (s *settler) rewrite(n expr.Node) expr.Node {
	if _, ok := s.done[n]; !ok {
		s.done[n] = s.compute(n)
	}
	return s.done[n]
}

func (s *settler) compute(n expr.Node) expr.Node {
	g, op, args := s.g, s.g.Op(n), operands(s.g, n)
	if op.IsCondition() {
		if truth := s.values.Truth(s.output[n]); truth.Holds() || truth.Fails() {
			return g.Bool(truth.Holds())
		}
	} else if op != expr.OpSpectral {
		if exact := s.exactValue(s.value(n)); exact != expr.None {
			return exact
		}
	}
	switch op {
	case expr.OpLess, expr.OpLessEq, expr.OpEqual:
		if s.areEqual(args[0], args[1]) {
			return g.Bool(op != expr.OpLess)
		}
	case expr.OpIf:
		if cond := s.rewrite(args[0]); cond == g.Bool(true) {
			return s.rewrite(args[1])
		} else if cond == g.Bool(false) {
			return s.rewrite(args[2])
		}
	case expr.OpIntegral:
		if closed, where := dist.New(g).ClosedIntegral(n); closed != expr.None && s.decide(where).Holds() {
			return closed
		}
	case expr.OpMin, expr.OpMax:
		x, y := s.value(args[0]), s.value(args[1])
		if op == expr.OpMax {
			x, y = y, x
		}
		if bigival.LessEq(x, y).Holds() || s.areEqual(args[0], args[1]) {
			return s.rewrite(args[0])
		}
		if bigival.LessEq(y, x).Holds() {
			return s.rewrite(args[1])
		}
	}
	rewritten := make([]expr.Node, len(args))
	for i, a := range args {
		if rewritten[i] = s.rewrite(a); rewritten[i] == a && s.isDelicate(n) {
			rewritten[i] = s.asInteger(a)
		}
	}
	switch {
	case op.IsLoop() && (rewritten[0] != args[0] || rewritten[1] != args[1]):
		return g.Fold(op, rewritten[0], rewritten[1], func(i expr.Node) expr.Node { return g.Open(n, i) })
	case op.IsFold():
		return n
	case (op == expr.OpLog || op == expr.OpDiv) && slices.Equal(rewritten, args) && !s.value(n).IsBounded():
		return s.uncancelled(n)
	}
	return g.With(n, rewritten...)
}

// isDelicate reports whether it may matter to n that an argument is exactly a whole number.
func (s *settler) isDelicate(n expr.Node) bool {
	switch op := s.g.Op(n); {
	case op.IsCondition(), op == expr.OpSpectral, op == expr.OpIf:
		return false
	case op == expr.OpFloor, op == expr.OpSign, op == expr.OpChoose, op == expr.OpSqrt, op == expr.OpAbs:
		return true
	}
	return !s.value(n).IsBounded()
}

func (s *settler) exactValue(x bigival.Interval) expr.Node {
	// A larger exponent would make a rational too long to compute with.
	const mostBits = 1 << 12
	switch {
	case x.IsBounded() && x.IsPoint():
		if exponent := x.Lo().MantExp(nil); max(exponent, -exponent) < mostBits {
			r, _ := x.Lo().Rat(nil)
			return s.g.Rat(r)
		}
	case isSingular(x) && x.CanBePosInf():
		return s.g.Inf()
	case isSingular(x) && x.CanBeNegInf():
		return s.g.NegInf()
	}
	return expr.None
}

func (s *settler) areEqual(x, y expr.Node) bool {
	return s.isFinite(x) && s.isFinite(y) && s.value(x).Overlaps(s.value(y)) && (s.equalAtRoot(x, y) || s.isZero(s.g.Sub(x, y)))
}

// uncancelled writes the last argument of n as one fraction, if that bounds n. It serves log(1 - sigmoid(1e5)).
func (s *settler) uncancelled(n expr.Node) expr.Node {
	args := slices.Clone(s.g.Args(n))
	last := &args[len(args)-1]
	if op := s.g.Op(*last); op != expr.OpSub && op != expr.OpAdd || !s.isFinite(*last) {
		return n
	}
	normal := s.normalForm(algebraPrecision)
	*last, _ = normal.Simplify(*last)
	s.work += int64(normal.Work())
	if other := s.g.With(n, args...); other != n && s.run(algebraPrecision, other).Value(0).IsBounded() {
		return other
	}
	return n
}

// asInteger is the whole number that n equals, or else n.
func (s *settler) asInteger(n expr.Node) expr.Node {
	if s.g.Op(n) == expr.OpRat || s.g.Op(n) == expr.OpSpectral || !s.isFinite(n) || !s.value(n).IsBounded() {
		return n
	}
	middle, _ := s.value(n).Mid().Float64()
	nearest := math.Round(middle)
	if math.Abs(nearest) < 1<<53 && s.value(n).Overlaps(bigival.Point(nearest)) && s.isZero(s.g.Sub(n, s.g.Int(int64(nearest)))) {
		return s.g.Int(int64(nearest))
	}
	return n
}
