package dist

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// FamilyKind describes one named family. Its builtin, its checks, its
// place in the domain families and its generator are all read from here.
type FamilyKind struct {
	Name, Help string
	Params     []FamilyParam
	// Smooth says that its variance is bounded over all natural parameters.
	Smooth bool
	// InFamilies says that the domain families holds it.
	InFamilies bool
	// build takes the entries of each parameter.
	build func(b *Builder, args [][]node) (*Family, error)
}

// FamilyParam is a parameter of a family.
type FamilyParam struct {
	Name  string
	Range ParamRange
}

// ParamRange is the values that a parameter may have.
type ParamRange uint8

const (
	Trials   ParamRange = iota // a whole number, 0 or more
	Positive                   // a positive real
	Atoms                      // a vector of reals
	Weights                    // a vector with a real for each atom: none negative, and not all 0
)

// IsVector reports whether the parameter has an entry for each atom.
func (p FamilyParam) IsVector() bool { return p.Range == Atoms || p.Range == Weights }

// FamilyKinds lists the named families, in the order in which shapes try them.
var FamilyKinds = []FamilyKind{
	{
		Name: "gaussian", Help: "the normal family with unit variance",
		Smooth: true, InFamilies: true, build: ofNothing((*Builder).gaussianFamily),
	},
	{
		Name: "bernoulli", Help: "the family on 0 and 1",
		Smooth: true, InFamilies: true, build: ofNothing((*Builder).bernoulliFamily),
	},
	{
		Name: "rademacher", Help: "the family on -1 and 1",
		Smooth: true, InFamilies: true, build: ofNothing((*Builder).rademacherFamily),
	},
	{
		Name: "binomial", Help: "the family of the number of successes in n trials", Params: []FamilyParam{{"n", Trials}},
		Smooth: true, InFamilies: true, build: ofNumber((*Builder).binomialFamily),
	},
	{
		Name: "poisson", Help: "the Poisson family",
		InFamilies: true, build: ofNothing((*Builder).poissonFamily),
	},
	{
		Name: "geometric", Help: "the geometric family on 0, 1, ..., for theta < 0",
		InFamilies: true, build: ofNothing((*Builder).geometricFamily),
	},
	{
		Name: "exponential", Help: "the family of exponential laws, for theta < 0",
		InFamilies: true, build: ofNothing(func(b *Builder) *Family { return b.gammaFamily(b.one) }),
	},
	{
		Name: "gamma_family", Help: "the gamma family of shape k, for theta < 0", Params: []FamilyParam{{"k", Positive}},
		InFamilies: true, build: ofNumber((*Builder).gammaFamily),
	},
	{
		Name: "finite_family", Help: "the family on the atoms whose base measure has these weights",
		Params: []FamilyParam{{"atoms", Atoms}, {"weights", Weights}}, Smooth: true, InFamilies: true,
		build: func(b *Builder, args [][]node) (*Family, error) { return b.FiniteFamily(args[0], args[1]) },
	},
}

func ofNothing(build func(*Builder) *Family) func(*Builder, [][]node) (*Family, error) {
	return func(b *Builder, _ [][]node) (*Family, error) { return build(b), nil }
}

func ofNumber(build func(*Builder, node) *Family) func(*Builder, [][]node) (*Family, error) {
	return func(b *Builder, args [][]node) (*Family, error) { return build(b, args[0][0]), nil }
}

// HasAtoms reports whether its parameters are vectors, of any one length.
func (k FamilyKind) HasAtoms() bool { return slices.ContainsFunc(k.Params, FamilyParam.IsVector) }

// IsIn reports whether the domain families, or else smooth_families, holds it.
func (k FamilyKind) IsIn(onlySmooth bool) bool { return k.InFamilies && (k.Smooth || !onlySmooth) }

// New makes the family from the entries of each parameter. It is undefined where one is out of range.
func (k FamilyKind) New(b *Builder, args ...[]expr.Node) (*Family, error) {
	f, err := k.build(b, args)
	if err != nil {
		return nil, err
	}
	for i, p := range k.Params {
		switch name := fmt.Sprintf("the %s of %s", p.Name, k.Name); p.Range {
		case Trials:
			f.checks = append(f.checks, b.count(args[i][0], name))
		case Positive:
			f.checks = append(f.checks, b.positive(args[i][0], name))
		case Atoms, Weights: // FiniteFamily checks those that count
		}
	}
	return f, nil
}
