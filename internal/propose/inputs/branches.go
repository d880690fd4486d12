package inputs

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// A change is a place where a formula does something else. Its level is a step function that jumps there.
type change struct {
	level expr.Node
	kind  changeKind
}

// changeKind orders changes by how much they deserve an input.
type changeKind int

const (
	branch      changeKind = iota // of a comparison, abs, sign, floor, min or max
	singularity                   // a pole, or the end of a function's domain
	// The turn of an even power gets no input. It splits a line, so that both ends of (x - 5)^2 < 1e-9 are found.
	turn
)

// changeAt is the change that an operation makes, or else has the level None.
func changeAt(g *expr.Graph, n expr.Node) change {
	sign := func(x expr.Node, kind changeKind) change { return change{g.Unary(expr.OpSign, x), kind} }
	switch op, args := g.Op(n), g.Args(n); {
	case op == expr.OpSign, op == expr.OpFloor:
		return change{n, branch}
	case expr.BreakOf(op).Sides != nil:
		if x, y := expr.BreakOf(op).Sides(g, n); !isInfinity(g, x) && !isInfinity(g, y) {
			return sign(g.Sub(x, y), branch)
		}
	case op == expr.OpChoose:
		return sign(g.Mul(args[1], g.Sub(args[0], args[1])), branch)
	case op == expr.OpDiv, op == expr.OpXLogY:
		return sign(args[1], singularity)
	case op == expr.OpLog, op == expr.OpSqrt, op == expr.OpPow, op == expr.OpXLogX, op == expr.OpPowInt && g.Aux(n) < 0:
		return sign(args[0], singularity)
	case op == expr.OpLog1p:
		return sign(g.Add(args[0], g.Int(1)), singularity)
	case op == expr.OpAsin:
		return sign(g.Sub(g.Abs(args[0]), g.Int(1)), singularity)
	case op == expr.OpGamma, op == expr.OpLgamma, op == expr.OpPolygamma:
		return change{g.Floor(g.Min(args[0], g.Int(0))), singularity}
	case op == expr.OpPowInt && g.Aux(n)%2 == 0:
		return sign(args[0], turn)
	}
	return change{level: expr.None}
}

func isInfinity(g *expr.Graph, n expr.Node) bool { return g.IsInf(n, 1) || g.IsInf(n, -1) }

// changesIn lists the changes of some formulas, the inner ones first. It leaves out those that use the variable of a fold.
func changesIn(g *expr.Graph, formulas []expr.Node) (changes []change) {
	// free is the outermost variable of a fold that a node uses and does not bind.
	free, listed := map[expr.Node]int{}, map[change]bool{}
	for _, n := range g.Reachable(formulas...) {
		for _, a := range g.Args(n) {
			free[n] = max(free[n], free[a])
		}
		if g.Op(n) == expr.OpBound {
			free[n] = g.Aux(n)
		} else if g.Op(n).IsFold() && free[n] <= g.Aux(n) {
			free[n] = 0
		}
		if free[n] > 0 {
			continue
		}
		if c := changeAt(g, n); c.level != expr.None && !listed[c] && !g.IsConstant(c.level) {
			listed[c], changes = true, append(changes, c)
		}
	}
	return changes
}

// crossing is two neighbours on a line, at the rank after and the one before it, that lie on different sides of a change.
type crossing struct {
	after int64
	kind  changeKind
}

// ranks are the two neighbours and the next one on each side. So an exact tie comes with both of its own.
func (c crossing) ranks() []int64 { return []int64{c.after, c.after - 1, c.after + 1, c.after - 2} }

const (
	// mostChanges keeps the cost of a line near that of the inputs that it gives. Later lines look at others.
	mostChanges = 32
	// mostPerChange covers the two sides of a window, and samples a floor or a periodic condition.
	mostPerChange = 3
)

// crossings finds where formulas change along the line, by bisection between probes, the likeliest to matter first.
// What is found for an inner change is a probe for the outer ones: abs(x - 5) < 1e-9 holds at no other.
func (l line) crossings(formulas []expr.Node, probes []int64, rng *rand.Rand) (found []crossing) {
	g, formulas := l.restrict(formulas)
	changes := changesIn(g, formulas)
	// Neighbours in the list are near in the formula, so a run of them keeps inner changes with their outer ones.
	if spare := len(changes) - mostChanges; spare > 0 {
		changes = changes[min(max(rng.IntN(len(changes)+mostChanges)-mostChanges, 0), spare):][:mostChanges]
	}
	for _, c := range changes {
		probes = slices.DeleteFunc(probes, l.lacks)
		slices.Sort(probes)
		probes = slices.Compact(probes)
		level := l.levelOf(g, c.level)
		brackets := bracketsAmong(probes, level)
		rng.Shuffle(len(brackets), func(i, j int) { brackets[i], brackets[j] = brackets[j], brackets[i] })
		for _, b := range brackets[:min(len(brackets), mostPerChange)] {
			after := b.bisect(level)
			if probes = append(probes, after-1, after); c.kind != turn {
				found = append(found, crossing{after, c.kind})
			}
		}
	}
	rng.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	slices.SortStableFunc(found, func(a, b crossing) int { return cmp.Compare(a.kind, b.kind) })
	return found
}

// bracket is two ranks with different levels, and the level at the lower one.
type bracket struct {
	lo, hi int64
	level  float64
}

func bracketsAmong(probes []int64, level func(int64) float64) (brackets []bracket) {
	last := bracket{level: math.NaN()}
	for _, rank := range probes {
		if here := level(rank); !math.IsNaN(here) {
			if last.hi = rank; here != last.level && !math.IsNaN(last.level) {
				brackets = append(brackets, last)
			}
			last = bracket{lo: rank, level: here}
		}
	}
	return brackets
}

// bisect gives a rank at which the level leaves that of the lower end, or can no longer be told.
func (b bracket) bisect(level func(int64) float64) int64 {
	for b.lo+1 < b.hi {
		// The sum of two ranks can overflow.
		if middle := b.lo>>1 + b.hi>>1 + b.lo&b.hi&1; level(middle) == b.level {
			b.lo = middle
		} else {
			b.hi = middle
		}
	}
	return b.hi
}

const (
	// levelPrecision sees a change of one float in a term that is 2^200 times smaller than its sum.
	levelPrecision = 256
	// levelWork lets an ordinary integral through in floats, as the search's least limit does.
	levelWork = 50_000
)

// levelOf evaluates a step function on the line, as NaN where it cannot be told. Near a jump rounding blurs the
// floats, so there it turns to enclosures, unless the function holds a sum or an integral, which would cost too much.
func (l line) levelOf(g *expr.Graph, level expr.Node) func(rank int64) float64 {
	program := machine.Compile(g, level)
	floats, enclosures := floateval.Estimates(program), program.Big(levelPrecision)
	floats.Limit = levelWork
	return func(rank int64) float64 {
		t := l.value(rank)
		floats.Input(0)[0] = t
		if floats.Run(1); floats.Error(0)[0] == 0 || g.HasFold(level) {
			return floats.Value(0)[0]
		}
		if enclosures.Run([]bigival.Interval{bigival.Point(t)}); !enclosures.Value(0).IsPoint() {
			return math.NaN()
		}
		value, _ := enclosures.Value(0).Lo().Float64()
		return value
	}
}
