package prove

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

var update = flag.Bool("update", false, "search for the proofs that "+unreleased+" lacks")

// Each file of certificates is named for the release whose checker accepted it, and never changes.
// Only unreleased does, until a release renames it.
const (
	certificateFiles = "testdata/certificates/*.json"
	unreleased       = "testdata/certificates/unreleased.json"
)

// certificate is the proof of a true claim, beside a false claim much like it.
type certificate struct {
	Claim string        `json:"claim"`
	Twin  string        `json:"twin"`
	Note  string        `json:"note,omitempty"`
	Proof *kernel.Proof `json:"proof"`
}

func storedCertificates(t *testing.T) (all []certificate) {
	t.Helper()
	paths, err := filepath.Glob(certificateFiles)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		var stored []certificate
		text, err := os.ReadFile(path)
		if err = errors.Join(err, json.Unmarshal(text, &stored)); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if *update && filepath.ToSlash(path) == unreleased {
			addProofs(t, stored)
		}
		for _, c := range stored {
			if c.Proof == nil {
				t.Fatalf("%s has no proof of %s: write one, or run this test with -update", path, c.Claim)
			}
		}
		all = append(all, stored...)
	}
	return all
}

// addProofs fills in the missing proofs, and writes the unreleased file with a line for each certificate.
func addProofs(t *testing.T, stored []certificate) {
	var lines []string
	for i := range stored {
		c := &stored[i]
		if c.Proof == nil {
			c.Proof = Prove(t.Context(), oneProblem(t, c.Claim), Options{}).Proof
		}
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(c); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, "\n"+strings.TrimSpace(line.String()))
	}
	if err := os.WriteFile(unreleased, []byte("["+strings.Join(lines, ",")+"\n]\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

// twinTrials is enough for the search to refute a twin, which is false by a visible margin or at a simple point.
const twinTrials = 5000

func TestStoredCertificates(t *testing.T) {
	unused := kernel.Signatures()
	unused[kernel.Enumeration.Rule] = ""
	for _, c := range storedCertificates(t) {
		if err := kernel.Check(t.Context(), oneProblem(t, c.Claim), c.Proof); err != nil {
			t.Errorf("%s: %v", c.Claim, err)
		}
		twin := oneProblem(t, c.Twin)
		if kernel.Check(t.Context(), twin, c.Proof) == nil {
			t.Errorf("accepted for the false claim %s", c.Twin)
		}
		found, err := search.Run(t.Context(), twin, montecarlo.Stream(1, c.Twin), search.BudgetFor(twinTrials), search.Deep)
		if err != nil || found.Counterexample == nil && found.Undefined == nil {
			t.Errorf("the twin %s is not shown to be false or undefined: %v", c.Twin, err)
		}
		for _, record := range c.Proof.Steps {
			delete(unused, record.Rule)
		}
	}
	for rule := range unused {
		t.Errorf("no stored certificate uses the rule %q: add a claim and its twin to %s", rule, unreleased)
	}
}

func TestTamperingProvesNothingFalse(t *testing.T) {
	stored := storedCertificates(t)
	var words, data []string
	var records []kernel.Record
	var twins []*problem.Problem
	for _, c := range stored {
		twins, records = append(twins, oneProblem(t, c.Twin)), append(records, c.Proof.Steps...)
	}
	for _, r := range records {
		words, data = append(words, strings.Fields(r.Terms)...), append(data, r.Data)
	}
	words = append(words, "inf", "x9", "@99", "#0", "^999999999", "psi9", "0", "1/0", "true", "if", "betai", "gamma")
	rapid.Check(t, func(t *rapid.T) {
		claim := rapid.IntRange(0, len(stored)-1).Draw(t, "claim")
		for range 10 {
			steps := slices.Clone(stored[claim].Proof.Steps)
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
				t.Fatalf("accepted %v for the false claim %s", steps, stored[claim].Twin)
			}
		}
	})
}
