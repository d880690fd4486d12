package general

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// printer writes terms in the claim's language, with the claim's own names.
type printer struct {
	*reduce.Terms
	// names goes by digest, which is the same for an entry of a vector whatever its index is called.
	names map[uint64]string
	z     *reduce.Normalizer
	// random and folded are the solver's.
	random bool
	folded map[node]node
	// isRunning tells a sum over the steps from an inner product, and nest counts those that are being written.
	isRunning func(node) bool
	nest      int
	// bound has the names of the variables of the other binders that are being written.
	bound []string
}

func (s *solver) printer(g goal) *printer {
	z := s.Normalizer(g)
	p := &printer{Terms: s.Terms, names: map[uint64]string{}, z: z, random: s.random, folded: s.folded, isRunning: s.isRunning}
	for _, named := range s.Names {
		// A let for a number is left out, since multipliers are in what it abbreviates.
		if s.Sort(named.Term).Shape == reduce.Number && !s.mentions(named.Term, reduce.Gradient, reduce.Prox) && !s.readsEntries(named.Term) && !s.isMean(named.Term) {
			continue
		}
		_ = s.Try(scalarBudget, func() {
			for _, n := range []node{named.Term, z.Normal(named.Term)} {
				p.name(n, named.Name)
			}
		})
	}
	// A normal form goes by the spelling that the claim has for it.
	for _, n := range s.find(roots(g), reduce.Norm, reduce.Value, reduce.Gradient, reduce.Prox, reduce.Project) {
		_ = s.Try(scalarBudget, func() {
			if normal := z.Normal(n); normal != n && s.Atom(normal).Kind == s.Atom(n).Kind && len(g.Replacements) == 0 {
				p.name(normal, p.text(n))
			}
		})
	}
	return p
}

func (p *printer) name(n node, name string) {
	a := p.Atom(n)
	if a.Kind == reduce.Entries {
		n = a.Body()
	}
	// The start of a seq goes by its name in the seq, and any other variable by its own.
	if _, taken := p.names[p.Digest(n)]; !taken && !a.IsSymbol() && p.Atom(n).Kind != reduce.Entry && len(p.Atom(n).Args) > 0 {
		p.names[p.Digest(n)] = name
	}
}

// text writes a vector as its entry, with each leaf in place of the leaf's entry.
func (p *printer) text(n node) string {
	out, copies := expr.New(), map[node]node{}
	var names []string
	var visit func(n node) node
	visit = func(n node) node {
		if copied, ok := copies[n]; ok {
			return copied
		}
		a, name := p.Atom(n), cmp.Or(p.names[p.Digest(n)], p.information(n))
		switch {
		case p.isFolded(n):
			copies[n] = visit(p.folded[n])
		case a.Kind == reduce.Total && p.G.IsInt(a.Body(), 0):
			copies[n] = out.Int(0)
		case name == "" && a.Kind == reduce.Entries:
			copies[n] = visit(a.Body())
		case p.G.Op(n) == expr.OpIf && p.G.IsInf(a.Args[2], 1) && p.TruthIn(a.Args[0]) != expr.None: // a total that may be infinite
			copies[n] = visit(a.Args[1])
		case name == "" && p.G.Op(n) == expr.OpLessEq && p.TruthIn(p.G.Not(n)) != expr.None:
			copies[n] = out.Not(visit(p.TruthIn(p.G.Not(n))))
		case name == "" && a.Kind == reduce.Greatest && p.isRunning(n) && p.G.Op(a.Body()) == expr.OpNeg:
			names = append(names, p.running(n))
			copies[n] = out.Neg(out.Var(len(names) - 1))
		case name == "" && p.TruthIn(n) != expr.None:
			copies[n] = visit(p.TruthIn(n))
		case name == "" && a.Kind == "":
			copies[n] = tidy(out, out.Like(p.G, n, slicex.Map(a.Args, visit)...))
		default:
			if name == "" {
				name = p.atom(n)
			}
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			copies[n] = out.Var(slices.Index(names, name))
		}
		return copies[n]
	}
	root := visit(n)
	return out.Format(root, names...)
}

// isFolded reports whether n has a shorter spelling, which algebra shows to equal it.
func (p *printer) isFolded(n node) (equal bool) {
	if short, ok := p.folded[n]; ok && short != n {
		_ = p.Try(scalarBudget, func() { equal = p.G.IsInt(p.Simplify(p.z.Normal(p.G.Sub(n, short))), 0) })
	}
	return equal
}

func (p *printer) call(name string, args ...node) string {
	return name + "(" + strings.Join(slicex.Map(args, p.text), ", ") + ")"
}

