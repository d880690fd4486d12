package instance

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/testkit/chunked"
	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// files is a Reader over texts in memory.
type files map[string]string

func (f files) read(path string) ([]byte, error) {
	text, ok := f[filepath.ToSlash(path)]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

func (f files) load(path string) (*File, error) { return Load(path, []byte(f[path]), f.read) }

func loadClaim(t testing.TB, text string) *Claim {
	t.Helper()
	file, err := Load("test.claim", []byte(text), nil)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return file.Claims()[0]
}

func TestErrors(t *testing.T) {
	for _, chunk := range chunked.Read(t, "testdata/*.claim") {
		chunk.Path = filepath.ToSlash(chunk.Path)
		_, err := Load(chunk.Path, []byte(chunk.Text), files{}.read)
		list, ok := errors.AsType[syntax.ErrorList](err)
		if err != nil && !ok {
			t.Fatalf("%s:%d: %v", chunk.Path, chunk.FirstLine, err)
		}
		for _, e := range list {
			e.Cause = filepath.ToSlash(e.Cause)
		}
		chunk.Check(t, list)
		if want := err != nil && strings.HasSuffix(chunk.Path, "limits.claim"); IsLimit(err) != want {
			t.Errorf("%s:%d: IsLimit is %v", chunk.Path, chunk.FirstLine, !want)
		}
	}
}

func doubling(body string) []byte {
	text := "def f0(x) = sin(x)\n"
	for i := 1; i <= 60; i++ {
		text += fmt.Sprintf("def f%d(x) = %s\n", i, strings.ReplaceAll(body, "f", fmt.Sprint("f", i-1)))
	}
	return []byte(text + "claim a\nfor x in reals\nshow f60(x) <= 1\n")
}

func TestDefsThatDouble(t *testing.T) {
	if _, err := Load("a.claim", doubling("f(x) + f(x)"), nil); err != nil {
		t.Errorf("equal calls are not shared: %v", err)
	}
	if _, err := Load("a.claim", doubling("f(f(x))"), nil); !IsLimit(err) || !strings.HasPrefix(err.Error(), "a.claim:64:6: ") {
		t.Errorf("got %v, want a limit at the show line", err)
	}
}

func TestMixturesThatDouble(t *testing.T) {
	text := "def P0 = Normal(0, 1)\n"
	for i := range 60 {
		text += fmt.Sprintf("def P%d = mix(1/3, P%d, P%[2]d)\n", i+1, i)
	}
	if _, err := Load("a.claim", []byte(text+"claim a\nshow pdf(P60, 0) > 0"), nil); !IsLimit(err) {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestLongSeqStaysShallow(t *testing.T) {
	c := loadClaim(t, "def next(x) = max(x + 1, 0)\nclaim a\nseq w[0] = 0\nseq w[t] = next(w[t - 1])\nshow w[10000] == 10000")
	if got := steps(t, c, Shape{}); got[0] != "true" {
		t.Errorf("got %q", got)
	}
}

func TestImports(t *testing.T) {
	tree := files{
		"papers/main.claim": "def exp(x) = 0\nimport \"lib/a.claim\"\nimport \"lib\\b.claim\"\n" +
			"def twice(x) = 3*x\nclaim main\n  show exp(1) + twice(1) + four(1) + growth(0) == 8\n  show psi(coin, 0) == log(2)\n",
		"papers/lib/a.claim": "import \"../../base.claim\"\ndef four(x) = twice(twice(x))\nclaim not_imported\n  show 1 < 0\n",
		"papers/lib/b.claim": "import \"../../base.claim\"\ndef growth(x) = exp(x)\ndef spare(x) = x\nfamily coin\n  atoms [0, 1]\n",
		"base.claim":         "def twice(x) = 2*x\n",
		"cycle.claim":        "import \"other.claim\"\n",
		"other.claim":        "\nimport \"./cycle.claim\"\n",
		"clash.claim":        "import \"base.claim\"\nimport \"papers/main.claim\"\n",
	}
	file, err := tree.load("papers/main.claim")
	if err != nil || len(file.Claims()) != 1 {
		t.Fatal(err)
	}
	text := file.Claims()[0].Info().Text
	if strings.Contains(text, "spare") || strings.Contains(text, "import") {
		t.Errorf("the claim's text holds more than it needs:\n%s", text)
	}
	for _, c := range []*Claim{file.Claims()[0], loadClaim(t, text)} {
		if got := steps(t, c, Shape{}); got[0] != "true" {
			t.Errorf("got %q from\n%s", got, c.Info().Text)
		}
	}
	for path, want := range map[string]string{
		"cycle.claim": "other.claim:2:1: import cycle: cycle.claim imports other.claim imports cycle.claim",
		"clash.claim": "clash.claim:2:1: twice is defined both at base.claim:1:5 and at",
	} {
		if _, err := tree.load(path); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestIDsAreUniqueAcrossFiles(t *testing.T) {
	a, b := loadClaim(t, "claim a\nshow 1 < 2"), loadClaim(t, "claim b\nshow 1 < 2")
	if err := CheckUnique([]*Claim{a, b}); err != nil {
		t.Error(err)
	}
	if err := CheckUnique([]*Claim{a, b, loadClaim(t, "\nclaim a\nshow 1 < 2")}); err == nil || !strings.Contains(err.Error(), ":2:7: duplicate id") {
		t.Errorf("got %v", err)
	}
}

func TestExpression(t *testing.T) {
	g, nodes, dims, err := Expression("inv([[2, 0], [1, 1]])")
	if got := fmt.Sprint(slicex.Map(nodes, func(n expr.Node) string { return g.Format(n) }), dims); err != nil || got != "[1/2 0 -1/2 1] [2 2]" {
		t.Errorf("got %s, %v", got, err)
	}
	for src, want := range map[string]string{
		"x + 1": "expression:1:1: x is not defined", "gaussian": "is a family", "[1, 2][3]": "out of range", "": "the line ends",
	} {
		if _, _, _, err := Expression(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", src, err, want)
		}
	}
}

func TestFunc(t *testing.T) {
	file, err := Load("f.claim", []byte("def half(x) = x/2\ndef gap(a, b) = half(a) - b"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if g, n, arity, err := file.Func("gap"); err != nil || arity != 2 || g.Format(n, "a", "b") != "a/2 - b" {
		t.Errorf("got %v, %d, %v", n, arity, err)
	}
	if _, _, _, err := file.Func("exp"); err == nil {
		t.Error("a builtin was taken for a def")
	}
}

func TestReferenceNamesEveryBuiltin(t *testing.T) {
	page, err := os.ReadFile("../../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range Builtins() {
		if !regexp.MustCompile("`" + b.Name + "[`(]").Match(page) {
			t.Errorf("docs/language.md does not mention %s", b.Name)
		}
	}
}

// FuzzLoad checks that nothing panics, that every shape of a loaded claim lowers or gives a positioned error,
// and that the claim's own text gives the same steps.
func FuzzLoad(f *testing.F) {
	for _, pattern := range []string{"testdata/names.claim", "testdata/types.claim", "../../../verify/testdata/language/*.claim"} {
		for _, chunk := range chunked.Read(f, pattern) {
			for _, claim := range strings.Split(chunk.Text, "\nclaim ")[1:] {
				f.Add("claim " + claim)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) { exercise(t, text) })
}

func exercise(t testing.TB, text string) {
	usersFault := func(err error) bool {
		if _, ok := errors.AsType[syntax.ErrorList](err); err != nil && !ok {
			bug, _ := errors.AsType[*fault.Error](err)
			t.Fatalf("%v\nin\n%s\n%s", err, text, bug.Stack)
		}
		return err != nil
	}
	file, err := Load("fuzz.claim", []byte(text), nil)
	if usersFault(err) {
		return
	}
	for _, c := range file.Claims() {
		again := loadClaim(t, c.Info().Text)
		shapes, _ := c.Shapes(3, rand.New(rand.NewPCG(1, 1)))
		for _, shape := range shapes[:min(2, len(shapes))] {
			p, err := c.Lower(shape)
			if usersFault(err) {
				continue
			}
			if q, err := again.Lower(shape); usersFault(err) || len(q.Steps) != len(p.Steps) || len(q.Vars) != len(p.Vars) {
				t.Fatalf("%s\nis not the same claim as\n%s", text, c.Info().Text)
			}
			machine.Compile(p.Graph, slicex.Map(p.Steps, func(s problem.Step) expr.Node { return s.Cond })...)
		}
	}
}

// TestBuiltinsOnAnyArguments nests the builtins at random, which a fuzzer of bytes is slow to do.
func TestBuiltinsOnAnyArguments(t *testing.T) {
	const header = "claim a\nfor x in reals\nfor n in 0..2\nfor v in vector(n)\nfor p in simplex(2)\nfor A in psd(2)\nseq w[0] = x\nseq w[t] = w[t - 1]\n"
	leaves := strings.Fields("x x n v p A w 0 1 2 -1 1/2 inf [] [x] [x,1] 1..n (0,1) {} {1,2} gaussian poisson Normal(x,1) Poisson(2) (x>0) exp")
	rng := rand.New(rand.NewPCG(2, 2))
	var write func(depth int) string
	write = func(depth int) string {
		if depth == 0 {
			return leaves[rng.IntN(len(leaves))]
		}
		part := func() string { return write(rng.IntN(depth)) }
		b := builtins[builtinList[rng.IntN(len(builtinList))].Name]
		switch style := rng.IntN(10); {
		case style == 0:
			return "(" + part() + strings.Split("+;*;/;^;@;-;==; in ", ";")[rng.IntN(8)] + part() + ")"
		case style == 1:
			return "(" + part() + ")[" + strings.Join(generate(1+rng.IntN(2), func(int) string { return part() }), ",") + "]"
		case style == 2:
			return "[" + part() + " for x in " + part() + "]"
		case b.binder != nil && style < 8:
			return b.Name + "(" + part() + []string{" for x in ", " for x ~ "}[rng.IntN(2)] + part() + ")"
		case len(b.Params) == 0:
			return b.Name + "(" + part() + ")"
		}
		arity := max(1, len(b.Params)+rng.IntN(8)/7-rng.IntN(8)/7)
		return b.Name + "(" + strings.Join(generate(arity, func(int) string { return part() }), ", ") + ")"
	}
	for i := range 4000 {
		if e := write(1 + i%3); i%8 == 0 {
			exercise(t, header+"for y in "+e+"\nshow y == y")
		} else {
			exercise(t, header+"show "+e+" == "+e)
		}
	}
}

// BenchmarkLoad shows that the cost is linear in the number of claims: compare the times a claim.
func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		src := []byte(strings.Join(generate(n, func(i int) string {
			return fmt.Sprintf("def f%d(x) = x^2\nclaim c%[1]d\n  for d in 1..4\n  for v in vector(d)\n  show f%[1]d(norm(v)) >= 0\n", i)
		}), "\n"))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := Load("many.claim", src, nil); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/claim")
		})
	}
}
