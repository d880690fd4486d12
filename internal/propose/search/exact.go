package search

import (
	"math"
	"math/big"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// exact gives the exact coordinates that floats stand for: a closed end, or the
// shortest fraction or decimal that rounds to the float.
func (c *coordinateMap) exact(x []float64) []expr.Node {
	nodes := make([]expr.Node, len(c.axes))
	for i := range c.axes {
		if nodes[i] = c.axes[i].endAt(x[i]); nodes[i] == expr.None {
			nodes[i] = c.g.Rat(shortRat(x[i]))
		}
	}
	return nodes
}

// longestFormula is about how many characters a value that is no fraction may take.
const longestFormula = 20_000

// IsWritable reports whether a point can be printed and read back. Solving a recurrence with a square for its
// terms doubles their length at each step.
func IsWritable(point problem.Point) bool {
	g, lengths := point.Graph, map[expr.Node]int{}
	for _, n := range g.Reachable(point.Values...) {
		length := 3
		if r, ok := g.RatValue(n); ok {
			length = (r.Num().BitLen() + r.Denom().BitLen()) / 3
		}
		for _, a := range g.Args(n) {
			length += lengths[a]
		}
		if lengths[n] = length; length > longestFormula && g.Op(n) != expr.OpRat {
			return false
		}
	}
	return true
}

func (a *axis) endAt(x float64) expr.Node {
	switch {
	case x == a.lo && !a.loOpen && a.loEnd != expr.None:
		return a.loEnd
	case x == a.hi && !a.hiOpen:
		return a.hiEnd
	}
	return expr.None
}

func shortRat(x float64) *big.Rat {
	// A longer fraction is no easier to read than a decimal.
	const largestDenominator = 1000
	if p, q, ok := nearFraction(x, largestDenominator, 0); ok {
		return big.NewRat(p, q)
	}
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return r
}

// nearFraction is the first convergent of x that is within a relative distance of it.
func nearFraction(x float64, largestDenominator int64, within float64) (p, q int64, ok bool) {
	if !(math.Abs(x) < 1e9) {
		return 0, 0, false
	}
	p, q = 1, 0
	var earlierP, earlierQ int64 = 0, 1
	for rest := x; math.Abs(rest) < 1e9; {
		whole := math.Floor(rest)
		p, earlierP = int64(whole)*p+earlierP, p
		q, earlierQ = int64(whole)*q+earlierQ, q
		if q > largestDenominator {
			break
		}
		if math.Abs(float64(p)/float64(q)-x) <= within*math.Abs(x) {
			return p, q, true
		}
		rest = 1 / (rest - whole)
	}
	return 0, 0, false
}

// formDenominators bound the fractions in a closed form: the simplest of every form come first.
var formDenominators = []int64{12, 100}

const (
	// largestFormValue keeps numerators short too, so that few forms match by chance.
	largestFormValue = 20
	// longDenominator is for a last try at a plain fraction.
	longDenominator = 10_000
	// longFractionWithin is far below the spacing of such fractions.
	longFractionWithin = 1e-11
)

// recognise guesses the closed form that a descent was nearing: 1/3, pi/2, e, sqrt(2), log(2).
func recognise(g *expr.Graph, x float64) expr.Node {
	// A descent places a smooth minimum to about half of float64's digits, or a little worse.
	const within = 2e-6
	if math.Abs(x) < within {
		return g.Int(0)
	}
	sign := g.Int(int64(math.Copysign(1, x)))
	forms := []struct {
		inner float64
		build func(r expr.Node) expr.Node
	}{
		{x, func(r expr.Node) expr.Node { return r }},
		{x / math.Pi, func(r expr.Node) expr.Node { return g.Mul(r, g.Pi()) }},
		{x * x, func(r expr.Node) expr.Node { return g.Mul(sign, g.Sqrt(r)) }},
		{math.Log(math.Abs(x)), func(r expr.Node) expr.Node { return g.Mul(sign, g.Exp(r)) }},
		{math.Exp(x), g.Log},
		{x / math.E, func(r expr.Node) expr.Node { return g.Mul(r, g.E()) }},
		{math.Log1p(x), func(r expr.Node) expr.Node { return g.Sub(g.Exp(r), g.Int(1)) }},
	}
	for _, largest := range formDenominators {
		for _, form := range forms {
			if p, q, ok := nearFraction(form.inner, largest, within); ok && max(p, -p) <= largestFormValue*largest {
				return form.build(g.Frac(p, q))
			}
		}
	}
	if p, q, ok := nearFraction(x, longDenominator, longFractionWithin); ok {
		return g.Frac(p, q)
	}
	return expr.None
}

// decimalExponent is about the power of ten of r's leading digit.
func decimalExponent(r *big.Rat) int {
	mantissa := new(big.Float)
	exponent := new(big.Float).SetRat(r).MantExp(mantissa)
	m, _ := mantissa.Float64()
	if m == 0 {
		return 0
	}
	return int(math.Floor(math.Log10(math.Abs(m)) + float64(exponent)*math.Ln2/math.Ln10 + 1e-12))
}

// roundDigits rounds r to significant decimal digits: down (direction < 0), up, or to the nearest.
func roundDigits(r *big.Rat, digits, direction int) *big.Rat {
	shift := digits - 1 - decimalExponent(r)
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(shift, -shift))), nil))
	if shift > 0 {
		unit.Inv(unit)
	}
	units := new(big.Rat).Quo(r, unit)
	if direction == 0 {
		units.Add(units, big.NewRat(1, 2))
	}
	whole := new(big.Int).Div(units.Num(), units.Denom())
	if direction > 0 && !units.IsInt() {
		whole.Add(whole, big.NewInt(1))
	}
	return unit.Mul(unit, new(big.Rat).SetInt(whole))
}
