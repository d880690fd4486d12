// Package internal holds no code. Its test pins which folders may import which.
package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lemmacheck/lemmacheck/"

// floors lists the folders from the bottom up. Each may import its own floor and those below.
// All that a verdict trusts lies below propose.
var floors = [][]string{
	{"montecarlo"},
	{"internal/base"},
	{"internal/number"},
	{"internal/graph"},
	{"internal/lang"},
	{"internal/check"},
	{"internal/propose"},
	{"internal/output", "internal/input", "internal/bounds", "theory"},
	{"internal/testkit"},
}

// apart lists the packages that may import less than their floor allows, with all that they may.
var apart = map[string][]string{
	// A second reading is worth something only if it shares nothing with the first.
	"internal/check/plain": {"internal/check/plain", "internal/lang/syntax", "internal/lang/resolve", "montecarlo"},
}

func within(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func floorOf(path string) int {
	return slices.IndexFunc(floors, func(folders []string) bool { return within(path, folders) })
}

func mayImport(from, to string) bool {
	for folder, allowed := range apart {
		if within(from, []string{folder}) {
			return within(to, allowed)
		}
	}
	return floorOf(to) >= 0 && floorOf(to) <= floorOf(from)
}

func TestNothingTrustedImportsWhatOnlyProposes(t *testing.T) {
	read := 0
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		read++
		from := "internal/" + filepath.ToSlash(filepath.Dir(file))
		if floorOf(from) < 0 {
			t.Errorf("%s is on no floor", from)
		}
		for _, spec := range tree.Imports {
			to, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && !mayImport(from, to) && !within(from, []string{"internal/testkit"}) {
				t.Errorf("internal/%s imports %s", file, to)
			}
		}
		return nil
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}
