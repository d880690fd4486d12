package multipliers

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// joint is the identities of several problems in one program. The weights are fixed, since they
// multiply the numbers to be chosen.
type joint struct {
	sdp.Program
	// blocks has one for each number, and one for none, by which the others are divided.
	blocks map[int]int
}

func newJoint(sessions []*session, chosen []int, raise int) (*joint, error) {
	j := &joint{blocks: map[int]int{}}
	j.blocks[none] = j.Add(sdp.Block{Size: 1})
	for _, v := range chosen {
		j.blocks[v] = j.Add(sdp.Block{Size: 1, Free: true})
	}
	for _, s := range sessions {
		m := s.newModel(&j.Program, s.goal, s.linear, s.side, level{raise: raise})
		if m.err != nil {
			return nil, m.err
		}
		type place struct {
			cell
			chosen int
		}
		var places []place
		sums := map[place]*big.Rat{}
		for _, w := range m.monomials(s.goal, true) {
			for _, e := range s.goal.entries {
				at := place{cell{e.unknown, e.power.plus(w)}, e.chosen}
				if sums[at] == nil {
					sums[at], places = new(big.Rat), append(places, at)
				}
				sums[at].Sub(sums[at], new(big.Rat).Mul(e.coef, m.binomials(w)))
			}
		}
		for _, at := range places {
			if sums[at].Sign() != 0 {
				m.put(at.cell, sdp.Term{Block: j.blocks[at.chosen], Coef: sums[at]})
			}
		}
	}
	j.Positive = []int{j.blocks[none]}
	return j, nil
}

// binomials is a coefficient of the fixed weight, the product of the powers of 1 + u that fit.
func (m *model) binomials(w exponents) *big.Rat {
	product := big.NewInt(1)
	for i, k := range w {
		room := m.degrees[i]
		for _, e := range m.goal.entries {
			room = min(room, m.degrees[i]-e.power[i])
		}
		product.Mul(product, new(big.Int).Binomial(int64(room), int64(k)))
	}
	return new(big.Rat).SetInt(product)
}

// Choose finds numbers for some variables, which enter only the goals and those linearly, such that
// every problem seems to have a certificate. It prefers 0, for the last variables most, and then
// short fractions. The goals are read as AtLeast. Find gives the certificates of the problems At the result.
func Choose(m Meter, problems []Problem, chosen []int, o Options) (Values, error) {
	return calculate(m, func(a *arithmetic) (Values, error) {
		var sessions []*session
		for _, p := range problems {
			p.Goal.Relation = AtLeast
			s, err := a.newSession(p, chosen)
			if err != nil {
				return nil, err
			}
			sessions = append(sessions, s)
		}
		for raise := range o.MaxRaise + 1 {
			before := m.Left()
			j, err := newJoint(sessions, chosen, raise)
			var x sdp.Point
			if err == nil {
				x, err = sdp.Centre(m, &j.Program)
			}
			if large := (*TooLargeError)(nil); errors.As(err, &large) {
				return nil, err
			}
			if err != nil {
				continue
			}
			for _, p := range []*sdp.Program{j.simplified(m, chosen, x, before-m.Left()), &j.Program} {
				if solution, err := sdp.Exact(m, p); err == nil {
					values := Values{}
					for _, v := range chosen {
						values[v] = new(big.Rat).Quo(solution.Value(j.blocks[v]), solution.Value(j.blocks[none]))
					}
					return values, nil
				}
			}
		}
		return nil, ErrNotFound
	})
}

// reserve is how many solves of the program are kept back for making it exact.
const reserve = 12

// simplified fixes the numbers one by one, while a solution remains: first those that can be 0, and
// then the others on ever finer grids. The work of one solve is given.
func (j *joint) simplified(m Meter, chosen []int, x sdp.Point, work int64) *sdp.Program {
	p, left := j.Program, slices.Clone(chosen)
	slices.Reverse(left)
	for _, grid := range []float64{0, 1, 2, 12} {
		left = slices.DeleteFunc(left, func(v int) bool {
			steps := math.Round(grid * x.At(j.blocks[v], 0, 0) / x.At(j.blocks[none], 0, 0))
			if m.Left() < reserve*work || grid > 0 && steps == 0 || !(math.Abs(steps) < 1<<30) {
				return false
			}
			row := []sdp.Term{{Block: j.blocks[v], Coef: ratOne}}
			if steps != 0 {
				row = append(row, sdp.Term{Block: j.blocks[none], Coef: big.NewRat(-int64(steps), int64(grid))})
			}
			trial := p
			trial.Rows = append(slices.Clip(p.Rows), row)
			moved, err := sdp.Centre(m, &trial)
			if err == nil {
				p, x = trial, moved
			}
			return err == nil
		})
	}
	return &p
}

// Best estimates the least value of a constant at which a problem has a certificate, or the
// greatest. The constant enters only the goal, and that linearly. Parameters that At has not fixed
// stay symbolic, and then the estimate may not be the best. It is good to about 7 digits.
func Best(m Meter, p Problem, constant int, greatest bool) (float64, error) {
	return calculate(m, func(a *arithmetic) (float64, error) {
		p.Goal.Relation = AtLeast
		s, err := a.newSession(p, []int{constant})
		if err != nil {
			return 0, err
		}
		j, err := newJoint([]*session{s}, []int{constant}, min(2, len(s.axes)*2))
		if err != nil {
			return 0, err
		}
		cost := sdp.NewPoint(&j.Program)
		if cost.Set(j.blocks[constant], 0, 0, 1); greatest {
			cost.Set(j.blocks[constant], 0, 0, -1)
		}
		x, err := sdp.Minimise(m, &j.Program, cost)
		if errors.Is(err, sdp.ErrInfeasible) || errors.Is(err, sdp.ErrInexact) || !slices.Contains(s.goal.poly.Vars(), constant) {
			return 0, ErrNotFound
		} else if err != nil {
			return 0, err
		}
		return x.At(j.blocks[constant], 0, 0), nil
	})
}
