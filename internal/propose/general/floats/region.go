package floats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Region is the points at which some conditions hold. Its samples favour the boundary, so they meet equations too.
type Region struct {
	g      *expr.Graph
	meter  Meter
	places map[expr.Node]int
	axes   []axis
	// never says that a condition with no variable fails.
	never  bool
	random *rand.Rand
	points []Point
	tried  int
}

// axis has the conditions whose last variable is one, and the differences that are 0 where those change.
type axis struct {
	conds, gaps []*Formula
	whole       bool
}

// NewRegion draws the variables in the given order. The conditions must have no others.
func NewRegion(g *expr.Graph, meter Meter, variables, conds []expr.Node) *Region {
	r := &Region{g: g, meter: meter, places: map[expr.Node]int{}, axes: make([]axis, len(variables)), random: rand.New(rand.NewPCG(1, 2))} //nolint:gosec // seeded
	for i, x := range variables {
		r.places[x] = i
	}
	for _, c := range conds {
		switch f := r.Compile(c); {
		case f.last < 0:
			r.never = r.never || f.At(nil) != 1
		case c == g.IsInteger(variables[f.last]):
			r.axes[f.last].whole = true
		default:
			r.axes[f.last].conds = append(r.axes[f.last].conds, f)
			r.Favour(c)
		}
	}
	return r
}

// Favour makes samples fall also where a comparison or a kink in n changes sides.
func (r *Region) Favour(n expr.Node) {
	g := r.g
	for _, m := range g.Reachable(n) {
		gap := expr.None
		if op := g.Op(m); op.IsComparison() || op == expr.OpMin || op == expr.OpMax {
			gap = g.Sub(g.Arg(m, 1), g.Arg(m, 0))
		} else if op == expr.OpAbs {
			gap = g.Arg(m, 0)
		}
		if gap != expr.None && !g.IsConstant(gap) {
			f := r.Compile(gap)
			r.axes[f.last].gaps = append(r.axes[f.last].gaps, f)
		}
	}
}

// The efforts of the search. With half as much, some wrong coefficients of the tests' claims pass for right.
const (
	triesPerPoint, triesPerValue = 3, 10
	secantSteps                  = 14
	samples, climbs, climbSteps  = 160, 4, 60
	// mostScale keeps a sum of two draws from losing the lesser to rounding.
	mostScale = 1e4
	// clearMargin is the margin by which a climb must break a condition, well above the noise.
	clearMargin = 1e-9
)

// Samples gives up to n points, and the same ones each time.
func (r *Region) Samples(n int) []Point {
	for ; len(r.points) < n && r.tried < triesPerPoint*n && !r.never; r.tried++ {
		r.meter.Poll()
		p, atEdge := make(Point, len(r.axes)), []float64{0, 0.15, 0.5}[r.tried%3]
		spread, drawn := []float64{1, 1, 1.5, 4}[r.tried%4], true
		for k := 0; k < len(p) && drawn; k++ {
			drawn = r.draw(p, k, atEdge, spread)
		}
		if drawn {
			r.points = append(r.points, p)
		}
	}
	return r.points[:min(n, len(r.points))]
}

func (r *Region) allows(p Point, k int, x float64) bool {
	if p[k] = x; r.axes[k].whole {
		p[k] = math.Round(x)
	}
	return IsFinite(x) && !slices.ContainsFunc(r.axes[k].conds, func(f *Formula) bool { return f.At(p) != 1 || f.Overflowed })
}

// roots lists values of one variable at which its conditions change, given those before it.
func (r *Region) roots(p Point, k int) (roots []float64) {
	for _, gap := range r.axes[k].gaps {
		at := func(x float64) float64 { p[k] = x; return gap.At(p) }
		if at(0) == 0 {
			roots = append(roots, 0)
			continue
		}
		x0, x1 := 1.0, 2.0
		y0, y1 := at(x0), at(x1)
		for step := 0; step < secantSteps && y1 != 0 && IsFinite(y1) && y0 != y1; step++ {
			next := x1 - y1*(x1-x0)/(y1-y0)
			y := at(next)
			for half := 0; half < 4 && !IsFinite(y); half++ {
				next = (x1 + max(next, 0)) / 4
				y = at(next)
			}
			x0, y0, x1, y1 = x1, y1, next, y
		}
		if y1 == 0 {
			if roots = append(roots, x1); at(-x1) == 0 {
				roots = append(roots, -x1)
			}
		}
	}
	return roots
}

