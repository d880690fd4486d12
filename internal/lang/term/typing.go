package term

import (
	"cmp"
	"math/bits"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Operand is a sort with the text that has it.
type Operand struct {
	Sort
	At syntax.Node
}

// Rule gives the sort of an operation's result, or fails. Each operand that it sees has one kind.
type Rule func(t *Typing) Sort

// Typing is one use of a Rule.
type Typing struct {
	// At and Name are the place and the name of the operation, for messages.
	At   syntax.Pos
	Name string
	Args []Operand
	// Inner is the sort of the members of an argument that is a domain.
	Inner Sort

	err  *syntax.Error
	open bool // it compared lengths that only the size settles
}

// Fail records an error. Only the first counts.
func (t *Typing) Fail(err *syntax.Error) { t.err = cmp.Or(t.err, err) }

// need requires operand i to be of one of the kinds. Where numbers are wanted, it reads a law on 1..k as its vector.
func (t *Typing) need(i int, kinds Kind, rule string) Operand {
	if kinds&numeric != 0 && kinds&Probabilities == 0 {
		t.Args[i].Sort = t.Args[i].asNumbers()
	}
	if !t.Args[i].Is(kinds) {
		t.Fail(mismatch(t.Args[i], kinds, rule))
	}
	return t.Args[i]
}

func (t *Typing) needSquare(x Operand) {
	if t.differ(x.Rows, x.Cols) {
		t.Fail(mismatch(x, Matrix, t.Name+" takes a square matrix"))
	}
}

// differ reports whether two lengths certainly do.
func (t *Typing) differ(a, b Length) bool {
	if a.constant && b.constant {
		return a != b
	}
	t.open = t.open || a != b || !a.IsKnown()
	return false
}

// agree requires two arrays to have the same dimensions.
func (t *Typing) agree(x, y Operand) {
	if x.Kinds != y.Kinds || !x.Is(Number) && t.differ(x.Rows, y.Rows) || x.Is(Matrix) && t.differ(x.Cols, y.Cols) {
		t.Fail(t.disagreement(x, y))
	}
}

func (t *Typing) disagreement(x, y Operand) *syntax.Error {
	what := "shapes"
	if x.Is(Vector) && y.Is(Vector) {
		what = "lengths"
	}
	return syntax.Errorf(t.At, "%s needs equal %s, but %s is %s and %s is %s", t.Name, what, syntax.Quote(x.At), x.Sort, syntax.Quote(y.At), y.Sort)
}

// Agree returns an error unless two arrays, whose lengths are constants, have the same dimensions.
func Agree(at syntax.Pos, name string, x, y Operand) *syntax.Error {
	t := Typing{At: at, Name: name}
	t.agree(x, y)
	return t.err
}

// broadcast is the sort of an operation entry by entry on arrays of one shape, where a number is repeated.
func (t *Typing) broadcast(operands ...Operand) Sort {
	widest := Operand{Sort: Of(Number)}
	for _, x := range operands {
		if widest.Is(Number) {
			widest = x
		} else if !x.Is(Number) {
			t.agree(widest, x)
		}
	}
	return Sort{Kinds: widest.Kinds, Rows: widest.Rows, Cols: widest.Cols}
}

// Operands are the arguments of an operation, with its rule if their sorts did not settle that.
type Operands struct {
	Args []Expr

	rule   Rule
	typing Typing
}

// Check returns the error, if any, that the operation has on arguments of these sorts, of one kind each.
func (o *Operands) Check(sortOf func(i int) Sort) *syntax.Error {
	if o.rule == nil {
		return nil
	}
	_, t := o.applyTo(sortOf)
	return t.err
}

func (o *Operands) applyTo(sortOf func(i int) Sort) (Sort, *Typing) {
	t := o.typing
	t.Args = make([]Operand, len(o.Args))
	for i, arg := range o.Args {
		t.Args[i] = Operand{sortOf(i), arg}
	}
	return o.rule(&t), &t
}

// mostCombinations bounds the choices of one kind for each operand that a rule is tried on.
// It allows six operands that may each be a number or a vector; past it, the result may be any value.
const mostCombinations = 64

// settle tries the rule on each choice of kinds, and drops it if all pass at every size.
// It gives the sort of the result, or an error if no choice passes.
func (o *Operands) settle() (result Sort, err *syntax.Error) {
	combinations := 1
	for _, arg := range o.Args {
		combinations = min(combinations*bits.OnesCount16(uint16(arg.Sort().Kinds)), mostCombinations+1)
	}
	if combinations > mostCombinations {
		return Of(allKinds &^ (Sequence | Function)), nil
	}
	settled := true
	for choice := range combinations {
		s, t := o.applyTo(func(i int) Sort {
			kinds := o.Args[i].Sort().alternatives()
			picked := kinds[choice%len(kinds)]
			choice /= len(kinds)
			return picked
		})
		if settled = settled && !t.open && t.err == nil; t.err == nil {
			result = Join(result, s)
		}
		err = cmp.Or(err, t.err)
	}
	if settled {
		o.rule = nil
	}
	if result.Kinds != 0 {
		return result, nil
	}
	return result, err
}

// mismatch is the error "rule, but x is a vector", with the hint that usually fits.
func mismatch(x Operand, wanted Kind, rule string) *syntax.Error {
	text := syntax.Quote(x.At)
	err := syntax.Errorf(x.At.Pos(), "%s, but %s is %s", rule, text, x.Sort)
	switch {
	case wanted == Family:
		return err.WithHint("name one, such as gaussian or binomial(3), or bind one: for F in families")
	case wanted == RealFunction:
		return err.WithHint("bind one, as in: for f in functions(d), or define one, as in: let h(x) = norm(x)^2")
	case wanted == ConvexSet:
		return err.WithHint("bind one, as in: for K in convex_sets(d)")
	case wanted == RandomVariable:
		return err.WithHint("bind one, as in: for X in random_variables; for a distribution, write entropy(P) or mutual_info(J)")
	case x.Is(RandomVariable) && wanted&Law != 0:
		return err.WithHint("for a random variable, write H(%s) or I(%[1]s; Y)", text)
	case x.Is(RandomVariable):
		return err.WithHint("it stands only in H, I, independent and markov; for a function Y of it, bind Y too and assume H(Y | %s) == 0", text)
	case x.Is(Condition):
		return err.WithHint("for its indicator, write if(%s, 1, 0)", text)
	case x.Is(Family):
		return err.WithHint("apply it to a natural parameter, as in %s(theta)", text)
	case x.Is(Function) && len(x.Functions) == 1 && x.Functions[0].Kind == resolve.Builtin:
		return err.WithHint("write %s; for a variable of that name, bind it with a for line", x.Functions[0].Builtin.Usage)
	case x.Is(Function | RealFunction):
		return err.WithHint("give it its arguments, as in %s(x)", text)
	case x.Is(Sequence):
		return err.WithHint("take a term, as in %s[t], or several, as in %[1]s[1..T]", text)
	case wanted == Condition && x.Is(numeric):
		return err.WithHint("compare it with something, as in %s >= 0", text)
	case wanted&Law != 0 && x.Is(Number):
		return err.WithHint("for a coin with that bias, write Bernoulli(%s)", text)
	case wanted == Number && x.Is(Vector):
		return err.WithHint("take one entry with [i], or reduce it, as in norm(%s), sum(%[1]s) or max(%[1]s)", text)
	case wanted == Number && x.Is(Matrix):
		return err.WithHint("take one entry with [i, j], or reduce it, as in trace(%s); for the semidefinite order, write is_psd(B - A)", text)
	case wanted == Matrix && x.Is(Vector):
		return err.WithHint("a vector is neither a row nor a column: write dot(u, v), outer(u, v) or A @ v")
	case wanted == Number|Vector && x.Is(Matrix):
		return err.WithHint("take a row, as in %s[i], or an entry, as in %[1]s[i, j]", text)
	}
	return err
}
