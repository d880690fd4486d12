package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

var (
	givesFamily = term.Gives(term.Family)
	theta       = term.Entries.Named("theta")
)

var familyBuiltins = append(slicex.Map(dist.FamilyKinds, namedFamily), []builtin{
	row(sig("psi", givesNumber, aFamily, theta), "the log-partition function, summed over coordinates", func(c *call) value {
		return scalar(c.familyAt(0).Psi(c.vectorAt(1)...))
	}),
	row(sig("grad_psi", term.Like(1), aFamily, theta), "the mean of each coordinate", func(c *call) value { return c.arrayAt(1).each(c.familyAt(0).GradPsi) }),
	row(sig("hess_psi", term.Like(1), aFamily, theta), "the variance of each coordinate", func(c *call) value { return c.arrayAt(1).each(c.familyAt(0).HessPsi) }),
	row(sig("smoothness", smoothnessSort, aFamily, term.Entries.Optional("u"), term.Entries.Optional("v")),
		"the supremum of psi'' over the domain, or over the box spanned by u and v", func(c *call) value {
			if len(c.args) == 1 {
				return scalar(c.familyAt(0).Smoothness())
			}
			return scalar(c.familyAt(0).SmoothnessOver(c.vectorAt(1), c.vectorAt(2)))
		}),
}...)

func smoothnessSort(t *term.Typing) term.Sort {
	switch len(t.Args) {
	case 2:
		t.Fail(syntax.Errorf(t.At, "smoothness takes 1 or 3 arguments, but is given 2").WithHint("write smoothness(F) or smoothness(F, u, v)"))
	case 3:
		return term.Paired(term.Number)(t)
	}
	return term.Of(term.Number)
}

func namedFamily(kind dist.FamilyKind) builtin {
	result, takes := givesFamily, term.ANumber
	if kind.HasAtoms() {
		result, takes = term.Paired(term.Family), term.Entries
	}
	params := slicex.Map(kind.Params, func(p dist.FamilyParam) term.Param { return takes.Named(p.Name) })
	return row(sig(kind.Name, result, params...), kind.Help, func(c *call) value {
		f, err := kind.New(c.dist, generate(len(params), c.vectorAt)...)
		c.check(err)
		return family{f}
	})
}

func (c *call) familyAt(i int) family { return c.args[i].(family) }

// member lowers F(theta).
func (l *lowering) member(e *term.Member, in *env) value {
	c := l.newCall(syntax.Quote(e.Args[0]), e, &e.Operands, in)
	f := c.familyAt(0)
	c.args = c.args[1:]
	return c.coordinates(func(theta []expr.Node) *dist.Dist { return f.At(theta[0]) })
}

func (l *lowering) userFamily(tree *syntax.Family, own *term.OwnFamily) family {
	if tree.Broken {
		panic(reported{})
	}
	var f *dist.Family
	var err error
	if tree.Atoms != nil {
		atoms := l.operand(own.Atoms, l.top)
		weights := operand{atoms.each(func(expr.Node) expr.Node { return l.g.Int(1) }), tree}
		if tree.Weights != nil {
			weights = l.operand(own.Weights, l.top)
			sameShape(tree.Weights.Pos(), "a family", atoms, weights)
		}
		if f, err = l.dist.FiniteFamily(atoms.entries, weights.entries); err == nil && l.g.Op(l.settle(f.Valid())) == expr.OpFalse {
			panic(syntax.Errorf(weights.at.Pos(), "the weights of a family cannot be negative, nor all 0"))
		}
	} else {
		d := l.reals()
		if tree.Domain != nil {
			if d = l.scalarDomain(own.Domain, l.top, "a natural parameter lies in an interval"); d.integer || d.listed {
				panic(syntax.Errorf(tree.Domain.Pos(), "a natural parameter lies in an interval, but %s is not one", syntax.Quote(tree.Domain)))
			}
		}
		f, err = l.dist.PsiFamily(tree.Name.Text, d.lo, d.hi, d.ends, func(theta expr.Node) expr.Node {
			return l.number(own.Psi, l.top.with(own.Param, scalar(theta)))
		}, l.slopeAcrossBranches)
	}
	if err != nil {
		panic(syntax.Errorf(tree.Pos(), "family %s: %v", tree.Name, err))
	}
	return family{f}
}

