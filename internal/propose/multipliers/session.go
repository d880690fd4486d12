package multipliers

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// MaxParameters is the most parameters of a problem, apart from as many that equations give.
const MaxParameters = 32

// exponents is a monomial in the axes of a session.
type exponents [MaxParameters]int16

func (e exponents) plus(f exponents) exponents {
	for i := range e {
		e[i] += f[i]
	}
	return e
}

func (e exponents) total() (sum int) {
	for _, k := range e {
		sum += int(k)
	}
	return sum
}

// parity has a bit for each odd exponent.
func (e exponents) parity() (bits uint32) {
	for i, k := range e {
		bits |= uint32(k&1) << i
	}
	return bits
}

// none stands for the constant 1 among the unknowns and the numbers to be chosen.
const none = -1

// cell names one coefficient of the identity.
type cell struct {
	unknown int
	power   exponents
}

// entry is a term of a form.
type entry struct {
	cell
	chosen      int
	coef        *big.Rat
	approximate float64
}

// fact is what a multiplier multiplies: a product of hypotheses, which may be empty.
type fact struct {
	form
	hypotheses []int
	relation   Relation
	// entries are the form with its units at 1.
	entries []entry
}

// session is a problem in the coordinates of a chart.
type session struct {
	*chart
	problem Problem
	// unknowns are ascending, and chosen lists the variables that Choose and Best solve for.
	unknowns, chosen []int
	isUnknown        map[int]bool
	scales           []scaling
	// axes are the parameters that remain in the program, and unbounded has a bit for those of either sign.
	axes      []*parameter
	unbounded uint32
	goal      *fact
	// linear has the hypotheses that hold an unknown, and side the others that the chart does not give.
	linear, side []*fact
}

// maxDegree keeps exponents small enough to add.
const maxDegree = 64

