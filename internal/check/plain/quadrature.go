package plain

import (
	"math/big"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"
)

// The limits of one integral or series. With them a smooth mean of a normal draw has four digits or more.
const (
	accuracyBits = 16  // we stop at this relative error,
	mostRefined  = 160 // or after so many panels were refined
	// A Gauss rule is trusted to this share of its panel's enclosure at most, and the panel
	// before an infinite end must hold no more than this share of the whole.
	trustedBits = 20
	// The panels double in width toward an infinite end, so many times.
	freeReach, meanReach, divergenceReach = 32, 14, 7
	// A block with fewer whole numbers is added term by term.
	shortBlock = 8
)

// panel is a piece of an integral. Of a series, it holds the whole numbers from lo up to, and without, hi.
type panel struct {
	lo, hi *num
	total  *num
	// smooth says that total is only the enclosure of an integrand with no spike, so a Gauss rule may replace it.
	smooth, final bool
}

// integrateFreely integrates or sums a function of which nothing is known, such as where its mass lies.
func (r *reader) integrateFreely(lo, hi *num, counting bool, f func(*num) *num) *num {
	s := stretch{lo: lo, hi: hi, centre: greatest(lo, least(zero, hi)), scale: one, counting: counting}
	cuts := s.cuts(freeReach)
	total := r.integrate(s, cuts, f)
	// A bump beyond the last cut would be missed, so the function must stay small from there on.
	const beyond = 1000
	for _, end := range [][2]*num{{lo, cuts[0]}, {hi, cuts[len(cuts)-1]}} {
		if end[0].isInfinite() && total.isFinite() {
			far := add(end[1], mul(bySign(end[0], neg(one), zero, one), twoTo(beyond)))
			total = widened(total, mul(twoTo(freeReach), f(hull(end[1], far))))
		}
	}
	return total
}

// stretch is where an integral or a series runs, with the place and the width of its mass.
type stretch struct {
	lo, hi, centre, scale *num
	counting              bool
}

// cuts gives rational ends of the first panels, but for the ends of the stretch itself.
func (s stretch) cuts(reach int) []*num {
	if !s.centre.isFinite() || !s.scale.isFinite() || max(s.centre.size().MantExp(nil), s.scale.size().MantExp(nil), -s.scale.size().MantExp(nil)) > precision/2 {
		panic(abstain("an integral at an extreme scale"))
	}
	mid, _ := s.centre.ends()
	unit := twoTo(s.scale.size().MantExp(nil) - 1)
	if s.counting {
		unit = ceil(unit)
	}
	centre := mul(floor(div(point(mid), unit)), unit)
	if centre.rat == nil {
		panic(abstain("an integral at an extreme scale"))
	}
	cuts := []*num{centre}
	for k := range reach + 1 {
		cuts = append(cuts, sub(centre, mul(unit, twoTo(k))), add(centre, mul(unit, twoTo(k))))
	}
	hi := s.hi
	if s.counting {
		hi = add(hi, one)
	}
	cuts = slices.DeleteFunc(cuts, func(x *num) bool { return order(s.lo, x) != below || order(x, hi) != below })
	return sorted(slices.DeleteFunc(append(cuts, s.lo, hi), (*num).isInfinite))
}

func sorted(cuts []*num) []*num {
	slices.SortFunc(cuts, func(a, b *num) int { x, _ := a.ends(); y, _ := b.ends(); return x.Cmp(y) })
	return slices.CompactFunc(cuts, func(a, b *num) bool { return order(a, b) == level })
}

