package verify

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func loadOne(t testing.TB, lines string) *instance.Claim {
	t.Helper()
	file, err := instance.Load("test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()[0]
}

// A wrong lowering gives the verdict of another claim than the one that was written. Here the
// checker is given that other claim, with the text in place of the mark, and its result is read again.
func TestAWrongLoweringIsCaught(t *testing.T) {
	const score = "for t in [-1, 1]; let score(x) = $; "
	for name, c := range map[string]struct{ lines, written, lowered, want string }{
		"a proof":              {score + "show score(t + 1) == 0", "diff(logpdf(Normal(t, 1), x), t)", "0*x", "says that the claim holds"},
		"a counterexample":     {score + "show score(t + 1) == 1", "diff(-(x - t)^2/2, t)", "0*x", "score(t + 1) == 1 has the sides 0 and 1"},
		"a hypothesis":         {"for x in [0, 1]; assume $; show x < 1", "x < 1", "x <= 1", "at x = 1, the first reading says that the claim fails"},
		"a domain":             {"for x in $; show x < 1", "[0, 1)", "[0, 1]", "does not apply"},
		"an undefined point":   {"for x in [0, 1]; let y = $; show y <= 0", "xlogy(x, x)", "x*log(x)", "the claim is undefined"},
		"an end of a proof":    {"for x in [0, 1]; let y = $; show y <= x + 1", "x/x", "1", "it is undefined"},
		"a shape of a proof":   {"for d in 1..3, v in vector(d, [0, 1]); let y = $; show y <= 2", "sum(v) - v[1] + min(v)^9", "0*v[1] + if(d < 3, 2, 0)", "the claim holds"},
		"a mean":               {"for s in [1, 2]; let y = $; show y <= s", "E(x^2 for x ~ Normal(0, s))", "1.01*s^2", "has the sides"},
		"an ablation":          {"for x in [0, 2]; assume x <= 1; let y = $; show y <= 1", "min(x, 1)", "x", "without x <= 1: at"},
		"a constant's bracket": {"for x in [0, 1]; const C = 2; let y = $; show C >= 1/2 + y or x < 1 and C >= 0", "x/4", "x", "with C = "},
	} {
		written, lowered := loadOne(t, strings.Replace(c.lines, "$", c.written, 1)), loadOne(t, strings.Replace(c.lines, "$", c.lowered, 1))
		work := (*checker).checkFully
		if lowered.Info().Const != nil {
			work = (*checker).tighten
		}
		r, err := newChecker(lowered, Options{Trials: 4000, Ablate: name == "an ablation"}, make(cores, 1)).timed(t.Context(), work)
		if err != nil {
			t.Fatalf("%s: a right verdict is contradicted: %v", name, err)
		}
		err = reread(written.Resolved(), r)
		if _, ours := errors.AsType[*fault.Error](err); !ours || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an internal error with %q", name, err, c.want)
		}
	}
}

// BenchmarkReread reads again the results that "check --format json" saved in the files that REREAD matches,
// and reports at how many of the printed points it had something to say.
func BenchmarkReread(b *testing.B) {
	paths, _ := filepath.Glob(os.Getenv("REREAD"))
	if len(paths) == 0 {
		b.Skip("set REREAD to a pattern for saved results")
	}
	var results []Result
	var claims []*instance.Claim
	for _, path := range paths {
		var saved wire.Check
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &saved)
		}
		for _, r := range saved.Results {
			claim, loadErr := instance.LoadSaved(r.ID, r.Source)
			if err = errors.Join(err, loadErr); err == nil {
				results, claims = append(results, r), append(claims, claim)
			}
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		for i, r := range results {
			if err := reread(claims[i].Resolved(), r); err != nil {
				b.Error(err)
			}
		}
	}
	told := 0
	for i, r := range results {
		readings := secondReadings(claims[i].Resolved(), r)
		if len(readings) > 0 && readings[0].Tells() {
			told++
		} else if len(readings) > 0 {
			b.Logf("%s (%s): %v; %s", r.ID, r.Verdict, readings[0].May, readings[0].Abstained)
		}
	}
	b.ReportMetric(float64(told), "told")
	b.ReportMetric(float64(len(results)), "verdicts")
}
