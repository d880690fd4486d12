package sdp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	maxIterations = 60
	// stepShare is how much of the way to the boundary a step goes. Longer steps leave the central
	// path, along which the entries that vanish are told from the others.
	stepShare = 0.9
	// leastStep is the step below which rounding errors have taken over.
	leastStep = 1e-4
)

// path minimises cost·x with rows·x = right, over a product of cones, by a primal-dual
// interior-point method with Mehrotra's corrector. It starts at identity matrices.
// The rows must be independent.
type path struct {
	meter       Meter
	cones       []*cone
	rows        [][]float64
	right, cost []float64
	dual        []float64

	// The scaled rows are lower·basis, where the rows of basis are orthonormal. Normal equations
	// would square the condition number, and lose the last digits that facial reduction needs.
	basis, lower          [][]float64
	point                 []float64 // the scaled iterate, both primal and dual
	primalRest, dualRest  []float64
	order                 float64
	gap, primalOff, value float64
	dualOff               float64
}

func newPath(m Meter, cones []*cone, rows [][]float64, right, cost []float64) *path {
	p := &path{
		meter: m, cones: cones, rows: rows, right: right, cost: cost, dual: make([]float64, len(rows)),
		point: make([]float64, len(cost)), primalRest: make([]float64, len(rows)), dualRest: make([]float64, len(cost)),
	}
	for i := range rows {
		p.basis, p.lower = append(p.basis, make([]float64, len(cost))), append(p.lower, make([]float64, i+1))
	}
	for _, c := range cones {
		p.order += float64(c.n)
	}
	return p
}

// follow iterates until done says so, or no more progress is possible.
func (p *path) follow(done func() bool) {
	for range maxIterations {
		if p.measure(); math.IsNaN(p.gap+p.primalOff+p.dualOff) || done() || !p.orthogonalise() || !p.step() {
			return
		}
	}
}

// primal lists the plain entries of the iterate.
func (p *path) primal() []float64 {
	x := make([]float64, len(p.cost))
	for _, c := range p.cones {
		c.primal(x)
	}
	return x
}

func (p *path) scale(dst, row []float64) {
	flops := 0
	for _, c := range p.cones {
		flops += c.scale(dst, row) + 8
	}
	spendFlops(p.meter, flops)
}

// measure scales the rows, and finds the residuals.
func (p *path) measure() {
	for _, c := range p.cones {
		c.entries(func(at, i, j int) {
			if i == j {
				p.point[at] = c.d[i]
			}
		})
	}
	slack := slices.Clone(p.cost)
	for i, row := range p.rows {
		p.scale(p.basis[i], row)
		p.primalRest[i] = p.right[i] - floats.Dot(p.basis[i], p.point)
		floats.AddScaled(slack, -p.dual[i], row)
	}
	p.scale(p.dualRest, slack)
	floats.Sub(p.dualRest, p.point)
	p.gap, p.value = floats.Dot(p.point, p.point), floats.Dot(p.dual, p.right)
	p.primalOff, p.dualOff = floats.Norm(p.primalRest, math.Inf(1)), floats.Norm(p.dualRest, 2)*math.Sqrt(p.order)
}

// orthogonalise is the modified Gram-Schmidt process.
func (p *path) orthogonalise() bool {
	for i, row := range p.basis {
		spendFlops(p.meter, (i+2)*(len(row)+16))
		for j, earlier := range p.basis[:i] {
			if p.lower[i][j] = floats.Dot(row, earlier); p.lower[i][j] != 0 {
				floats.AddScaled(row, -p.lower[i][j], earlier)
			}
		}
		length := math.Sqrt(floats.Dot(row, row))
		if p.lower[i][i] = length; !(length > 0) || math.IsInf(length, 0) {
			return false
		}
		floats.Scale(1/length, row)
	}
	return true
}

// direction is the Newton step with dx + dz = h, which also removes the residuals.
func (p *path) direction(h []float64) (dx, dy, dz []float64) {
	wanted := slices.Clone(p.primalRest)
	for i, row := range p.lower {
		wanted[i] = (wanted[i] - floats.Dot(row[:i], wanted[:i])) / row[i]
	}
	dx, dy = floats.SubTo(make([]float64, len(h)), h, p.dualRest), make([]float64, len(wanted))
	// The second pass makes up for the orthogonality that rounding has lost.
	for range 2 {
		for i, row := range p.basis {
			shift := wanted[i] - floats.Dot(row, dx)
			floats.AddScaled(dx, shift, row)
			dy[i] += shift
		}
	}
	for i, row := range slices.Backward(p.lower) {
		dy[i] /= row[i]
		floats.AddScaled(dy[:i], -dy[i], row[:i])
	}
	spendFlops(p.meter, 4*len(dy)*len(h))
	return dx, dy, floats.SubTo(make([]float64, len(h)), h, dx)
}

// advance goes along v, by at most 1 and at most a share of the way to the boundary.
func (p *path) advance(v []float64, share float64) (length float64, reached []float64) {
	shrinkage := share
	for _, c := range p.cones {
		shrinkage = max(shrinkage, c.shrinkage(v))
	}
	length = share / shrinkage
	return length, floats.AddScaledTo(make([]float64, len(v)), p.point, length, v)
}

func (p *path) step() bool {
	h := floats.ScaleTo(make([]float64, len(p.point)), -1, p.point)
	dx, _, dz := p.direction(h)
	if math.IsNaN(floats.Sum(dx)) {
		return false
	}
	_, x := p.advance(dx, 1)
	_, z := p.advance(dz, 1)
	progress := min(1, max(0, floats.Dot(x, z))/p.gap)
	for _, c := range p.cones {
		spendFlops(p.meter, c.stepFlops())
		c.correct(h, dx, dz, progress*progress*p.gap/p.order)
	}
	dx, dy, dz := p.direction(h)
	primalStep, x := p.advance(dx, stepShare)
	dualStep, z := p.advance(dz, stepShare)
	if !(max(primalStep, dualStep) > leastStep) {
		return false
	}
	floats.AddScaled(p.dual, dualStep, dy)
	return !slices.ContainsFunc(p.cones, func(c *cone) bool { return !c.move(x, z) })
}
