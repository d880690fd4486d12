package plain

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// place is an entry of a variable or of a local.
type place struct {
	symbol *resolve.Symbol
	path   []int // from 0
}

func (place) isValue() {}

// diff is diff(of, by): of is read again with one entry moved. Other for variables, and all that
// the locals hold, keep their values; the lets and seqs that of names are computed afresh.
func (r *reader) diff(of, by syntax.Expr, in env) value {
	r.delicate = true
	at := r.eval(of, in)
	slopes := func(p place) value {
		return r.slope(at, func(step *num) value { return r.eval(of, r.moved(in, p, step)) })
	}
	var over func(places value) value
	over = func(places value) value {
		if items, ok := places.(list); ok {
			return list(mapped(items, over))
		}
		return slopes(as[place](places))
	}
	places := r.places(by, in)
	columns, isList := places.(list)
	if _, isVector := at.(list); !isList || !isVector {
		if _, ok := at.(unsized); ok && isList {
			panic(abstain("a gradient of what may be a vector"))
		}
		return over(places)
	}
	return transpose(as[list](over(columns)))
}

// places has the dimensions of e, with the place that each entry names.
func (r *reader) places(e syntax.Expr, in env) value {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Name:
		s := resolve.SymbolOf(e)
		if s.Kind == resolve.Let {
			return r.places(s.Let.Body, in)
		}
		return placesIn(r.named(s, in), place{symbol: s})
	case *syntax.List:
		return list(mapped(e.Items, func(item syntax.Expr) value { return r.places(item, in) }))
	case *syntax.Index:
		if s := resolve.NamedBy(e.X); s != nil && s.Kind == resolve.Seq {
			n, ok := r.number(e.Indices[0], in).integer()
			if start := as[*sequence](r.named(s, in)).given[n]; ok && start != nil {
				return r.index(r.places(start, in), e.Indices[1:], in)
			}
			break
		}
		return r.index(r.places(e.X, in), e.Indices, in)
	}
	panic(abstain("a derivative by what is not a variable"))
}

func placesIn(v value, p place) value {
	items, ok := v.(list)
	if !ok {
		as[*num](v)
		return p
	}
	return generate(len(items), func(i int) value { return placesIn(items[i], place{p.symbol, append(slices.Clip(p.path), i)}) })
}

func (r *reader) moved(in env, p place, step *num) env {
	v := shifted(r.named(p.symbol, in), p.path, step)
	if p.symbol.Kind == resolve.Local {
		return in.with(p.symbol, ready(v))
	}
	if len(p.path) == 2 && p.path[0] != p.path[1] && r.domain(p.symbol.Domain, env{world: in.world}, true).symmetric {
		v = shifted(v, []int{p.path[1], p.path[0]}, step)
	}
	moved := world{}
	for _, s := range r.claim.Variables {
		moved[s] = in.world[s]
	}
	moved[p.symbol] = v
	return env{moved, in.locals}
}

func shifted(v value, path []int, step *num) value {
	if len(path) == 0 {
		if x := number(v); x.isFinite() {
			return add(x, step)
		}
		panic(abstain("a derivative at a point that is not finite"))
	}
	items := slices.Clone(as[list](v))
	items[path[0]] = shifted(items[path[0]], path[1:], step)
	return items
}

// The steps of differences, as powers of 1/2.
const (
	// Between these, the step is the cube root of the error of a value, which makes the error of a slope least.
	longestStep, shortestStep = 8, 32
	// Kinks that come from rationals of at most shortRational bits lie much further apart than kinkStep,
	// and their slopes differ by much more than kinkGap.
	shortRational, kinkStep, kinkGap = 24, 192, 96
)

// distrust multiplies each estimate of an error that is no bound.
var distrust = shared(16, 1)

// slope is the derivative at 0 of f, whose value there is given, entry by entry.
func (r *reader) slope(at value, f func(step *num) value) value {
	r.delicate = true
	lengthy, precise := r.lengthy, r.precise
	r.precise = 0
	defer func() { r.lengthy, r.precise = lengthy, precise }()
	read := func(step *num) []*num {
		ys := entries(r.zip(at, f(step), func(_, y *num) *num { return y }))
		if len(ys) != len(entries(at)) {
			panic(abstain("a length that moves"))
		}
		return ys
	}
	ys, bits := entries(at), shortestStep
	for _, y := range slices.Concat(ys, read(twoTo(-shortestStep))) {
		if y.isFinite() && y.rat == nil {
			bits = min(bits, max(longestStep, -y.width().MantExp(nil)/3))
		}
	}
	h := twoTo(-bits)
	around := slices.Repeat([]*num{unknown}, len(ys))
	attempt(func() { around = read(widened(zero, mul(two, h))) })
	var steps, kinks [][]*num
	i := -1
	return r.each(at, func(y *num) *num {
		switch i++; {
		case !y.isFinite():
			return provided(isReal(y), unknown)
		case around[i].isFinite() && !around[i].jagged:
			if steps == nil {
				steps = mapped([]*num{mul(whole(-2), h), neg(h), h, mul(two, h)}, read)
			}
			return smoothSlope(steps[0][i], steps[1][i], y, steps[2][i], steps[3][i], h)
		case y.rat == nil || lengthy:
			return unknown
		case kinks == nil:
			kinks = mapped([]*num{neg(twoTo(-kinkStep)), twoTo(-kinkStep)}, read)
		}
		return slopeAtKink(kinks[0][i], y, kinks[1][i])
	})
}

// smoothSlope takes five values at distances of h. The error is from the second-order differences on each side.
func smoothSlope(a, b, c, d, e, h *num) *num {
	if product([]*num{a, b, d, e}) == undefined {
		return unknown
	}
	oneSided := func(near, far *num) *num { return sub(mul(whole(4), sub(near, c)), sub(far, c)) }
	central := sub(d, b)
	err := add(abs(sub(oneSided(d, e), central)), abs(add(oneSided(b, a), central)))
	if !err.isFinite() {
		return unknown
	}
	// The part of it that is only rounding is a bound already.
	beyondRounding, _ := err.ends()
	return div(widened(central, add(err, mul(distrust, point(beyondRounding)))), mul(two, h))
}

// slopeAtKink compares the two sides of a point where a branch may change. It needs exact values.
func slopeAtKink(before, at, after *num) *num {
	if before.rat == nil || after.rat == nil {
		return unknown
	}
	left, right := mul(sub(at, before), twoTo(kinkStep)), mul(sub(after, at), twoTo(kinkStep))
	gap := abs(sub(left, right))
	if is(gap, above, twoTo(-kinkGap)) == yes {
		return undefined
	}
	return add(left, between(big.NewFloat(-1.0/(1<<kinkGap)), big.NewFloat(1.0/(1<<kinkGap)), true))
}
