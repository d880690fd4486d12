package instance

import (
	"strings"
	"testing"
)

func TestWarningsOfHypotheses(t *testing.T) {
	for lines, want := range map[string]string{
		"show x <= y; assume x < 0":                     "x < 0 restricts nothing",
		"assume 0 < x, y < 1; show x < y":               "0 < x, y < 1 bounds each name on one side",
		"assume x > 0, -y <= x, y <= 2; show x < y":     "-y <= x, y <= 2 bounds each name on one side",
		"show x <= y; assume x < 0; show x < y":         "",
		"assume 0 < x; assume y < 1; show x < y":        "",
		"assume 0 < x, x < 1, 0 < y, x > y; show x < y": "",
	} {
		got := strings.Join(loadClaim(t, "claim c\nfor x, y in reals\n"+strings.ReplaceAll(lines, "; ", "\n")).Info().Warnings, "; ")
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func TestAGuessedSpaceGetsAWarningWhereANumberFitsToo(t *testing.T) {
	for formula, want := range map[string]string{
		"sum((y - m)^2)":      "h is read as a function of a vector of length d, not of a number that is added to each entry",
		"dot(y, m) + norm(m)": "",
	} {
		c := loadClaim(t, "claim c\nfor d in 2..3, y in vector(d)\nlet h(m) = "+formula+"\nshow convex(h), strongly_convex(h, 0)")
		if got := strings.Join(c.Info().Warnings, "; "); got != want {
			t.Errorf("%s: got %q, want %q", formula, got, want)
		}
	}
}
