package prove

import (
	"context"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

func oneProblem(t testing.TB, body string) *problem.Problem {
	t.Helper()
	problems, err := lowered("claim sample\n" + strings.ReplaceAll(body, "; ", "\n") + "\n")
	if err != nil || len(problems) != 1 {
		t.Fatalf("%s: %d shapes, %v", body, len(problems), err)
	}
	return problems[0]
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
