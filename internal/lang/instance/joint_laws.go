package instance

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

const randomVariables, outcomes = "random_variables", "outcomes"

type allRandomVariables struct{}

func (allRandomVariables) isDomain() {}

// JointLaw has the probability of each outcome, and for each random variable of a claim its value at each.
// Like any point of a search, it counts only once it has been written and read back.
type JointLaw struct {
	Probs  []*big.Rat
	Values [][]int
}

// Under is the shape with a law for its random variables.
func (s Shape) Under(law *JointLaw) Shape {
	s.law = law
	return s
}

// RandomVariables counts those of the claim.
func (c *Claim) RandomVariables() int { return len(c.randomVariables()) }

func (c *Claim) randomVariables() []*term.Definition {
	return slices.DeleteFunc(slices.Clone(c.typed.Variables), func(d *term.Definition) bool { return !isRandom(d) })
}

func isRandom(variable *term.Definition) bool {
	d, named := variable.Domain.(*term.Named)
	return named && d.Signature.Name == randomVariables
}

// randomVariable is a column of a joint law. Its values are numbered from 0 as they first occur.
type randomVariable struct {
	values []int
	probs  []*big.Rat
	// members is all that is known of it while the law is open.
	members uint
}

func (*randomVariable) sort() term.Sort { return term.Of(term.RandomVariable) }

func numberedValues[T comparable](values []T) []int {
	numbers := map[T]int{}
	return slicex.Map(values, func(v T) int {
		if _, ok := numbers[v]; !ok {
			numbers[v] = len(numbers)
		}
		return numbers[v]
	})
}

// masses has the probability of each value.
func (x *randomVariable) masses() []*big.Rat {
	masses := generate(slices.Max(x.values)+1, func(int) *big.Rat { return new(big.Rat) })
	for k, v := range x.values {
		masses[v].Add(masses[v], x.probs[k])
	}
	return masses
}

func sameProbs(a, b []*big.Rat) bool {
	return slices.EqualFunc(a, b, func(p, q *big.Rat) bool { return p == q || p.Cmp(q) == 0 })
}

func (x *randomVariable) String() string {
	text := outcomes + "([" + strings.Join(slicex.Map(x.values, strconv.Itoa), ", ") + "]"
	if !sameProbs(x.probs, equallyLikely(len(x.probs))) {
		text += ", [" + strings.Join(slicex.Map(x.probs, expr.FormatRat), ", ") + "]"
	}
	return text + ")"
}

func equallyLikely(count int) []*big.Rat {
	return slices.Repeat([]*big.Rat{big.NewRat(1, int64(count))}, count)
}

// paired is two random variables as one. Either may be nil.
func (l *lowering) paired(x, y *randomVariable) *randomVariable {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	case l.openLaw:
		return &randomVariable{members: x.members | y.members}
	}
	l.needSameOutcomes(x, y, l.statement)
	l.spend(len(x.values))
	return &randomVariable{values: numberedValues(generate(len(x.values), func(k int) [2]int { return [2]int{x.values[k], y.values[k]} })), probs: x.probs}
}

func (l *lowering) needSameOutcomes(x, y *randomVariable, at syntax.Pos) {
	if !sameProbs(x.probs, y.probs) {
		panic(syntax.Errorf(at, "random variables need the same outcomes, with the same probabilities, but one is %s and another %s",
			syntax.Shorten(x.String(), 80), syntax.Shorten(y.String(), 80)))
	}
}

// randomVariable brings in a name of a for line.
func (l *lowering) randomVariable(definition *term.Definition) (value, problem.Value) {
	all := l.claim.randomVariables()
	if len(all) > MaxRandom {
		panic(refuse(all[MaxRandom].Symbol.Decl, "the claim has %d random variables, which passes the limit of %d", len(all), MaxRandom))
	}
	i := slices.Index(all, definition)
	if i < 0 {
		panic(syntax.Errorf(l.statement, "the witness uses %s before it gives it", definition.Symbol.Name))
	}
	l.out.Rereads = true
	x := &randomVariable{values: []int{0}, probs: equallyLikely(1), members: 1 << i}
	if law := l.shape.law; law != nil {
		x.values, x.probs = numberedValues(law.Values[i]), law.Probs
	}
	return x, problem.Value{Text: x.String()}
}

func newRandomVariable(c *call) value {
	if !c.spelling {
		panic(syntax.Errorf(c.at.Pos(), "outcomes stands only after witness").WithHint("bind a variable with: for X in random_variables"))
	}
	rationals := func(i int) []*big.Rat {
		return slicex.Map(c.vectorAt(i), func(n expr.Node) *big.Rat {
			r, ok := c.g.RatValue(n)
			if !ok {
				panic(syntax.Errorf(c.terms[i].Pos(), "outcomes takes whole numbers and fractions, but %s holds another number", syntax.Quote(c.terms[i])))
			}
			return r
		})
	}
	x := &randomVariable{values: numberedValues(slicex.Map(rationals(0), (*big.Rat).String))}
	if len(x.values) == 0 {
		panic(syntax.Errorf(c.at.Pos(), "a random variable needs at least one outcome").WithHint("write a constant as outcomes([0])"))
	}
	if x.probs = equallyLikely(len(x.values)); len(c.args) > 1 {
		x.probs = rationals(1)
	}
	total := new(big.Rat)
	for _, p := range x.probs {
		total.Add(total, p)
	}
	if len(x.probs) != len(x.values) || total.Cmp(big.NewRat(1, 1)) != 0 || slices.MinFunc(x.probs, (*big.Rat).Cmp).Sign() < 0 {
		panic(syntax.Errorf(c.terms[1].Pos(), "%s need as many probabilities, which sum to 1 and are not negative, but are given %s",
			syntax.Count(len(x.values), "outcome"), syntax.Quote(c.terms[1])))
	}
	return x
}

// jointLaw reads the random variables of a point, which must give them all. It is nil if the claim has none.
func (r *pointReader) jointLaw() (law *JointLaw) {
	const rule = "a random variable is written outcomes([values]) or outcomes([values], [probabilities])"
	l := r.values
	l.spelling = true
	defer func() { l.spelling = false }()
	for _, d := range r.claim.randomVariables() {
		e := r.given[d.Symbol.Name]
		if e == nil {
			panic(syntax.Errorf(d.Symbol.Declared(), "the random variables are given together, but %s is left out", d.Symbol.Name))
		}
		if first, ok := errors.AsType[*syntax.Error](universe.Close(e)); ok {
			panic(first)
		}
		x := l.eval(universe.Open(e, nil, nil, term.RandomVariable, rule), l.top).(*randomVariable)
		if law == nil {
			law = &JointLaw{Probs: x.probs}
		}
		l.needSameOutcomes(&randomVariable{values: append(law.Values, x.values)[0], probs: law.Probs}, x, e.Pos())
		law.Values = append(law.Values, x.values)
	}
	return law
}
