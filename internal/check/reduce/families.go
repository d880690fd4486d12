package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// An exponential family stands as a number, its code. The codes number the domain families one to one, and those of
// smooth_families are the ones that are not negative. So a family is quantified, listed and tested as a number is.
//
// The natural parameters of a smooth family are all reals. Those of any other are an open half-line or all reals.
const (
	Psi        Kind = "psi"        // (F): the log-partition function of one natural parameter, and 0 at any other number
	PsiSum     Kind = "psi_sum"    // (F, d): its sum over the coordinates of a vector of natural parameters, and 0 at any other vector
	Smoothness Kind = "smoothness" // (F): the supremum of the second derivative of psi, or 0 if that is infinite
	Facing     Kind = "facing"     // (F): with Edge, the natural parameters are the t with facing*t < edge
	Edge       Kind = "edge"       // (F)
	Supports   Kind = "supports"   // (F, x): whether a draw can be x
	LogBase    Kind = "log_base"   // (F, x): the logarithm of the base density, or 0 outside the support

	// Peak is the supremum of the second derivative over the box that u and v span, or 0 if a corner is not natural.
	// PsiOn is convex, Peak-smooth, and equal to PsiSum on that box: beyond it each coordinate goes on along its tangent.
	Peak  Kind = "peak"   // (F, u, v)
	PsiOn Kind = "psi_on" // (F, u, v)

	// tilted is F(theta), which only a builtin of this file takes, or a mean. It is in no goal.
	tilted Kind  = "tilted"
	member Shape = 't'
)

// The rules about a family that need not be smooth.
const (
	Tangent Rule = "tangent"
	InBox   Rule = "in_box"
)

func init() {
	kinds[Psi], kinds[PsiSum], kinds[PsiOn] = kind{args: "n", gives: Function}, kind{args: "nn", gives: Function}, kind{args: "nvv", gives: Function}
	for _, k := range []Kind{Smoothness, Facing, Edge} {
		kinds[k] = kind{args: "n", gives: Number}
	}
	kinds[Supports], kinds[LogBase], kinds[Peak] = kind{args: "nn", gives: Condition}, kind{args: "nn", gives: Number}, kind{args: "nvv", gives: Number}
	rules[Tangent], rules[InBox] = rule{"fpp", adds(tangent)}, rule{"fp", adds(inBox)}
}

// NamedFamilies are the codes of the families that have no parameter. Saved plans depend on them.
var NamedFamilies = map[string]int64{"gaussian": 0, "bernoulli": 1, "rademacher": 2, "poisson": -1, "geometric": -2, "exponential": -3}

// spaceOfPsi is the length of the points of a Psi, a PsiSum or a PsiOn.
func (t *Terms) spaceOfPsi(k Kind, args []Node) Node {
	switch {
	case k == Psi:
		return expr.None
	case k == PsiSum:
		return t.length(args[1])
	case t.Sort(args[1]) != t.Sort(args[2]):
		panic(refuse("the corners of a box are not of one length"))
	}
	return t.Sort(args[1]).Length
}

// PsiFor is the log-partition function that takes a point.
func (t *Terms) PsiFor(family, point Node) Node {
	if s := t.Sort(point); s != number {
		return t.Make(PsiSum, family, s.Length)
	}
	return t.Make(Psi, family)
}

// IsSmooth is the condition that a family is one of smooth_families.
func (t *Terms) IsSmooth(family Node) Node { return t.G.LessEq(t.G.Int(0), family) }

// everywhere is the condition that the finite points meet one at each coordinate.
func (t *Terms) everywhere(holds func(entries ...Node) Node, points ...Node) Node {
	s := t.Sort(points[0])
	if s != s.Point() || slices.ContainsFunc(points, func(x Node) bool { return t.Sort(x) != s }) {
		panic(refuse("the claim joins vectors whose lengths are not written alike"))
	}
	if t.needFinite(points...); s == number {
		return holds(points...)
	}
	return t.ForAll(t.Indices(s.Length), func(i Node) Node { return holds(slicex.Map(points, func(x Node) Node { return t.at(x, i) })...) })
}

// Natural is the condition that each coordinate of a point is a natural parameter.
func (t *Terms) Natural(family, point Node) Node {
	g := t.G
	return g.Or(t.IsSmooth(family), t.everywhere(func(x ...Node) Node {
		return g.Less(g.Mul(t.Make(Facing, family), x[0]), t.Make(Edge, family))
	}, point))
}

