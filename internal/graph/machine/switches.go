package machine

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// compileSwitches gives a program of the functions of an integral's variable at whose
// zeros its body has a kink or a jump, or nil if there are none. It reads the body's inputs.
func compileSwitches(g *expr.Graph, s *scope, body expr.Node) *Program {
	var switches []expr.Node
	seen, listed := map[expr.Node]bool{}, map[expr.Node]bool{}
	var visit func(n expr.Node)
	visit = func(n expr.Node) {
		if seen[n] || !s.dependsOn(g, n) || g.Op(n).IsFold() {
			return
		}
		seen[n] = true
		zero := expr.None
		switch args := g.Args(n); g.Op(n) {
		case expr.OpAbs, expr.OpSign:
			zero = args[0]
		case expr.OpMin, expr.OpMax, expr.OpLess, expr.OpLessEq:
			zero = g.Sub(args[0], args[1])
		}
		if zero != expr.None && !listed[zero] && s.dependsOn(g, zero) {
			listed[zero], switches = true, append(switches, zero)
		}
		for _, a := range g.Args(n) {
			visit(a)
		}
	}
	if visit(body); switches == nil {
		return nil
	}
	return newCompiler(g, s).finish(switches)
}
