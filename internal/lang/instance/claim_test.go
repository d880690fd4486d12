package instance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// steps writes the condition of each step.
func steps(t *testing.T, c *Claim, s Shape) []string {
	t.Helper()
	p, err := c.Lower(s)
	if err != nil {
		t.Fatal(err)
	}
	return slicex.Map(p.Steps, func(s problem.Step) string { return p.Graph.Format(s.Cond, p.Names()...) })
}

func shapesOf(c *Claim, limit int) ([]Shape, bool) {
	return c.Shapes(limit, rand.New(rand.NewPCG(1, 2)))
}

func TestShapes(t *testing.T) {
	for _, test := range []struct {
		lines, want string
		all         bool
	}{
		{"for n in 1..inf; show sum(1/t for t in 1..n) > 0", "", true},
		{"for n in 1..9; for x in {1, 2}; for v in vector(2, 1..n); show len(v)*x^n > 0", "", true},
		{"for d in 1..2; for v in vector(d); for i in 1..d; show v[i] > 0", "d = 1, i = 1|d = 2, i = 1|d = 2, i = 2", true},
		{"def at(v, i) = v[i]; for T in 2..3; let m = T - 1; show sum(at([1, 2], t) for t in 1..m) > 0", "T = 2|T = 3", true},
		{"for T in {3, 1}; seq w[t] = t; show w[T] > 0", "T = 3|T = 1", true},
		{"for d in 1..floor(sqrt(5)); show len([1 for i in 1..d]) > 0", "d = 1|d = 2", true},
		{"for a in {1, inf}; show a > 0", "a = 1|a = inf", true},
		{"for n in 1..5; for F in {gaussian, binomial(n)}; show psi(F, 0) > 0", "F = gaussian|F = binomial(n)", true},
		{"for d in 3..1; for v in vector(d); show norm(v) < 0", "", true},
		{"for n in 0..1; for i in 1..n; show [1][i] > 0", "n = 1, i = 1", true},
		// What is shown above an empty domain is still claimed.
		{"for n in 0..1; show n > 0; for i in 1..n; show [1][i] > 0", "n = 0|n = 1, i = 1", true},
		{"for F in smooth_families; show smoothness(F) > 0", "F = gaussian|F = bernoulli|F = rademacher|F = binomial|" +
			"F = finite_family of 2 atoms|F = finite_family of 3 atoms|F = finite_family of 5 atoms", false},
	} {
		c := loadClaim(t, "claim a\n"+strings.ReplaceAll(test.lines, ";", "\n"))
		shapes, all := shapesOf(c, 20)
		if got := strings.Join(slicex.Map(shapes, Shape.String), "|"); got != test.want || all != test.all {
			t.Errorf("%s:\ngot  %s, %v\nwant %s, %v", test.lines, got, all, test.want, test.all)
		}
		for _, shape := range shapes {
			steps(t, c, shape)
		}
	}
}

func TestShapesPastTheLimit(t *testing.T) {
	for domain, largest := range map[string]string{"1..200": "d = 200", "1..1000": "d = 256", "1..inf": "d = 256", "1..1e9": "d = 256"} {
		c := loadClaim(t, "claim a\nfor d in "+domain+"\nfor v in vector(d)\nshow norm(v) >= 0")
		shapes, all := shapesOf(c, 10)
		texts := slicex.Map(shapes, Shape.String)
		if all || len(slices.Compact(slices.Sorted(slices.Values(texts)))) != 10 || texts[4] != "d = 5" || !slices.Contains(texts, largest) {
			t.Errorf("%s: got %q, %v", domain, texts, all)
		}
	}
	// No limit makes a range with no end, or one that a real variable bounds, complete.
	for _, domain := range []string{"1..inf", "1..x"} {
		c := loadClaim(t, "claim a\nfor x in [1, 3]\nfor d in "+domain+"\nshow len([1 for i in 1..d]) > 0")
		if _, all := shapesOf(c, 1000); all {
			t.Errorf("%s is said to be covered", domain)
		}
	}
}

func TestSteps(t *testing.T) {
	for lines, want := range map[string]string{
		"for x in (0, 1]; assume x > 1/2, x != 1; show 0 < x <= 2": "0 < x and x <= 1|1/2 < x|not (x == 1)|0 < x|x <= 2",
		"for n in 1/2..inf; show n >= 1":                           "floor(n) == n and 1 <= n|1 <= n",
		"for x in [1, 0]; show x > 0":                              "false",
		"for v in vector(2); show v == [1, 2]":                     "true|v[1] == 1|v[2] == 2",
		"for x in reals; let bad = 1/0; show x > 0 or 1/x > 0":     "true|0 < x or 0 < 1/x",
		"for p in simplex(1); show p[1] > 0":                       "0 <= p[1] and p[1] <= 1 and p[1] == 1|0 < p[1]",
	} {
		c := loadClaim(t, "claim a\n"+strings.ReplaceAll(lines, ";", "\n"))
		if got := strings.Join(steps(t, c, Shape{}), "|"); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", lines, got, want)
		}
	}
}

const manyDomains = `claim a
  for F in families
  for d in 1..inf
  for t in natural(F, d)
  for A in symmetric(2)
  for r in {2, inf}
  for e in reals
  show psi(F, t) + trace(A) + norm(t, r) >= e`

