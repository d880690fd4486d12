package general

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
)

var update = flag.Bool("update", false, "give a plan to each stored claim that has none")

const storedPath = "testdata/plans.jsonl"

// stored is a claim with its plan, and a false claim much like it. Once a plan is released, it never changes.
type stored struct {
	Claim string       `json:"claim"`
	Twin  string       `json:"twin"`
	Plan  *reduce.Plan `json:"plan"`
}

func readStored(t *testing.T) (all []stored) {
	t.Helper()
	text, err := os.ReadFile(storedPath)
	if err != nil {
		t.Fatal(err)
	}
	var rewritten []byte
	for line := range strings.Lines(string(text)) {
		var s stored
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		if s.Plan == nil && *update {
			s.Plan = planOf(t, load(t, s.Claim)[0])
		}
		written, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		all, rewritten = append(all, s), append(append(rewritten, written...), '\n')
	}
	if *update {
		if err := os.WriteFile(storedPath, rewritten, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestStoredPlans(t *testing.T) {
	unused := reduce.Rules()
	for _, s := range readStored(t) {
		if err := reduce.Check(t.Context(), load(t, s.Claim)[0].Typed(), s.Plan); err != nil {
			t.Errorf("%v:\n%s", err, s.Claim)
		}
		for _, step := range s.Plan.Steps {
			unused = slices.DeleteFunc(unused, func(r reduce.Rule) bool { return r == step.Rule })
		}
	}
	if len(unused) > 0 {
		t.Errorf("no stored plan uses %v", unused)
	}
}
