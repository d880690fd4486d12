package prove

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

var (
	claimFiles = flag.String("claims", "testdata/*.claim", "the claim files of TestClaims")
	budget     = flag.Int64("budget", 0, "the work allowed for each claim")
	outlines   = flag.Bool("explain", false, "log each proof's outline")
	trace      = flag.Bool("trace", false, "log each step that the search tries")
)

func load(t testing.TB, path string, src []byte) []*instance.Claim {
	t.Helper()
	file, err := instance.Load(path, src, os.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()
}

func shapesOf(c *instance.Claim) (problems []*problem.Problem, err error) {
	shapes, _ := c.Shapes(64, rand.New(rand.NewPCG(1, 1)))
	for _, shape := range shapes {
		p, err := c.Lower(shape)
		if err != nil {
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}

func mustShapes(t testing.TB, c *instance.Claim) []*problem.Problem {
	t.Helper()
	problems, err := shapesOf(c)
	if err != nil {
		t.Fatal(err)
	}
	return problems
}

// lowered gives the shapes of the one claim in a text.
func lowered(text string) ([]*problem.Problem, error) {
	file, err := instance.Load("test.claim", []byte(text), os.ReadFile)
	if err != nil {
		return nil, err
	}
	return shapesOf(file.Claims()[0])
}

// TestClaims proves each claim that expects it, and no claim that is false or undefined.
func TestClaims(t *testing.T) {
	paths, err := filepath.Glob(*claimFiles)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no claim files: %v", err)
	}
	for _, path := range paths {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range load(t, path, src) {
			t.Run(c.Info().ID, func(t *testing.T) { checkClaim(t, c) })
		}
	}
}

const falseBudget = 1_000_000

func checkClaim(t *testing.T, c *instance.Claim) {
	expect := c.Info().Expect
	var proofs []*kernel.Proof
	for _, p := range mustShapes(t, c) {
		if *trace {
			traceSearch(t, p)
			continue
		}
		// A search for a proof of a false claim spends all that it is given.
		o := Prove(context.Background(), p, Options{Budget: cmp.Or(*budget, falseBudget*int64(boolIndex(expect == resolve.ExpectRefuted || expect == resolve.ExpectUndefined)))})
		if o.Proof == nil {
			if t.Logf("left after %dk: %s", o.Work/1000, o.Left); expect == resolve.ExpectProved || strings.Contains(o.Left, "its check") {
				t.Error("not proved")
			}
			return
		}
		proofs = append(proofs, o.Proof)
		text, _ := json.Marshal(o.Proof)
		t.Logf("proved in %dk, %d bytes: %s", o.Work/1000, len(text), o.Method)
		if *outlines {
			t.Log("\n" + strings.Join(Explain(p, o.Proof), "\n"))
		}
	}
	if expect == resolve.ExpectRefuted || expect == resolve.ExpectUndefined {
		t.Error("proved a claim that is not true")
	}
	for _, note := range c.Info().Notes {
		if value, ok := strings.CutPrefix(note, "false at "); ok && !*trace {
			checkTwin(t, c, value, proofs)
		}
	}
}

// checkTwin gives a claim's constant a value that makes it false. Then neither the claim's
// own certificates nor a search that samples do not warn may prove it.
func checkTwin(t *testing.T, c *instance.Claim, value string, proofs []*kernel.Proof) {
	twin, err := c.WithConst(value)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range mustShapes(t, twin) {
		if kernel.Check(context.Background(), p, proofs[i]) != nil && !credulously(p, (*strategy).provesAll) {
			return
		}
	}
	t.Errorf("proved with the constant %s", value)
}

func traceSearch(t *testing.T, p *problem.Problem) {
	k := kernel.New(context.Background(), p.Graph)
	s, format := newStrategy(k, p, nil), func(n node) string { return p.Graph.Format(n, p.Names()...) }
	s.trace = func(g goal, st kernel.Step) {
		var parts []string
		for _, term := range st.Terms {
			parts = append(parts, format(term))
		}
		parts = append(parts, st.Data, "|- "+format(g.Show), "|")
		for _, v := range s.variables(g) {
			parts = append(parts, format(k.Inside(p.Graph.Var(v), g.Box[v])))
		}
		for _, h := range assumed(g.Region) {
			parts = append(parts, format(h))
		}
		if st.Rule != "evident" {
			t.Logf("%6dk %2d %*s%s %.400s", k.Work()/1000, s.fuel, s.depth, "", st.Rule, strings.Join(parts, " "))
		}
	}
	_, left := s.search(cmp.Or(*budget, DefaultBudget(p)), algebraBudget)
	t.Log("left:", left)
}
