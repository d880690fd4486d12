package multipliers

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// sampleValues are values of a u with no simple relation to each other, nor to a special step size.
var sampleValues = []*big.Rat{big.NewRat(2, 3), big.NewRat(7, 4), big.NewRat(23, 2), big.NewRat(1, 11), big.NewRat(5, 7), big.NewRat(17, 5), big.NewRat(3, 13)}

// cornerValues put all parameters near their lower ends, and near their upper ones.
var cornerValues = []*big.Rat{big.NewRat(1, 97), big.NewRat(97, 1)}

// The number of samples, where each takes a program and where it takes only an evaluation.
const programSamples, scalarSamples = 4, 14

// signAt is that of a fact with no unknown, or 0 if floats cannot tell.
func (s *session) signAt(f *fact, point []*big.Rat) int {
	values, sum, size := make([]float64, len(point)), 0.0, 0.0
	for i, u := range point {
		values[i], _ = u.Float64()
	}
	for _, e := range f.entries {
		term := e.approximate
		for i, u := range values {
			for range e.power[i] {
				term *= u
			}
		}
		sum, size = sum+term, size+math.Abs(term)
	}
	s.meter.Spend(int64(len(f.entries) + 4*len(point)))
	if !(math.Abs(sum) > roundoff*size) {
		return 0
	}
	return int(math.Copysign(1, sum))
}

// samplePoints lists a few values of the axes that meet the side conditions.
func (s *session) samplePoints(wanted int) (points [][]*big.Rat) {
	const tries = 28
	for try := 0; try < tries && len(points) < wanted; try++ {
		point := make([]*big.Rat, len(s.axes))
		for i := range point {
			point[i] = sampleValues[(try+i*(1+try/len(sampleValues)+try%2*5))%len(sampleValues)]
			if corner := try - programSamples; corner >= 0 && corner < len(cornerValues) {
				point[i] = cornerValues[corner]
			}
			if s.unbounded>>i&1 != 0 && (try+1)>>(i%4)&1 == 0 {
				point[i] = new(big.Rat).Neg(point[i])
			}
		}
		if !slices.ContainsFunc(s.side, func(f *fact) bool { return f.relation == Equal || s.signAt(f, point) <= 0 }) {
			points = append(points, point)
		}
		if len(s.axes) == 0 {
			break
		}
	}
	return points
}

// price favours hypotheses with few terms, which join neighbouring iterates as proofs on paper do.
// It grows so fast that two steps cost less than one that skips an iterate.
func price(terms int) float64 {
	const short, long, growth = 4, 10, 4
	return math.Pow(float64(min(max(terms, short), long))/short, growth)
}

// reused is the share of its price that a hypothesis keeps once a sample needs it.
const reused = 0.01

// support solves small programs at samples of the parameters. It stops at one with no solution,
// and otherwise lists the linear hypotheses that they need.
func (s *session) support() ([]*fact, error) {
	if len(s.unknowns) == 0 {
		if slices.ContainsFunc(s.samplePoints(scalarSamples), func(point []*big.Rat) bool { return s.signAt(s.goal, point) < 0 }) {
			return nil, ErrFails
		}
		return nil, nil
	}
	points := s.samplePoints(programSamples)
	if len(points) == 0 {
		return s.linear, nil
	}
	needed := map[*fact]bool{}
	for _, point := range points {
		goal, origins := s.at(s.goal, point), map[*fact]*fact{}
		var linear []*fact
		for _, f := range s.linear {
			linear = append(linear, s.at(f, point))
			origins[linear[len(linear)-1]] = f
		}
		if len(goal.entries) == 0 {
			continue
		}
		m := s.newModel(&sdp.Program{}, goal, linear, nil, level{}).weigh(goal)
		if m.err != nil {
			return nil, m.err
		}
		if _, err := sdp.Centre(s.meter, m.program); errors.Is(err, sdp.ErrInfeasible) {
			return nil, ErrFails
		} else if err != nil {
			return nil, err
		}
		prices := map[int]float64{}
		for _, p := range m.pieces {
			if f := origins[p.fact]; f != nil && f.relation != Equal {
				if prices[p.block] = price(len(p.fact.entries)); needed[f] {
					prices[p.block] *= reused
				}
			}
		}
		if len(prices) == 0 {
			return s.linear, nil
		}
		blocks, err := sdp.Sparse(s.meter, m.program, prices)
		for _, p := range m.pieces {
			if f := origins[p.fact]; f != nil && (err != nil || blocks[p.block]) {
				needed[f] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.linear), func(f *fact) bool { return f.relation != Equal && !needed[f] }), nil
}
