package reduce

import (
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Rule names a step of a plan.
type Rule string

// The rules. docs/plans.md has their side conditions.
const (
	Have        Rule = "have"
	Cases       Rule = "cases"
	Fix         Rule = "fix"
	Pick        Rule = "pick"
	Instance    Rule = "instance"
	Sum         Rule = "sum"
	Square      Rule = "square"
	Cauchy      Rule = "cauchy_schwarz"
	Name        Rule = "name"
	Constrained Rule = "constrained"
	Replace     Rule = "replace"
	Meaning     Rule = "meaning"
	Unfold      Rule = "unfold"
	Interpolate Rule = "interpolate"
	Stationary  Rule = "stationary"
	SplitOff    Rule = "split_off"
	Segment     Rule = "segment"
	Induct      Rule = "induct"
	Last        Rule = "last"
	Empty       Rule = "empty"
	Rewrite     Rule = "rewrite"
	Generalize  Rule = "generalize"
	Forget      Rule = "forget"
	Shannon     Rule = "shannon"
	Alphabet    Rule = "alphabet"
	Noise       Rule = "noise"
	// Scalar ends a branch with a proof of the kernel's: see Terms.Scalar.
	Scalar Rule = "scalar"
)

// rule is a row of the table. To add one, give it a name, a row, and a line in docs/plans.md.
// Never change what an existing one accepts or leaves.
type rule struct {
	// terms is a signature as for a kind, in which ? is any term.
	terms string
	// apply gives goals that together imply the given one, where the needs that it notes hold.
	apply func(t *Terms, goal Goal, terms []Node) []Goal
}

var rules = map[Rule]rule{
	Have: {"c", have}, Cases: {"c", cases}, Fix: {"?", fix}, Pick: {"n?", pick}, Instance: {"n?", adds(instanceOf)},
	Sum: {"n", adds(summed)}, Replace: {"??", replace}, Meaning: {"?", adds(meaning)}, Unfold: {"", unfold},
	Interpolate: {"fcccpppp", adds(interpolated)}, Stationary: {"fpp", adds(stationary)}, SplitOff: {"fppnff", adds(splitOff)},
	Segment: {"sppn", adds(segment)}, Square: {"c", square}, Cauchy: {"vv", adds(cauchySchwarz)},
	Shannon: {"xxx", adds(shannon)}, Alphabet: {"x", adds(alphabet)}, Noise: {"xx", adds(noise)},
	Name: {"nn", name}, Constrained: {"scpp", adds(constrained)},

	Induct: {"n", induct}, Last: {"n", adds(last)}, Empty: {"n", adds(empty)},
	Rewrite: {"??", rewriteEqual}, Generalize: {"??", generalize}, Forget: {"c", forget},
}

// Rules lists them all. The tests require a stored plan for each.
func Rules() []Rule { return append(slices.Sorted(maps.Keys(rules)), Scalar) }

// adds is a rule that only adds a fact.
func adds(fact func(t *Terms, terms []Node) Node) func(*Terms, Goal, []Node) []Goal {
	return func(t *Terms, goal Goal, terms []Node) []Goal { return []Goal{t.assume(goal, fact(t, terms))} }
}

// Apply gives subgoals that together imply the goal: first what the step owes, and then what it leaves.
func (t *Terms) Apply(goal Goal, by Rule, terms ...Node) (owed, left []Goal) {
	r, ok := rules[by]
	if !ok {
		panic(refuse("there is no rule %.40q", by))
	}
	t.fit(string(by), r.terms, terms)
	if slices.ContainsFunc(terms, func(n Node) bool { return !t.IsClosed(n) }) {
		panic(refuse("a term has a bound variable outside its binder"))
	}
	needs := t.collect(func() { left = r.apply(t, goal, terms) })
	for i := range left {
		left[i] = t.assume(left[i], needs...)
	}
	return t.open(goal.Showing(t.G.And(needs...))), t.open(left...)
}

func have(t *Terms, goal Goal, terms []Node) []Goal {
	t.need(terms[0])
	return []Goal{t.assume(goal, terms[0])}
}

func cases(t *Terms, goal Goal, terms []Node) []Goal {
	c := terms[0]
	if !t.Knows(goal, c) && !t.Knows(goal, t.G.Not(c)) {
		t.need(t.Defined(c))
	}
	return []Goal{t.assume(goal, c), t.assume(goal, t.G.Not(c))}
}

// member gives the body of an All or an Every at x, and the condition that x is in its scope.
func (t *Terms) member(quantified, x Node) (body, inside Node) {
	if quantified == expr.None || t.Atom(quantified).Kind != All && t.Atom(quantified).Kind != Every {
		panic(refuse("the step needs a condition about all members of a domain"))
	}
	inside = t.G.Bool(true)
	if s := t.ScopeOf(t.Atom(quantified)); s.Range != nil {
		t.needFinite(s.Range...)
		inside = t.InRange(s.Range[0], s.Range[1], x)
	}
	return t.Open(quantified, x), inside
}

// IsFresh reports whether x is a symbol that a goal, and some more terms, do not mention.
func (t *Terms) IsFresh(x Node, goal Goal, more ...Node) bool {
	roots, fresh := slices.Concat(goal.Facts, more, []Node{goal.Show}), t.Atom(x).IsSymbol()
	for _, r := range goal.Replacements {
		roots = append(roots, r.Old, r.New)
	}
	t.Walk(roots, func(n Node) bool { fresh = fresh && n != x; return fresh })
	return fresh
}

func (t *Terms) requireFresh(x Node, goal Goal, more ...Node) {
	if !t.IsFresh(x, goal, more...) {
		panic(refuse("the step needs a symbol that is new"))
	}
}

// fix shows "for all" at a new symbol.
func fix(t *Terms, goal Goal, terms []Node) []Goal {
	t.requireFresh(terms[0], goal)
	body, inside := t.member(t.TruthIn(goal.Show), terms[0])
	return []Goal{t.assume(goal, inside).Showing(body)}
}

// pick names a member at which "for all" fails. The body must be defined at every member.
func pick(t *Terms, goal Goal, terms []Node) []Goal {
	t.requireFresh(terms[1], goal, terms[0])
	body, inside := t.member(terms[0], terms[1])
	t.need(t.G.Not(t.Holds(terms[0])))
	goal = t.assume(goal, inside)
	return []Goal{goal.Showing(t.Defined(body)), t.assume(goal, t.G.Not(body))}
}

// name gives a number a new symbol.
func name(t *Terms, goal Goal, terms []Node) []Goal {
	t.requireFresh(terms[0], goal, terms[1])
	t.needFinite(terms[1])
	return []Goal{t.assume(goal, t.G.Equal(terms[0], terms[1]))}
}

func instanceOf(t *Terms, terms []Node) Node {
	t.needFinite(terms[1])
	body, inside := t.member(terms[0], terms[1])
	t.need(t.Holds(terms[0]), inside)
	return body
}

// summed says that a total is not negative, if no term is. A square needs no proof.
func summed(t *Terms, terms []Node) Node {
	g, total := t.G, t.Atom(terms[0])
	if total.Kind != Total {
		panic(refuse("the step needs a sum"))
	}
	if body := total.Body(); g.Op(body) != expr.OpPowInt || g.Aux(body) != 2 {
		t.need(t.ForAll(t.ScopeOf(total), func(i Node) Node { return g.LessEq(g.Int(0), t.Open(terms[0], i)) }))
	}
	return g.LessEq(g.Int(0), terms[0])
}

// cauchySchwarz follows from Sum and Meaning, but only with a case for each norm that is 0.
func cauchySchwarz(t *Terms, terms []Node) Node {
	t.needFinite(terms...)
	dot, bound := t.Dot(terms[0], terms[1]), t.G.Mul(t.Size(terms[0]), t.Size(terms[1]))
	return t.G.And(t.G.LessEq(dot, bound), t.G.LessEq(t.G.Neg(dot), bound))
}

// square shows a comparison by that of the squares, or, if it is not the conclusion, draws that from it.
func square(t *Terms, goal Goal, terms []Node) []Goal {
	g, c := t.G, terms[0]
	if g.Op(c) != expr.OpLess && g.Op(c) != expr.OpLessEq {
		panic(refuse("the step needs an inequality"))
	}
	lesser, greater := g.Arg(c, 0), g.Arg(c, 1)
	t.needFinite(lesser, greater)
	squared := g.Compare(g.Op(c), t.SquareOf(lesser), t.SquareOf(greater))
	if c == goal.Show {
		t.need(g.LessEq(g.Int(0), greater))
		return []Goal{goal.Showing(squared)}
	}
	t.need(c, g.LessEq(g.Int(0), lesser))
	return []Goal{t.assume(goal, squared)}
}

// SquareOf is n^2, with a Total for the square of each factor that is a norm.
func (t *Terms) SquareOf(n Node) Node {
	t.spend()
	switch g, a := t.G, t.Atom(n); {
	case a.Kind == Norm:
		return t.Squared(a.Args[0])
	case g.Op(n) == expr.OpMul, g.Op(n) == expr.OpDiv:
		return g.With(n, slicex.Map(a.Args, t.SquareOf)...)
	}
	return t.G.Square(n)
}

// replace makes the normal form use one number or vector for another that equals it.
func replace(t *Terms, goal Goal, terms []Node) []Goal {
	old, with := terms[0], terms[1]
	if s := t.Sort(old); s != t.Sort(with) || s != s.Point() {
		panic(refuse("the step needs two numbers, or two vectors of one length"))
	}
	t.needFinite(old, with)
	t.need(t.Equal(old, with))
	goal.Replacements = append(slices.Clip(goal.Replacements), Replacement{old, with})
	return []Goal{goal}
}

// Equal is the condition that two numbers, or two finite vectors, are equal.
func (t *Terms) Equal(x, y Node) Node {
	if t.Sort(x) == number && t.Sort(y) == number {
		return t.G.Equal(x, y)
	}
	return t.G.LessEq(t.Squared(t.Minus(x, y)), t.G.Int(0))
}