func (a *arithmetic) newSession(p Problem, chosen []int) (*session, error) {
	isUnknown, parameters, err := a.unknownsOf(p, chosen)
	if err != nil {
		return nil, err
	}
	if len(parameters) > 2*MaxParameters {
		return nil, &TooLargeError{Equations: len(p.Hypotheses), Unknowns: len(isUnknown)}
	}
	s := &session{chart: a.bestChart(p.Hypotheses, parameters), problem: p, chosen: chosen, isUnknown: isUnknown}
	for v, is := range isUnknown {
		if is {
			s.unknowns = append(s.unknowns, v)
		}
	}
	slices.Sort(s.unknowns)
	goal, ok := s.formOf(p.Goal.Gap)
	if !ok {
		return nil, ErrNotFound
	}
	s.goal = &fact{form: goal, relation: p.Goal.Relation}
	forms := []poly.Poly{goal.poly}
	for i, h := range p.Hypotheses {
		if s.ends[i] || s.implied[i] {
			continue
		}
		f, ok := s.formOf(h.Gap)
		if !ok || len(f.poly) == 0 && h.Relation != Above || h.Relation != Equal && s.isPositive(f.poly) {
			continue
		}
		forms = append(forms, f.poly)
		if known := (&fact{form: f, hypotheses: []int{i}, relation: h.Relation}); slices.ContainsFunc(f.poly.Vars(), func(v int) bool { return isUnknown[v] }) {
			s.linear = append(s.linear, known)
		} else {
			s.side = append(s.side, known)
		}
	}
	s.scales = s.scalings(forms)
	for _, x := range s.parameters {
		if x.equation == nil && !slices.ContainsFunc(s.scales, func(g scaling) bool { return g.unit == x.v }) {
			if x.anyEnd() == nil {
				s.unbounded |= 1 << len(s.axes)
			}
			s.axes = append(s.axes, x)
		}
	}
	if len(s.axes) > MaxParameters {
		return nil, &TooLargeError{Equations: len(p.Hypotheses), Unknowns: len(isUnknown)}
	}
	for _, f := range s.facts() {
		if err := s.flatten(f); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *session) facts() []*fact { return slices.Concat([]*fact{s.goal}, s.linear, s.side) }

// flatten scales a form so that its largest coefficient is 1, and lists its entries.
func (s *session) flatten(f *fact) error {
	if len(f.poly) == 0 {
		return nil
	}
	largest := slices.MaxFunc(f.poly, func(a, b poly.Term) int { return new(big.Rat).Abs(a.Coef).Cmp(new(big.Rat).Abs(b.Coef)) }).Coef
	shrink := poly.Term{Coef: new(big.Rat).Inv(new(big.Rat).Abs(largest))}
	f.poly, f.ofU = s.Scale(f.poly, shrink), f.ofU.Times(shrink.Coef)
	for _, t := range f.poly {
		e := entry{cell: cell{unknown: none}, chosen: none, coef: t.Coef}
		e.approximate, _ = t.Coef.Float64()
		for _, p := range t.Mono {
			switch axis := slices.IndexFunc(s.axes, func(x *parameter) bool { return x.v == p.Var }); {
			case whole(p.Exp) > maxDegree:
				return &TooLargeError{Equations: whole(p.Exp), Unknowns: triangle(whole(p.Exp) / 2)}
			case axis >= 0:
				e.power[axis] = int16(whole(p.Exp))
			case s.isUnknown[p.Var]:
				e.unknown = p.Var
			case !slices.Contains(s.chosen, p.Var):
			case f != s.goal || e.chosen != none || whole(p.Exp) != 1:
				return ErrNotLinear
			default:
				e.chosen = p.Var
			}
		}
		f.entries = append(f.entries, e)
	}
	s.Spend(2 * len(f.poly))
	s.poll()
	return nil
}

func triangle(n int) int { return n * (n + 1) / 2 }

// times is the product of a side condition and another fact.
func (s *session) times(side, f *fact) *fact {
	product := &fact{
		form:       form{s.Mul(side.poly, f.poly), s.Product(side.ofParameters, f.ofParameters), s.Product(side.ofU, f.ofU)},
		hypotheses: slices.Concat(side.hypotheses, f.hypotheses), relation: min(side.relation, f.relation),
	}
	if max(side.relation, f.relation) == Equal {
		product.relation = Equal
	}
	if s.flatten(product) != nil {
		s.GiveUp()
	}
	return product
}

// plain is the fact with no hypothesis that a polynomial is positive, which is true of 1.
func (s *session) plain(p poly.Poly) *fact {
	f := &fact{form: form{p, s.Frac(p), fracOne}, relation: Above}
	if s.flatten(f) != nil {
		s.GiveUp()
	}
	return f
}

// monomial writes exponents in the u, of weight 0 together with a leaf.
func (s *session) monomial(e exponents, gram, leaf int) (m poly.Monomial) {
	for i, x := range s.axes {
		m = m.Mul(poly.Var(x.v)[0].Mono.Pow(int(e[i])))
	}
	return m.Mul(s.units(m, gram, leaf))
}

// at is a fact with numbers for the axes.
func (s *session) at(f *fact, point []*big.Rat) *fact {
	if len(point) == 0 {
		return f
	}
	fixed, places := *f, map[int]int{}
	fixed.entries = nil
	for _, e := range f.entries {
		for i, u := range point {
			e.coef = s.Power(poly.FracOf(u), int(e.power[i])).Times(e.coef).Coef
		}
		if place, ok := places[e.unknown]; ok {
			fixed.entries[place].coef = new(big.Rat).Add(fixed.entries[place].coef, e.coef)
		} else {
			places[e.unknown], fixed.entries = len(fixed.entries), append(fixed.entries, entry{cell: cell{unknown: e.unknown}, chosen: none, coef: e.coef})
		}
	}
	fixed.entries = slices.DeleteFunc(fixed.entries, func(e entry) bool { return e.coef.Sign() == 0 })
	largest := new(big.Rat)
	for _, e := range fixed.entries {
		if size := new(big.Rat).Abs(e.coef); size.Cmp(largest) > 0 {
			largest = size
		}
	}
	for i, e := range fixed.entries {
		fixed.entries[i].coef = new(big.Rat).Quo(e.coef, largest)
	}
	s.Spend(4 * len(f.entries))
	return &fixed
}
