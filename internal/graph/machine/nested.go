package machine

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// strip is a part of an inner integral's range, as shares of it, with the jet of the integral there.
type strip[T any] struct {
	from, to     float64
	jet          jet[T]
	width, noise float64
	// stuck says that halving did not isolate the noise: a kink sweeps over the strip.
	stuck bool
}

const (
	// negligibleBits is how far below the integral a part must be to be lost in float64's rounding.
	negligibleBits = 48
	// narrowestStrip keeps the ends of a strip well apart in float64.
	narrowestStrip = 0x1p-40
	// isolatingBits is more than the one bit that halving a strip gains by its length alone.
	isolatingBits = 1.5
)

// integral is the jet of an inner integral, in the variable of an outer one.
//
// Derivatives pass under the integral, and the outer remainder needs them only roughly,
// so each strip adds its length times the jet of the body over all of it. Strips with
// a kink, and the far tails, add noise. enclosed holds the integral's values.
func (k *taylorKind[T]) integral(in *Instruction, args []jet[T], enclosed jet[T]) jet[T] {
	// Each strip is a run on jets. The fewest are for the width, and the rest isolate kinks.
	const mostStrips, fewestStrips = 160, 24
	lo, hi, total, ok := k.cutTails(in, args, sizeBits(k.toBig(enclosed)))
	if !ok {
		return enclosed
	}
	body, inputs := newEvaluator[jet[T]](in.Fold.Body, k, k.meter, true), slices.Clone(args[1:])
	span := k.binary(expr.OpSub, hi, lo)
	over := func(from, to float64) strip[T] {
		share := k.constant(k.base.fromBig(bigival.Hull(bigival.Point(from), bigival.Point(to))))
		inputs[0] = k.binary(expr.OpAdd, lo, k.binary(expr.OpMul, span, share))
		body.Run(inputs)
		f := k.binary(expr.OpMul, body.Value(0), k.constant(k.base.fromBig(bigival.Point(to-from))))
		s := strip[T]{from: from, to: to, jet: f, width: widthBits(k.toBig(f)), noise: math.Inf(-1)}
		if f.noisy {
			s.noise = sizeBits(k.base.toBig(f.noise))
		}
		return s
	}
	strips := []strip[T]{over(0, 1)}
	for len(strips) < mostStrips && k.meter.Allows(float64(k.order*body.program.Size())) {
		need := func(s strip[T]) float64 {
			if len(strips) < fewestStrips || math.IsInf(s.width, 1) {
				return s.width
			}
			return pick(s.stuck, math.Inf(-1), s.noise)
		}
		worst := 0
		for i, s := range strips {
			worst = pick(need(s) > need(strips[worst]), i, worst)
		}
		s := strips[worst]
		if need(s) < sizeBits(k.toBig(enclosed))-negligibleBits || s.to-s.from < narrowestStrip {
			break
		}
		left, right := over(s.from, (s.from+s.to)/2), over((s.from+s.to)/2, s.to)
		if len(strips) >= fewestStrips && left.jet.noisy && right.jet.noisy && max(left.noise, right.noise) > s.noise-isolatingBits {
			left.stuck, right.stuck = true, true
		}
		strips[worst] = left
		strips = append(strips, right)
	}
	sum := k.constant(k.whole[0])
	for _, s := range strips {
		sum = k.binary(expr.OpAdd, sum, s.jet)
	}
	total = k.binary(expr.OpAdd, total, k.binary(expr.OpMul, span, sum))
	if !k.base.isBounded(total.c[0]) || !total.noisy && len(total.c) == 1 {
		return enclosed
	}
	if total.noisy && sizeBits(k.base.toBig(total.noise)) > sizeBits(k.base.toBig(enclosed.noise)) {
		return enclosed
	}
	// The strips bound the values loosely. The smooth part is the integral less the noise.
	values := enclosed.c[0]
	if total.noisy {
		values = k.base.hull(values, k.sub(values, total.noise))
	}
	total.c = withValue(total.c, k.base.intersect(total.c[0], values))
	total.centre = k.base.intersect(total.centre, enclosed.c[0])
	return total
}

