package prove

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

var update = flag.Bool("update", false, "add the missing samples to testdata/certificates.json")

func oneProblem(t testing.TB, body string) *problem.Problem {
	t.Helper()
	problems, err := lowered("claim sample\n" + strings.ReplaceAll(body, "; ", "\n") + "\n")
	if err != nil || len(problems) != 1 {
		t.Fatalf("%s: %d shapes, %v", body, len(problems), err)
	}
	return problems[0]
}

// samples pairs true claims, whose certificates are stored, with false ones much like them.
var samples = map[string]string{
	"for p, q in simplex(3); show hellinger2(p, q) <= kl(p, q)/2":                   "for p, q in simplex(3); show hellinger2(p, q) <= kl(p, q)/4",
	"for x in [1, inf); show ceil(x) <= 2*x":                                        "for x in [0.4, inf); show ceil(x) <= 2*x",
	"for a in [0, 9]; show integral(t for t in [0, a]) == a^2/2":                    "for a in [0, 9]; show integral(t for t in [0, a]) == a^2/3",
	"for x in (-inf, 1.79]; show exp(x) <= 1 + x + x^2":                             "for x in (-inf, 1.8]; show exp(x) <= 1 + x + x^2",
	"for x in reals; show cosh(x) <= exp(x^2/2)":                                    "for x in reals; show cosh(x) < exp(x^2/2)",
	"for x in (0, inf); show 1 - normcdf(x) <= normpdf(x)/x":                        "for x in [0, inf); show 1 - normcdf(x) <= normpdf(x)/x",
	"for x in [-1, 1]; show abs(tanh(x)) >= tanh(1)*abs(x)":                         "for x in [-1, 1.001]; show abs(tanh(x)) >= tanh(1)*abs(x)",
	"for x in [-9, 9]; show x*sigmoid(x) >= -0.2785":                                "for x in [-9, 9]; show x*sigmoid(x) >= -0.2784",
	"for n in 1..30; for k in 1..n; show choose(n, k) >= (n/k)^k":                   "for n in 1..30; for k in 1..n; show choose(n, k) > (n/k)^k",
	"for p in [0, 1]; for t in reals; show log(1 - p + p*exp(t)) <= p*t + t^2/8":    "for p in [0, 1]; for t in reals; show log(1 - p + p*exp(t)) <= p*t + t^2/8.001",
	"for x, y in (0, inf); assume x <= y; show log(y) - log(x) <= (y - x)/x":        "for x, y in (0, inf); assume x <= y; show log(y) - log(x) < (y - x)/x",
	"for p, q in (0, 1); show 2*(p - q)^2 <= kl(Bernoulli(p), Bernoulli(q))":        "for p, q in (0, 1); show 2.001*(p - q)^2 <= kl(Bernoulli(p), Bernoulli(q))",
	"for x, a, b in [0, inf); assume x <= a + b*sqrt(x); show x <= 2*a + b^2":       "for x, a, b in [0, inf); assume x <= a + b*sqrt(x); show x <= a + b^2",
	"for n in 1..inf; show sum(1/(t*(t + 1)) for t in 1..n) == n/(n + 1)":           "for n in 1..inf; show sum(1/(t*(t + 1)) for t in 2..n) == n/(n + 1)",
	"for x in (0, 1); show -x*log(x) <= 1/e; show (1 + x)^(1/x) < e; show x^x <= 1": "for x in (0, 1); show -x*log(x) < 1/e; show (1 + x)^(1/x) < e; show x^x <= 1",
}