func TestAtReadsWhatBindingsWrite(t *testing.T) {
	c := loadClaim(t, manyDomains)
	shapes, _ := shapesOf(c, 60)
	for _, shape := range shapes {
		p, err := c.Lower(shape)
		if err != nil {
			t.Fatal(err)
		}
		texts := generate(len(p.Vars), func(i int) string { return fmt.Sprint(i + 1) })
		point := map[string]string{}
		for _, b := range p.Bindings {
			point[b.Name] = b.Value.Write(texts)
		}
		q, pt, err := c.At(point)
		if err != nil || !slices.Equal(pt.Texts(), texts) || !slices.Equal(q.Names(), p.Names()) {
			t.Fatalf("%v: %v", point, err)
		}
	}
}

func TestAt(t *testing.T) {
	c := loadClaim(t, manyDomains)
	for want, point := range map[string]map[string]string{
		"t[1]=1 t[2]=2 t[3]=e":  {"t": "[1, 2, e]"},
		"F.n=7 e=1/2":           {"F": "binomial(7)", "e": "0.5", "d": "300", "r": "4/2"},
		"A[1, 1]=1 A[2, 1]=0":   {"A": "eye(2)"},
		"F.atoms[4]=3":          {"F": "finite_family([0, 1, 2, 3], [1, 1, 1, 1])"},
		"has no variable y":     {"y": "1"},
		"d = 0 is not in":       {"d": "0"},
		"d = 3/2 is not in":     {"d": "3/2"},
		"r = 3 is not in":       {"r": "3"},
		"is not in families":    {"F": "exp"},
		"binomial is not in":    {"F": "binomial"},
		"should have 2 numbers": {"F": "finite_family([0, 1], [1])"},
		"needs a vector of":     {"d": "2", "t": "[1]"},
		"needs a number":        {"e": "[1]"},
		"is not symmetric":      {"A": "[[1, 2], [3, 4]]"},
		"t is not defined":      {"e": "t"},
		"is never closed":       {"e": "(1"},
	} {
		p, pt, err := c.At(point)
		got := fmt.Sprint(err)
		for i, n := range pt.Values {
			if n != expr.None {
				got += " " + p.Vars[i].Name + "=" + pt.Graph.Format(n)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", point, got, want)
		}
	}
	smooth := loadClaim(t, "claim a\nfor F in smooth_families\nshow smoothness(F) < inf")
	if _, _, err := smooth.At(map[string]string{"F": "poisson"}); err == nil {
		t.Error("poisson was taken for a smooth family")
	}
}

const annotated = `def double(x) = 2*x
def other(x) = x

claim a.b "A title" # a comment
  source "A paper"
  note "one"
  note "two"
  for x, y, spare in reals
  const C = 5/2
  assume x > 0, y  >  0,
    x < y
  assume y < 9
  show C*x < y
  witness x = double(1/8), y = 1 - x
  expect refuted
`

func TestInfo(t *testing.T) {
	c := loadClaim(t, annotated)
	info := c.Info()
	got := fmt.Sprint(info.ID, info.Title, info.Source, info.Notes, info.File, info.Line, info.Expect, info.Warnings, *info.Const, info.Hypotheses, c.Witnesses())
	const want = "a.bA titleA paper[one two]test.claim4 refuted [the variable spare is never used] {C 5/2} [x > 0 y  >  0 x < y y < 9] [map[x:1/4 y:3/4]]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if want := strings.Replace(annotated, "def other(x) = x\n", "", 1); info.Text != want {
		t.Errorf("got\n%s", info.Text)
	}
}

func TestChangedClaimsKeepTheirText(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		c, err := loadClaim(t, annotated).WithConst("1 + sqrt(2)")
		want := c.Info().Hypotheses
		for range rapid.IntRange(0, len(want)).Draw(rt, "dropped") {
			i := rapid.IntRange(0, len(want)-1).Draw(rt, "index")
			if c, err = c.Without(i); err != nil {
				break
			}
			want = slices.Delete(want, i, i+1)
		}
		if err != nil {
			rt.Fatal(err)
		}
		again := loadClaim(t, c.Info().Text)
		got := steps(t, again, Shape{})
		if !slices.Equal(again.Info().Hypotheses, want) || !slices.Equal(got, steps(t, c, Shape{})) || got[len(got)-1] != "(1 + sqrt(2))*x < y" {
			rt.Fatalf("want %q, got %q from\n%s", want, got, c.Info().Text)
		}
	})
}

func TestLowerOpen(t *testing.T) {
	p, err := loadClaim(t, "claim a\nconst C = 0\nassume C > 0\nfor x in reals\nshow x <= C").LowerOpen(Shape{})
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Graph.Format(p.Steps[2].Cond, p.Names()...); got != "x <= C" || p.Vars[1].Name != "C" || len(p.Bindings) != 1 {
		t.Errorf("got %s over %v", got, p.Names())
	}
	if _, err := loadClaim(t, "claim a\nshow 1 < 2").LowerOpen(Shape{}); err == nil {
		t.Error("a claim with no const was opened")
	}
}
