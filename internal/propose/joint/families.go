package joint

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// walker is a member of a family of laws, with a way to its neighbours.
type walker interface {
	law() law
	moved(rng *rand.Rand) walker
}

// columns is a law on a few outcomes, in which a move draws one variable anew, or one weight.
type columns struct {
	outcomes  law
	variables int
	// draw gives a variable's value at each outcome.
	draw func(rng *rand.Rand) func(outcome int) int
	// heaviest is the greatest weight.
	heaviest int64
}

func (c columns) law() law { return c.outcomes }

func (c columns) moved(rng *rand.Rand) walker {
	c.outcomes = slices.Clone(c.outcomes)
	if c.heaviest > 1 && rng.IntN(2) == 0 {
		c.outcomes[rng.IntN(len(c.outcomes))].weight = 1 + rng.Int64N(1+rng.Int64N(c.heaviest))
		return c
	}
	c.redraw(rng.IntN(c.variables), rng)
	return c
}

func (c columns) redraw(variable int, rng *rand.Rand) {
	at := c.draw(rng)
	// A copy of another variable meets many hypotheses that a fresh draw seldom does.
	if other := rng.IntN(4 * c.variables); other < c.variables {
		at = func(k int) int { return c.outcomes[k].value(other) }
	}
	for k, o := range c.outcomes {
		c.outcomes[k] = o.with(variable, at(k))
	}
}

func (c columns) start(size int, rng *rand.Rand) walker {
	c.outcomes = slices.Repeat(law{{weight: 1}}, size)
	for v := range c.variables {
		c.redraw(v, rng)
	}
	return c
}

// parities makes each variable a few exclusive-ors of some fair coins. With none it is a constant.
func parities(variables, coins int, rng *rand.Rand) walker {
	return columns{variables: variables, draw: func(rng *rand.Rand) func(int) int {
		masks := make([]uint, max(rng.IntN(coins+1), rng.IntN(2)))
		for i := range masks {
			masks[i] = 1 + rng.UintN(1<<coins-1)
		}
		return func(k int) (value int) {
			for _, mask := range masks {
				value = 2*value + bits.OnesCount(mask&uint(k))%2
			}
			return value
		}
	}}.start(1<<coins, rng)
}

// residues makes each variable a combination of two fair dice modulo their number of sides, so that many are pairwise independent.
func residues(variables, sides int, rng *rand.Rand) walker {
	return columns{variables: variables, draw: func(rng *rand.Rand) func(int) int {
		a, b := rng.IntN(sides), rng.IntN(sides)
		return func(k int) int { return (a*(k/sides) + b*k) % sides }
	}}.start(sides*sides, rng)
}

// partitions makes each variable any function of the outcome.
func partitions(variables, size int, heaviest int64, rng *rand.Rand) walker {
	return columns{variables: variables, heaviest: heaviest, draw: func(rng *rand.Rand) func(int) int {
		values := 2 + rng.IntN(1+rng.IntN(size-1))
		if rng.IntN(8) == 0 {
			return func(k int) int { return k }
		}
		return func(int) int { return rng.IntN(values) }
	}}.start(size, rng)
}

// network draws coins in turn, each with a chance that depends on some earlier ones.
type network struct {
	nodes []coin
	// grain is the denominator of the chances.
	grain int64
}

const mostParents = 3

type coin struct {
	variable int
	parents  []int
	// chances has that of a 1 for each value of the parents.
	chances [1 << mostParents]int64
}

// newNetwork joins no two variables that a hypothesis makes independent, and makes a coin certain if one leaves it no entropy.
func newNetwork(variables int, vanishing []instance.Information, grain int64, rng *rand.Rand) walker {
	n, order := network{grain: grain}, rng.Perm(variables)
	if rng.IntN(2) == 0 { // the claim's own order is often that of cause and effect
		slices.Sort(order)
	}
	for i, v := range order {
		c, certain := coin{variable: v}, rng.IntN(8) == 0
		for _, u := range slices.Backward(order[:i]) {
			if len(c.parents) < mostParents && rng.IntN(8) > 0 && !slices.ContainsFunc(vanishing, func(t instance.Information) bool { return parts(t, u, v) }) {
				c.parents = append(c.parents, u)
			}
		}
		certain = certain || slices.ContainsFunc(vanishing, func(t instance.Information) bool { return (t.A&t.B)>>v&1 == 1 })
		for k := range c.chances {
			if c.chances[k] = rng.Int64N(grain + 1); certain {
				c.chances[k] = grain * rng.Int64N(2)
			}
		}
		n.nodes = append(n.nodes, c)
	}
	return n
}

// parts reports whether a vanishing term leaves no room for v to depend on u directly.
func parts(t instance.Information, u, v int) bool {
	if (t.A&t.B)>>v&1 == 1 {
		return t.Given>>u&1 == 0
	}
	return t.A != t.B && (t.A>>u&(t.B>>v)|t.A>>v&(t.B>>u))&1 == 1
}

func (n network) law() law {
	l := law{{weight: 1}}
	for _, c := range n.nodes {
		next := make(law, 0, 2*len(l))
		for _, o := range l {
			row := 0
			for _, parent := range c.parents {
				row = 2*row + o.value(parent)
			}
			for value, chance := range [2]int64{n.grain - c.chances[row], c.chances[row]} {
				if chance > 0 {
					next = append(next, outcome{o.with(c.variable, value).values, o.weight * chance})
				}
			}
		}
		l = next
	}
	return l
}

func (n network) moved(rng *rand.Rand) walker {
	n.nodes = slices.Clone(n.nodes)
	c := &n.nodes[rng.IntN(len(n.nodes))]
	switch row := rng.IntN(1 << len(c.parents)); rng.IntN(6) {
	case 0:
		if len(c.parents) > 0 {
			dropped := rng.IntN(len(c.parents))
			c.parents = slices.Delete(slices.Clone(c.parents), dropped, dropped+1)
		}
	case 1, 2:
		c.chances[row] = min(max(c.chances[row]+2*rng.Int64N(2)-1, 0), n.grain)
	default:
		c.chances[row] = rng.Int64N(n.grain + 1)
	}
	return n
}
