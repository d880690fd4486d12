package sample

import (
	"strings"
	"testing"
)

// MustHave fails the test for each wanted piece that a rendered text lacks.
func MustHave(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}
