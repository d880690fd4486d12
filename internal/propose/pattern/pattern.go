// Package pattern describes long vectors and matrices by a few numbers: all entries equal, one apart, blocks, a power of
// the index. A search over those numbers reaches sizes at which one over the entries is lost, and its points can be written
// by their formulas.
package pattern

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// shortSide is the most entries, rows or columns that are each left a value of their own.
const shortSide = 4

// layout sorts the entries of an array into classes that share a number. With a curve, that number is scaled along the index.
type layout struct {
	name string
	// along is the class of index i of n, on each long side. If it is nil there is one class.
	along func(i, n int) int
	// across, if set, is the class of an entry of a matrix instead.
	across func(row, col int) int
	curve  *curve
}

func ifElse(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

var firstApart = &layout{name: "first entry apart", along: func(i, _ int) int { return ifElse(i == 1) }}

// layouts has the commonest worst cases first, since a budget may not reach the last.
var layouts = []*layout{
	{name: "constant"},
	{name: "diagonal", across: func(row, col int) int { return ifElse(row == col) }},
	firstApart,
	{name: "checkerboard", across: func(row, col int) int { return (row + col) % 2 }},
	{name: "alternating", along: func(i, _ int) int { return i % 2 }},
	{name: "two blocks", along: func(i, n int) int { return ifElse(2*i <= n) }},
	{name: "1/i", curve: harmonic},
	{name: "1/sqrt(i)", curve: inverseRoot},
	{name: "last entry apart", along: func(i, n int) int { return ifElse(i == n) }},
	{name: "i", curve: linear},
	{name: "four blocks", along: func(i, n int) int { return 4 * (i - 1) / n }},
	{name: "a short block", along: func(i, n int) int { return ifElse(i <= int(math.Sqrt(float64(n)))) }},
	{name: "2^i", curve: doubling},
	{name: "2^-i", curve: halving},
}

// Pattern gives a layout to the long arrays of a problem, at any size.
type Pattern struct {
	layout *layout
	// only names the one array that has the layout, if the others are constant.
	only string
	// direction is 0 unless the pattern is a chain.
	direction float64
}

// String names the layout.
func (p Pattern) String() string {
	if p.IsChain() {
		return "hypotheses tight in order"
	}
	return p.layout.name
}

// Chains are for hypotheses such as a[t + 1] <= a[t] - a[t]^2, whose worst case has no formula. Each entry that they
// bound goes a share of the way between its bounds, and it is the shares that have the layout.
func Chains() []Pattern {
	return []Pattern{{layout: layouts[0], direction: 1}, {layout: firstApart, direction: 1}, {layout: layouts[0], direction: -1}}
}

// IsChain reports whether the pattern is one of the Chains.
func (p Pattern) IsChain() bool { return p.direction != 0 }

// Direction is 1 for a chain that starts at the first entries, and -1 for one that starts at the last.
func (p Pattern) Direction() float64 { return p.direction }

// All lists the patterns that differ on a problem: each layout on all its arrays, and then on one at a time.
// The first makes them constant, and is the only one if none is long.
func All(p *problem.Problem) []Pattern {
	arrays, _ := arraysOf(p)
	common, single := []Pattern{{layout: layouts[0]}}, []Pattern(nil)
	for _, l := range layouts[1:] {
		fitting := slicex.Filter(arrays, func(a *array) bool { return a.takes(l) })
		if len(fitting) > 0 {
			common = append(common, Pattern{layout: l})
		}
		for k := 0; k < len(fitting) && len(fitting) > 1; k++ {
			single = append(single, Pattern{layout: l, only: fitting[k].name})
		}
	}
	return append(common, single...)
}

// Longest is the number of entries in the largest vector or matrix among the variables of a problem.
func Longest(p *problem.Problem) (entries int) {
	arrays, _ := arraysOf(p)
	for _, a := range arrays {
		entries = max(entries, a.rows*a.cols)
	}
	return entries
}

// HasLong reports whether a pattern ties any variables of a problem.
func HasLong(p *problem.Problem) bool {
	arrays, _ := arraysOf(p)
	return slices.ContainsFunc(arrays, (*array).isLong)
}

// array is a vector, which has one column, or a matrix.
type array struct {
	name             string
	rows, cols, vars int
	kind             problem.BlockKind
	discrete         bool
}

func (a *array) isLong() bool      { return max(a.rows, a.cols) > shortSide }
func (a *array) isSymmetric() bool { return a.vars < a.rows*a.cols }

func (a *array) takes(l *layout) bool {
	switch {
	case !a.isLong():
		return false
	case l.across != nil:
		return min(a.rows, a.cols) > 1 && a.kind != problem.PSD && a.kind != problem.PD
	case l.curve != nil: // a sum of thousands of roots could not be shown to be exactly 1
		return !a.discrete && (l.curve.factor != nil || a.kind != problem.Simplex && a.kind != problem.Ball)
	}
	return true
}

// place is where a variable stands in its array, counting from 1.
type place struct {
	*array
	row, col int
}

// arraysOf reads the places of the variables from their names, which end in [i] or [i, j].
func arraysOf(p *problem.Problem) (arrays []*array, places []place) {
	places = make([]place, len(p.Vars))
	named := map[string]*array{}
	for _, step := range p.Steps {
		for _, i := range step.Block.Vars {
			v := p.Vars[i]
			open := strings.LastIndex(v.Name, "[")
			if open < 0 || !strings.HasSuffix(v.Name, "]") {
				continue
			}
			rowText, colText, _ := strings.Cut(v.Name[open+1:len(v.Name)-1], ", ")
			row, _ := strconv.Atoi(rowText)
			col, _ := strconv.Atoi(colText) // a vector has none
			a := named[v.Name[:open]]
			if a == nil {
				a = &array{name: v.Name[:open], kind: step.Block.Kind, discrete: v.Integer || len(v.Values) > 0}
				named[a.name], arrays = a, append(arrays, a)
			}
			places[i] = place{a, row, max(col, 1)}
			a.rows, a.cols, a.vars = max(a.rows, row), max(a.cols, col, 1), a.vars+1
		}
	}
	return arrays, places
}

// Class is a set of entries of one array that share a number.
type Class struct {
	array    *array
	row, col int
}

// Tie says how a variable follows from the number of its class. The zero Tie leaves it free.
type Tie struct {
	Class         Class
	curve         *curve
	index, length int
}

// IsFree reports whether the variable has a value of its own.
func (t Tie) IsFree() bool { return t.Class.array == nil }

// IsEnd reports whether the entry is the first or the last on a curve. All the others lie between those.
func (t Tie) IsEnd() bool { return t.curve != nil && (t.index == 1 || t.index == t.length) }

// Entry is the variable's value, from the number of its class. On a curve that is the entry of the greatest size.
func (t Tie) Entry(g *expr.Graph, number expr.Node) expr.Node {
	if t.curve == nil {
		return number
	}
	return t.curve.fromPeak(g, number, t.index, t.length)
}

// Ties has a Tie for each variable of a problem.
func (p Pattern) Ties(in *problem.Problem) []Tie {
	_, places := arraysOf(in)
	ties := make([]Tie, len(places))
	for i, at := range places {
		switch {
		case at.array == nil || !at.isLong():
		case at.takes(p.layout) && (p.only == "" || p.only == at.name):
			ties[i] = p.layout.tie(at)
		default:
			ties[i] = layouts[0].tie(at)
		}
	}
	return ties
}

func (l *layout) tie(at place) Tie {
	if l.across != nil {
		return Tie{Class: Class{at.array, l.across(at.row, at.col), 0}}
	}
	class := func(i, n int) int {
		switch {
		case n <= shortSide:
			return i
		case l.along == nil:
			return 0
		}
		return l.along(i, n)
	}
	t := Tie{Class: Class{at.array, class(at.row, at.rows), class(at.col, at.cols)}, curve: l.curve, index: at.row, length: at.rows}
	switch {
	case at.isSymmetric() && l.curve != nil && at.row != at.col: // its curve runs down the diagonal
		return Tie{Class: Class{at.array, 1, 0}}
	case at.isSymmetric():
		t.Class.row, t.Class.col = min(t.Class.row, t.Class.col), max(t.Class.row, t.Class.col)
	case at.rows <= shortSide:
		t.index, t.length = at.col, at.cols
	}
	return t
}
