package catalog_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/theory"
)

func findings(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// rows gives the cells, without their backquotes, of the table rows that name a claim under a heading.
func rows(t *testing.T, heading string) (table [][]string) {
	t.Helper()
	_, section, _ := strings.Cut(findings(t), "\n## "+heading)
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if strings.HasPrefix(line, "|") && claimID.MatchString(line) {
			table = append(table, strings.Split(strings.Trim(strings.ReplaceAll(line, "`", ""), "| \r\n"), " | "))
		}
	}
	if len(table) == 0 {
		t.Fatalf("the page has no table under %q", heading)
	}
	return table
}

func checkListed(t *testing.T, table [][]string, want []string) {
	t.Helper()
	var got []string
	for _, row := range table {
		got = append(got, row[0])
		if word := fault(claim(t, row[0])); row[1] != word {
			t.Errorf("%s: the page says %q, and the claim %q", row[0], row[1], word)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the page lists %v, want %v", got, want)
	}
}

func TestFindingsNameOnlyClaims(t *testing.T) { checkMentions(t, findings(t)) }

func TestFindingsListWhatCannotBeChecked(t *testing.T) {
	checkListed(t, rows(t, "What cannot be checked"), slices.Concat(statements[uncheckable], statements[vacuous]))
}

func TestFindingsGiveTrueCounterexamples(t *testing.T) {
	table := rows(t, "What fails")
	checkListed(t, table, statements[fails])
	for _, row := range table {
		t.Run(row[0], func(t *testing.T) {
			c, written, sides, repaired := claim(t, row[0]), strings.TrimPrefix(row[3], "none needed"), row[4], row[5]
			if want := strings.Join(repairs(c), ", "); repaired != want {
				t.Errorf("the page has the repair %s, want %s", repaired, want)
			}
			p, point := at(t, c, written)
			j := certify.Judge(t.Context(), p, point)
			if j.Status != certify.Fails {
				t.Fatalf("%s is no counterexample", written)
			}
			for i, figure := range strings.Split(sides, ", ") {
				if want := valueAt(t, p, point, p.Steps[j.Step].Sides[i], 4); number(t, figure) != number(t, want) {
					t.Errorf("the page gives a side as %s, want %s", figure, want)
				}
			}
		})
	}
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestFindingsListWhatHolds(t *testing.T) {
	var listed []string
	for _, row := range rows(t, "What holds\n") {
		for _, id := range claimID.FindAllString(row[2], -1) {
			listed = append(listed, id)
			c := claim(t, id)
			want := map[resolve.Expect]string{resolve.ExpectHolds: "survived", resolve.ExpectProved: "proved"}[info(c).Expect]
			if row[1] != want || standingOf(c) != holds {
				t.Errorf("%s: the page says %s, and the catalog %q, with expect %v", id, row[1], standingOf(c), info(c).Expect)
			}
		}
	}
	for _, id := range statements[fails] {
		listed = append(listed, repairs(claim(t, id))...)
	}
	for _, c := range theory.Catalog() {
		if standingOf(c) == holds && !slices.Contains(listed, c.ID()) {
			t.Errorf("the page leaves out %s", c.ID())
		}
	}
}

func TestFindingsConstantsCannotGainOnePercent(t *testing.T) {
	for _, row := range rows(t, "Sharp constants") {
		t.Run(row[0], func(t *testing.T) {
			c, printed, sharp := claim(t, row[0]), row[2], row[3]
			if want := info(c).Const.Text; printed != want {
				t.Errorf("the page has %s as printed, and the claim %s", printed, want)
			}
			stronger, err := c.WithConst(fmt.Sprintf("(%s)*(1 + sign(%[1]s - (%s))/100)", sharp, printed))
			if err != nil {
				t.Fatal(err)
			}
			checkRefuted(t, stronger)
		})
	}
}
