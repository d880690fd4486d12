package multipliers

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// level is how large a certificate may be.
type level struct {
	// raise is added to the degrees of the forms.
	raise int
	// squares lets the multiplier of a linear hypothesis be a sum of squares. Otherwise it only has
	// coefficients that are not negative.
	squares bool
	// termwise allows no square at all.
	termwise bool
}

// element is a monomial times a leaf.
type element struct {
	power exponents
	leaf  int
}

// piece is a block X of the program. It stands for a fact times u^shift * v'Xv, with v its basis.
type piece struct {
	fact  *fact
	block int
	shift exponents
	gram  int
	basis []element
}

// model is the identity  weight*goal = sum of pieces, as rows of a program.
type model struct {
	*session
	program *sdp.Program
	pieces  []piece
	rows    map[cell]int
	// degrees bounds each exponent of the identity, and total their sum.
	degrees exponents
	total   int
	// flips spans the parities of the unbounded axes that occur. A monomial outside that span changes
	// sign under a symmetry of the problem, and is not needed.
	flips []uint32
	terms int
	err   error
}

const (
	// maxMonomials and maxTerms bound a model before its presolve, which takes 0.1 s at that size.
	maxMonomials, maxTerms = 20_000, 300_000
	// fewAxes is the most for which the degrees rise in all at once.
	fewAxes = 3
	// fewSides is the most side conditions that are multiplied with other facts at the first level.
	fewSides = 3
)

// newModel adds to a program the right side of the identity, for some of the linear hypotheses.
func (s *session) newModel(program *sdp.Program, goal *fact, linear, side []*fact, l level) *model {
	m := &model{session: s, program: program, rows: map[cell]int{}}
	for _, f := range slices.Concat([]*fact{goal}, linear, side) {
		for _, e := range f.entries {
			m.total = max(m.total, e.power.total())
			for i, k := range e.power {
				m.degrees[i] = max(m.degrees[i], k)
			}
			if parity := m.class(e.power); parity != 0 {
				m.flips = append(m.flips, parity)
			}
		}
	}
	for i := range s.axes {
		if m.degrees[i] > 0 {
			m.degrees[i] += int16(l.raise)
		}
	}
	if m.total += l.raise; len(s.unknowns) > 0 && len(s.axes) <= fewAxes {
		m.total = m.degrees.total()
	}
	one := s.plain(poly.Const(ratOne))
	for _, f := range linear {
		m.multiply(f, l.squares)
	}
	for i, f := range append([]*fact{one}, side...) {
		m.multiply(f, !l.termwise)
		switch {
		case f.relation == Equal:
			for _, v := range s.unknowns {
				m.multiply(s.times(f, s.plain(poly.Var(v))), false)
			}
			continue
		case f != one && len(side) > fewSides && l.raise == 0:
			continue
		case f != one:
			for _, other := range slices.Concat(side[:i-1], linear) {
				if other.relation != Equal || slices.Contains(linear, other) {
					m.multiply(s.times(f, other), false)
				}
			}
		}
		for gram := range s.problem.Grams {
			m.addSquares(f, gram)
		}
	}
	return m
}

// class is the same for monomials that every symmetry treats alike, and 0 if none changes their sign.
func (m *model) class(e exponents) uint32 {
	parity := e.parity() & m.unbounded
	for _, flip := range m.flips {
		if parity&(1<<bits.TrailingZeros32(flip)) != 0 {
			parity ^= flip
		}
	}
	return parity
}

// monomials lists those by which a fact can be multiplied, the lowest first.
// With even set, they are not negative.
func (m *model) monomials(f *fact, even bool) []exponents {
	room, total := m.degrees, m.total
	for _, e := range f.entries {
		total = min(total, m.total-e.power.total())
		for i, k := range e.power {
			room[i] = min(room[i], m.degrees[i]-k)
		}
	}
	if total < 0 || slices.Min(room[:]) < 0 || len(f.entries) == 0 && f != m.goal || m.err != nil {
		return nil
	}
	list := []exponents{{}}
	for axis := range m.axes {
		step := int16(1)
		if even && m.unbounded>>axis&1 != 0 {
			step = 2
		}
		for _, e := range list {
			for e[axis] += step; e[axis] <= room[axis] && e.total() <= total; e[axis] += step {
				list = append(list, e)
			}
		}
		if len(list) > maxMonomials {
			m.err = &TooLargeError{Equations: len(list), Unknowns: len(list)}
			return nil
		}
	}
	m.meter.Spend(int64(4 * len(list)))
	slices.SortStableFunc(list, func(a, b exponents) int { return a.total() - b.total() })
	return slices.DeleteFunc(list, func(e exponents) bool { return m.class(e) != 0 })
}

