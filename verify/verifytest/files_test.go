package verifytest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/verify/verifytest"
)

func TestFiles(t *testing.T) { verifytest.Files(t, "testdata/t*.claim", "testdata/defs.claim") }

func TestFilesReportsFaults(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"bad.claim": "claim c\nfor x in reals\nshow 2x > 0\n", "._bad.claim": "\x00\x05"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		patterns []string
		want     string
	}{
		{nil, "there is no claim"},
		{[]string{"testdata/defs.claim"}, "there is no claim"},
		{[]string{"testdata/true.claim", "nowhere/*.claim"}, `no file matches "nowhere/*.claim"`},
		{[]string{"["}, "syntax error in pattern"},
		{[]string{filepath.Join(folder, "*.claim")}, "bad.claim:3:7"},
		{[]string{"testdata"}, "witness n = 1"},
	} {
		var r recorder
		verifytest.Files(&r, test.patterns...)
		if expect(t, r.String(), test.want); len(r.failures) != 1 || strings.Contains(r.String(), "._bad") {
			t.Errorf("%q gave %q, want one failure", test.patterns, r.failures)
		}
	}
}

// A real *testing.T cannot fail without failing this test, so it runs in a process of its own.
func TestEachClaimIsASubtest(t *testing.T) {
	const variable = "VERIFYTEST_CHILD"
	if os.Getenv(variable) != "" {
		verifytest.Files(t, "testdata/*.claim")
		return
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run", t.Name()+"/(square|log)")
	child.Env = append(os.Environ(), variable+"=1")
	out, err := child.CombinedOutput()
	if err == nil || strings.Contains(string(out), "known_to_be_false") {
		t.Errorf("want a failed run of two subtests, got %v:\n%s", err, out)
	}
	expect(t, string(out), "--- FAIL: "+t.Name()+"/square_grows", "--- PASS: "+t.Name()+"/log_below_line", "files_test.go:",
		"witness n = 1", "--claim square_grows --seed 1")
}

func TestWhatEachPackageLinks(t *testing.T) {
	const module = "github.com/lemmacheck/lemmacheck/"
	for pkg, banned := range map[string][]string{
		"verify":            {"gorgonia", "pgregory.net/rapid", "\ntesting\n"},
		"verify/verifytest": {"gorgonia"},
	} {
		out, err := exec.Command("go", "list", "-deps", module+pkg).Output()
		if err != nil {
			t.Fatal(err)
		}
		expect(t, string(out), module+"internal/check/certify")
		for _, name := range banned {
			if strings.Contains(string(out), name) {
				t.Errorf("%s links %q", pkg, name)
			}
		}
	}
}
