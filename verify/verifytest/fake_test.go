package verifytest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// recorder is a testing.TB that keeps its failures.
type recorder struct {
	testing.TB
	failures []string
}

func (r *recorder) Helper()                           {}
func (r *recorder) Log(...any)                        {}
func (r *recorder) Logf(string, ...any)               {}
func (r *recorder) Error(args ...any)                 { r.failures = append(r.failures, fmt.Sprint(args...)) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }

func (r *recorder) String() string {
	if len(r.failures) == 0 {
		return "PASS"
	}
	return strings.Join(r.failures, "\n")
}

// expect fails t unless the text has every one of the parts.
func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
