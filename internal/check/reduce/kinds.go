package reduce

import "github.com/lemmacheck/lemmacheck/internal/graph/expr"

// Kind is the constructor of an atom, as certificates name it.
type Kind string

// Symbols are the claim's variables, and those that steps bring in. Each may have its length as an argument.
const (
	NumberSymbol   Kind = "number"
	VectorSymbol   Kind = "vector"
	FunctionSymbol Kind = "function"
	SetSymbol      Kind = "set"
	ListSymbol     Kind = "list"
)

// Binders end in a variable and a body. A range is the integers between two ends.
const (
	Bound  Kind = "bound"  // the variable of a binder, named by the binder's height
	opened Kind = "opened" // the same while the body is worked on, named by its depth

	Entries  Kind = "entries"  // (length): the vector with these entries
	Total    Kind = "total"    // (lo, hi): the sum, or 0 if an end or a term is not finite
	Product  Kind = "product"  // (lo, hi): likewise the product
	Greatest Kind = "greatest" // (lo, hi): the maximum, or 0 if there is none or an end or a term is not finite
	Every    Kind = "every"    // (lo, hi): whether the ends are finite, and the body is defined and holds all over the range
	All      Kind = "all"      // whether the body is defined and holds for every number, or finite vector of one length
	Formula  Kind = "formula"  // the function with these values, if the body is regular everywhere; else it has no property
)

// A point that is not finite counts as the origin.
const (
	Entry    Kind = "entry"   // (v, i)
	Row      Kind = "row"     // (list, i)
	Norm     Kind = "norm"    // (v)
	Value    Kind = "value"   // (f, x)
	Gradient Kind = "grad"    // (f, x): the gradient if there is one, else a subgradient if f is convex, else 0
	Prox     Kind = "prox"    // (f, eta, x): as in the language, or 0 where that is undefined
	Project  Kind = "project" // (K, x)
)

// These say whether something holds, as 1 or 0, like Every and All. It does not where an argument is out of its range or not finite.
const (
	Convex         Kind = "convex"          // (f)
	StronglyConvex Kind = "strongly_convex" // (f, mu)
	Differentiable Kind = "differentiable"  // (f)
	Smooth         Kind = "smooth"          // (f, L)
	Lipschitz      Kind = "lipschitz"       // (f, G)
	Subgradient    Kind = "subgradient"     // (f, x, g); a minimiser is a point with the subgradient 0
	Member         Kind = "member"          // (K, x)
	Follows        Kind = "follows"         // (list, k, x): row k is x, where an x that is not finite counts as the origin
)

// kind is a row of the table. To add a kind of object, give it a row, a way in from the claim
// (builtins.go, domains.go), and its facts (meaning.go).
type kind struct {
	// args has the letter of a Shape for each argument, or p for a point of the first. A binder's variable and body are apart.
	args string
	// gives is a Shape, or p. A Condition is an atom that says whether something holds.
	gives Shape
	// body is the shape of a binder's body.
	body Shape
}

const point Shape = 'p'

var kinds = map[Kind]kind{
	Entries: {"n", Vector, Number}, Total: {"nn", Number, Number}, Greatest: {"nn", Number, Number},
	Every: {"nn", Condition, Condition}, All: {"", Condition, Condition}, Formula: {"", Function, Number},

	Entry: {args: "vn", gives: Number}, Norm: {args: "v", gives: Number}, Value: {args: "fp", gives: Number},
	Row: {args: "rn", gives: point}, Gradient: {args: "fp", gives: point}, Prox: {args: "fnp", gives: point}, Project: {args: "sp", gives: point},

	Convex: {args: "f", gives: Condition}, StronglyConvex: {args: "fn", gives: Condition}, Differentiable: {args: "f", gives: Condition},
	Smooth: {args: "fn", gives: Condition}, Lipschitz: {args: "fn", gives: Condition},
	Entropy: {args: "x", gives: Number}, Output: {args: "xwn", gives: Random}, Jointly: {gives: Random},
	Subgradient: {args: "fpp", gives: Condition}, Member: {args: "sp", gives: Condition},

	Product: {"nn", Number, Number}, Follows: {args: "rnp", gives: Condition},
}

var symbols = map[Shape]Kind{Number: NumberSymbol, Vector: VectorSymbol, Function: FunctionSymbol, Set: SetSymbol, List: ListSymbol, Random: RandomSymbol, Channel: ChannelSymbol}

// Binds reports whether the kind is a binder.
func (k Kind) Binds() bool { return kinds[k].body != 0 }