// integrate encloses f on each panel, and refines the widest. A Gauss rule is used only where the enclosure
// is not jagged, so that no spike or jump can hide between its nodes.
func (r *reader) integrate(s stretch, cuts []*num, f func(*num) *num) *num {
	if r.integrating || len(cuts) < 2 {
		panic(abstain("a double integral"))
	}
	r.integrating, r.delicate = true, true
	defer func() { r.integrating = false }()
	var panels []panel
	for i := range cuts[1:] {
		panels = append(panels, r.enclose(cuts[i], cuts[i+1], s.counting, f))
	}
	first, last := panels[0], panels[len(panels)-1]
	for range mostRefined {
		i := r.widest(panels)
		if i < 0 {
			break
		}
		p := panels[i]
		if p.smooth {
			panels[i] = panel{lo: p.lo, hi: p.hi, total: r.gauss(p, f)}
			continue
		}
		mid := mul(half, add(p.lo, p.hi))
		if s.counting {
			mid = floor(mid)
		}
		panels = slices.Replace(panels, i, i+1, r.enclose(p.lo, mid, s.counting, f), r.enclose(mid, p.hi, s.counting, f))
	}
	totals := mapped(panels, func(p panel) *num { return p.total })
	total := sum(totals)
	if !total.isFinite() {
		return spoiled(total, unknown)
	}
	// What lies beyond the last cut is taken to be no more than the panel before it, if that is next to nothing.
	negligible := mul(add(sum(mapped(totals, abs)), twoTo(-precision)), twoTo(-trustedBits))
	for end, outermost := range map[*num]panel{negInf: first, posInf: last} {
		if end != s.lo && end != s.hi {
			continue
		}
		r.truncated = true
		tail := zero
		for _, p := range panels {
			if order(p.lo, outermost.lo)&below == 0 && order(p.hi, outermost.hi)&above == 0 {
				tail = add(tail, abs(p.total))
			}
		}
		if tail.size().Cmp(negligible.size()) > 0 {
			return unknown
		}
		total = widened(total, negligible)
	}
	return total.jaggedIf(true)
}

// widest is the panel to refine next, or -1 if there is no need or no hope.
func (r *reader) widest(panels []panel) int {
	r.spend(len(panels) / 4)
	widest, width, mass := -1, new(big.Float), new(big.Float)
	for i, p := range panels {
		switch {
		case p.total == unknown && !p.final && p.lo.rat != nil && p.lo.rat.Denom().BitLen() > 2*trustedBits:
			return -1
		case p.total == unknown && !p.final:
			return i
		case !p.total.isFinite():
			return -1
		}
		mass = greater(mass, p.total.size())
		if w := p.total.width(); !p.final && w.Cmp(width) > 0 {
			widest, width = i, w
		}
	}
	if width.SetMantExp(width, accuracyBits).Cmp(mass) <= 0 {
		return -1
	}
	return widest
}

func (r *reader) enclose(lo, hi *num, counting bool, f func(*num) *num) panel {
	length := sub(hi, lo)
	if n, ok := length.integer(); ok && counting && n <= shortBlock {
		return panel{lo: lo, hi: hi, final: true, total: sum(entries(generate(n, func(k int) *num { return f(add(lo, whole(k))) })))}
	}
	top := hi
	if counting {
		top = sub(hi, one)
	}
	a, _ := lo.ends()
	_, b := top.ends()
	y := f(between(a, b, false))
	if !y.isFinite() && order(length, zero) != above {
		y = unknown
	}
	return panel{lo: lo, hi: hi, total: mul(length, y), smooth: !counting && y.isFinite() && !y.jagged}
}

// gauss is the rule of five points, whose error is estimated by the rule of three.
func (r *reader) gauss(p panel, f func(*num) *num) *num {
	length := sub(p.hi, p.lo)
	rule := func(points int) *num {
		nodes, weights := make([]float64, points), make([]float64, points)
		quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
		total := zero
		for i, node := range nodes {
			r.spend(4)
			total = add(total, mul(about(weights[i], floatError), f(add(p.lo, mul(length, about(node, floatError))))))
		}
		return mul(length, total)
	}
	fine := rule(5)
	if err := add(mul(distrust, abs(sub(fine, rule(3)))), mul(abs(p.total), twoTo(-trustedBits))); fine.isFinite() {
		return widened(fine, err)
	}
	return p.total
}
