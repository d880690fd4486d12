package catalog_test

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/testkit/reference"
	"github.com/lemmacheck/lemmacheck/theory"
)

// reading says where a claim computes a reference value.
type reading struct {
	claim, point string
	// link counts the claim's conclusions from 0, with each link of a chain as one.
	link int
	side side
	// formula, if set, is read in the claim's scope in place of a side.
	formula string
}

type side int

const (
	left side = iota
	right
)

const (
	modelM    = "n = 4, b = 2, T = 3, q = 1/3, w0 = 0, rho = 1/2, a = [3, 3, 3], slope = 0"
	modelMEnd = "n = 4, b = 2, T = 3, q = 1/3, w0 = 0, rho = 1/2, alpha = 3"
	// The samples (0, 1, 0, 0) and (0, 1, 0, 1): over a run, and by their gradients at w = 0.
	pairRun    = "n = 4, b = 2, T = 3, shared = 1, z = 0, w0 = 0, rho = 1/2, a = [3, 3, 3], slope = 0"
	pairStep   = "n = 4, b = 2, g = [0, -1, 0, 0], other = -1, alpha = 3"
	secondStep = "n = 4, b = 2, g = [0, -1, 0, -1], alpha = 3"
	// Model M on (0, 0, 1, 1), with w measured from the sample's mean.
	walk = "T = 4, bowl = 1, wave = 0, w0 = -1/2, share = 1"

	modelGRun = "T = 3, q = 1/4, eta = [1/4, 1/4, 1/4], beta = 8"
	modelG    = "n = 4, w0 = 0, " + modelGRun

	// Two values are smooth maxima. Near one, 22 digits of the argument give over 40 of the value.
	peakOrder = "3.672730708047407664953"
	peakKL    = "2.512862417252339353965"
)

// single gives the values that stand alone.
var single = map[string]reading{
	"model_m.c0":       {claim: "efld.prop1", point: modelM, formula: "m_c0(laws, places)"},
	"model_m.gen":      {claim: "efld.prop1", point: modelM},
	"model_m.prop1":    {claim: "efld.prop1", point: modelM, side: right},
	"model_m.lemma1":   {claim: "efld.lemma1", point: modelM, side: right},
	"model_m.theorem2": {claim: "efld.theorem2", point: modelM, side: right},
	"model_m.fallback": {claim: "efld.fallback", point: modelM, side: right},
	"model_m.coupled":  {claim: "efld.coupled", point: modelM, side: right},
	"model_m.prop3":    {claim: "efld.prop3", point: secondStep + ", other = 0", side: right},
	"model_m.kappa":    {claim: "efld.theorem5", point: modelMEnd + ", pf = 1/2", formula: "sqrt(redraw_size(n, q, Y, " + peakOrder + "))"},

	"const.efld.theorem1": {
		claim: "efld.theorem1.sharp", formula: "(1 + x)*exp(x)",
		point: "F = gaussian, d = 1, tA = [0], tB = [sqrt(1/8)], tB' = [0]",
	},
	// The pair (1, 0), (y, 1 - y) has KL = -log(y).
	"const.efld.prop2": {
		claim: "efld.prop2.pinsker_fixed", formula: "2*hellinger2(p, q)/sqrt(kl(p, q))",
		point: "k = 2, p = [1, 0], q = [exp(-" + peakKL + "), -expm1(-" + peakKL + ")]",
	},
	"cx.efld.example4_1.mass": {claim: "efld.example4_1", point: "g = 1, alpha = 2"},

	"model_g.gen":           {claim: "review.theorem1", point: modelG},
	"model_g.theorem1":      {claim: "review.theorem1", point: modelG, side: right},
	"model_g.theorem2":      {claim: "review.theorem2", point: modelG, side: right},
	"model_g.mi":            {claim: "review.theorem3", point: "n = 4, " + modelGRun},
	"model_g.theorem3":      {claim: "review.theorem3", point: "n = 4, " + modelGRun, side: right},
	"model_g.theorem5":      {claim: "review.theorem5_fixed", point: modelG, side: right},
	"model_g.theorem6.mi":   {claim: "review.theorem6", point: modelG + ", m = 2, guess = 0", side: right},
	"model_g.theorem6.kl":   {claim: "review.theorem6", point: modelG + ", m = 2, guess = 0", link: 1, side: right},
	"model_g.eq46":          {claim: "review.eq46", point: modelG, side: right},
	"model_g.eq47":          {claim: "review.eq47", point: modelG, side: right},
	"model_g.theorem4.tail": {claim: "review.theorem4", point: "n = 200, w0 = 0, tol = 1/4, pf = 1/2, " + modelGRun},

	// The reference has the two sides of eq. 18 the other way round.
	"cx.review.eq18.lhs": {claim: "review.eq18", point: "t = 3, q = 1/2, s = 1", side: right},
	"cx.review.eq18.rhs": {claim: "review.eq18", point: "t = 3, q = 1/2, s = 1"},
}

