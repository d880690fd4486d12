package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/interval"
)

// facts are what lowering knows about nodes from the domains of their variables.
// Each holds wherever the Bind steps so far hold and the node is defined.
type facts struct {
	whole       map[expr.Node]bool
	nonNegative map[expr.Node]bool
	// atomless are the variables of integrals and the draws with a density, for which one point does not count.
	atomless map[expr.Node]bool
	// atoms gives the listed values of each draw: see dist.Dist.Atoms.
	atoms map[expr.Node][]expr.Node
	// points gives the value at which each placeholder of a derivative stands.
	points map[expr.Node]expr.Node
	hypotheses
	laws map[string]bool // lists of nodes that sum to 1
	// rest writes one entry of such a list as 1 minus the others, which are all earlier nodes.
	rest    map[expr.Node][]expr.Node
	settled map[expr.Node]expr.Node
}

func newFacts() facts {
	return facts{
		whole: map[expr.Node]bool{}, nonNegative: map[expr.Node]bool{}, laws: map[string]bool{},
		rest: map[expr.Node][]expr.Node{}, settled: map[expr.Node]expr.Node{}, atomless: map[expr.Node]bool{},
		atoms: map[expr.Node][]expr.Node{}, points: map[expr.Node]expr.Node{},
		hypotheses: hypotheses{given: map[expr.Node]bool{}, ranges: map[expr.Node]interval.Interval{}},
	}
}

func every(nodes []expr.Node, holds func(expr.Node) bool) bool {
	return !slices.ContainsFunc(nodes, func(n expr.Node) bool { return !holds(n) })
}

// isWhole reports whether n is, by its form, an integer or infinite.
func (l *lowering) isWhole(n expr.Node) bool {
	known, ok := l.whole[n]
	if ok {
		return known
	}
	switch g := l.g; g.Op(n) {
	case expr.OpRat:
		r, _ := g.RatValue(n)
		known = r.IsInt()
	case expr.OpFloor, expr.OpSign:
		known = true
	case expr.OpAdd, expr.OpSub, expr.OpMul, expr.OpNeg, expr.OpAbs, expr.OpMin, expr.OpMax:
		known = every(g.Args(n), l.isWhole)
	case expr.OpPowInt:
		known = g.Aux(n) >= 0 && l.isWhole(g.Arg(n, 0))
	}
	l.whole[n] = known
	return known
}

// isNonNegative reports whether n is, by its form, never negative.
func (l *lowering) isNonNegative(n expr.Node) bool {
	known, ok := l.nonNegative[n]
	if ok {
		return known
	}
	switch g := l.g; g.Op(n) {
	case expr.OpExp, expr.OpAbs, expr.OpSqrt:
		known = true
	case expr.OpAdd, expr.OpMul, expr.OpDiv, expr.OpMin:
		known = every(g.Args(n), l.isNonNegative)
	case expr.OpIf:
		known = every(g.Args(n)[1:], l.isNonNegative)
	case expr.OpPow, expr.OpPowInt:
		known = g.Op(n) == expr.OpPowInt && g.Aux(n)%2 == 0 || l.isNonNegative(g.Arg(n, 0))
	case expr.OpUndefined:
		known = true
	default:
		known = g.IsNonNegative(n)
	}
	l.nonNegative[n] = known
	return known
}

// knownLaw records that the entries of a sum to 1, and returns a.
func (l *lowering) knownLaw(a array) array {
	if len(a.entries) == 0 {
		return a
	}
	l.laws[string(appendNodes(nil, a.entries))] = true
	last := slices.Max(a.entries)
	others := slices.DeleteFunc(slices.Clone(a.entries), func(n expr.Node) bool { return n == last })
	if len(others) == len(a.entries)-1 && l.g.Op(last) != expr.OpRat {
		l.rest[last] = others
	}
	return a
}

func (l *lowering) isKnownLaw(entries []expr.Node) bool {
	return l.laws[string(appendNodes(nil, entries))]
}

// settle replaces a constant such as floor(sqrt(10)) or log(3) > 1 by its exact value, where enclosures give one.
func (l *lowering) settle(n expr.Node) expr.Node {
	const (
		precision = 128
		stepCost  = 20 // of an enclosure, against that of making a node
	)
	g := l.g
	if len(g.Args(n)) == 0 || g.HasFold(n) || g.IsInf(n, -1) || !g.IsConstant(n) {
		return n
	}
	if exact, ok := l.settled[n]; ok {
		return exact
	}
	l.spend(stepCost * len(g.Reachable(n)))
	enclosures := machine.Compile(g, n).Big(precision)
	enclosures.Run(nil)
	exact := n
	if g.Op(n).IsCondition() {
		if truth := enclosures.Truth(0); truth.Holds() || truth.Fails() {
			exact = g.Bool(truth.Holds())
		}
	} else if x := enclosures.Value(0); x.IsPoint() && x.Lo().IsInt() && x.Lo().MantExp(nil) < precision {
		r, _ := x.Lo().Rat(nil)
		exact = g.Rat(r)
	}
	l.settled[n] = exact
	return exact
}
