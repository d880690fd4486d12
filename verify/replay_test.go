package verify_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/verify"
)

// forge edits the claim and its digest too, so that only the mathematics can object.
func forge(r *verify.Result, from, to string) {
	r.Source = strings.Replace(r.Source, from, to, 1)
	r.Certificate.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(r.Source)))
}

func TestReplayRejectsTampering(t *testing.T) {
	options := verify.Options{Trials: 8000}
	proof := check(t, "claim c; for k in {1, 2}; for v in vector(k, [0, 1]); show tanh(v[1]) >= 0.76*v[1]", options)
	refutation := check(t, "claim c; for x in [0, 3]; assume x != 1; show x^2 <= 2*x; expect refuted", options)
	pole := check(t, "claim c; for x in [0, 1]; show 1/x > 0", options)
	tightened, err := verify.Tighten(t.Context(), parse(t, "claim c; for x in [0, 1]; const C = 1; show x - x^2 <= C"), options)
	if err != nil {
		t.Fatal(err)
	}
	atStated, err := verify.Tighten(t.Context(), parse(t, "claim c; for x in [1/2, 1]; const C = 2; show x^2 <= C*x"), options)
	if err != nil {
		t.Fatal(err)
	}
	atStated[0].Constant.Proved, atStated[0].Constant.Proofs = new("2"), atStated[0].Certificate.Proofs
	ablated := check(t, "claim c; for x in [0, 1]; assume x > 0; show 1/x > 0", verify.Options{Trials: 8000, Ablate: true})
	for name, c := range map[string]struct {
		honest verify.Result
		tamper func(r *verify.Result)
	}{
		"a false constant":   {proof, func(r *verify.Result) { forge(r, "0.76", "0.77") }},
		"a wider domain":     {proof, func(r *verify.Result) { forge(r, "[0, 1]", "[0, 2]") }},
		"one more shape":     {proof, func(r *verify.Result) { forge(r, "{1, 2}", "{1, 2, 3}") }},
		"another true claim": {proof, func(r *verify.Result) { r.Source = strings.Replace(r.Source, "{1, 2}", "{1}", 1) }},
		"a missing case":     {proof, func(r *verify.Result) { r.Certificate.Proofs = r.Certificate.Proofs[1:] }},
		"no steps":           {proof, func(r *verify.Result) { r.Certificate.Proofs[0].Proof = []byte(`{"format":1,"steps":[]}`) }},
		"no certificate":     {proof, func(r *verify.Result) { r.Certificate = nil }},
		"another id":         {proof, func(r *verify.Result) { r.ID = "d" }},
		"a true claim":       {refutation, func(r *verify.Result) { forge(r, "2*x", "3*x") }},
		"a point that holds": {refutation, func(r *verify.Result) { r.Point[0].Value.Text = "1/2" }},
		"a point outside":    {refutation, func(r *verify.Result) { r.Point[0].Value.Text = "4" }},
		"another bad point":  {refutation, func(r *verify.Result) { r.Point[0].Value.Text = "2.71" }},
		"two values": {refutation, func(r *verify.Result) {
			r.Point = append(wire.Point{{Name: "x", Value: wire.Value{Text: "1/2"}}}, r.Point...)
		}},
		"no point":              {refutation, func(r *verify.Result) { r.Point = nil }},
		"another side":          {refutation, func(r *verify.Result) { r.LHS = &wire.Enclosure{Lo: "100", Hi: "101"} }},
		"another verdict":       {refutation, func(r *verify.Result) { r.Verdict, r.OK = verify.Proved, false }},
		"a defined point":       {pole, func(r *verify.Result) { r.Point[0].Value.Text = "1" }},
		"a failure called ok":   {pole, func(r *verify.Result) { r.OK = true }},
		"a higher witness":      {tightened[0], func(r *verify.Result) { r.Constant.Witnessed = new("0.3") }},
		"a higher ruled out":    {tightened[0], func(r *verify.Result) { r.Constant.Witnessed, r.Constant.RuledOut = new("0.3"), "0.3" }},
		"a lower proved":        {tightened[0], func(r *verify.Result) { r.Constant.Proved = new("0.2") }},
		"the other direction":   {tightened[0], func(r *verify.Result) { r.Constant.Direction = wire.Larger }},
		"a turn at the stated":  {atStated[0], func(r *verify.Result) { r.Constant.Direction = wire.Larger }},
		"a turn with no proof":  {tightened[0], func(r *verify.Result) { r.Constant.Direction, r.Constant.Proved = wire.Larger, nil }},
		"another title":         {proof, func(r *verify.Result) { r.Title = "Theorem 1" }},
		"another line":          {pole, func(r *verify.Result) { r.Link = "x in [0, 1]" }},
		"another stated":        {tightened[0], func(r *verify.Result) { r.Constant.Stated = "1/8" }},
		"a bare ruled out":      {tightened[0], func(r *verify.Result) { r.Constant = &wire.Constant{Name: "C", Stated: "1", RuledOut: "2"} }},
		"a side with no link":   {refutation, func(r *verify.Result) { r.Link, r.LHS = "", &wire.Enclosure{Lo: "100", Hi: "101"} }},
		"called a survivor":     {pole, func(r *verify.Result) { r.Verdict, r.Reason, r.OK = verify.Survived, "", true }},
		"a proof with a reason": {proof, func(r *verify.Result) { r.Reason = wire.Vacuous }},
		"a misspelt ablation":   {ablated, func(r *verify.Result) { r.Ablations[0].Verdict = "Proved" }},
		"a defined ablation":    {ablated, func(r *verify.Result) { r.Ablations[0].Point[0].Value.Text = "1" }},
	} {
		r := saved(t, c.honest)
		if err := verify.Replay(t.Context(), r); err != nil {
			t.Fatalf("%s: the honest result is rejected: %v", name, err)
		}
		if c.tamper(&r); verify.Replay(t.Context(), r) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func savedResults(t *testing.T, pattern string) (results []verify.Result) {
	t.Helper()
	samples, err := filepath.Glob(filepath.Join("testdata/saved", pattern))
	if err != nil || len(samples) == 0 {
		t.Fatal("no samples", err)
	}
	for _, sample := range samples {
		file, err := os.Open(sample)
		if err != nil {
			t.Fatal(err)
		}
		read, err := wire.Read(sample, file)
		file.Close()
		if err != nil || len(read.Check.Results) == 0 {
			t.Fatal(sample, err)
		}
		results = append(results, read.Check.Results...)
	}
	return results
}

// The samples are never regenerated: each stands for the results that users have kept.
func TestSavedResultsOfEveryFormatReplay(t *testing.T) {
	for _, r := range savedResults(t, "*.json") {
		if err := verify.Replay(t.Context(), r); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
}

// Release 9fb4a5c proved these, though each is false or undefined in an edge case.
func TestSavedProofsThatMissAnEdgeCaseAreRejected(t *testing.T) {
	for _, r := range savedResults(t, "wrong/*.json") {
		if err := verify.Replay(t.Context(), r); r.Verdict != verify.Proved || err == nil || !strings.Contains(err.Error(), "the proof does not check") {
			t.Errorf("%s, saved as %s: %v", r.ID, r.Verdict, err)
		}
	}
}

func TestRulingOutAnEdgeCaseDoesNotMendAProof(t *testing.T) {
	for _, r := range savedResults(t, "check-edge-cases-format1.json") {
		var proof kernel.Proof
		if err := json.Unmarshal(r.Certificate.Proofs[0].Proof, &proof); err != nil {
			t.Fatal(err)
		}
		proof.Steps = proof.Steps[:len(proof.Steps)-1]
		cut, err := json.Marshal(proof)
		if err != nil {
			t.Fatal(err)
		}
		r.Certificate.Proofs[0].Proof = cut
		if verify.Replay(t.Context(), r) == nil {
			t.Errorf("%s replays without its last step", r.ID)
		}
	}
}

func TestReplayAcceptsASourceWhoseDefsWereRenamed(t *testing.T) {
	const lines = "claim c; for x in [0, 1]; let y = sin(x); def sin(x) = x + 10; for z in {sin(x), inf}; show y + sin(x) <= z + "
	for slack, want := range map[string]verify.Verdict{"0": verify.Refuted, "1": verify.Proved} {
		r := check(t, lines+slack, verify.Options{Trials: 2000})
		if r.Verdict != want || !strings.Contains(r.Source, "sin_def") {
			t.Fatalf("%s, from the source\n%s", r.Verdict, r.Source)
		}
		if err := verify.Replay(t.Context(), saved(t, r)); err != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestReplayReadsTheClaimsOwnNames(t *testing.T) {
	for _, text := range []string{
		"def k = 2; claim c; for x in [0, 1]; const C = k; show x <= 1 + C^2",
		"claim c; for x in [0, 1]; let y = sin(x); def sin(x) = x + 1; const C = sin(1); assume sin(x) > 1; show y <= 1 + C^2",
	} {
		results, err := verify.Tighten(t.Context(), parse(t, text), verify.Options{Trials: 2000, Ablate: true})
		if err != nil {
			t.Fatal(err)
		}
		if c := results[0].Constant; c.Proved == nil || *c.Proved != c.Stated {
			t.Fatalf("%s: the stated value is not the proved one: %+v", text, c)
		}
		if err := verify.Replay(t.Context(), saved(t, results[0])); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}
