package verifytest

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// Family is an exponential family on the line, with densities exp(x·θ - ψ(θ))·h(x).
type Family struct {
	// Name is as in the claim language: gaussian, bernoulli, rademacher, binomial,
	// poisson, geometric, exponential, gamma_family or finite_family.
	Name string
	// N is the number of trials of binomial.
	N int
	// K is the shape of gamma_family.
	K float64
	// Atoms are the support of finite_family, and Weights the values of h on them.
	Atoms, Weights []float64
}

// params are the parameters of f's kind. An unknown name has none.
func (f Family) params() []dist.FamilyParam { return f.kind().Params }

func (f Family) kind() dist.FamilyKind {
	if i := slices.IndexFunc(dist.FamilyKinds, func(k dist.FamilyKind) bool { return k.Name == f.Name }); i >= 0 {
		return dist.FamilyKinds[i]
	}
	return dist.FamilyKind{}
}

// String writes the family in the claim language. For a generated family the decimals are exact.
func (f Family) String() string {
	var args []string
	for _, p := range f.params() {
		args = append(args, [...]string{
			dist.Trials: strconv.Itoa(f.N), dist.Positive: inputs.Decimal(f.K), dist.Atoms: decimalList(f.Atoms), dist.Weights: decimalList(f.Weights),
		}[p.Range])
	}
	if args == nil {
		return f.Name
	}
	return f.Name + "(" + strings.Join(args, ", ") + ")"
}

func decimalList(v []float64) string { return "[" + strings.Join(inputs.Decimals(v), ", ") + "]" }

// familyNames lists the kinds in the domain families that are smooth, or those that are not.
// One with atoms has the most variety, so it stands twice.
func familyNames(smooth bool) (names []string) {
	for _, kind := range dist.FamilyKinds {
		if !kind.InFamilies || kind.Smooth != smooth {
			continue
		}
		if names = append(names, kind.Name); kind.HasAtoms() {
			names = append(names, kind.Name)
		}
	}
	return names
}

var (
	smoothFamilyNames = familyNames(true)
	allFamilyNames    = slices.Concat(smoothFamilyNames, familyNames(false))
)

// Families generates members of the claim language's domain families: the named ones,
// with N up to 256 and K from 2^-8 to 2^8, and finite ones with 2 to 6 ascending atoms.
func Families() *rapid.Generator[Family] {
	return generator(func(src coins) Family { return drawFamily(src, allFamilyNames) })
}

// SmoothFamilies generates those of [Families] whose variance is bounded over all θ.
func SmoothFamilies() *rapid.Generator[Family] {
	return generator(func(src coins) Family { return drawFamily(src, smoothFamilyNames) })
}

func drawFamily(src coins, names []string) Family {
	f := Family{Name: names[src.IntN(len(names))]}
	for _, p := range f.params() {
		switch p.Range {
		case dist.Trials:
			f.N = 1 + src.IntN(2<<src.IntN(8))
		case dist.Positive:
			f.K = drawShort(src, 7)
		case dist.Atoms:
			atom := [...]float64{0, -1, 1, -3, -0.25, 10}[src.IntN(6)]
			for range 2 + src.IntN(5) {
				f.Atoms, f.Weights = append(f.Atoms, atom), append(f.Weights, drawShort(src, 10))
				atom += drawShort(src, 3)
			}
		case dist.Weights: // drawn with the atoms
		}
	}
	return f
}

// drawShort is log-uniform from 2^-octaves to 2^(octaves+1). It has four bits, so that its decimal is exact.
func drawShort(src coins, octaves int) float64 {
	exponent := src.IntN(octaves+1) * (1 - 2*src.IntN(2))
	return math.Ldexp(1+float64(src.IntN(8))/8, exponent)
}

// Natural generates d natural parameters of f. Most are of about unit size; others are 0,
// or on a log scale from 2^-60 to 2^9. They are negative for geometric, exponential and gamma_family.
func Natural(f Family, d int) *rapid.Generator[[]float64] {
	if d < 1 {
		panic(fmt.Sprintf("verifytest: Natural needs at least 1 coordinate, not %d", d))
	}
	lo, hi := naturalEnds(f.kind())
	return generator(func(src coins) []float64 {
		theta := drawSizes(src, d, -60, 9)
		for i, size := range theta {
			// A finite end is never a member.
			switch away := cmp.Or(size, 1); {
			case hi < math.Inf(1):
				theta[i] = hi - away
			case lo > math.Inf(-1):
				theta[i] = lo + away
			case src.IntN(2) == 1:
				theta[i] = 0 - size
			}
		}
		return theta
	})
}

// naturalEnds are those of a kind's natural parameters, which are the same for all its own parameters. At most one is finite.
func naturalEnds(kind dist.FamilyKind) (lo, hi float64) {
	if kind.Name == "" {
		return math.Inf(-1), math.Inf(1)
	}
	g := expr.New()
	f, err := kind.New(dist.New(g), slices.Repeat([][]expr.Node{{g.Int(1)}}, len(kind.Params))...)
	if err != nil {
		panic(err)
	}
	from, to, _ := f.Domain()
	return inputs.NearestFloat(g, from), inputs.NearestFloat(g, to)
}

// drawSizes gives n numbers that are 0, or from 2^least to 2^most. Most vectors have one scale, since one extreme entry hides the others.
// The search's draws cannot serve here: rapid shrinks a value by shrinking its choices, so smaller choices must give simpler values.
func drawSizes(src coins, n, least, most int) []float64 {
	const scales = 8
	sizes, scale, mixed := make([]float64, n), src.IntN(scales), src.IntN(4) == 3
	for i := range sizes {
		if mixed {
			scale = src.IntN(scales)
		}
		switch scale {
		case 0:
			sizes[i] = [...]float64{0, 0, 0, 1, 0.5, 2, 0.25, 3}[src.IntN(8)]
		case 1, 2, 3, 4:
			sizes[i] = math.Ldexp(src.Float64(), src.IntN(4))
		case 5, 6: // down to about 1e-6
			sizes[i] = math.Ldexp(1+src.Float64(), most-1-src.IntN(most+20))
		default:
			sizes[i] = math.Ldexp(1+src.Float64(), most-1-src.IntN(most-least))
		}
	}
	return sizes
}

// Simplex generates probability vectors of length k, among them ones with zeros and with
// tiny entries. Each entry is a multiple of 2^-53, so the sum is exactly 1 in any order.
func Simplex(k int) *rapid.Generator[[]float64] {
	if k < 1 {
		panic(fmt.Sprintf("verifytest: Simplex needs at least 1 entry, not %d", k))
	}
	return generator(func(src coins) []float64 {
		return inputs.ToSimplex(drawSizes(src, k, -53, 0), inputs.Float64.SimplexUnit())
	})
}

func generator[V any](draw func(coins) V) *rapid.Generator[V] {
	return rapid.Custom(func(t *rapid.T) V { return draw(coins{t}) })
}

// coins builds uniform choices from fair bits, because rapid's own numbers crowd at 0:
// half of its floats in [0, 1] are below 1e-6.
type coins struct{ t *rapid.T }

var coin = rapid.Bool()

func (c coins) fraction(length int) float64 {
	x := 0.0
	for i := range length {
		if coin.Draw(c.t, "bit") {
			x += math.Ldexp(1, -i-1)
		}
	}
	return x
}

func (c coins) Float64() float64 { return c.fraction(52) }

// IntN spends four spare bits to keep the chances within 1/16 of equal.
func (c coins) IntN(n int) int { return int(c.fraction(bits.Len(uint(n))+4) * float64(n)) }
