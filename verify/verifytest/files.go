// Package verifytest runs lemmacheck from go test.
//
//   - [Files] and [Claims] check claims, each in a subtest.
//   - [Agrees], [AtLeast] and [AtMost] compare a Go function with a [Formula].
//   - [Families], [SmoothFamilies], [Natural] and [Simplex] are generators for
//     your own rapid property tests.
//
// The first two groups are seeded, so they give the same result on every run.
package verifytest

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

// Files checks the claims in the files and folders that match the patterns, which are
// those of [filepath.Glob]. It is [Claims] with seed 1, as in lemmacheck check.
// The test fails if a file has an error, if a pattern matches nothing, or if there is no claim.
func Files(t testing.TB, patterns ...string) {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := expand(pattern)
		if err != nil {
			t.Error(err)
			return
		}
		paths = append(paths, matches...)
	}
	claims, err := theory.Load(paths...)
	if err != nil {
		t.Error(err)
		return
	}
	Claims(t, claims, verify.Options{Seed: 1})
}

// expand leaves out hidden files, as a shell does: editors and macOS leave such copies about.
func expand(pattern string) (paths []string, err error) {
	matches, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", pattern, err)
	}
	hidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
	for _, path := range matches {
		if hidden(pattern) || !hidden(path) {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %q; a test runs in the folder of its package", pattern)
	}
	return paths, nil
}

// Claims checks each claim against its expect line. If t is a [*testing.T], each is a
// subtest named by its id, so go test -run can pick one. A failure gives the point, both
// sides, a witness line to paste into the claim, and the command that repeats it.
// The test also fails if there is no claim.
func Claims(t testing.TB, claims []*theory.Claim, options verify.Options) {
	t.Helper()
	if len(claims) == 0 {
		t.Error("there is no claim to check; one starts with a line such as: claim my_lemma")
	}
	for _, claim := range claims {
		if parent, ok := t.(*testing.T); ok {
			parent.Run(claim.ID(), func(t *testing.T) {
				t.Helper()
				checkClaim(t, claim, options)
			})
		} else {
			checkClaim(t, claim, options)
		}
	}
}

func checkClaim(t testing.TB, claim *theory.Claim, options verify.Options) {
	t.Helper()
	results, err := verify.Check(context.Background(), []*theory.Claim{claim}, options)
	if err != nil {
		t.Error(err)
		return
	}
	check := wire.Check{Kind: wire.CheckKind, Seed: options.Seed, Trials: options.Trials, Results: results}
	check.Catalog = !results[0].OK && slices.Contains(theory.Catalog(), claim)
	var page strings.Builder
	if err := report.CheckText(&page, check, report.TextOptions{}); err != nil {
		t.Error(err)
		return
	}
	// The summary after the blank line would only repeat what go test says.
	text, _, _ := strings.Cut(page.String(), "\n\n")
	if results[0].OK {
		t.Log("\n" + text)
	} else {
		t.Error("\n" + text)
	}
}
