// Package examples holds only tests: they check the claim files beside them.
package examples

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

// found has, for some false claims, the link that the result must name or a part of its point.
var found = map[string]struct{ link, point string }{
	"audit.draft":       {link: "1 - x/(1 + x) <= 1 - x + x^2/2"},
	"adam.gradient_sum": {point: "T = 31"},
}

func TestExamples(t *testing.T) {
	claims, err := theory.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, claim := range claims {
		ids[claim.ID()] = true
		t.Run(claim.ID(), func(t *testing.T) {
			results, err := verify.Check(t.Context(), []*theory.Claim{claim}, verify.Options{Seed: 1, Trials: 4000})
			if err != nil {
				t.Fatal(err)
			}
			r, want := results[0], found[claim.ID()]
			if !r.OK || len(r.Warnings) > 0 {
				t.Errorf("%s, where %s is expected, at %v: %s %q", r.Verdict, r.Expect, r.Point, r.Detail, r.Warnings)
			}
			if want.link != "" && r.Link != want.link || !strings.Contains(r.Point.String(), want.point) {
				t.Errorf("%s fails at %v, want %+v", r.Link, r.Point, want)
			}
		})
	}
	for id := range found {
		if !ids[id] {
			t.Errorf("no example has the claim %s", id)
		}
	}
}

// The examples have their own tests, so the guide's code works if it is theirs.
func TestTheCIGuideQuotesTheModule(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if _, err := os.Stat("gomodule"); errors.Is(err, fs.ErrNotExist) {
		t.Skip("a downloaded module leaves out the modules inside it")
	}
	sources := read("gomodule/drift_test.go") + read("gomodule/claims/drift.claim") + read("python/test_softplus.py")
	blocks := regexp.MustCompile("(?s)```(?:go|claim|python)\n(.*?)```").FindAllStringSubmatch(read("../docs/guide-ci.md"), -1)
	if len(blocks) == 0 {
		t.Error("the guide has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(sources, block[1]) {
			t.Errorf("this is in neither examples/gomodule nor examples/python:\n%s", block[1])
		}
	}
}
