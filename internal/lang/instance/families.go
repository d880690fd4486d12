package instance

import (
	"fmt"
	"slices"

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

var familyBuiltins = []builtin{
	named("gaussian", "the normal family with unit variance", (*dist.Builder).Gaussian),
	named("bernoulli", "the family on 0 and 1", (*dist.Builder).BernoulliFamily),
	named("rademacher", "the family on -1 and 1", (*dist.Builder).Rademacher),
	row(sig("binomial", givesFamily, term.ANumber.Named("n")), "the family of the number of successes in n trials", func(c *call) value {
		return family{c.dist.BinomialFamily(c.numberAt(0))}
	}),
	named("poisson", "the Poisson family", (*dist.Builder).PoissonFamily),
	named("geometric", "the geometric family on 0, 1, ..., for theta < 0", (*dist.Builder).Geometric),
	named("exponential", "the family of exponential laws, for theta < 0", (*dist.Builder).ExponentialFamily),
	row(sig("gamma_family", givesFamily, term.ANumber.Named("k")), "the gamma family of shape k, for theta < 0", func(c *call) value {
		return family{c.dist.GammaFamily(c.numberAt(0))}
	}),
	row(sig("finite_family", term.Paired(term.Family), term.Entries.Named("atoms"), term.Entries.Named("weights")),
		"the family on the atoms whose base measure has these weights", func(c *call) value {
			f, err := c.dist.FiniteFamily(c.vectorAt(0), c.vectorAt(1))
			c.check(err)
			return family{f}
		}),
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
}

func smoothnessSort(t *term.Typing) term.Sort {
	switch len(t.Args) {
	case 2:
		t.Fail(syntax.Errorf(t.At, "smoothness takes 1 or 3 arguments, but is given 2").WithHint("write smoothness(F) or smoothness(F, u, v)"))
	case 3:
		return term.Paired(term.Number)(t)
	}
	return term.Of(term.Number)
}

func named(name, help string, build func(*dist.Builder) *dist.Family) builtin {
	return row(sig(name, givesFamily), help, func(c *call) value { return family{build(c.dist)} })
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

// familyKind is one kind of member of the domain families. Its parameters are variables.
type familyKind struct {
	name       string
	parameters int
	smooth     bool
}

const finiteFamily = "finite_family"

var (
	familyKinds = []familyKind{
		{"gaussian", 0, true}, {"bernoulli", 0, true}, {"rademacher", 0, true}, {"binomial", 1, true},
		{"poisson", 0, false}, {"geometric", 0, false}, {"exponential", 0, false}, {"gamma_family", 1, false},
		{finiteFamily, 2, true},
	}
	triedAtoms = []int{2, 3, 5}
)

func familyChoice(variable string, kind, atoms int) choice {
	c := choice{name: variable, text: familyKinds[kind].name, index: int64(kind), atoms: atoms}
	if atoms > 0 {
		c.text += fmt.Sprintf(" of %d atoms", atoms)
	}
	return c
}

// familyOptions are never exhaustive, since a finite family may have any number of atoms.
func familyOptions(variable string, d allFamilies) options {
	var list []choice
	for i, kind := range familyKinds {
		switch {
		case kind.name == finiteFamily:
			list = append(list, mapped(triedAtoms, func(atoms int) choice { return familyChoice(variable, i, atoms) })...)
		case kind.smooth || !d.smooth:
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
	i := slices.IndexFunc(familyKinds, func(k familyKind) bool {
		return k.name == e.String() && k.parameters == len(args) && (k.smooth || !d.smooth)
	})
	if i < 0 {
		return nil
	}
	if familyKinds[i].name != finiteFamily {
		return []choice{familyChoice(variable, i, 0)}
	}
	if atoms, ok := args[0].(*syntax.List); ok && len(atoms.Items) >= 2 {
		return []choice{familyChoice(variable, i, len(atoms.Items))}
	}
	return nil
}

// bind makes a family of this kind, with new variables for its parameters.
func (k familyKind) bind(b binding, size int) (value, problem.Value) {
	g, name := b.g, b.symbol.Name
	above := func(lo expr.Node) numbers { return b.interval(lo, g.Inf(), expr.Ends{LoOpen: true}) }
	written := func(parameters ...array) problem.Value {
		return problem.Value{Text: k.name, Items: mapped(parameters, b.pattern)}
	}
	switch k.name {
	case "binomial":
		n := b.scalar(name+".n", b.integers(g.Int(1), g.Inf()))
		return family{b.dist.BinomialFamily(n)}, written(scalar(n))
	case "gamma_family":
		shape := b.scalar(name+".k", above(g.Int(0)))
		return family{b.dist.GammaFamily(shape)}, written(scalar(shape))
	case finiteFamily:
		previous := g.NegInf() // the atoms ascend, so that they are distinct and each family is met once
		atoms := generate(size, func(i int) expr.Node {
			previous = b.scalar(fmt.Sprintf("%s.atoms[%d]", name, i+1), above(previous))
			return previous
		})
		weights := generate(size, func(i int) expr.Node { return b.scalar(fmt.Sprintf("%s.weights[%d]", name, i+1), above(g.Int(0))) })
		f, err := b.dist.FiniteFamily(atoms, weights)
		if err != nil {
			panic(syntax.Errorf(b.symbol.Declared(), "%v", err))
		}
		return family{f}, written(vector(atoms), vector(weights))
	}
	return builtins[k.name].apply(&call{lowering: b.lowering}), problem.Value{Text: k.name}
}
