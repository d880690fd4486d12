// Package shannon writes a linear form in entropies as a sum of informations and of given facts, by Yeung's linear program
// over the elemental inequalities. It only proposes: the kernel checks the identity.
package shannon

import (
	"maps"
	"math/big"
	"slices"
)

// Set is some random variables, one for each bit.
type Set uint

// Form gives the coefficient of each quantity. For n variables, quantity s below 2^n is the entropy of the set s,
// but quantity 0 is the constant 1. Those from 2^n on are any real numbers.
type Form map[int]*big.Rat

// Add adds a multiple of a quantity.
func (f Form) Add(quantity int, times *big.Rat) {
	sum := new(big.Rat).Set(times)
	if f[quantity] != nil {
		sum.Add(sum, f[quantity])
	}
	if f[quantity] = sum; sum.Sign() == 0 {
		delete(f, quantity)
	}
}

// Plus is f + times*other.
func (f Form) Plus(times *big.Rat, other Form) Form {
	sum := Form{}
	maps.Copy(sum, f)
	for quantity, c := range other {
		sum.Add(quantity, new(big.Rat).Mul(times, c))
	}
	return sum
}

// At is the value of the form, where the quantities have the given ones.
func (f Form) At(values []float64) (sum float64) {
	for _, quantity := range slices.Sorted(maps.Keys(f)) {
		c, _ := f[quantity].Float64()
		sum += c * values[quantity]
	}
	return sum
}

// Fact says that a form is at least 0, or that it is 0.
type Fact struct {
	Form
	Zero bool
}

// Term is Weight times I(A; B | Given). With A == B that is an entropy.
type Term struct {
	A, B, Given Set
	Weight      *big.Rat
}

var one, minusOne = big.NewRat(1, 1), big.NewRat(-1, 1)

// Form is that of the term without its weight.
func (t Term) Form() Form {
	f := Form{}
	f.Add(int(t.A|t.Given), one)
	f.Add(int(t.B|t.Given), one)
	f.Add(int(t.A|t.B|t.Given), minusOne)
	f.Add(int(t.Given), minusOne)
	delete(f, 0)
	return f
}

// Certificate says that a form is the sum of its Terms, of the facts times their Multipliers, and of a Constant.
// Only the multiplier of a fact that is Zero may be negative. An unused one is 0.
type Certificate struct {
	Terms       []Term
	Multipliers []*big.Rat
	Constant    *big.Rat
}

// Cone is all that follows from the elemental inequalities and some facts.
type Cone struct {
	quantities, facts int
	columns           []column
}

// column is a form that is not negative: an elemental term, a fact times a sign, or else the constant 1.
type column struct {
	Form
	entries []entry
	term    *Term
	fact    int
	sign    int64
}

type entry struct {
	row   int
	value float64
}

func entriesOf(f Form) (entries []entry) {
	for _, row := range slices.Sorted(maps.Keys(f)) {
		value, _ := f[row].Float64()
		entries = append(entries, entry{row, value})
	}
	return entries
}

// NewCone is for some random variables, and so many other quantities.
func NewCone(variables, others int, facts []Fact) *Cone {
	all := Set(1)<<variables - 1
	c := &Cone{quantities: int(all) + 1 + others, facts: len(facts), columns: []column{{Form: Form{0: one}}}}
	for i, fact := range facts {
		if c.columns = append(c.columns, column{Form: fact.Form, fact: i, sign: 1}); fact.Zero {
			c.columns = append(c.columns, column{Form: Form{}.Plus(minusOne, fact.Form), fact: i, sign: -1})
		}
	}
	elemental := func(t Term) { c.columns = append(c.columns, column{Form: t.Form(), term: &t}) }
	for a := Set(1); a <= all; a <<= 1 {
		elemental(Term{A: a, B: a, Given: all &^ a})
		for b := a << 1; b <= all; b <<= 1 {
			for given := range all {
				if given&(a|b) == 0 {
					elemental(Term{A: a, B: b, Given: given})
				}
			}
		}
	}
	for i := range c.columns {
		c.columns[i].entries = entriesOf(c.columns[i].Form)
	}
	return c
}

// Derive finds an exact certificate that a form is not negative. If there seems to be none, it gives values of
// the quantities that meet the inequalities and the facts, but make the form negative: with quantity 0 as their unit, and perhaps
// those of no joint law. It tells spend of its work, in about the kernel's units, and is stopped by a panic there.
func (c *Cone) Derive(target Form, spend func(work int64)) (certificate *Certificate, counter []float64) {
	support, counter := c.solve(entriesOf(target), spend)
	if counter != nil {
		return nil, counter
	}
	weights := c.exactly(support, target, spend)
	if weights == nil {
		return nil, nil
	}
	certificate = &Certificate{Constant: new(big.Rat), Multipliers: slices.Repeat([]*big.Rat{new(big.Rat)}, c.facts)}
	for i, weight := range weights {
		switch column := c.columns[support[i]]; {
		case weight.Sign() < 0:
			return nil, nil
		case weight.Sign() == 0:
		case column.term != nil:
			certificate.Terms = append(certificate.Terms, Term{column.term.A, column.term.B, column.term.Given, weight})
		case column.sign != 0:
			certificate.Multipliers[column.fact] = weight.Mul(weight, big.NewRat(column.sign, 1))
		default:
			certificate.Constant = weight
		}
	}
	certificate.Terms = merged(certificate.Terms)
	return certificate, nil
}
