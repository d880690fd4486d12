package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// quantity is a coefficient or an exponent of a growth. No enclosure shows that 1/3 - 1/3 or
// pi - pi is 0, and a tail or a pole may depend on that. So a quantity that is one real number
// at every t may have a name, multiple·atom, and equal names stand for equal numbers.
type quantity struct {
	bigBox
	// multiple is nil for a quantity with no name. A point needs none.
	multiple *big.Rat
	// atom is 0 for the number 1, i > 0 for input i of the fold's body, and negative for a recipe.
	atom int
}

var (
	zeroQuantity = unnamed(bigZero)
	oneQuantity  = unnamed(bigOne)
	ratOne       = big.NewRat(1, 1)
)

func unnamed(x bigBox) quantity { return quantity{bigBox: x} }

// inputQuantity names input i of a fold's body.
func inputQuantity(x bigBox, i int) quantity {
	if x.IsPoint() || !x.IsReal() {
		return unnamed(x)
	}
	return quantity{x, ratOne, i}
}

func rationalQuantity(r *big.Rat, prec uint) quantity {
	x := bigival.Rat(r, prec)
	if x.IsPoint() {
		return unnamed(x)
	}
	return quantity{x, r, 0}
}

// mostExactExponent keeps the rational of a point short enough to compute with.
const mostExactExponent = 1 << 12

// exactRat is v as a rational, or nil if that is too long.
func exactRat(v *big.Float) *big.Rat {
	if e := v.MantExp(nil); max(e, -e) > mostExactExponent {
		return nil
	}
	r, _ := v.Rat(nil)
	return r
}

func (x quantity) isConstant() bool { return x.multiple != nil || x.IsPoint() }

func (x quantity) negated() quantity {
	if x.bigBox = bigival.Neg(x.bigBox, 0); x.multiple != nil {
		x.multiple = new(big.Rat).Neg(x.multiple)
	}
	return x
}

// exactMultiple is the multiple of x's atom, also for a point, or nil.
func (x quantity) exactMultiple() *big.Rat {
	if x.multiple == nil && x.IsPoint() {
		return exactRat(x.Lo())
	}
	return x.multiple
}

// is reports whether two quantities are certainly equal at every t.
func (x quantity) is(y quantity) bool {
	if x.multiple != nil && y.multiple != nil {
		return x.atom == y.atom && x.multiple.Cmp(y.multiple) == 0
	}
	return x.IsPoint() && bigival.Equal(x.bigBox, y.bigBox).Holds()
}

// recipe says how an atom was computed, from one or two names.
type recipe struct {
	op expr.Op
	// order, if positive, stands for that Taylor coefficient of op in place of its value.
	order     int
	multiples [2]string
	atoms     [2]int
}

// namer is arithmetic on quantities.
type namer struct {
	bigKind
	atoms map[recipe]int
}

func (n *namer) atomOf(r recipe) int {
	if n.atoms == nil {
		n.atoms = map[recipe]int{}
	}
	if _, known := n.atoms[r]; !known {
		n.atoms[r] = -1 - len(n.atoms)
	}
	return n.atoms[r]
}

func (n *namer) plus(x, y quantity) quantity  { return n.combine(expr.OpAdd, x, y) }
func (n *namer) minus(x, y quantity) quantity { return n.combine(expr.OpSub, x, y) }
func (n *namer) times(x, y quantity) quantity { return n.combine(expr.OpMul, x, y) }

// combine applies a function of two numbers.
func (n *namer) combine(op expr.Op, x, y quantity) quantity {
	z := n.binary(op, x.bigBox, y.bigBox)
	if !x.isConstant() || !y.isConstant() || !z.IsReal() || z.IsPoint() {
		return unnamed(z)
	}
	a, b := x.exactMultiple(), y.exactMultiple()
	if a == nil || b == nil {
		return unnamed(z)
	}
	if atom, ok := n.commonAtom(op, x, y); ok && expr.BinaryOf(op).Exact != nil {
		switch r := expr.BinaryOf(op).Exact(a, b); {
		case r == nil:
		case atom == 0 || r.Sign() == 0:
			return rationalQuantity(r, n.precision())
		default:
			return quantity{z, r, atom}
		}
	}
	return quantity{z, ratOne, n.atomOf(recipe{op: op, multiples: [2]string{a.String(), b.String()}, atoms: [2]int{x.atom, y.atom}})}
}

// commonAtom finds the atom c with op(a·x.atom, b·y.atom) = op(a, b)·c.
func (n *namer) commonAtom(op expr.Op, x, y quantity) (atom int, ok bool) {
	additive := op == expr.OpAdd || op == expr.OpSub
	switch {
	case x.atom == 0 && y.atom == 0, op == expr.OpDiv && x.atom == y.atom:
		return 0, true
	case additive && (x.atom == y.atom || isZero(y.bigBox)), (op == expr.OpMul || op == expr.OpDiv) && y.atom == 0:
		return x.atom, true
	case additive && isZero(x.bigBox), op == expr.OpMul && x.atom == 0:
		return y.atom, true
	case op == expr.OpMul:
		return n.atomOf(recipe{op: op, atoms: [2]int{min(x.atom, y.atom), max(x.atom, y.atom)}}), true
	case op == expr.OpDiv:
		return n.atomOf(recipe{op: op, atoms: [2]int{x.atom, y.atom}}), true
	}
	return 0, false
}

// applied applies a function of one number.
func (n *namer) applied(op expr.Op, x quantity) quantity {
	return n.coefficientAt(op, 0, x, n.unary(op, x.bigBox))
}

// coefficientAt names z, which encloses the Taylor coefficient of that order of op at x.
func (n *namer) coefficientAt(op expr.Op, order int, x quantity, z bigBox) quantity {
	if !z.IsReal() || z.IsPoint() {
		return unnamed(z)
	}
	a := x.exactMultiple()
	if a == nil {
		return unnamed(z)
	}
	return quantity{z, ratOne, n.atomOf(recipe{op: op, order: order, multiples: [2]string{a.String()}, atoms: [2]int{x.atom}})}
}