func (p *printer) atom(n node) string {
	if !p.isRunning(n) {
		if text := p.ofSums(n); text != "" {
			return text
		}
	}
	switch a := p.Atom(n); {
	case a.IsSymbol():
		return a.Name
	case a.Kind == reduce.Bound:
		return "y"
	case a.Kind == reduce.Entry && p.Atom(a.Args[1]).Kind == reduce.Bound:
		return p.text(a.Args[0])
	case a.Kind == reduce.Entry, a.Kind == reduce.Row:
		return p.text(a.Args[0]) + "[" + p.text(a.Args[1]) + "]"
	case a.Kind == reduce.Value:
		return p.call(p.text(a.Args[0]), a.Args[1])
	case a.Kind == reduce.Gradient && p.IsClosed(n) && p.Atom(a.Args[0]).Kind == reduce.Formula && p.names[p.Digest(a.Args[0])] == "":
		normal := p.z.Normal(n)
		if p.Atom(normal).Kind == reduce.Gradient {
			return p.text(normal)
		}
		return "(" + p.text(normal) + ")"
	case a.Kind == reduce.Psi, a.Kind == reduce.PsiSum, a.Kind == reduce.PsiOn:
		return "psi"
	case a.Kind == reduce.Norm && p.IsClosed(n):
		return "norm(" + withoutSign(p.vector(a.Args[0])) + ")"
	case a.Kind == reduce.Member:
		return p.text(a.Args[1]) + " in " + p.text(a.Args[0])
	case a.Kind == reduce.Subgradient:
		return p.text(a.Args[2]) + " in " + p.call("subgradients", a.Args[:2]...)
	case a.Kind == reduce.Formula:
		return "(y -> " + p.text(a.Body()) + ")"
	case p.isRunning(n):
		return p.running(n)
	case a.Kind == reduce.Total:
		return p.total(n)
	case a.Kind == reduce.All, a.Kind == reduce.Every:
		return "all(" + p.text(a.Body()) + " for every y)"
	case a.Kind.Binds():
		return p.call("max", a.Body())
	default:
		return p.call(string(a.Kind), a.Args...)
	}
}

func (p *printer) total(n node) string {
	a := p.Atom(n)
	factor := func(k int) string {
		if !p.IsClosed(n) || !p.G.IsInt(a.Args[0], 1) {
			return p.text(p.G.Arg(a.Body(), k))
		}
		return p.vector(p.Bind(reduce.Entries, p.ScopeOf(a), func(i node) node { return p.G.Arg(p.Open(n, i), k) }))
	}
	switch body := a.Body(); {
	case p.G.Op(body) == expr.OpPowInt && p.G.Aux(body) == 2:
		return "norm(" + withoutSign(factor(0)) + ")^2"
	case p.G.Op(body) == expr.OpMul:
		return "dot(" + factor(0) + ", " + factor(1) + ")"
	}
	return p.call("sum", a.Body())
}

// withoutSign drops the minus of "-(...)", which a norm does not see.
func withoutSign(text string) string {
	inside, negated := strings.CutPrefix(text, "-(")
	for i, depth := 0, 1; negated && depth > 0 && i < len(inside); i++ {
		if depth += strings.Count(inside[i:i+1], "(") - strings.Count(inside[i:i+1], ")"); depth == 0 && i == len(inside)-1 {
			return inside[:i]
		}
	}
	return text
}

// vector collects like terms, as in x - eta*g - x, if that shortens the text by a fifth.
func (p *printer) vector(v node) string {
	text := p.text(v)
	_ = p.Try(scalarBudget, func() {
		if collected := p.text(p.collected(v)); 5*len(collected) <= 4*len(text) {
			text = collected
		}
	})
	return text
}

// collected is a vector as a combination of its leaves, from the oldest on.
func (p *printer) collected(v node) node {
	coefficients, leaves := p.z.Combination(v)
	if len(leaves) == 0 {
		return p.G.Int(0)
	}
	order := slices.Sorted(slices.Values(leaves))
	return p.Entrywise(func(entries ...node) node {
		sum := p.G.Int(0)
		for i, leaf := range order {
			sum = p.G.Add(sum, p.G.Mul(coefficients[slices.Index(leaves, leaf)], entries[i]))
		}
		return sum
	}, order...)
}

// tidy moves a sign out of a product and into the sum around it, and writes 1/L*g as g/L.
func tidy(g *expr.Graph, n node) node {
	op, args := g.Op(n), g.Args(n)
	if len(args) != 2 {
		return n
	}
	left, leftNegative := unsigned(g, args[0])
	right, rightNegative := unsigned(g, args[1])
	switch {
	case op == expr.OpAdd && rightNegative:
		return g.Sub(args[0], right)
	case op == expr.OpAdd && leftNegative:
		return g.Sub(right, left)
	case op == expr.OpSub && rightNegative && left == right && !leftNegative:
		return g.Mul(g.Int(2), left)
	case op == expr.OpSub && rightNegative:
		return g.Add(args[0], right)
	case op != expr.OpMul && op != expr.OpDiv:
		return n
	case op == expr.OpDiv && g.Op(right) == expr.OpDiv && g.IsInt(g.Arg(right, 0), 1):
		n = g.Mul(g.Arg(right, 1), left)
	case op == expr.OpMul && g.Op(left) == expr.OpDiv && g.IsInt(g.Arg(left, 0), 1):
		n = g.Div(right, g.Arg(left, 1))
	default:
		n = g.Binary(op, left, right)
	}
	if leftNegative != rightNegative {
		return g.Neg(n)
	}
	return n
}

func unsigned(g *expr.Graph, n node) (_ node, negative bool) {
	if value, ok := g.RatValue(n); ok && value.Sign() < 0 || g.Op(n) == expr.OpNeg {
		return g.Neg(n), true
	}
	return n, false
}

// source names an inequality of the table by the properties that it comes from.
func (p *printer) source(name string, f function) string {
	convex, smooth := f.properties[0], f.properties[1]
	isSmoothOnly := p.G.Op(convex) == expr.OpTrue
	switch {
	case strings.HasSuffix(name, "descent lemma"), strings.HasSuffix(name, "tangent") && isSmoothOnly:
		return p.text(smooth)
	case strings.HasSuffix(name, "tangent"):
		return p.text(convex)
	case strings.HasSuffix(name, "inequality") && isSmoothOnly:
		return p.text(smooth)
	case strings.HasSuffix(name, "inequality"):
		return p.text(convex) + " and " + p.text(smooth)
	}
	return name
}
