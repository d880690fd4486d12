package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// The random variables of a goal have one joint law, which may be any. One with a Length takes at most that many values, or one.
const (
	RandomSymbol Kind = "random"
	// ChannelSymbol gives each value that it may be fed a law on at most Length values, or one.
	ChannelSymbol Kind = "channel"

	Jointly Kind = "jointly" // (X, Y, ...): these as one, and with none a constant
	Entropy Kind = "entropy" // (X)
	Output  Kind = "output"  // (X, W, k): a draw from W at the value of X, with a noise of its own for each such triple
)

// Together is some random variables as one. It is the same term in whatever order and grouping they come.
func (t *Terms) Together(parts ...Node) Node {
	var members []Node
	for _, part := range parts {
		t.fit(string(Jointly), "x", []Node{part})
		members = append(members, t.Members(part)...)
	}
	slices.Sort(members)
	if members = slices.Compact(members); len(members) == 1 {
		return members[0]
	}
	slices.SortStableFunc(members, t.byDigest)
	return t.intern(Atom{Kind: Jointly, Args: members, Sort: Sort{Random, expr.None}})
}

// Members lists the symbols and outputs that a random variable is made of.
func (t *Terms) Members(x Node) []Node {
	if a := t.Atom(x); a.Kind == Jointly {
		return a.Args
	}
	return []Node{x}
}

// Information is I(x; y | given), and so H(x | given) if y is x.
func (t *Terms) Information(x, y, given Node) Node {
	g := t.G
	h := func(parts ...Node) Node {
		if all := t.Together(parts...); len(t.Members(all)) > 0 {
			return t.Make(Entropy, all)
		}
		return g.Int(0)
	}
	if t.byDigest(x, y) > 0 {
		x, y = y, x
	}
	return g.Sub(g.Sub(h(x, given), h(given)), g.Sub(h(x, y, given), h(y, given)))
}

// unrelated is the condition that x and y are independent given a third, which is so just if that information is 0.
func (t *Terms) unrelated(x, y, given Node) Node {
	return t.G.Equal(t.Information(x, y, given), t.G.Int(0))
}

// ofRandomVariables is a builtin whose arguments are those.
func (e *evaluator) ofRandomVariables(x *term.Apply, args []Node) Node {
	var links []Node
	switch x.Signature.Name {
	case term.Jointly:
		return e.Together(args...)
	case "H":
		return e.Information(args[0], args[0], e.Together(args[1:]...))
	case "I":
		return e.Information(args[0], args[1], e.Together(args[2:]...))
	case "independent":
		for i := 1; i < len(args); i++ {
			links = append(links, e.unrelated(e.Together(args[:i]...), args[i], e.Together()))
		}
	case "markov":
		for i := 2; i < len(args); i++ {
			links = append(links, e.unrelated(e.Together(args[:i-1]...), args[i], args[i-1]))
		}
	default:
		panic(noRule(x))
	}
	return e.G.And(links...)
}

// shannon says that no information is negative. The elemental inequalities are instances, and imply the others.
func shannon(t *Terms, terms []Node) Node {
	return t.G.LessEq(t.G.Int(0), t.Information(terms[0], terms[1], terms[2]))
}

// alphabet bounds an entropy by the logarithm of the number of values.
func alphabet(t *Terms, terms []Node) Node {
	size := t.Sort(terms[0]).Length
	if size == expr.None {
		panic(refuse("the step needs a random variable whose number of values is known"))
	}
	t.need(t.G.LessEq(t.G.Int(1), size))
	return t.G.LessEq(t.Make(Entropy, terms[0]), t.G.Log(size))
}

// noise says that an output, given its input, is independent of all that was not drawn from it.
func noise(t *Terms, terms []Node) Node {
	output, others := terms[0], terms[1]
	if t.Atom(output).Kind != Output || t.Descends(others, output) {
		panic(refuse("the step needs the output of a channel, and variables that do not come from it"))
	}
	return t.unrelated(output, others, t.Atom(output).Args[0])
}

// Descends reports whether x holds an output, or something drawn from it.
func (t *Terms) Descends(x, output Node) (found bool) {
	t.Walk([]Node{x}, func(n Node) bool { found = found || n == output; return !found })
	return found
}