func (t *Terms) supported(family, point Node) Node {
	return t.everywhere(func(x ...Node) Node { return t.Is(Supports, family, x[0]) }, point)
}

func (t *Terms) psiAt(family, point Node) Node {
	t.need(t.Natural(family, point))
	return t.Make(Value, t.PsiFor(family, point), point)
}

// bregman is how far psi at v lies above its tangent at u.
func (t *Terms) bregman(family, u, v Node) Node {
	rise := t.G.Sub(t.psiAt(family, v), t.psiAt(family, u))
	return t.G.Sub(rise, t.Dot(t.Make(Gradient, t.PsiFor(family, u), u), t.Minus(v, u)))
}

// tangent says that psi is convex on its natural parameters.
func tangent(t *Terms, terms []Node) Node {
	psi := t.Atom(terms[0])
	if psi.Kind != Psi && psi.Kind != PsiSum {
		panic(refuse("the step needs the psi of a family"))
	}
	t.needFinite(psi.Args...)
	return t.G.LessEq(t.G.Int(0), t.bregman(psi.Args[0], terms[1], terms[2]))
}

// inBox says that a point between two natural parameters is one, and that a PsiOn has the value and gradient of psi there.
func inBox(t *Terms, terms []Node) Node {
	g, local, x := t.G, terms[0], terms[1]
	if t.Atom(local).Kind != PsiOn {
		panic(refuse("the step needs a psi on a box"))
	}
	args := t.Atom(local).Args
	family, psi := args[0], t.PsiFor(args[0], x)
	t.needFinite(family)
	t.need(t.Natural(family, args[1]), t.Natural(family, args[2]), t.everywhere(func(e ...Node) Node {
		return g.And(g.LessEq(g.Min(e[0], e[1]), e[2]), g.LessEq(e[2], g.Max(e[0], e[1])))
	}, args[1], args[2], x))
	return g.And(t.Natural(family, x), g.Equal(t.Make(Value, psi, x), t.Make(Value, local, x)),
		t.Equal(t.Make(Gradient, psi, x), t.Make(Gradient, local, x)))
}

// meaningOfPsi is what a log-partition function of finite arguments is, as a function of a class.
func (t *Terms) meaningOfPsi(psi Node) Node {
	a := t.Atom(psi)
	family, constant := a.Args[0], t.smoothness(a.Args[0])
	if a.Kind == PsiOn {
		t.need(t.Natural(family, a.Args[1]), t.Natural(family, a.Args[2]))
		constant = t.Make(Peak, a.Args...)
	} else {
		t.need(t.IsSmooth(family))
	}
	return t.G.And(t.G.LessEq(t.G.Int(0), constant), t.Is(Convex, psi), t.Is(Smooth, psi, constant))
}

func (t *Terms) smoothness(family Node) Node {
	switch g := t.G; {
	case g.IsInt(family, NamedFamilies["gaussian"]), g.IsInt(family, NamedFamilies["rademacher"]):
		return g.Int(1)
	case g.IsInt(family, NamedFamilies["bernoulli"]):
		return g.Div(g.Int(1), g.Int(4))
	}
	return t.Make(Smoothness, family)
}

// familyDomain reads the domains that are about families.
func (e *evaluator) familyDomain(name string, args []Node) (_ domain, ok bool) {
	switch name {
	case "families":
		return e.whole(number), true
	case "smooth_families":
		return domain{sort: number, contains: e.IsSmooth}, true
	case "natural", "support":
		e.needFinite(args...)
		e.need(e.G.IsInteger(args[1]), e.G.LessEq(e.G.Int(0), args[1]))
		return domain{sort: Sort{Vector, e.length(args[1])}, contains: func(x Node) Node {
			if name == "natural" {
				return e.Natural(args[0], x)
			}
			return e.supported(args[0], x)
		}}, true
	}
	return domain{}, false
}

// tilt reads F(theta).
func (e *evaluator) tilt(x *term.Member, in *env) Node {
	family, theta := e.node(x.Args[0], in), e.node(x.Args[1], in)
	if !x.Args[0].Sort().Is(term.Family) {
		panic(noRule(x))
	}
	e.needFinite(family)
	e.need(e.Natural(family, theta))
	return e.intern(Atom{Kind: tilted, Args: []Node{family, theta}, Sort: Sort{member, e.Sort(theta).Length}})
}

