package instance

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// allLaws is laws(DOMAIN). Its atoms range over numbers, arrays or a region.
type allLaws struct{ atoms domain }

func (allLaws) isDomain() {}

// triedLawAtoms is enough for two means to be fixed and a third to be extreme, by Richter's theorem.
const triedLawAtoms = 3

const discreteLaw = "Discrete"

var lawBuiltins = []builtin{
	domainRow(sig("laws", term.LawsOn, term.ADomain.Named("DOMAIN")), "every distribution with finitely many atoms in DOMAIN", func(c *call) domain {
		atoms := c.domain(c.inner, c.in)
		if set, ok := atoms.(choices); ok {
			if values, ok := numbersIn(set); ok {
				return allLaws{c.listed(values)}
			}
			return allLaws{c.listedRows(set, c.inner)}
		}
		return allLaws{atoms}
	}),
}

func lawChoice(variable string, atoms int) choice {
	return choice{name: variable, text: "a law with " + syntax.Count(atoms, "atom"), atoms: atoms}
}

// lawOptions are never exhaustive, since a law may have any number of atoms.
func lawOptions(variable string) options {
	return options{count: triedLawAtoms, at: func(rank int) choice { return lawChoice(variable, rank+1) }}
}

// lawNamed returns the option that e writes, if there is one.
func lawNamed(variable string, e syntax.Expr) []choice {
	if call, ok := e.(*syntax.Call); ok && call.Fun.String() == discreteLaw && len(call.Args) == 2 {
		if atoms, ok := call.Args[0].(*syntax.List); ok && len(atoms.Items) > 0 {
			return []choice{lawChoice(variable, len(atoms.Items))}
		}
	}
	return nil
}

// finiteLaw makes a law with new variables for its atoms, which may coincide, and for their probabilities.
func (b binding) finiteLaw(d allLaws, count int) (value, problem.Value) {
	part := func(name string) binding { return binding{b.lowering, b.name + name, b.at, b.origin} }
	atoms := b.stack(b.at, generate(count, func(i int) operand { return operand{part(fmt.Sprintf(".atoms[%d]", i+1)).point(d.atoms), b.at} }))
	probs := part(".probs").array(arrays{dims: []int{count}, entry: b.unitInterval(), block: problem.Simplex})
	written := problem.Value{Text: discreteLaw, Items: []problem.Value{b.pattern(atoms), b.pattern(probs)}}
	return distribution{b.lawOn(atoms, probs.entries)}, written
}

// lawOn trusts the probabilities to be a law.
func (l *lowering) lawOn(atoms array, probs []expr.Node) *dist.Dist {
	if atoms.isMatrix() {
		return l.dist.DiscreteVectors(generate(atoms.rows(), atoms.row), probs)
	}
	return l.dist.TrustedDiscrete(atoms.entries, probs)
}

func discreteSort(t *term.Typing) term.Sort {
	if values := t.Args[0]; values.Is(term.Matrix) {
		return term.Sort{Kinds: term.Paired(term.VectorLaw)(t).Kinds, Rows: values.Cols}
	}
	return term.Paired(term.Law)(t)
}

// discreteRows is Discrete with a matrix of values.
func (c *call) discreteRows() value {
	c.needLaw(vector(c.vectorAt(1)), c.terms[1])
	return c.composed(c.lawOn(c.arrayAt(0), c.vectorAt(1)))
}
