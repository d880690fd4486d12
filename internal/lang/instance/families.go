package instance

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

var familyBuiltins = []builtin{
	named("gaussian", "the normal family with unit variance", (*dist.Builder).Gaussian),
	named("bernoulli", "the family on 0 and 1", (*dist.Builder).BernoulliFamily),
	named("rademacher", "the family on -1 and 1", (*dist.Builder).Rademacher),
	{usage: "binomial(n)", help: "the family of the number of successes in n trials", apply: func(c *call) value {
		return family{c.dist.BinomialFamily(c.numberAt(0))}
	}},
	named("poisson", "the Poisson family", (*dist.Builder).PoissonFamily),
	named("geometric", "the geometric family on 0, 1, ..., for theta < 0", (*dist.Builder).Geometric),
	named("exponential", "the family of exponential laws, for theta < 0", (*dist.Builder).ExponentialFamily),
	{usage: "gamma_family(k)", help: "the gamma family of shape k, for theta < 0", apply: func(c *call) value {
		return family{c.dist.GammaFamily(c.numberAt(0))}
	}},
	{usage: "finite_family(atoms, weights)", help: "the family on the atoms whose base measure has these weights", apply: func(c *call) value {
		f, err := c.dist.FiniteFamily(c.vectorsAt(0, 1))
		c.check(err)
		return family{f}
	}},
	{usage: "psi(F, theta)", help: "the log-partition function, summed over coordinates", apply: func(c *call) value {
		return scalar(c.familyAt(0).Psi(c.vectorAt(1)...))
	}},
	{usage: "grad_psi(F, theta)", help: "the mean of each coordinate", apply: func(c *call) value { return c.pointwiseAt(1).each(c.familyAt(0).GradPsi) }},
	{usage: "hess_psi(F, theta)", help: "the variance of each coordinate", apply: func(c *call) value { return c.pointwiseAt(1).each(c.familyAt(0).HessPsi) }},
	{usage: "smoothness(F, u, v)", least: 1, help: "the supremum of psi'' over the domain, or over the box spanned by u and v", apply: func(c *call) value {
		switch len(c.e.Args) {
		case 1:
			return scalar(c.familyAt(0).Smoothness())
		case 2:
			panic(syntax.Errorf(c.e.Pos(), "smoothness takes 1 or 3 arguments, but is given 2").WithHint("write smoothness(F) or smoothness(F, u, v)"))
		}
		return scalar(c.familyAt(0).SmoothnessOver(c.vectorsAt(1, 2)))
	}},
}

func named(name, help string, build func(*dist.Builder) *dist.Family) builtin {
	return builtin{usage: name, help: help, constant: func(l *lowering) value { return family{build(l.dist)} }}
}

func (c *call) familyAt(i int) family {
	f, ok := c.arg(i).(family)
	if !ok {
		panic(mismatch(c.arg(i), c.e.Args[i], c.name+" takes a family").WithHint("name one, such as gaussian or binomial(3), or bind one: for F in families"))
	}
	return f
}

// member lowers F(theta).
func (l *lowering) member(f family, e *syntax.Call, in *env) value {
	if len(e.Args) != 1 {
		err := syntax.Errorf(e.Pos(), "a family takes one natural parameter or one vector of them, but %s is given %d", quote(e.Fun), len(e.Args))
		panic(err.WithHint("for the usual parameters use a capital, as in Normal(mu, sigma)"))
	}
	c := &call{lowering: l, name: quote(e.Fun), e: e, in: in, args: make([]value, 1)}
	return c.coordinates(func(theta []expr.Node) *dist.Dist { return f.At(theta[0]) })
}

func (l *lowering) userFamily(tree *syntax.Family) family {
	if tree.Broken {
		panic(reported{})
	}
	var f *dist.Family
	var err error
	if tree.Atoms != nil {
		list := func(e syntax.Expr) operand {
			const rule = "atoms and weights are vectors"
			x := l.operand(e, nil, rule)
			if !x.isVector() {
				panic(mismatch(x.array, e, rule))
			}
			return x
		}
		atoms := list(tree.Atoms)
		weights := operand{atoms.each(func(expr.Node) expr.Node { return l.g.Int(1) }), tree}
		if tree.Weights != nil {
			weights = list(tree.Weights)
			sameShape(tree.Weights.Pos(), "a family", atoms, weights)
		}
		if f, err = l.dist.FiniteFamily(atoms.entries, weights.entries); err == nil && l.g.Op(l.settle(f.Valid())) == expr.OpFalse {
			panic(syntax.Errorf(weights.at.Pos(), "the weights of a family cannot be negative, nor all 0"))
		}
	} else {
		d := l.reals()
		if tree.Domain != nil {
			if d = l.scalarDomain(tree.Domain, nil, "a natural parameter lies in an interval"); d.integer || d.listed {
				panic(syntax.Errorf(tree.Domain.Pos(), "a natural parameter lies in an interval, but %s is not one", quote(tree.Domain)))
			}
		}
		f, err = l.dist.PsiFamily(tree.Name.Text, d.lo, d.hi, d.ends, func(theta expr.Node) expr.Node {
			return l.number(tree.Psi, (*env)(nil).with(symbolOf(tree.Param), scalar(theta)), "psi is a number")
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
	g, name := b.g, b.symbol.name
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
	return builtinSymbols[k.name].builtin.constant(b.lowering), problem.Value{Text: k.name}
}