// cutTails replaces infinite ends by finite ones, and gives the integral beyond them.
func (k *taylorKind[T]) cutTails(in *Instruction, args []jet[T], size float64) (lo, hi, tails jet[T], ok bool) {
	// The strips could not resolve a longer range.
	const farthest = 1 << 12
	bf := &bigFold{Meter: k.meter, in: in, prec: boxPrecision}
	for _, a := range args[1:] {
		bf.inputs = append(bf.inputs, k.toBig(a))
	}
	ends, beyond := [2]jet[T]{args[0], args[1]}, bigZero
	for i, sign := range [...]int{-1, 1} {
		if k.base.isBounded(ends[i].c[0]) {
			continue
		}
		if !isOnly(k.toBig(ends[i]), sign) {
			return lo, hi, tails, false
		}
		var tail bigBox
		for start := float64(earliestTail); start <= farthest; start *= 2 {
			tail = bf.farTail(bigival.Point(start), float64(sign))
			if ends[i] = k.constant(k.base.fromBig(bigival.Point(float64(sign) * start))); widthBits(tail) < size-negligibleBits {
				break
			}
		}
		beyond = bigKind(boxPrecision).add(beyond, tail)
	}
	return ends[0], ends[1], k.fromBig(beyond), beyond.IsBounded()
}

// derived bounds the growth of an inner integral or series. The part of its range within t of 0
// gives its length times the body's values there. Beyond, the integral's own variable
// is the larger, so it can stand for t in a bound on the captured values.
func (k *growthKind) derived(in *Instruction, args []growth, enclosed growth) growth {
	series := in.Op == expr.OpSum && args[0].values.IsBounded()
	if in.Op != expr.OpIntegral && !series || enclosed.values.IsBounded() || !slices.ContainsFunc(args, func(a growth) bool { return !a.isFlat() }) {
		return enclosed
	}
	body := newEvaluator[growth](in.Fold.Body, k, k.meter, true)
	at := func(y growth, captured []growth) growth {
		body.Run(slices.Concat([]growth{y}, captured))
		return body.Value(0)
	}
	ends, total := [2]growth{args[0], args[1]}, k.number(0)
	for i, sign := range [...]int{-1, 1} {
		if !isOnly(ends[i].values, sign) {
			continue
		}
		ends[i] = k.of(growthTerm{unnamed(bigival.Point(float64(sign))), powerOfT(1, 0)})
		index := ends[i]
		index.whole = series
		captured := slices.Clone(args[2:])
		for j := range captured {
			captured[j] = k.earlier(captured[j])
		}
		far := k.mul(k.fromBig(bigUnit), at(index, captured))
		if far.terms == nil {
			return enclosed
		}
		total = k.add(total, k.fromBig(k.h.tail(far.terms, series)))
	}
	span := k.sub(ends[1], ends[0])
	inside := k.fromBig(bigival.NewOpen(bigZero.Lo(), bigOne.Hi(), true, true))
	if series {
		inside = k.fromBig(bigUnit)
	}
	near := at(k.add(ends[0], k.mul(inside, span)), args[2:])
	if series {
		if !isPositive(span.values) {
			return enclosed
		}
		span = k.mul(inside, k.add(span, k.number(1)))
	}
	if near.terms == nil || slices.ContainsFunc(near.terms, func(t growthTerm) bool { return !t.coef.IsBounded() }) {
		return enclosed
	}
	return k.settle(enclosed.values, k.add(total, k.mul(span, near)))
}

// earlier encloses, at each t, the values that x has from the start up to t.
func (k *growthKind) earlier(x growth) growth {
	if x.isFlat() {
		return x
	}
	terms := slices.Clone(x.terms)
	for i := range terms {
		// Each scale is positive and rises, so an earlier value is a share of the present one.
		terms[i].exponents = terms[i].zip(flatEnvelope, func(e, _ quantity) quantity { return unnamed(k.h.mul(e.bigBox, bigUnit)) })
	}
	z := k.of(terms...)
	z.values = bigival.Intersect(z.values, x.values)
	return z
}
