package multipliers

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Where samples lie, the likeliest first: as shares of a range with two ends, as distances from
// one end, and on the whole line. A claim that is slightly too strong often fails only near an end.
var (
	shares    = []float64{0.5, 1, 0.9, 0.1, 0.999, 0.001, 0.99999, 0.75, 0.25, 0, 0.00001, 0.6, 0.4}
	distances = []float64{1, 2, 0.5, 10, 0.1, 100, 0.01, 0, 3, 1000, 0.001, 1.5, 5}
	anywhere  = []float64{1, -1, 0, 2, -2, 0.5, -0.5, 10, -10, 0.1, -0.1, 100, -100}
)

// Samples lists up to count values of the parameters, in short decimals where the ends allow, that
// meet the hypotheses on them alone. A parameter that only sets the units has one value.
func Samples(m Meter, p Problem, count int) ([]Values, error) {
	return calculate(m, func(a *arithmetic) ([]Values, error) {
		s, err := a.newSession(p, nil)
		if err != nil {
			return nil, err
		}
		return s.samples(count), nil
	})
}

func (s *session) samples(count int) (found []Values) {
	// Side conditions may reject most points.
	tries := 20 * count
	var extend func(at Values, next, rank int)
	extend = func(at Values, next, rank int) {
		if next == len(s.parameters) {
			if tries--; rank == 0 && s.admits(at) && !slices.ContainsFunc(found, at.equal) {
				found = append(found, at)
			}
			return
		}
		x := s.parameters[next]
		least, most := 0, min(rank, len(shares)-1)
		if !slices.Contains(s.axes, x) && !slices.Contains(s.problem.Whole, x.v) {
			most = 0
		} else if next == len(s.parameters)-1 {
			least = rank
		}
		for i := most; i >= least && len(found) < count && tries > 0; i-- {
			longer := Values{}
			for v, value := range at {
				longer[v] = value
			}
			if s.Try(func() { longer[x.v] = s.place(x, at, i) }) {
				extend(longer, next+1, rank-i)
			}
			s.poll()
		}
	}
	for rank := 0; rank <= len(shares)*len(s.parameters); rank++ {
		extend(Values{}, 0, rank)
	}
	return found
}

func (at Values) equal(other Values) bool {
	for v, value := range at {
		if value.Cmp(other[v]) != 0 {
			return false
		}
	}
	return true
}

func (s *session) admits(at Values) (ok bool) {
	s.Try(func() {
		ok = !slices.ContainsFunc(s.scalars, func(i int) bool { return !s.hypotheses[i].Relation.holds(s.fix(s.hypotheses[i].Gap, at).Coef.Sign()) })
	})
	return ok && !slices.ContainsFunc(s.problem.Whole, func(v int) bool { return at[v] != nil && !at[v].IsInt() })
}

// place is value number i of a parameter.
func (s *session) place(x *parameter, at Values, i int) *big.Rat {
	e := x.anyEnd()
	from, step, leeway := new(big.Rat), new(big.Rat).SetFloat64(anywhere[i]), math.Abs(anywhere[i])
	switch {
	case x.equation != nil:
		return s.fix(x.value, at).Coef
	case x.width != nil:
		from = s.fix(e.at, at).Coef
		width := new(big.Rat).Sub(s.fix(x.upper.at, at).Coef, from)
		size, _ := width.Float64()
		step, leeway = width.Mul(width, new(big.Rat).SetFloat64(shares[i])), size*min(shares[i], 1-shares[i])
	case e != nil:
		from, step, leeway = s.fix(e.at, at).Coef, new(big.Rat).SetFloat64(float64(e.inward)*distances[i]), distances[i]
	}
	value := step.Add(step, from)
	if slices.Contains(s.problem.Whole, x.v) {
		return decimal(value, 0)
	}
	if !(leeway > 0) || math.IsInf(leeway, 0) {
		return value
	}
	return decimal(value, max(0, int(math.Ceil(-math.Log10(leeway/4)))))
}

// decimal rounds to some places.
func decimal(x *big.Rat, places int) *big.Rat {
	scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
	shifted := new(big.Rat).Mul(x, scale)
	return shifted.Quo(shifted.SetInt(poly.Floor(shifted.Add(shifted, big.NewRat(1, 2)))), scale)
}
