package machine

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// quantity is a coefficient or an exponent of a growth. No enclosure shows that 1/3 - 1/3 or
// pi - pi is 0, and a tail or a pole may depend on that. So a quantity that is one real number
// at every t may have a name, and equal names stand for equal numbers.
type quantity struct {
	bigBox
	// name is nil for a quantity with no name. A point needs none.
	name name
}

// name is a sum of atoms, each with a rational multiple that is not 0. It never changes once it is built.
// An atom is a real number: 0 stands for 1, i > 0 for input i of the fold's body, and i < 0 for a recipe.
type name map[int]*big.Rat

var (
	zeroQuantity = unnamed(bigZero)
	oneQuantity  = unnamed(bigOne)
	ratOne       = big.NewRat(1, 1)
)

func (s name) add(atom int, multiple *big.Rat) name {
	if before := s[atom]; before != nil {
		multiple = new(big.Rat).Add(before, multiple)
	}
	if s[atom] = multiple; multiple.Sign() == 0 {
		delete(s, atom)
	}
	return s
}

func (s name) scaled(factor *big.Rat) name {
	z := name{}
	for atom, multiple := range s {
		z.add(atom, new(big.Rat).Mul(multiple, factor))
	}
	return z
}

// atoms is sorted, so that no result depends on the order of a map.
func (s name) atoms() []int { return slices.Sorted(maps.Keys(s)) }

// rational is the value of a name that has no atom but 1, or nil.
func (s name) rational() *big.Rat {
	if len(s) == 0 {
		return new(big.Rat)
	}
	return pick(len(s) == 1, s[0], nil)
}

func (s name) equals(whole int64) bool {
	return s.rational() != nil && s.rational().Cmp(big.NewRat(whole, 1)) == 0
}

func (s name) String() string { return fmt.Sprint(map[int]*big.Rat(s)) }

func unnamed(x bigBox) quantity { return quantity{bigBox: x} }

// atomic names x by an atom, unless it needs no name or may not be real.
func atomic(x bigBox, atom int) quantity {
	if x.IsPoint() || !x.IsReal() {
		return unnamed(x)
	}
	return quantity{x, name{atom: ratOne}}
}

