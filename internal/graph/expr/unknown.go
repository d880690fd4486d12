package expr

import (
	"slices"
	"strings"
)

// unknownPrefix marks the reason of an Unknown.
const unknownPrefix = "we cannot tell "

// Unknown stands for a number that we have no formula for; what completes "we cannot tell". It evaluates as
// undefined, so nothing that needs it holds, fails or is proved. But it is no fault of the claim's:
// whoever finds something undefined must rule out that an Unknown made it so.
func (g *Graph) Unknown(what string) Node { return g.Undefined(unknownPrefix + what) }

// Undecided is a condition that is Unknown.
func (g *Graph) Undecided(what string) Node { return g.Equal(g.Unknown(what), g.Int(0)) }

// HasUnknown reports whether an Unknown occurs in n.
func (g *Graph) HasUnknown(n Node) bool {
	return slices.ContainsFunc(g.Reachable(n), func(m Node) bool {
		return g.Op(m) == OpUndefined && strings.HasPrefix(g.Reason(m), unknownPrefix)
	})
}

// Placeholders lists the results of Fresh that occur in the roots.
func (g *Graph) Placeholders(roots ...Node) []Node {
	return slices.DeleteFunc(g.Reachable(roots...), func(n Node) bool { return g.Op(n) != OpBound || g.Aux(n) >= 0 })
}