// storedProofs are certificates of format 1, which every later version must accept.
func storedProofs(t *testing.T) map[string]*kernel.Proof {
	const path = "testdata/certificates.json"
	proofs := map[string]*kernel.Proof{}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &proofs)
	}
	if *update {
		for claim := range samples {
			if proofs[claim] == nil {
				proofs[claim] = Prove(context.Background(), oneProblem(t, claim), Options{}).Proof
			}
		}
		text, _ = json.Marshal(proofs)
		err = os.WriteFile(path, []byte(strings.ReplaceAll(string(text), `]},"`, "]},\n\"")+"\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return proofs
}

func TestStoredCertificates(t *testing.T) {
	proofs := storedProofs(t)
	for claim, twin := range samples {
		if err := kernel.Check(context.Background(), oneProblem(t, claim), proofs[claim]); err != nil {
			t.Errorf("%s: %v", claim, err)
		}
		if kernel.Check(context.Background(), oneProblem(t, twin), proofs[claim]) == nil {
			t.Errorf("accepted for the false claim %s", twin)
		}
	}
}

func TestTamperingProvesNothingFalse(t *testing.T) {
	proofs := storedProofs(t)
	var claims, words, data []string
	var records []kernel.Record
	for claim := range samples {
		claims = append(claims, claim)
	}
	slices.Sort(claims)
	twins := map[string]*problem.Problem{}
	for _, claim := range claims {
		twins[claim], records = oneProblem(t, samples[claim]), append(records, proofs[claim].Steps...)
	}
	for _, r := range records {
		words, data = append(words, strings.Fields(r.Terms)...), append(data, r.Data)
	}
	words = append(words, "inf", "x9", "@99", "#0", "^999999999", "psi9", "0", "1/0", "true", "if", "betai", "gamma")
	rapid.Check(t, func(t *rapid.T) {
		claim := rapid.SampledFrom(claims).Draw(t, "claim")
		for range 10 {
			steps := slices.Clone(proofs[claim].Steps)
			i := rapid.IntRange(0, len(steps)-1).Draw(t, "step")
			switch terms := strings.Fields(steps[i].Terms); rapid.IntRange(0, 4).Draw(t, "edit") {
			case 0:
				steps = slices.Delete(steps, i, rapid.IntRange(i+1, len(steps)).Draw(t, "end"))
			case 1:
				steps[i] = rapid.SampledFrom(records).Draw(t, "record")
			case 2:
				steps[i].Data = rapid.SampledFrom(data).Draw(t, "data")
			case 3:
				steps[i].Rule = rapid.SampledFrom(records).Draw(t, "rule").Rule
			default:
				terms = append(terms, "")
				terms[rapid.IntRange(0, len(terms)-1).Draw(t, "at")] = rapid.SampledFrom(words).Draw(t, "word")
				steps[i].Terms = strings.Join(terms, " ")
			}
			if kernel.Check(context.Background(), twins[claim], &kernel.Proof{Format: kernel.Format, Steps: steps}) == nil {
				t.Fatalf("accepted %v for the false claim %s", steps, samples[claim])
			}
		}
	})
}

func TestMalformedCertificates(t *testing.T) {
	p := oneProblem(t, "for x in [0, 1]; show x*(1 - x) <= 1/3")
	after := func(steps ...kernel.Record) *kernel.Proof {
		return &kernel.Proof{Format: kernel.Format, Steps: append([]kernel.Record{{Rule: "evident"}}, steps...)}
	}
	tree := Prove(context.Background(), p, Options{}).Proof.Steps[1]
	for cause, proof := range map[string]*kernel.Proof{
		"no certificate":      nil,
		"format 2":            {Format: 2},
		"leaves a goal open":  after(),
		"past its last goal":  after(tree, tree),
		"no such rule":        after(kernel.Record{Rule: "trust"}),
		"do not show":         after(kernel.Record{Rule: "evident"}),
		"leaves a box out":    after(kernel.Record{Rule: "bisect", Data: "aaa"}),
		"past its last leaf":  after(kernel.Record{Rule: "bisect", Data: tree.Data + "."}),
		"unknown variable":    after(kernel.Record{Rule: "have", Terms: "x7 0 le"}),
		"wrong kind":          after(kernel.Record{Rule: "cases", Terms: "x0"}),
		`cannot read "1e9999`: after(kernel.Record{Rule: "through", Terms: "1e999999999"}),
		`cannot read "+"`:     after(kernel.Record{Rule: "through", Terms: "x0 +"}),
		"not a small finite":  {Format: kernel.Format, Steps: []kernel.Record{kernel.Enumeration}},
	} {
		if err := kernel.Check(context.Background(), p, proof); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func TestCancellationStopsTheSearchAndTheCheck(t *testing.T) {
	p := oneProblem(t, "for x in reals; show cosh(x) <= exp(x^2/2)")
	proof := Prove(context.Background(), p, Options{}).Proof
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if Prove(ctx, p, Options{}).Proof != nil || kernel.Check(ctx, p, proof) == nil {
		t.Error("went on after its context was cancelled")
	}
}

func TestExplain(t *testing.T) {
	for claim, want := range map[string]string{
		"for x in [0, pi/2]; show 2/pi*x <= sin(x)":                              "the difference is concave in x on [0, pi/2], and 0 at both ends",
		"for p, q in (0, 1); show 2*(p - q)^2 <= kl(Bernoulli(p), Bernoulli(q))": "convex in p on (0, 1), and it and its derivative vanish at p = q",
		"for x in [1, inf); show ceil(x) <= 2*x":                                 "as its argument minus u1, for any u1 in [0, 1)",
	} {
		p := oneProblem(t, claim)
		got := strings.Join(Explain(p, Prove(context.Background(), p, Options{}).Proof), "\n")
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant a line with %q", got, want)
		}
	}
}

func TestLeftNamesTheStepAndThePlace(t *testing.T) {
	p := oneProblem(t, "for x in [-9, 9]; show x <= 9; show x*sigmoid(x) >= -0.278464542761")
	o := Prove(context.Background(), p, Options{})
	if want := "x*sigmoid(x) >= -0.278464542761, near x = -1.28"; o.Left != want || len(o.Suspects) == 0 {
		t.Errorf("left %q with %d suspects, want %q and a suspect", o.Left, len(o.Suspects), want)
	}
}

func TestTinyConstantsAreNotZero(t *testing.T) {
	proof := &kernel.Proof{Format: kernel.Format, Steps: []kernel.Record{{Rule: "evident"}, {Rule: "evident"}}}
	if kernel.Check(context.Background(), oneProblem(t, "for x in (0, 1); show x > 1/2^1600"), proof) == nil {
		t.Error("took 2^-1600 for 0")
	}
	if err := kernel.Check(context.Background(), oneProblem(t, "for x in (0, 1); show x > -1/2^1600"), proof); err != nil {
		t.Error(err)
	}
}
