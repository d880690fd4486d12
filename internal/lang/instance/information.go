package instance

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	aRandomVariable     = term.ARandomVariable.Named("X")
	givesRandomVariable = term.Gives(term.RandomVariable)
)

var informationBuiltins = []builtin{
	domainRow(sig(randomVariables, givesRandomVariable), "variables with finitely many values; those of one claim have one joint law, which may be any",
		func(*call) domain { return allRandomVariables{} }),
	row(ofLists("H", "X, Y | Z"), "the entropy of X and Y given Z, in nats", func(c *call) value {
		return scalar(c.mutual(c.randomAt(0), c.randomAt(0), c.randomAt(1)))
	}),
	row(ofLists("I", "X; Y, Z | W"), "the information between X and the pair of Y and Z, given W, in nats", func(c *call) value {
		return scalar(c.mutual(c.randomAt(0), c.randomAt(1), c.randomAt(2)))
	}),
	row(ofSeveral("independent", givesCondition, "X", "Y"), "whether random variables are jointly independent", func(c *call) value {
		return condition(c.g.And(generate(len(c.args)-1, func(i int) expr.Node {
			return c.isIndependent(c.together(0, i+1), c.randomAt(i+1), nil)
		})...))
	}),
	row(ofSeveral("markov", givesCondition, "X", "Y", "Z"), "whether each random variable, given the one before it, is independent of all earlier ones", func(c *call) value {
		return condition(c.g.And(generate(len(c.args)-2, func(i int) expr.Node {
			return c.isIndependent(c.together(0, i+1), c.randomAt(i+2), c.randomAt(i+1))
		})...))
	}),
	row(ofSeveral(term.Jointly, givesRandomVariable, "X"), "several random variables as one, which is also written [X, Y]", func(c *call) value {
		return c.together(0, len(c.args))
	}),
	row(sig(outcomes, givesRandomVariable, term.Entries.Named("values"), term.Entries.Optional("probs")),
		"after witness, a random variable by its value at each outcome; without probs these are equally likely", newRandomVariable),
}

func ofSeveral(name string, result term.Rule, params ...string) term.Signature {
	return term.Signature{Name: name, Result: result, Params: slicex.Map(params, term.ARandomVariable.Named), Variadic: true}
}

func ofLists(name, usage string) term.Signature {
	return term.Signature{Name: name, Result: givesNumber, Params: []term.Param{aRandomVariable}, Variadic: true, Separated: usage}
}

// randomAt is nil, which stands for a constant, past the last argument.
func (c *call) randomAt(i int) *randomVariable {
	if i >= len(c.args) {
		return nil
	}
	return c.args[i].(*randomVariable)
}

func (c *call) together(from, to int) (x *randomVariable) {
	for i := from; i < to; i++ {
		x = c.paired(x, c.randomAt(i))
	}
	return x
}

// Information is I(A; B | Given), where bit i of a set is the claim's random variable i. With A == B it is an entropy.
type Information struct{ A, B, Given uint }

// information is what a lowering keeps of its random variables.
type information struct {
	// openLaw leaves the law open, so that each term is a placeholder.
	openLaw bool
	open    map[Information]expr.Node
}

// LowerInformation is Lower with no law. Each information that the steps use is the placeholder that it maps to.
func (c *Claim) LowerInformation(s Shape) (*problem.Problem, map[Information]expr.Node, error) {
	l := c.lowering(s)
	l.openLaw = true
	p, err := l.problem()
	return p, l.open, err
}

// mutual is I(x; y | given).
func (l *lowering) mutual(x, y, given *randomVariable) expr.Node {
	g := l.g
	if l.openLaw {
		key := Information{A: x.members, B: y.members}
		if given != nil {
			key.Given = given.members
		}
		if l.open == nil {
			l.open = map[Information]expr.Node{}
		}
		if _, ok := l.open[key]; !ok {
			l.open[key] = g.Fresh()
		}
		return l.open[key]
	}
	if g.Op(l.isIndependent(x, y, given)) == expr.OpTrue {
		return g.Int(0)
	}
	x, y = l.paired(x, given), l.paired(y, given)
	return g.Sub(g.Sub(l.entropy(x), l.entropy(given)), g.Sub(l.entropy(l.paired(x, y)), l.entropy(y)))
}

// entropy adds like terms in order, so that laws with the same probabilities give one node.
func (l *lowering) entropy(x *randomVariable) expr.Node {
	if x == nil {
		return l.g.Int(0)
	}
	var terms []expr.Node
	masses := slices.SortedFunc(slices.Values(x.masses()), (*big.Rat).Cmp)
	for i, count := 0, int64(1); i < len(masses); i, count = i+1, count+1 {
		if p := masses[i]; i+1 == len(masses) || masses[i+1].Cmp(p) != 0 {
			if p.Sign() > 0 {
				terms = append(terms, l.g.Mul(l.g.Rat(new(big.Rat).Mul(p, big.NewRat(count, 1))), l.g.Log(l.g.Rat(new(big.Rat).Inv(p)))))
			}
			count = 0
		}
	}
	return l.g.Total(terms...)
}

// isIndependent tests p(x, y, z)*p(z) == p(x, z)*p(y, z) where the left side is positive. That is
// enough, since for each z the right sides of all x and y add up to no more than those left sides.
func (l *lowering) isIndependent(x, y, z *randomVariable) expr.Node {
	if l.openLaw {
		return l.g.Equal(l.mutual(x, y, z), l.g.Int(0))
	}
	if z == nil {
		z = &randomVariable{values: make([]int, len(x.values)), probs: x.probs}
	}
	xz, yz := l.paired(x, z), l.paired(y, z)
	xyz := l.paired(xz, y)
	pXYZ, pZ, pXZ, pYZ := xyz.masses(), z.masses(), xz.masses(), yz.masses()
	for k, p := range x.probs {
		left, right := new(big.Rat).Mul(pXYZ[xyz.values[k]], pZ[z.values[k]]), new(big.Rat).Mul(pXZ[xz.values[k]], pYZ[yz.values[k]])
		if p.Sign() > 0 && left.Cmp(right) != 0 {
			return l.g.Bool(false)
		}
	}
	return l.g.Bool(true)
}
