package machine

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// Sampling makes an evaluator narrow each sampled mean to a confidence interval. Its
// results are then no longer certain: all of them together hold with probability 1 - Risk.
type Sampling struct {
	// Seed names the samples. They must have played no part in choosing the point.
	Seed    uint64
	Samples int
	Risk    float64
	// Used counts the intervals given. The j-th takes the share 1/(j·(j+1)) of the risk.
	Used int
	// Unbounded counts the means for which neither a range nor a fourth moment was found.
	Unbounded int
}

// mean encloses an expectation by its body's range, and by a bound on its fourth moment.
func (bf *bigFold) mean() bigBox {
	inputs := make([]box, len(bf.inputs))
	for i, x := range bf.inputs {
		inputs[i] = interval.FromBig(x)
	}
	inputs[0] = interval.Reals()
	body := newEvaluator(bf.in.Fold.Body, boxKind{}, bf.Meter, true)
	body.Run(inputs)
	values, norm := body.Value(0), math.Inf(1)
	if values.IsReal() {
		norm = newMoments(body).norm(body.program.Outputs[0], 4)
	}
	if !isFinite(norm) {
		if bf.Sampling != nil {
			bf.Sampling.Unbounded++
		}
		return meanOf(values.Big())
	}
	certain := interval.Intersect(values, interval.New(-norm, norm))
	// Inside another fold a mean is needed at too many points to be sampled at each.
	if bf.Sampling == nil || bf.depth > 1 || bf.Sampling.Samples < 2 {
		return certain.Big()
	}
	estimate := bf.Sampling.estimate(values, norm, func(key float64) box {
		if !bf.Allows(float64(body.program.Size())) {
			return values
		}
		inputs[0] = interval.Point(key)
		body.Run(inputs)
		return interval.Intersect(body.Value(0), values)
	})
	if !estimate.Overlaps(certain) {
		return certain.Big()
	}
	return bigival.Intersect(certain.Big(), estimate.Big())
}

// estimate is a confidence interval for the mean of a variable with the given values,
// whose fourth moment is at most norm^4.
//
// The variable is clipped to [-B, B], which moves its mean by at most (27/256)·norm^4/B³.
// For n samples in a range of length R, with the sample variance V, the mean is within
// sqrt(2·V·L/n) + 7·R·L/(3·(n-1)) of the sample mean with probability 1 - 4·exp(-L)
// (Maurer and Pontil, "Empirical Bernstein Bounds and Sample Variance Penalization").
func (s *Sampling) estimate(values box, norm float64, sample func(key float64) box) box {
	s.Used++
	point, add, mul, div := interval.Point, interval.Add, interval.Mul, interval.Div
	n := point(float64(s.Samples))
	fewer := interval.Sub(n, point(1))
	l := interval.Log(div(mul(point(4*float64(s.Used)), point(float64(s.Used+1))), point(s.Risk)))
	// This B balances the bias against the term in R.
	clip := norm * math.Sqrt(math.Sqrt(max(n.Lo()/(14*l.Hi()), 1)))
	lo, hi, bias := max(values.Lo(), -clip), min(values.Hi(), clip), point(0)
	if lo > values.Lo() || hi < values.Hi() {
		bias = div(mul(point(27.0/256), interval.PowInt(point(norm), 4)), interval.PowInt(point(clip), 3))
	}
	clipped := func(i int) box {
		return interval.Max(point(lo), interval.Min(point(hi), sample(SampleKey(scramble(s.Seed)+uint64(s.Used), i))))
	}
	centre, sum, squares := point(clipped(0).Mid()), point(0), point(0)
	for i := range s.Samples {
		offset := interval.Sub(clipped(i), centre)
		sum, squares = add(sum, offset), add(squares, interval.PowInt(offset, 2))
	}
	variance := interval.Max(point(0), div(interval.Sub(squares, div(interval.PowInt(sum, 2), n)), fewer))
	spread := interval.Sqrt(div(mul(mul(point(2), variance), l), n))
	reach := div(mul(mul(point(7), interval.Sub(point(hi), point(lo))), l), mul(point(3), fewer))
	radius, mean := add(add(spread, reach), bias), add(centre, div(sum, n))
	if !radius.IsBounded() || !mean.IsBounded() {
		return values
	}
	return add(mean, interval.New(-radius.Hi(), radius.Hi()))
}