func rationalQuantity(r *big.Rat, prec uint) quantity {
	x := bigival.Rat(r, prec)
	if x.IsPoint() {
		return unnamed(x)
	}
	return quantity{x, name{0: r}}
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

func (x quantity) isConstant() bool { return x.name != nil || x.IsPoint() }

func (x quantity) negated() quantity {
	if x.bigBox = bigival.Neg(x.bigBox, 0); x.name != nil {
		x.name = x.name.scaled(big.NewRat(-1, 1))
	}
	return x
}

// exactName is the name of x, also for a point, or nil.
func (x quantity) exactName() name {
	if x.name == nil && x.IsPoint() {
		if r := exactRat(x.Lo()); r != nil {
			return name{}.add(0, r)
		}
	}
	return x.name
}

// is reports whether two quantities are certainly equal at every t.
func (x quantity) is(y quantity) bool {
	if x.name != nil && y.name != nil {
		return maps.EqualFunc(x.name, y.name, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	}
	return x.IsPoint() && bigival.Equal(x.bigBox, y.bigBox).Holds()
}

// recipe says how an atom was computed, from one or two names, or from two atoms.
type recipe struct {
	op expr.Op
	// order, if positive, stands for that Taylor coefficient of op in place of its value.
	order int
	names [2]string
	atoms [2]int
}

// namer is arithmetic on quantities.
type namer struct {
	bigKind
	atoms map[recipe]int
	// squares holds those of the atoms that are square roots of positive rationals.
	squares map[int]*big.Rat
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

// mostAtoms keeps products of sums short. It has room for the constants of a binomial coefficient's logarithm.
const mostAtoms = 6

// combine applies a function of two numbers.
func (n *namer) combine(op expr.Op, x, y quantity) quantity {
	z := n.binary(op, x.bigBox, y.bigBox)
	if !x.isConstant() || !y.isConstant() || !z.IsReal() || z.IsPoint() {
		return unnamed(z)
	}
	a, b := x.exactName(), y.exactName()
	if a == nil || b == nil {
		return unnamed(z)
	}
	switch c := n.multipliedOut(op, a, b); {
	case c == nil || len(c) > mostAtoms:
		return atomic(z, n.atomOf(recipe{op: op, names: [2]string{a.String(), b.String()}}))
	case c.rational() != nil:
		return rationalQuantity(c.rational(), n.precision())
	default:
		return quantity{z, c}
	}
}

// multipliedOut names op(a, b), which is real, by the laws of arithmetic, or gives nil.
func (n *namer) multipliedOut(op expr.Op, a, b name) name {
	c := name{}
	switch exact := expr.BinaryOf(op).Exact; {
	case exact != nil && a.rational() != nil && b.rational() != nil:
		if r := exact(a.rational(), b.rational()); r != nil {
			return c.add(0, r)
		}
		return nil
	case op == expr.OpAdd || op == expr.OpSub:
		c = b.scaled(big.NewRat(pick[int64](op == expr.OpAdd, 1, -1), 1))
		for atom, multiple := range a {
			c.add(atom, multiple)
		}
	case op == expr.OpMul:
		for _, i := range a.atoms() {
			for _, j := range b.atoms() {
				if multiple := new(big.Rat).Mul(a[i], b[j]); i == j && n.squares[i] != nil {
					c.add(0, multiple.Mul(multiple, n.squares[i]))
				} else {
					c.add(n.atomAfter(op, i, j), multiple)
				}
			}
		}
	case op == expr.OpDiv && len(b) == 1 && n.squares[b.atoms()[0]] != nil:
		// 1/b is b/b².
		return n.multipliedOut(expr.OpMul, a, b.scaled(new(big.Rat).Inv(n.multipliedOut(expr.OpMul, b, b).rational())))
	case op == expr.OpDiv && len(b) == 1:
		for _, i := range a.atoms() {
			j := b.atoms()[0]
			c.add(n.atomAfter(op, i, j), new(big.Rat).Quo(a[i], b[j]))
		}
	case op == expr.OpDiv && len(a) > 0 && len(b) > 0:
		// Each is its first multiple times an atom of its own.
		return n.multipliedOut(op, n.asOneTerm(a), n.asOneTerm(b))
	case op == expr.OpPow && b.equals(-1):
		return n.multipliedOut(expr.OpDiv, name{0: ratOne}, a)
	case op == expr.OpPow && b.equals(2):
		return n.multipliedOut(expr.OpMul, a, a)
	default:
		return nil
	}
	return c
}

func (n *namer) asOneTerm(s name) name {
	if len(s) == 1 {
		return s
	}
	first := s[s.atoms()[0]]
	return name{n.atomOf(recipe{op: expr.OpAdd, names: [2]string{s.scaled(new(big.Rat).Inv(first)).String()}}): first}
}

// atomAfter is the product or the quotient of two atoms.
func (n *namer) atomAfter(op expr.Op, i, j int) int {
	switch {
	case j == 0:
		return i
	case op == expr.OpDiv:
		return pick(i == j, 0, n.atomOf(recipe{op: op, atoms: [2]int{i, j}}))
	case i == 0:
		return j
	case j < 0 && j == n.atoms[recipe{op: expr.OpDiv, atoms: [2]int{0, i}}], i < 0 && i == n.atoms[recipe{op: expr.OpDiv, atoms: [2]int{0, j}}]:
		return 0 // one is 1 over the other
	}
	return n.atomOf(recipe{op: op, atoms: [2]int{min(i, j), max(i, j)}})
}

// applied applies a function of one number.
func (n *namer) applied(op expr.Op, x quantity) quantity {
	z := n.coefficientAt(op, 0, x, n.unary(op, x.bigBox))
	if op == expr.OpLog && z.name != nil && x.exactName().rational() != nil {
		z.name = n.logOf(x.exactName().rational())
	}
	return z
}

// logOf names the logarithm of a positive rational by its small prime factors, so that log 4 and 2·log 2 cancel.
func (n *namer) logOf(r *big.Rat) name {
	sum, atom := name{}, func(v *big.Int) int { return n.atomOf(recipe{op: expr.OpLog, names: [2]string{v.String()}}) }
	for i, rest := range [...]*big.Int{r.Num(), r.Denom()} {
		sign := big.NewRat(int64(1-2*i), 1)
		for _, p := range [...]int64{2, 3, 5, 7} {
			for prime := big.NewInt(p); rest.BitLen() <= 64 && new(big.Int).Mod(rest, prime).Sign() == 0; rest = new(big.Int).Quo(rest, prime) {
				sum.add(atom(prime), sign)
			}
		}
		if rest.BitLen() > 1 {
			sum.add(atom(rest), sign)
		}
	}
	return sum
}

// coefficientAt names z, which encloses the Taylor coefficient of that order of op at x.
func (n *namer) coefficientAt(op expr.Op, order int, x quantity, z bigBox) quantity {
	if !z.IsReal() || z.IsPoint() || x.exactName() == nil {
		return unnamed(z)
	}
	return atomic(z, n.atomOf(recipe{op: op, order: order, names: [2]string{x.exactName().String()}}))
}
