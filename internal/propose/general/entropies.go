package general

import (
	"maps"
	"math/big"
	"math/bits"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/shannon"
)

// linearIn calls visit for each part of a sum, with its rational coefficient. The part of a constant is expr.None.
func linearIn(t *reduce.Terms, n node, times *big.Rat, visit func(part node, times *big.Rat)) {
	t.Meter.Spend(partWork)
	t.Meter.Poll()
	g, args := t.G, t.G.Args(n)
	factor := func(i int) *big.Rat { r, _ := g.RatValue(args[i]); return r }
	switch op := g.Op(n); {
	case op == expr.OpRat:
		value, _ := g.RatValue(n)
		visit(expr.None, new(big.Rat).Mul(times, value))
	case op == expr.OpAdd:
		linearIn(t, args[0], times, visit)
		linearIn(t, args[1], times, visit)
	case op == expr.OpSub:
		linearIn(t, args[0], times, visit)
		linearIn(t, args[1], new(big.Rat).Neg(times), visit)
	case op == expr.OpNeg:
		linearIn(t, args[0], new(big.Rat).Neg(times), visit)
	case op == expr.OpMul && g.Op(args[0]) == expr.OpRat:
		linearIn(t, args[1], new(big.Rat).Mul(times, factor(0)), visit)
	case op == expr.OpMul && g.Op(args[1]) == expr.OpRat:
		linearIn(t, args[0], new(big.Rat).Mul(times, factor(1)), visit)
	case op == expr.OpDiv && g.Op(args[1]) == expr.OpRat && factor(1).Sign() != 0:
		linearIn(t, args[0], new(big.Rat).Quo(times, factor(1)), visit)
	default:
		visit(n, times)
	}
}

// partWork is the price of a product of fractions.
const partWork = 20

func ratio(n int) *big.Rat { return big.NewRat(int64(n), 1) }

// isEntropic reports whether a number is a sum of rational multiples of entropies, and nothing else.
func isEntropic(t *reduce.Terms, n node) bool {
	only := t.Sort(n).Shape == reduce.Number
	linearIn(t, n, ratio(1), func(part node, _ *big.Rat) {
		only = only && part != expr.None && t.Atom(part).Kind == reduce.Entropy
	})
	return only
}

// ground numbers the quantities of some linear forms, as package shannon wants them.
type ground struct {
	*reduce.Terms
	// variables takes together those that the entropies never part.
	variables []node
	others    []node
}

func newGround(t *reduce.Terms, numbers ...node) *ground {
	gr := &ground{Terms: t}
	var entropies, members []node
	for _, n := range numbers {
		linearIn(t, n, ratio(1), func(part node, _ *big.Rat) {
			if part != expr.None && t.Atom(part).Kind == reduce.Entropy {
				entropies, members = with(entropies, part), with(members, t.Members(t.Atom(part).Args[0])...)
			} else if part != expr.None {
				gr.others = with(gr.others, part)
			}
		})
	}
	slices.Sort(members)
	for _, x := range members {
		i := slices.IndexFunc(gr.variables, func(y node) bool {
			return !slices.ContainsFunc(entropies, func(h node) bool { return gr.holds(h, x) != gr.holds(h, y) })
		})
		if i < 0 {
			gr.variables = append(gr.variables, x)
		} else {
			gr.variables[i] = t.Together(gr.variables[i], x)
		}
	}
	if len(gr.variables) > instance.MaxRandom {
		panic(&reduce.RefusedError{Reason: "no general proof was sought: the claim's laws and channels make more random variables than the limit"})
	}
	return gr
}

func (gr *ground) holds(entropy, x node) bool {
	return slices.Contains(gr.Members(gr.Atom(entropy).Args[0]), gr.Members(x)[0])
}

// spare is the number of a quantity that no form has.
func (gr *ground) spare() int { return 1<<len(gr.variables) + len(gr.others) }

func (gr *ground) form(n node) shannon.Form {
	f := shannon.Form{}
	linearIn(gr.Terms, n, ratio(1), func(part node, times *big.Rat) {
		quantity := 0
		if i := slices.Index(gr.others, part); i >= 0 {
			quantity = 1<<len(gr.variables) + i
		} else if part != expr.None {
			for i, x := range gr.variables {
				if gr.holds(part, x) {
					quantity |= 1 << i
				}
			}
		}
		f.Add(quantity, times)
	})
	return f
}

func (gr *ground) together(set shannon.Set) node {
	var parts []node
	for i, x := range gr.variables {
		if set>>i&1 == 1 {
			parts = append(parts, x)
		}
	}
	return gr.Together(parts...)
}

func (gr *ground) operands(t shannon.Term) []node {
	return []node{gr.together(t.A), gr.together(t.B), gr.together(t.Given)}
}

func (gr *ground) spend(work int64) {
	gr.Meter.Spend(work)
	gr.Meter.Poll()
}

// asTerm finds the one information that a form is, if it is one.
func asTerm(f shannon.Form) (shannon.Term, bool) {
	const mostEntropies = 4
	if len(f) == 0 || len(f) > mostEntropies {
		return shannon.Term{}, false
	}
	var added, taken []shannon.Set
	for _, set := range slices.Sorted(maps.Keys(f)) {
		if f[set].Sign() > 0 {
			added = append(added, shannon.Set(set))
		} else {
			taken = append(taken, shannon.Set(set))
		}
	}
	if len(added) == 0 {
		return shannon.Term{}, false
	}
	first, last := added[0], added[len(added)-1]
	given := first & last
	if first == last {
		given = append(taken, 0)[0]
	}
	if bits.TrailingZeros(uint(first&^given)) > bits.TrailingZeros(uint(last&^given)) {
		first, last = last, first
	}
	t := shannon.Term{A: first &^ given, B: last &^ given, Given: given}
	return t, len(f.Plus(ratio(-1), t.Form())) == 0
}