// ofFamily reads a builtin that gives or takes a family, or takes a member of one.
func (e *evaluator) ofFamily(x *term.Apply, args []Node) (_ Node, ok bool) {
	name := x.Signature.Name
	if code, named := NamedFamilies[name]; named {
		return e.G.Int(code), true
	}
	if slices.ContainsFunc(args, func(n Node) bool { return e.Atom(n).Kind == tilted }) {
		return e.ofMembers(x, args), true
	}
	if !x.Sort().Is(term.Family) && (len(args) == 0 || !x.Args[0].Sort().Is(term.Family)) {
		return expr.None, false
	}
	e.needFinite(args...)
	switch {
	case name == "psi":
		return e.psiAt(args[0], args[1]), true
	case name == "grad_psi":
		e.need(e.Natural(args[0], args[1]))
		return e.Make(Gradient, e.PsiFor(args[0], args[1]), args[1]), true
	case name == "hess_psi":
		e.need(e.Natural(args[0], args[1]))
		return e.variances(args[0], args[1]), true
	case name == "smoothness" && len(args) == 1:
		e.need(e.IsSmooth(args[0]))
		return e.smoothness(args[0]), true
	case name == "smoothness" && e.Sort(args[1]).Shape == Vector && e.Sort(args[1]) == e.Sort(args[2]):
		e.need(e.G.LessEq(e.G.Int(1), e.Sort(args[1]).Length), e.Natural(args[0], args[1]), e.Natural(args[0], args[2]))
		return e.Make(Peak, args...), true
	}
	panic(noRule(x))
}

// ofMembers writes densities and divergences within one family in psi. It needs each point at which it takes psi
// to be a natural parameter, so it never reads a divergence that is infinite.
func (e *evaluator) ofMembers(x *term.Apply, args []Node) Node {
	g, name, family, points := e.G, x.Signature.Name, expr.None, slices.Clone(args)
	var space Sort
	for i, arg := range args {
		a := e.Atom(arg)
		isOrder, isPoint := name == "renyi" && i == 0 && a.Sort == number, (name == "pdf" || name == "logpdf") && i == 1 && a.Sort == space
		if a.Kind == tilted && (family == expr.None || family == a.Args[0] && e.Sort(a.Args[1]) == space) {
			family, points[i], space = a.Args[0], a.Args[1], e.Sort(a.Args[1])
		} else if !isOrder && !isPoint {
			panic(noRule(x))
		}
	}
	psi := func(theta Node) Node { return e.psiAt(family, theta) }
	// These are the logarithms of the integrals of p^s q^(1-s), and of p q/r.
	mixed := func(s, u, v Node) Node {
		return g.Sub(psi(e.Mixed(s, u, v)), g.Add(g.Mul(s, psi(u)), g.Mul(g.Sub(g.Int(1), s), psi(v))))
	}
	crossed := func(u, v, r Node) Node {
		return g.Add(g.Sub(g.Sub(psi(e.Minus(e.Apply2(expr.OpAdd, u, v), r)), psi(u)), psi(v)), psi(r))
	}
	switch name {
	case "pdf":
		return g.Exp(e.logDensity(family, points[0], points[1]))
	case "logpdf":
		return e.logDensity(family, points[0], points[1])
	case "kl":
		return e.bregman(family, points[0], points[1])
	case "hellinger2":
		return g.Sub(g.Int(1), g.Exp(mixed(g.Half(g.Int(1)), points[0], points[1])))
	case "renyi":
		e.needFinite(points[0])
		e.need(g.Less(g.Int(0), points[0]), g.Not(g.Equal(points[0], g.Int(1))))
		return g.Div(mixed(points[0], points[1], points[2]), g.Sub(points[0], g.Int(1)))
	case "chi2":
		return g.Sub(g.Exp(crossed(points[0], points[0], points[1])), g.Int(1))
	case "lsd":
		u, v, r := points[0], points[1], points[2]
		return g.Add(g.Sub(g.Exp(crossed(u, u, r)), g.Mul(g.Int(2), g.Exp(crossed(u, v, r)))), g.Exp(crossed(v, v, r)))
	}
	panic(noRule(x))
}

func (t *Terms) logDensity(family, theta, x Node) Node {
	t.need(t.supported(family, x))
	var base Node
	if s := t.Sort(x); s == number {
		base = t.Make(LogBase, family, x)
	} else {
		base = t.Bind(Total, t.Indices(s.Length), func(i Node) Node { return t.Make(LogBase, family, t.at(x, i)) })
	}
	return t.G.Add(base, t.G.Sub(t.Dot(x, theta), t.psiAt(family, theta)))
}
