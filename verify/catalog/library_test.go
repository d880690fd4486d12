package catalog_test

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/library"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

func TestEveryLemmaOfTheLibraryIsProvedAndReplays(t *testing.T) {
	results, err := verify.Check(t.Context(), theory.Library(), verify.Options{Seed: 1, Trials: 8000})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, r := range results {
		if !strings.HasPrefix(r.ID, library.Prefix) || r.Title == "" || seen[r.ID] || len(r.Warnings) > 0 {
			t.Errorf("%s needs a title, an id of its own that starts with %s, and no warning: %v", r.ID, library.Prefix, r.Warnings)
		}
		if seen[r.ID] = true; r.Verdict != verify.Proved {
			t.Errorf("%s is %s: %s", r.ID, r.Verdict, r.Detail)
		}
		for _, s := range r.Steps {
			if s.Verdict != verify.Proved {
				t.Errorf("%s: %s is %s: %s", r.ID, s.Text, s.Verdict, s.Detail)
			}
		}
		if err := verify.Replay(t.Context(), r); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
}
