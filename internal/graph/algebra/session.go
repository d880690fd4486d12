package algebra

import (
	"math/big"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// A session serves one call. The form that it gives a node is valid wherever that
// node and the root are defined and finite. What follows from being defined (u >= 0 under a root)
// may shape that form, but is never recorded: the node may be a branch of an if.
type session struct {
	*Context
	*poly.Ring
	atoms  []atom // by variable of the ring
	byKey  map[string]int
	forms  map[expr.Node]poly.Frac
	totals map[expr.Node]bool
	depth  int // of the folds that we are inside
	lazy   int // depth of the nodes that we are inside, and that may not be evaluated
	// fractions are the exponents, with a denominator, of exponential atoms.
	fractions []poly.Frac
	// testing prefers a form that is unique to one that is short.
	testing bool

	// What a pass learns about the atoms that it needs. If that comes too late for
	// a form already made, stale asks for another pass.
	integers []*big.Int
	bases    []poly.Poly
	angles   map[string]angleUnit
	tops     map[string]*big.Rat
	erfs     map[string]expr.Op
	stale    bool
}

// atom is a variable of the ring. Its exponent is fractional only where it is >= 0.
type atom struct {
	// op is OpExp, OpLog, OpAbs, OpAtan, OpAsin or OpGamma for that function of arg.
	// For OpSqrt the atom equals arg, and carries the fractional part of its powers.
	op   expr.Op
	arg  poly.Frac
	node expr.Node
	sign Sign // what its kind alone says
	// related says that the ring has a relation for it.
	related bool
}

const maxPasses = 4

func newSession(c *Context) *session {
	return &session{
		Context: c, Ring: poly.NewRing(c.Budget), byKey: map[string]int{}, totals: map[expr.Node]bool{},
		angles: map[string]angleUnit{}, tops: map[string]*big.Rat{}, erfs: map[string]expr.Op{},
	}
}

func (s *session) normalise(roots ...expr.Node) []poly.Frac {
	for _, i := range s.g.Vars(roots...) {
		s.verbatim(s.g.Var(i))
	}
	forms := make([]poly.Frac, len(roots))
	for range maxPasses {
		s.forms, s.fractions, s.stale = map[expr.Node]poly.Frac{}, nil, false
		for i, n := range roots {
			forms[i] = s.form(n)
		}
		if !s.stale || len(roots) == 1 && forms[0].IsZero() {
			break
		}
	}
	return forms
}

func (s *session) form(n expr.Node) poly.Frac {
	f, ok := s.forms[n]
	if !ok {
		s.Spend(1)
		f = s.convert(n)
		s.forms[n] = f
	}
	return f
}

// tryForm is for a node that may never be evaluated, and so may have no form.
func (s *session) tryForm(n expr.Node) (f poly.Frac, ok bool) {
	s.lazy++
	ok = s.Try(func() { f = s.form(n) })
	s.lazy--
	return f, ok
}

func (s *session) convert(n expr.Node) poly.Frac {
	op, args := s.g.Op(n), s.g.Args(n)
	switch op {
	case expr.OpRat:
		value, _ := s.g.RatValue(n)
		return poly.FracOf(value)
	case expr.OpInf, expr.OpUndefined:
		s.GiveUp()
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return s.flatSum(n)
	case expr.OpMul:
		return s.Product(s.form(args[0]), s.form(args[1]))
	case expr.OpDiv:
		return s.Quotient(s.form(args[0]), s.form(args[1]))
	case expr.OpPowInt:
		return s.Power(s.form(args[0]), s.SmallInt(big.NewInt(int64(s.g.Aux(n)))))
	case expr.OpPow:
		return s.pow(args[0], s.form(args[1]))
	case expr.OpXLogY:
		return s.xlogy(args[0], args[1])
	case expr.OpXLogX:
		return s.xlogy(args[0], args[0])
	case expr.OpMin, expr.OpMax:
		return s.extreme(op, args[0], args[1])
	case expr.OpChoose:
		return s.choose(s.form(args[0]), s.form(args[1]))
	case expr.OpPolygamma:
		return s.polygamma(s.form(args[0]), s.g.Aux(n))
	case expr.OpIf:
		return s.branch(n)
	case expr.OpSum, expr.OpProd:
		return s.fold(n)
	case expr.OpGammaP, expr.OpBetaI:
		forms := make([]poly.Frac, len(args))
		for i, a := range args {
			forms[i] = s.form(a)
		}
		return s.opaque(op, NonNegative, func(args ...expr.Node) expr.Node { return s.g.With(n, args...) }, forms...)
	}
	if op.IsUnary() {
		return s.unary(op, args[0])
	}
	return s.verbatim(n)
}

func (s *session) unary(op expr.Op, arg expr.Node) poly.Frac {
	x := s.form(arg)
	switch op {
	case expr.OpAbs:
		if sign := s.signOfNode(arg); sign.isOneSided() {
			return x.Times(sign.unit())
		}
		return s.abs(x)
	case expr.OpSign:
		return s.signum(x, s.signOfNode(arg))
	case expr.OpFloor:
		return s.floor(x)
	case expr.OpSqrt:
		return s.power(x, half, Unknown)
	case expr.OpExp:
		return s.exp(x)
	case expr.OpExpm1:
		return s.Sum(s.exp(x), integer(-1))
	case expr.OpLog:
		return s.log(x)
	case expr.OpLog1p:
		return s.log(s.Sum(x, integer(1)))
	case expr.OpSoftplus:
		return s.log(s.Sum(s.exp(x), integer(1)))
	case expr.OpSinh:
		return s.Difference(s.exp(x), s.exp(x.Neg())).Times(half)
	case expr.OpCosh:
		return s.Sum(s.exp(x), s.exp(x.Neg())).Times(half)
	case expr.OpTanh:
		square := s.Power(s.exp(x), 2)
		return s.Quotient(s.Sum(square, integer(-1)), s.Sum(square, integer(1)))
	case expr.OpSin:
		return s.turn(x).sin
	case expr.OpCos:
		return s.turn(x).cos
	case expr.OpAtan, expr.OpAsin:
		return s.arc(op, x)
	case expr.OpErf:
		return s.erf(op, x)
	case expr.OpErfc:
		return s.Difference(integer(1), s.erf(op, x))
	case expr.OpGamma:
		return s.gamma(x)
	case expr.OpLgamma:
		return s.log(s.abs(s.gamma(x)))
	}
	return s.apply(op, x, Unknown)
}

// maxFlattened bounds the walk down one sum, whose parts may be shared many times.
const maxFlattened = 512

// flatSum adds first the terms that share a denominator, since they may cancel.
func (s *session) flatSum(n expr.Node) poly.Frac {
	var groups [][]poly.Frac
	groupOf, room := map[string]int{}, maxFlattened
	var walk func(n expr.Node, scale *big.Rat)
	walk = func(n expr.Node, scale *big.Rat) {
		op, args := s.g.Op(n), s.g.Args(n)
		_, done := s.forms[n]
		if room--; !done && room > 0 && (op == expr.OpAdd || op == expr.OpSub || op == expr.OpNeg) {
			for i, a := range args {
				if op != expr.OpAdd && i == len(args)-1 {
					scale = new(big.Rat).Neg(scale)
				}
				walk(a, scale)
			}
			return
		}
		f := s.form(n).Times(scale)
		var key []byte
		for _, factor := range f.Factors {
			if factor.Power < 0 {
				key = append(factor.Poly.AppendKey(key), '|')
			}
		}
		if _, ok := groupOf[string(key)]; !ok {
			groupOf[string(key)], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[string(key)]] = append(groups[groupOf[string(key)]], f)
	}
	walk(n, one)
	sums := make([]poly.Frac, len(groups))
	for i, group := range groups {
		sums[i] = s.sum(group)
	}
	return s.sum(sums)
}

func (s *session) sum(terms []poly.Frac) poly.Frac {
	switch len(terms) {
	case 0:
		return integer(0)
	case 1:
		return terms[0]
	}
	return s.Sum(s.sum(terms[:len(terms)/2]), s.sum(terms[len(terms)/2:]))
}

// key is text that two forms share if they expand alike.
func (s *session) key(f poly.Frac) string {
	num, den := s.Expand(f)
	return string(den.AppendKey(append(num.AppendKey(nil), '|')))
}

// intern finds the atom with a key, or adds the one that create makes.
func (s *session) intern(key string, create func() atom) int {
	v, ok := s.byKey[key]
	if !ok {
		s.Spend(4)
		a := create()
		v, s.atoms = len(s.atoms), append(s.atoms, a)
		s.byKey[key] = v
	}
	return v
}

// verbatim is an atom that stands for n as it is.
func (s *session) verbatim(n expr.Node) poly.Frac {
	return atomForm(s.intern("#"+strconv.Itoa(int(n)), func() atom {
		return atom{op: expr.OpVar, node: n, sign: s.isIndex[n]}
	}))
}

// opaque is the atom that build makes of the arguments. The tag tells it from other functions of them.
func (s *session) opaque(op expr.Op, sign Sign, build func(args ...expr.Node) expr.Node, args ...poly.Frac) poly.Frac {
	return s.tagged(op, 0, sign, build, args...)
}

func (s *session) tagged(op expr.Op, tag int, sign Sign, build func(args ...expr.Node) expr.Node, args ...poly.Frac) poly.Frac {
	key := strconv.Itoa(int(op)) + "." + strconv.Itoa(tag)
	for _, f := range args {
		key += ";" + s.key(f)
	}
	return atomForm(s.intern(key, func() atom {
		nodes, first := make([]expr.Node, len(args)), poly.Frac{}
		for i, f := range args {
			// The base of a logarithm or a root is already split as far as its sign allows.
			if f = s.portable(f); op != expr.OpLog && op != expr.OpSqrt {
				f = s.Factorise(f)
			}
			if i == 0 {
				first = f
			}
			nodes[i] = s.node(f)
		}
		return atom{op: op, arg: first, node: build(nodes...), sign: sign}
	}))
}

// apply is the atom for a function of one number.
func (s *session) apply(op expr.Op, x poly.Frac, sign Sign) poly.Frac {
	return s.opaque(op, sign, func(args ...expr.Node) expr.Node { return s.g.Unary(op, args[0]) }, x)
}

// portable is f in a form that is defined wherever any form with its key is.
// (sqrt(x) - 1)*(sqrt(x) + 1) is not, since x - 1 has the same key.
func (s *session) portable(f poly.Frac) poly.Frac {
	for p := range f.Powers {
		if !p.Exp.IsWhole() && len(f.Factors) > 0 || s.atoms[p.Var].related {
			num, den := s.Expand(f)
			return s.Quotient(s.Frac(num), s.Frac(den))
		}
	}
	return f
}

// relate says that the atom f to the power period is value.
func (s *session) relate(f poly.Frac, relation poly.Relation) {
	v := f.Mono[0].Var
	if !s.atoms[v].related {
		s.atoms[v].related = true
		s.Relate(v, relation)
	}
}

func (s *session) hasRelation(f poly.Frac) bool {
	for p := range f.Powers {
		if s.atoms[p.Var].related {
			return true
		}
	}
	return false
}

var (
	one      = big.NewRat(1, 1)
	minusOne = big.NewRat(-1, 1)
	half     = big.NewRat(1, 2)
)

func integer(k int) poly.Frac { return poly.FracOf(big.NewRat(int64(k), 1)) }

func atomForm(v int) poly.Frac { return poly.Frac{Term: poly.Var(v)[0]} }

// loneAtom is the atom that f is, if it is one.
func loneAtom(f poly.Frac) (int, bool) {
	if len(f.Factors) > 0 || len(f.Mono) != 1 || f.Mono[0].Exp != poly.Whole(1) || f.Coef.Cmp(one) != 0 {
		return 0, false
	}
	return f.Mono[0].Var, true
}

// oriented is f or -f, whichever has a positive coefficient, and the sign that it took.
func oriented(f poly.Frac) (poly.Frac, *big.Rat) {
	if f.Coef.Sign() < 0 {
		return f.Neg(), minusOne
	}
	return f, one
}

// unscaled is f with the coefficient 1.
func unscaled(f poly.Frac) poly.Frac {
	f.Coef = one
	return f
}