// multiply gives a fact its multiplier. The monomials that are positive all over the ranges
// have blocks of their own where a strict goal needs one of them.
func (m *model) multiply(f *fact, squares bool) {
	strict := m.goal.relation == Above && f.relation == Above
	if squares = squares && f.relation != Equal; squares {
		m.addSquares(f, Scalar)
	}
	for _, e := range m.monomials(f, f.relation != Equal) {
		if positive := strict && m.isBounded(e); positive || !squares {
			if block := m.add(piece{fact: f, shift: e, gram: Scalar, basis: []element{{}}}); positive {
				m.program.Positive = append(m.program.Positive, block)
			}
		}
	}
}

func (m *model) isBounded(e exponents) bool {
	for i, k := range e {
		if k > 0 && m.unbounded>>i&1 != 0 {
			return false
		}
	}
	return true
}

// addSquares adds a block for each product of distinct positive axes, and each class of monomials.
func (m *model) addSquares(f *fact, gram int) {
	var pieces []piece
	leaves, places := 1, map[[2]uint32]int{}
	if gram != Scalar {
		leaves = len(m.problem.Grams[gram])
	}
	for _, e := range m.monomials(f, true) {
		var shift, root exponents
		for i, k := range e {
			shift[i], root[i] = k%2, k/2
		}
		key := [2]uint32{e.parity(), m.class(root)}
		if _, ok := places[key]; !ok {
			places[key], pieces = len(pieces), append(pieces, piece{fact: f, shift: shift, gram: gram})
		}
		for leaf := range leaves {
			pieces[places[key]].basis = append(pieces[places[key]].basis, element{root, leaf})
		}
	}
	for _, p := range pieces {
		m.add(p)
	}
}

func (m *model) add(p piece) (block int) {
	p.block = m.program.Add(sdp.Block{Size: len(p.basis), Free: p.fact.relation == Equal})
	m.pieces = append(m.pieces, p)
	if m.terms += triangle(len(p.basis)) * len(p.fact.entries); m.terms > maxTerms {
		m.err = &TooLargeError{Equations: len(m.rows), Unknowns: m.terms}
		return p.block
	}
	for _, e := range p.fact.entries {
		twice := new(big.Rat).Add(e.coef, e.coef)
		for i, a := range p.basis {
			for j, b := range p.basis[i:] {
				at, coef := cell{e.unknown, e.power.plus(p.shift).plus(a.power).plus(b.power)}, twice
				if p.gram != Scalar {
					at.unknown = m.problem.Grams[p.gram][a.leaf][b.leaf]
				}
				if j == 0 {
					coef = e.coef
				}
				m.put(at, sdp.Term{Block: p.block, I: i, J: i + j, Coef: coef})
			}
		}
		m.poll()
	}
	return p.block
}

func (m *model) put(at cell, t sdp.Term) {
	m.meter.Spend(10)
	row, ok := m.rows[at]
	if !ok {
		row, m.program.Rows = len(m.program.Rows), append(m.program.Rows, nil)
		m.rows[at] = row
	}
	m.program.Rows[row] = append(m.program.Rows[row], t)
}

// weigh adds the left side: the goal, times a weight whose coefficients are not negative.
func (m *model) weigh(goal *fact) *model {
	for _, e := range m.monomials(goal, true) {
		block := m.program.Add(sdp.Block{Size: 1})
		m.pieces = append(m.pieces, piece{fact: m.goal, block: block, shift: e, gram: Scalar, basis: []element{{}}})
		for _, term := range goal.entries {
			m.put(cell{term.unknown, term.power.plus(e)}, sdp.Term{Block: block, Coef: new(big.Rat).Neg(term.coef)})
		}
		if goal.relation != Above && m.isBounded(e) {
			m.program.Positive = append(m.program.Positive, block)
		}
	}
	return m
}
