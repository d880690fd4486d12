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

// SampleKey is the value of a mean's variable in one sample: a whole number that float64
// holds. The samples of one stream have different keys.
func SampleKey(stream uint64, sample int) float64 {
	return float64((scramble(stream) + uint64(sample)) & (1<<53 - 1))
}

// drawer makes each draw from a generator named by the key and the draw's own index, so
// that a draw does not depend on what other draws consumed.
type drawer struct {
	source rand.PCG
	*rand.Rand
}

// Draw is NaN if the parameters are out of the sampler's reach.
func (m *Meter) Draw(key float64, aux int, a, b float64) float64 {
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

// sharpWidth is a relative width of a few roundings.
const sharpWidth = 0x1p-48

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
	isSharp := func(x box) bool { return x.Hi()-x.Lo() <= sharpWidth*math.Abs(x.Mid()) }
	if !key.IsPoint() || !isSharp(a) || !isSharp(b) {
		return support
	}
	x := m.Draw(key.Lo(), aux, a.Mid(), b.Mid())
	if math.IsNaN(x) {
		return support
	}
	if sampler := expr.SamplerOf(aux); sampler == expr.DrawGamma || sampler == expr.DrawBeta {
		// These may round to an end of their support.
		const underflow = 0x1p-1000
		return interval.Intersect(support, interval.New(x*(1-0x1p-50)-underflow, x*(1+0x1p-50)+underflow))
	}
	return interval.Point(x)
}

func (e *Evaluator[T]) stepDraw(i int) {
	in := &e.program.Code[i]
	if boxes, ok := any(e).(*Evaluator[box]); ok {
		v := boxes.values
		v[i] = e.drawBox(in.Aux, v[in.Args[0]], v[in.Args[1]], v[in.Args[2]])
		return
	}
	x := e.bigArguments(in)
	e.values[i] = e.kind.fromBig(e.drawBox(in.Aux, interval.FromBig(x[0]), interval.FromBig(x[1]), interval.FromBig(x[2])).Big())
}
