package algebra

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

func (s *session) signum(x poly.Frac, sign Sign) poly.Frac {
	switch {
	case sign.Is(Zero):
		return integer(0)
	case sign.isStrict():
		return poly.FracOf(sign.unit())
	}
	_, unit := oriented(x)
	return s.apply(expr.OpSign, unscaled(x), Unknown).Times(unit)
}

func (s *session) floor(x poly.Frac) poly.Frac {
	if c, ok := x.Constant(); ok {
		return poly.FracOf(new(big.Rat).SetInt(poly.Floor(c)))
	}
	if s.isWhole(x) {
		return x
	}
	return s.apply(expr.OpFloor, x, Unknown)
}

// extreme is min or max.
func (s *session) extreme(op expr.Op, xNode, yNode expr.Node) poly.Frac {
	x, y := s.form(xNode), s.form(yNode)
	gap := s.Difference(x, y)
	sign := s.sign(gap)
	if !sign.isOneSided() {
		sign = s.ask(s.g.Sub(xNode, yNode))
	}
	switch {
	case sign.isOneSided() && sign.Is(NonNegative) == (op == expr.OpMax):
		return x
	case sign.isOneSided():
		return y
	case s.testing && op == expr.OpMax:
		return s.sum([]poly.Frac{x, y, s.abs(gap)}).Times(half)
	case s.testing:
		return s.sum([]poly.Frac{x, y, s.abs(gap).Neg()}).Times(half)
	case gap.Coef.Sign() < 0:
		x, y = y, x
	}
	return s.opaque(op, Unknown, func(args ...expr.Node) expr.Node { return s.g.Binary(op, args[0], args[1]) }, x, y)
}

func (s *session) branch(n expr.Node) poly.Frac {
	cond, then, otherwise := s.g.Arg(n, 0), s.g.Arg(n, 1), s.g.Arg(n, 2)
	notFinite := func(n expr.Node) bool { return s.g.Op(n) == expr.OpUndefined || s.g.IsInf(n, 1) || s.g.IsInf(n, -1) }
	switch holds, known := s.decide(cond); {
	case known && holds, !known && notFinite(otherwise):
		return s.form(then)
	case known, notFinite(then):
		return s.form(otherwise)
	}
	x, xOK := s.tryForm(then)
	y, yOK := s.tryForm(otherwise)
	switch {
	case !xOK || !yOK:
		return s.verbatim(n)
	case s.key(x) == s.key(y):
		return s.portable(x)
	}
	return s.tagged(expr.OpIf, int(cond), Unknown, func(args ...expr.Node) expr.Node { return s.g.If(cond, args[0], args[1]) }, x, y)
}

// decide settles a condition on the whole region, if the signs that we know do.
func (s *session) decide(cond expr.Node) (holds, known bool) {
	s.Spend(1)
	op, args := s.g.Op(cond), s.g.Args(cond)
	switch {
	case op == expr.OpNot:
		holds, known = s.decide(args[0])
		return !holds, known
	case op == expr.OpAnd || op == expr.OpOr:
		decisive, known := op == expr.OpOr, true
		for _, a := range args {
			holds, settled := s.decide(a)
			if settled && holds == decisive {
				return decisive, true
			}
			known = known && settled
		}
		return !decisive, known
	case !op.IsComparison():
		return op == expr.OpTrue, op == expr.OpTrue || op == expr.OpFalse
	}
	gap := s.g.Sub(args[1], args[0])
	if _, ok := s.tryForm(gap); !ok {
		return false, false
	}
	sign := s.signOfNode(gap)
	switch op {
	case expr.OpLess:
		return sign.Is(Positive), sign.Is(Positive) || sign.Is(NonPositive)
	case expr.OpLessEq:
		return sign.Is(NonNegative), sign.Is(NonNegative) || sign.Is(Negative)
	}
	return sign.Is(Zero), sign.Is(Zero) || sign.Is(NonZero)
}

// indexKind picks the placeholder that stands for the variable of a sum or product.
// Folds of one kind share it, so that equal bodies get equal forms.
type indexKind struct {
	depth int
	sign  Sign
}

func (s *session) index(kind indexKind) expr.Node {
	if _, ok := s.indices[kind]; !ok {
		s.indices[kind] = s.g.Fresh()
		s.isIndex[s.indices[kind]] = kind.sign
	}
	return s.indices[kind]
}

// holdsIndex reports whether n has a placeholder that the oracle cannot know.
func (s *session) holdsIndex(n expr.Node) bool {
	if s.depth == 0 {
		return false
	}
	for index := range s.isIndex {
		if s.g.DependsOn(n, index) {
			return true
		}
	}
	return false
}

// inside runs a test on the body of a sum or product. The test fails if it gives up.
func (s *session) inside(fold expr.Node, test func(index, body expr.Node) bool) (passed bool) {
	depth, lazy := s.depth, s.lazy
	s.Try(func() {
		s.lazy++
		index := s.index(indexKind{s.depth, s.signOfNode(s.g.Arg(fold, 0)).Plus(NonNegative)})
		s.depth++
		passed = test(index, s.g.Open(fold, index))
	})
	s.depth, s.lazy = depth, lazy
	return passed
}

// fold is a sum or a product, as an atom over its normalised ends and body.
func (s *session) fold(n expr.Node) poly.Frac {
	op := s.g.Op(n)
	lo, loOK := s.tryForm(s.g.Arg(n, 0))
	hi, hiOK := s.tryForm(s.g.Arg(n, 1))
	if !loOK || !hiOK || !s.isTotal(s.g.Arg(n, 0)) || !s.isTotal(s.g.Arg(n, 1)) {
		return s.verbatim(n)
	}
	if s.sign(s.Difference(hi, lo)).Is(Negative) {
		return s.form(s.g.Combine(op, nil))
	}
	var index expr.Node
	var body poly.Frac
	// A caller may take a finite fold as a whole, so its body is checked here.
	ok := s.inside(n, func(i, open expr.Node) bool {
		if index = i; s.isTotal(open) {
			body = s.form(open)
			return true
		}
		return false
	})
	if !ok {
		return s.verbatim(n)
	}
	return s.tagged(op, int(index), Unknown, func(args ...expr.Node) expr.Node {
		return s.g.Fold(op, args[0], args[1], func(i expr.Node) expr.Node {
			return s.g.Substitute(args[2], map[expr.Node]expr.Node{index: i})
		})
	}, lo, hi, body)
}
