package term

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// formulaOnItsSpace is formula where no point shows the space. That is the length of vector, among those of the
// claim's variables, at which f gives a number with the fewest lengths left to compare; or else the reals.
func (c *checker) formulaOnItsSpace(f syntax.Expr, in *env) Expr {
	if !c.mayGuessSpace(f.Pos()) {
		return ill(f, syntax.Errorf(f.Pos(), "a step cannot tell what %s is a function of", syntax.Quote(f)).
			WithHint("put the for lines above the steps and the conclusions, or write the condition out, as in: all(... for x, y in vector(d))"))
	}
	var best []Length
	fewest := 0
	for _, length := range c.lengths() {
		switch typed, fits := c.trial(f, VectorOf(length), in); {
		case !fits:
		case c.repeatsOnReals(f, typed, in, syntax.Mul, syntax.Div, syntax.Pow):
			return ill(f, syntax.Errorf(f.Pos(), "%s could be a function of a number that scales a vector, or of a vector that does so entry by entry", syntax.Quote(f)).
				WithHint("for a number, write the condition out, as in all(... for s, t in reals) or 0 in subgradients(%s, t); for a vector, use dot or an index", syntax.Quote(f)))
		case len(best) == 0 || typed.unsettled < fewest:
			best, fewest = []Length{length}, typed.unsettled
		case typed.unsettled == fewest:
			best = append(best, length)
		}
	}
	switch len(best) {
	case 0:
		return c.formula(f, Of(Number), in)
	case 1:
		if typed, _ := c.trial(f, VectorOf(best[0]), in); c.repeatsOnReals(f, typed, in, syntax.Add, syntax.Sub) {
			c.warn(syntax.Quote(f) + " is read as a function of " + VectorOf(best[0]).String() + ", not of a number that is added to each entry")
		}
		return c.formula(f, VectorOf(best[0]), in)
	}
	return ill(f, syntax.Errorf(f.Pos(), "%s could be a function of vectors of length %s or of length %s", syntax.Quote(f), best[0], best[1]).
		WithHint("write the condition out, as in: all(... for x, y in vector(%s))", best[0]))
}

// trial types f at a point, apart from the bodies that are already typed, so that all its rules are counted.
func (c *checker) trial(f syntax.Expr, point Sort, in *env) (scratch checker, fits bool) {
	c.formula(f, point, in) // the lets that it names are typed only once, and so must not count
	scratch = *c
	scratch.defs, scratch.unsettled, scratch.operators = map[*resolve.Symbol]map[string]*Def{}, 0, map[operator]bool{}
	typed, isFormula := scratch.formula(f, point, in).(*Formula)
	c.nodes = scratch.nodes
	return scratch, isFormula && typed.Body.Sort().Is(Number)
}

// operator is an operator in the text, and whether it stood between two vectors, or between a vector and a number.
type operator struct {
	at        *syntax.Binary
	entrywise bool
}

func (c *checker) noteOperator(e *syntax.Binary, x, y Sort) {
	if c.operators != nil && e.Op != syntax.MatMul && (x.Is(Vector) || y.Is(Vector)) {
		c.operators[operator{e, x.Is(Vector) && y.Is(Vector)}] = true
	}
}

// repeatsOnReals reports whether f, which fits vectors, also fits the reals, and there has one of the operators between
// a number and a vector where it would otherwise have two vectors. For a product both are common: f(x + t*v) along
// a line, and sum(w*x^2) with weights. For a sum, as in norm(x - b), a vector is nearly always meant.
func (c *checker) repeatsOnReals(f syntax.Expr, onVectors checker, in *env, ops ...syntax.Op) bool {
	onReals, fits := c.trial(f, Of(Number), in)
	for p := range onReals.operators {
		if fits && slices.Contains(ops, p.at.Op) && !p.entrywise && onVectors.operators[operator{p.at, true}] {
			return true
		}
	}
	return false
}

// lengths lists those of the claim's variables, and the unknown one if some variable has it. A variable that has not
// been typed yet counts if its domain names no let and no seq, and so cannot lead back here.
func (c *checker) lengths() (lengths []Length) {
	for _, v := range c.variables {
		plain := true
		for s := range resolve.Reach(resolve.NamesIn(v.Domain)) {
			plain = plain && (s.Kind == resolve.Variable || s.Kind == resolve.Builtin && !c.signature(s).takesFunction())
		}
		if c.definitions[v] == nil && !plain {
			continue
		}
		sort := c.definition(v).sort
		if sort.Kinds&sized != 0 && !slices.Contains(lengths, sort.Rows) {
			lengths = append(lengths, sort.Rows)
		}
		if sort.Kinds&Matrix != 0 && !slices.Contains(lengths, sort.Cols) {
			lengths = append(lengths, sort.Cols)
		}
	}
	return lengths
}