// IsTruth reports whether an atom of the kind says whether something holds.
func (k Kind) IsTruth() bool { return kinds[k].gives == Condition }

// IsSymbol reports whether the atom is a free variable.
func (a Atom) IsSymbol() bool { return a.Kind != "" && a.Kind == symbols[a.Sort.Shape] }

// Variable is that of a binder.
func (a Atom) Variable() Node { return a.Args[len(a.Args)-2] }

// Body is that of a binder. Use Open to put something for the variable.
func (a Atom) Body() Node { return a.Args[len(a.Args)-1] }

func (t *Terms) variable(k Kind, name string, s Sort) Node {
	a := Atom{Kind: k, Name: name, Sort: s}
	if s.Length != expr.None {
		a.Args = []Node{t.length(s.Length)}
	}
	if s.Shape != Function && s.Shape != List && s.Shape != Random && (s.Shape == Number) != (s.Length == expr.None) || k == "" {
		panic(refuse("%.40q is of no sort", name))
	}
	return t.intern(a)
}

// length keeps the sorts of all terms fixed under substitution.
func (t *Terms) length(n Node) Node {
	if !t.IsClosed(n) || !t.G.IsReal(n) || t.Sort(n) != number {
		panic(refuse("the length of a vector is not a plain number of the claim"))
	}
	return n
}

// Symbol is the free variable of a name and a sort.
func (t *Terms) Symbol(name string, s Sort) Node { return t.variable(symbols[s.Shape], name, s) }

// fit requires terms to go with a signature.
func (t *Terms) fit(what, signature string, args []Node) {
	if len(args) != len(signature) {
		panic(refuse("%.40s does not take %d terms", what, len(args)))
	}
	for i, arg := range args {
		want, got := Shape(signature[i]), t.Sort(arg)
		if want != '?' && want != got.Shape && (want != point || got != t.Sort(args[0]).Point()) {
			panic(refuse("%.40s is given terms that are not of its sorts, or not of one length", what))
		}
	}
}

// Make applies a kind that is no symbol and no binder. It gives an entry of Entries, and a value of a Formula, written out.
func (t *Terms) Make(k Kind, args ...Node) Node {
	row, ok := kinds[k]
	if !ok || k.Binds() {
		panic(refuse("there is no atom %.40q", k))
	}
	if k == Jointly {
		return t.Together(args...)
	}
	t.fit(string(k), row.args, args)
	first, sort := t.Atom(args[0]), number
	switch {
	case k == Entry && !t.G.IsReal(args[1]):
		panic(refuse("an index is not a plain number"))
	case k == Entry && first.Kind == Entries:
		entry, one := t.Open(args[0], args[1]), t.G.Int(1)
		if i := t.Atom(args[1]); i.Kind == opened && len(i.Args) == 2 && i.Args[0] == one && i.Args[1] == first.Sort.Length {
			return entry
		}
		return t.G.If(t.InRange(one, first.Sort.Length, args[1]), entry, t.G.Int(0))
	case k == Value && first.Kind == Formula:
		t.needFinite(args[1])
		return t.Open(args[0], args[1])
	case k == Output && t.G.Op(args[2]) != expr.OpRat:
		panic(refuse("the noises of a channel are numbered by constants"))
	case k == Output:
		sort = Sort{Random, t.Sort(args[1]).Length}
	case row.gives == Function:
		sort = Sort{Function, t.spaceOfPsi(k, args)}
	case row.gives == point:
		sort = first.Sort.Point()
	}
	return t.intern(Atom{Kind: k, Args: args, Sort: sort})
}

// Holds is the condition that a truth says.
func (t *Terms) Holds(truth Node) Node { return t.G.Less(t.G.Int(0), truth) }

// Is is the condition that a truth of some arguments says.
func (t *Terms) Is(k Kind, args ...Node) Node { return t.Holds(t.Make(k, args...)) }

// TruthIn gives the atom of a condition that Holds made, or else expr.None.
func (t *Terms) TruthIn(c Node) Node {
	if g := t.G; g.Op(c) == expr.OpLess && g.IsInt(g.Arg(c, 0), 0) && t.Atom(g.Arg(c, 1)).Kind.IsTruth() {
		return g.Arg(c, 1)
	}
	return expr.None
}

// InRange is the condition that i is an integer between two ends.
func (t *Terms) InRange(lo, hi, i Node) Node {
	return t.G.And(t.G.IsInteger(i), t.G.LessEq(lo, i), t.G.LessEq(i, hi))
}