func (r *Region) draw(p Point, k int, atEdge, spread float64) bool {
	roots := r.roots(p, k)
	special := slices.Concat(roots, roots, []float64{0, 1}, p[max(0, k-2):k])
	pick := func(from []float64) float64 {
		if len(from) == 0 {
			return 0
		}
		return from[r.random.IntN(len(from))]
	}
	for range triesPerValue {
		step := math.Copysign(min(max(math.Exp(spread*r.random.NormFloat64()), 1/mostScale), mostScale), r.random.Float64()-0.5)
		x, other := pick(roots), pick(roots)
		switch die := r.random.Float64(); {
		case r.random.Float64() < atEdge:
			x = pick(special)
		case die < 0.15 && len(roots) > 0: // close to a root, where an inequality may touch
			x += step * max(math.Abs(x), 1) / 20
		case die < 0.55 && x != other:
			x += (other - x) * r.random.Float64()
		case die < 0.75 && x != 0:
			x *= math.Abs(step)
		default:
			x += step
		}
		if r.allows(p, k, x) {
			return true
		}
	}
	// The room between two neighbouring roots may be narrow, or a single point.
	slices.Sort(roots)
	for i := 1; i < len(roots); i++ {
		if roots[i] > roots[i-1] && r.allows(p, k, roots[i-1]+(roots[i]-roots[i-1])*r.random.Float64()) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(special, p[:k]), func(x float64) bool { return r.allows(p, k, x) })
}

// moved is a point near p, in which the later variables follow where their conditions make them.
func (r *Region) moved(p Point) Point {
	q, k := slices.Clone(p), r.random.IntN(len(p))
	step := r.random.NormFloat64() * []float64{1, 0.2, 0.03}[r.random.IntN(3)]
	if q[k] *= math.Exp(step); r.random.IntN(3) == 0 {
		q[k] = p[k] + step*max(math.Abs(p[r.random.IntN(len(p))]), math.Abs(p[k]))
	}
	if size := math.Abs(q[k]); size > mostScale || size < 1/mostScale {
		return nil
	}
	for ; k < len(q); k++ {
		if x := q[k]; !r.allows(q, k, x) {
			roots := r.roots(q, k)
			slices.SortFunc(roots, func(a, b float64) int { return cmp.Compare(math.Abs(a-x), math.Abs(b-x)) })
			if !slices.ContainsFunc(roots, func(x float64) bool { return r.allows(q, k, x) }) {
				return nil
			}
		}
	}
	return q
}

// Seems reports whether a condition holds at a few samples.
func (r *Region) Seems(c expr.Node) bool {
	f := r.Compile(c)
	return !slices.ContainsFunc(r.Samples(samples/3), f.fails)
}

// fails reports whether a condition is undefined at a point, or false by more than the point may be off the boundary.
func (f *Formula) fails(p Point) bool {
	value := f.At(p)
	return value != 1 && !f.Overflowed && (value != 0 || f.steps[len(f.steps)-1].op == expr.OpLess || !(math.Abs(f.margin()) < clearMargin))
}

// scored is a point with the margin of a condition there.
type scored struct {
	Point
	margin float64
}

// sorted gives the samples at which a condition fails, and all that are not ties from the least margin up.
func (r *Region) sorted(f *Formula, enough int) (failing []Point, closest []scored) {
	for n := 1; n <= samples && len(failing) < enough && len(r.Samples(max(n, samples/3))) >= n; n++ {
		p := r.points[n-1]
		if f.fails(p) {
			failing = append(failing, p)
		}
		if !f.Overflowed && f.margin() < 1 && len(p) > 0 {
			closest = append(closest, scored{p, f.margin()})
		}
	}
	slices.SortStableFunc(closest, func(a, b scored) int { return cmp.Compare(a.margin, b.margin) })
	return failing, closest
}

func (r *Region) descend(f *Formula, best scored) scored {
	r.meter.Poll()
	for range climbSteps {
		if q := r.moved(best.Point); q != nil && !math.IsNaN(f.At(q)) && !f.Overflowed && f.margin() < best.margin {
			best = scored{q, f.margin()}
		}
	}
	return best
}

// Breaking gives a point at which a condition fails or is undefined, or nil. It looks among samples, and then downhill from the closest.
func (r *Region) Breaking(c expr.Node) Point {
	f := r.Compile(c)
	failing, closest := r.sorted(f, 1)
	if failing != nil {
		return failing[0]
	}
	for _, start := range closest[:min(climbs, len(closest))] {
		if best := r.descend(f, start); best.margin < -clearMargin {
			return best.Point
		}
	}
	return nil
}

// Deepest gives some points at which a condition fails by as much as can be found. They teach a program more than the first that fail.
func (r *Region) Deepest(c expr.Node, starts int) (found []Point) {
	f := r.Compile(c)
	failing, closest := r.sorted(f, samples)
	for k := range min(starts, len(closest)) {
		// The closest may all lie in one hollow, so the later starts are spread out.
		if best := r.descend(f, closest[min(k*k, len(closest)-1)]); best.margin < -clearMargin {
			found = append(found, best.Point)
		}
	}
	return append(found, failing[:min(len(failing), climbs)]...)
}