// paired gives the values ID.lhs and ID.rhs, which are the sides of one conclusion.
var paired = map[string]reading{
	"model_m.eq5":                {claim: "efld.eq5", point: pairRun},
	"model_m.lemma5":             {claim: "efld.lemma5", point: pairStep},
	"model_m.theorem6":           {claim: "efld.theorem6", point: modelMEnd + ", lambda = 1, theta = 1/2"},
	"model_m.theorem3.full":      {claim: "efld.theorem3.full_fixed", point: walk + ", c = 5/2"},
	"model_m.theorem3.minibatch": {claim: "efld.theorem3.minibatch", point: walk + ", c = 10, kappa = 1/2", link: 1},

	"cx.efld.prop2.pinsker":        {claim: "efld.prop2.pinsker", point: "k = 2, p = [1, 0], q = [1/4, 3/4]"},
	"cx.efld.prop3.replacement":    {claim: "efld.prop3.replacement", point: secondStep},
	"cx.efld.theorem1.local":       {claim: "efld.theorem1.local", point: "F = poisson, d = 1, tA = [-6], tB = [-4], tB' = [-4.1]"},
	"cx.efld.theorem1.factor2":     {claim: "efld.theorem1.factor2", point: "tA = 0, tB = 0, tB' = 1/4, left = 1/4, right = 0"},
	"cx.efld.theorem1.max_swap":    {claim: "efld.theorem1.max_swap", point: "tA = 0, tB = 1/8, tB' = -1/8, tm = 0"},
	"cx.efld.theorem2.adaptive":    {claim: "efld.theorem2.adaptive", point: "n = 10, q = 1/100, w0 = 1/10, rho = 1, mixed = 3, flat = 1/100"},
	"cx.efld.theorem3.full":        {claim: "efld.theorem3.full", point: "T = 1, bowl = 1, wave = 0, w0 = 0, c = 1, share = 1"},
	"cx.efld.theorem3.negative_mu": {claim: "efld.theorem3.negative_mu", point: "mu = -1/2, M = 1"},
	"cx.efld.theorem4":             {claim: "efld.theorem4", point: "T = 100, p = 1, K = 1, start = 1, alpha = 1/10"},
	"cx.review.theorem5":           {claim: "review.theorem5.local_sigma", point: "T = 10, n = 10, beta = 1/10"},
	"cx.review.eq46":               {claim: "review.eq46", point: "n = 2, T = 1, q = 1/100, eta = [1/2], beta = 4, w0 = 0"},
}

func readingOf(id string) (r reading, ok bool) {
	if r, ok = single[id]; ok {
		return r, true
	}
	if stem, isRight := strings.CutSuffix(id, ".rhs"); isRight {
		r, ok = paired[stem]
		r.side = right
		return r, ok
	}
	r, ok = paired[strings.TrimSuffix(id, ".lhs")]
	return r, ok
}

func TestReferenceValues(t *testing.T) {
	const digits = 30
	for _, want := range reference.WithPrefix("") {
		if strings.HasPrefix(want.ID, "family.") {
			continue // package dist tests these
		}
		t.Run(want.ID, func(t *testing.T) {
			r, ok := readingOf(want.ID)
			if !ok {
				t.Fatal("no claim is named for this value")
			}
			text := r.value(t, digits+2)
			got, ok := new(big.Rat).SetString(text)
			if !ok || !want.Matches(bigival.Rat(got, 256), digits) {
				t.Errorf("%s at %s gives %s, want %s", r.claim, r.point, text, want.Value)
			}
		})
	}
}

var firstShow = regexp.MustCompile(`\n *show `)

// value also checks that the point meets the claim's hypotheses.
func (r reading) value(t *testing.T, digits int) string {
	t.Helper()
	c := claim(t, r.claim)
	if r.formula != "" {
		source := c.String()
		own := strings.LastIndex(source, "claim "+r.claim) // the claims that it cites come first
		c = parse(t, source[:own+firstShow.FindStringIndex(source[own:])[1]]+r.formula+" >= 0")
	}
	p, point := at(t, c, r.point)
	var conclusions []problem.Step
	for _, step := range p.Steps {
		if step.Kind == problem.Show {
			conclusions = append(conclusions, step)
		} else if met := valueAt(t, p, point, step.Cond, 1); met != "true" {
			t.Fatalf("%s does not meet %s", r.point, step.Text)
		}
	}
	return valueAt(t, p, point, conclusions[r.link].Sides[r.side], digits)
}

// at reads a point, which is written as on a witness line and gives every variable.
func at(t *testing.T, c *theory.Claim, written string) (*problem.Problem, problem.Point) {
	t.Helper()
	var texts map[string]string
	if written != "" {
		witnesses := (*instance.Claim)(parse(t, c.String()+"\nwitness "+written)).Witnesses()
		texts = witnesses[len(witnesses)-1]
	}
	p, point, err := (*instance.Claim)(c).At(texts)
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.Index(point.Values, expr.None); i >= 0 {
		t.Fatalf("%s gives no value for %s", written, p.Vars[i].Name)
	}
	return p, point
}

func valueAt(t *testing.T, p *problem.Problem, point problem.Point, n expr.Node, digits int) string {
	t.Helper()
	values := map[expr.Node]expr.Node{}
	for i, value := range point.Values {
		values[p.Graph.Var(i)] = p.Graph.Import(point.Graph, value)
	}
	text, err := certify.Value(t.Context(), p.Graph, p.Graph.Substitute(n, values), digits)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