// triedAtoms are the sizes at which the domain families tries a finite family: the least, the first with no closed smoothness, and a larger one.
var triedAtoms = []int{2, 3, 5}

func familyChoice(variable string, kind, atoms int) choice {
	c := choice{name: variable, text: dist.FamilyKinds[kind].Name, index: int64(kind), atoms: atoms}
	if atoms > 0 {
		c.text += fmt.Sprintf(" of %d atoms", atoms)
	}
	return c
}

// familyOptions are never exhaustive, since a finite family may have any number of atoms.
func familyOptions(variable string, d allFamilies) options {
	var list []choice
	for i, kind := range dist.FamilyKinds {
		switch {
		case !kind.IsIn(d.smooth):
		case kind.HasAtoms():
			list = append(list, slicex.Map(triedAtoms, func(atoms int) choice { return familyChoice(variable, i, atoms) })...)
		default:
			list = append(list, familyChoice(variable, i, 0))
		}
	}
	return options{count: len(list), at: func(rank int) choice { return list[rank] }}
}

// familyNamed returns the member of d that e writes, if there is one.
func familyNamed(variable string, d allFamilies, e syntax.Expr) []choice {
	var args []syntax.Expr
	if call, ok := e.(*syntax.Call); ok {
		e, args = call.Fun, call.Args
	}
	i := slices.IndexFunc(dist.FamilyKinds, func(k dist.FamilyKind) bool {
		return k.Name == e.String() && len(k.Params) == len(args) && k.IsIn(d.smooth)
	})
	if i < 0 {
		return nil
	}
	if !dist.FamilyKinds[i].HasAtoms() {
		return []choice{familyChoice(variable, i, 0)}
	}
	if atoms, ok := args[0].(*syntax.List); ok && len(atoms.Items) >= 2 {
		return []choice{familyChoice(variable, i, len(atoms.Items))}
	}
	return nil
}

// family makes the chosen member of the domain families, with new variables for its parameters.
func (b binding) family(c choice) (value, problem.Value) {
	kind := dist.FamilyKinds[c.index]
	args := slicex.Map(kind.Params, func(p dist.FamilyParam) array { return b.familyParameter(p, c.atoms) })
	f, err := kind.New(b.dist, slicex.Map(args, func(a array) []expr.Node { return a.entries })...)
	if err != nil {
		panic(syntax.Errorf(b.at.Pos(), "%v", err))
	}
	written := problem.Value{Text: kind.Name}
	for _, a := range args {
		written.Items = append(written.Items, b.pattern(a))
	}
	return family{f}, written
}

// familyParameter leaves out the edges of a range, at which a family would be a point or have fewer atoms.
func (b binding) familyParameter(p dist.FamilyParam, atoms int) array {
	g, name := b.g, b.name+"."+p.Name
	above := func(lo expr.Node) numbers { return b.interval(lo, g.Inf(), expr.Ends{LoOpen: true}) }
	entry := func(i int, d numbers) expr.Node { return b.scalar(fmt.Sprintf("%s[%d]", name, i+1), d) }
	switch p.Range {
	case dist.Trials:
		return scalar(b.scalar(name, b.integers(g.Int(1), g.Inf())))
	case dist.Positive:
		return scalar(b.scalar(name, above(g.Int(0))))
	case dist.Atoms:
		previous := g.NegInf() // the atoms ascend, so that they are distinct and each family is met once
		return vector(generate(atoms, func(i int) expr.Node {
			previous = entry(i, above(previous))
			return previous
		}))
	}
	return vector(generate(atoms, func(i int) expr.Node { return entry(i, above(g.Int(0))) }))
}
