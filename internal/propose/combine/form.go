package combine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// maxFlattened bounds the walk down one sum, whose parts may be shared many times.
const maxFlattened = 4096

// sum is plus - minus. It collects the monomials at once, which is most of a long linear form.
func (r *reader) sum(ring *poly.Ring, plus, minus node) poly.Frac {
	var terms []poly.Term
	rest, room := poly.FracOf(new(big.Rat)), maxFlattened
	var walk func(n node, negated bool)
	walk = func(n node, negated bool) {
		r.requireReal(ring, n)
		op, args := r.Graph.Op(n), r.Graph.Args(n)
		if room--; room > 0 && isSum(op) {
			for i, a := range args {
				walk(a, negated != (op != expr.OpAdd && i == len(args)-1))
			}
			return
		}
		f := r.form(ring, n)
		if negated {
			f = f.Neg()
		}
		if len(f.Factors) == 0 {
			terms = append(terms, f.Term)
		} else {
			rest = ring.Sum(rest, f)
		}
	}
	walk(plus, false)
	walk(minus, true)
	return ring.Sum(rest, ring.Frac(ring.Collect(terms)))
}

func isSum(op expr.Op) bool { return op == expr.OpAdd || op == expr.OpSub || op == expr.OpNeg }

func (r *reader) requireReal(ring *poly.Ring, n node) {
	if ring.Spend(1); !r.Graph.IsReal(n) && !r.region.Tape().Value(n).IsReal() {
		ring.GiveUp()
	}
}

func (r *reader) form(ring *poly.Ring, n node) poly.Frac {
	f, ok := r.forms[n]
	if !ok {
		r.requireReal(ring, n)
		f = r.convert(ring, n)
		r.forms[n] = f
	}
	return f
}

func (r *reader) convert(ring *poly.Ring, n node) poly.Frac {
	g := r.Graph
	switch args := g.Args(n); g.Op(n) {
	case expr.OpRat:
		value, _ := g.RatValue(n)
		return poly.FracOf(value)
	case expr.OpVar:
		return r.atom(n)
	case expr.OpAdd, expr.OpSub, expr.OpNeg:
		return r.sum(ring, n, g.Int(0))
	case expr.OpMul:
		return ring.Product(r.form(ring, args[0]), r.form(ring, args[1]))
	case expr.OpDiv:
		return ring.Quotient(r.form(ring, args[0]), r.form(ring, args[1]))
	case expr.OpPowInt:
		return ring.Power(r.form(ring, args[0]), g.Aux(n))
	}
	if !g.IsReal(n) && !r.region.Has(enclose.Regular, n) {
		ring.GiveUp()
	}
	if f, ok := r.normalForm(ring, n); ok {
		return f
	}
	return r.atom(n)
}

// normalForm knows that exp(2*x) is exp(x)^2, and that sqrt(x*y) may be sqrt(x)*sqrt(y).
func (r *reader) normalForm(ring *poly.Ring, n node) (_ poly.Frac, ok bool) {
	var e algebra.Expansion
	if !r.Graph.HasFold(n) {
		r.region.Ring().Use(func(c *algebra.Context) { e, ok = c.Expanded(n) })
	}
	if !ok {
		return poly.Frac{}, false
	}
	return ring.Quotient(r.inAtoms(ring, e.Num, e.Atoms), r.inAtoms(ring, e.Den, e.Atoms)), true
}

// inAtoms reads a polynomial of the normal form, in which a fractional power is that of a root.
func (r *reader) inAtoms(ring *poly.Ring, p poly.Poly, atoms []node) poly.Frac {
	g, terms := r.Graph, make([]poly.Term, len(p))
	for i, t := range p {
		terms[i].Coef = t.Coef
		for _, power := range t.Mono {
			base, e := atoms[power.Var], power.Exp.Rat()
			if !e.IsInt() {
				base = g.Pow(base, g.Rat(new(big.Rat).SetFrac(big.NewInt(1), e.Denom())))
			}
			terms[i].Mono = terms[i].Mono.Mul(r.atom(base).Mono.Pow(ring.SmallInt(e.Num())))
		}
	}
	return ring.Frac(ring.Collect(terms))
}

func (r *reader) atom(n node) poly.Frac {
	if r.Graph.Op(n) == expr.OpVar {
		return variable(r.Graph.Aux(n))
	}
	if !slices.Contains(r.Atoms, n) {
		r.Atoms = append(r.Atoms, n)
	}
	return variable(FirstAtom + slices.Index(r.Atoms, n))
}

func variable(v int) poly.Frac { return poly.Frac{Term: poly.Var(v)[0]} }
