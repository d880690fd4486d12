package machine

import (
	"math"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// scramble is the finaliser of SplitMix64: a bijection that spreads every bit.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// sampleKey is the value of a mean's variable in one sample: a whole number that float64
// holds. The samples of one stream have different keys.
func sampleKey(stream uint64, sample int) float64 {
	return float64((scramble(stream) + uint64(sample)) & (1<<53 - 1))
}

// drawer makes each draw from a generator named by the key and the draw's own index, so
// that a draw does not depend on what other draws consumed.
type drawer struct {
	source rand.PCG
	*rand.Rand
}

// draw is NaN if the parameters are out of the sampler's reach.
func (m *Meter) draw(key float64, aux int, a, b float64) float64 {
	if m.drawer == nil {
		m.drawer = &drawer{}
		m.drawer.Rand = rand.New(&m.drawer.source)
	}
	high := scramble(uint64(key))
	m.drawer.source.Seed(high, scramble(high+uint64(aux)*0x9e3779b97f4a7c15))
	m.Work += 2
	switch r := m.drawer.Rand; expr.SamplerOf(aux) {
	case expr.DrawUniform:
		return montecarlo.Uniform(r)
	case expr.DrawNormal:
		return montecarlo.Normal(r)
	case expr.DrawGamma:
		return math.Exp(montecarlo.LogGamma(r, a))
	case expr.DrawBeta:
		logX, _ := montecarlo.LogBeta(r, a, b)
		return math.Exp(logX)
	case expr.DrawPoisson:
		return montecarlo.Poisson(r, a)
	default:
		return montecarlo.Binomial(r, a, b)
	}
}

// drawBox is one draw where the key is a point and the parameters are known to float64's
// precision. Otherwise it is every value that the draw can take.
func (m *Meter) drawBox(aux int, key, a, b box) box {
	support := interval.Reals()
	switch expr.SamplerOf(aux) {
	case expr.DrawUniform, expr.DrawBeta:
		support = interval.NewOpen(0, 1, true, true)
	case expr.DrawGamma:
		support = interval.NewOpen(0, math.Inf(1), true, true)
	case expr.DrawPoisson:
		support = interval.New(0, math.Inf(1))
	case expr.DrawBinomial:
		support = interval.New(0, max(a.Hi(), 0))
	}
	if !a.IsReal() || !b.IsReal() {
		return interval.Hull(support, interval.Undefined())
	}
	isSharp := func(x box) bool { return x.Hi()-x.Lo() <= 0x1p-48*math.Abs(x.Mid()) }
	if !key.IsPoint() || !isSharp(a) || !isSharp(b) {
		return support
	}
	x := m.draw(key.Lo(), aux, a.Mid(), b.Mid())
	if math.IsNaN(x) {
		return support
	}
	if sampler := expr.SamplerOf(aux); sampler == expr.DrawGamma || sampler == expr.DrawBeta {
		// These may round to an end of their support.
		return interval.Intersect(support, interval.New(x*(1-0x1p-50)-underflow, x*(1+0x1p-50)+underflow))
	}
	return interval.Point(x)
}

func (e *Evaluator[T]) stepDraw(i int) {
	in := &e.program.code[i]
	if boxes, ok := any(e).(*Evaluator[box]); ok {
		v := boxes.values
		v[i] = e.drawBox(in.aux, v[in.args[0]], v[in.args[1]], v[in.args[2]])
		return
	}
	x := e.bigArguments(in)
	e.values[i] = e.kind.fromBig(e.drawBox(in.aux, interval.FromBig(x[0]), interval.FromBig(x[1]), interval.FromBig(x[2])).Big())
}

// floatSamples is the size of the one sample that every point of a search shares.
const floatSamples = 1024

// mean proposes an expectation. Its error is one standard error, so a difference is
// believed at Doubt of them, plus the weight of one sample for what no sample met.
func (ff *floatFold) mean() (value, err float64) {
	var centre, sum, squares, rounding, largest float64
	for done := 0; done < floatSamples; done += Lanes {
		// Nested means differ in their level, and so in their draws.
		values := ff.termsAt(Lanes, func(i int) float64 { return sampleKey(uint64(ff.in.aux), done+i) })
		if values == nil {
			return math.NaN(), unknown
		}
		if done == 0 {
			centre = values.value[0]
		}
		for i, v := range values.value {
			if !isFinite(v) {
				return v, values.err[i]
			}
			sum, squares, rounding = sum+(v-centre), squares+(v-centre)*(v-centre), rounding+values.err[i]
			largest = max(largest, math.Abs(v))
		}
	}
	spread := math.Sqrt(max(squares-sum*sum/floatSamples, 0))
	return centre + sum/floatSamples, orUnknown((spread + rounding + pick(largest == 0, 1, largest)) / floatSamples)
}
