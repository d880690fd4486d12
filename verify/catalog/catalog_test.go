// Package catalog_test tests the built-in claims: that they cover both papers, agree with
// the reference values, and are described truly by docs/findings.md.
package catalog_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

// standing is what the catalog says of a statement.
type standing string

const (
	holds       standing = "holds"
	fails       standing = "fails"
	uncheckable standing = "uncheckable"
	vacuous     standing = "vacuous"
)

// statements lists those of the papers, and our main repairs and additions.
var statements = map[standing][]string{
	holds: slices.Concat(
		ids("efld", `example4_2 example_b1 example_b2 example_b3 prop1 prop2.kl eq5 lemma4 lemma4.eq20 prop3
			lemma5 lemma1 lemma2 lemma3 lemma6 remark4_5 lemma8 theorem6 theorem1 theorem2 lemma7 theorem3.minibatch
			example4_1_fixed prop2.pinsker_fixed theorem1.sharp fallback coupled unconditional theorem3.full_fixed
			theorem4_fixed lemma2.one_dim lemma3.one_dim`),
		ids("review", `theorem1 theorem2 eq19 eq26 eq27 eq37 eq39 eq40 eq41 eq43 theorem6 eq45 eq47 theorem3
			theorem5_fixed eq46_fixed comparison`)),
	fails: slices.Concat(
		ids("efld", `smoothness example4_1 prop2.pinsker prop3.replacement theorem1.eq11 theorem1.local
			theorem2.adaptive theorem3.full theorem3.sqrt_2kappa theorem4 experiments.alpha theorem1.factor2
			theorem1.max_swap theorem2.batch_factor lemma7.sinh theorem3.negative_mu theorem4.c3`),
		ids("review", "eq4 theorem5.local_sigma eq46 eq18 eq31 eq34")),
	uncheckable: slices.Concat(ids("efld", "theorem5 remark4_4 remark4_6"), ids("review", "eq6 theorem4 eq20 eq22 eq23")),
	vacuous:     ids("review", "theorem5 eq25 eq42"),
}

func ids(paper, names string) (full []string) {
	for name := range strings.FieldsSeq(names) {
		full = append(full, paper+"."+name)
	}
	return full
}

func info(c *theory.Claim) resolve.Info { return (*instance.Claim)(c).Info() }

func claim(t *testing.T, id string) *theory.Claim {
	t.Helper()
	for _, c := range theory.Catalog() {
		if c.ID() == id {
			return c
		}
	}
	t.Fatalf("the catalog has no claim %s", id)
	return nil
}

var claimID = regexp.MustCompile(`\b(?:efld|review)(?:\.\w+)+`)

func fault(c *theory.Claim) string     { return info(c).Marks.Fault }
func repairs(c *theory.Claim) []string { return info(c).Marks.Repairs }

func standingOf(c *theory.Claim) standing {
	if info(c).Expect == resolve.ExpectRefuted {
		return fails
	}
	if word := fault(c); word != "" {
		return standing(word)
	}
	return holds
}

func TestEveryStatementIsInTheCatalog(t *testing.T) {
	for want, listed := range statements {
		for _, id := range listed {
			if got := standingOf(claim(t, id)); got != want {
				t.Errorf("%s: the catalog says %q, want %q", id, got, want)
			}
		}
	}
	for _, c := range theory.Catalog() {
		if got := standingOf(c); got != holds && !slices.Contains(statements[got], c.ID()) {
			t.Errorf("%s: the catalog says %q, and it is not listed so here", c.ID(), got)
		}
	}
}

func TestClaimsAreDescribed(t *testing.T) {
	const longestTitle = 44
	for _, c := range theory.Catalog() {
		about := info(c)
		if length := utf8.RuneCountInString(about.Title); length == 0 || length > longestTitle {
			t.Errorf("%s: the title has %d characters, want 1 to %d", about.ID, length, longestTitle)
		}
		if !strings.Contains(about.Source, "EFLD") && !strings.Contains(about.Source, "Review") {
			t.Errorf("%s: the source %q names neither paper", about.ID, about.Source)
		}
		if len(about.Warnings) > 0 {
			t.Errorf("%s: %q", about.ID, about.Warnings)
		}
		if about.Paper == nil || about.Paper.Version == "" {
			t.Errorf("%s: its file names no paper with a version", about.ID)
		}
		m := about.Marks
		checkMentions(t, strings.Join(slices.Concat(about.Notes, []string{m.Why, m.Effect}), "\n"))
		for _, id := range slices.Concat(m.Repairs, m.Needs) {
			claim(t, id)
		}
	}
}

// checkMentions fails on an id that is not in the catalog. Training judges efld.exp.*.
func checkMentions(t *testing.T, text string) {
	t.Helper()
	for _, id := range claimID.FindAllString(text, -1) {
		if !strings.HasPrefix(id+".", "efld.exp.") {
			claim(t, id)
		}
	}
}

func TestFalseClaimsNameTheirFaultAndRepair(t *testing.T) {
	for _, id := range statements[fails] {
		c := claim(t, id)
		if word := fault(c); !slices.Contains([]string{"misprint", "error", "step", "reading"}, word) {
			t.Errorf("%s: the fault is %q, want misprint, error, step or reading", id, word)
		}
		if len(repairs(c)) == 0 {
			t.Errorf("%s: no repair is named", id)
		}
		for _, repair := range repairs(c) {
			if got := standingOf(claim(t, repair)); got != holds {
				t.Errorf("%s: of its repair %s the catalog says %q", id, repair, got)
			}
		}
	}
}

func checkRefuted(t *testing.T, c *theory.Claim) {
	t.Helper()
	results, err := verify.Check(t.Context(), []*theory.Claim{c}, verify.Options{Seed: 1, Trials: 100_000})
	if err != nil {
		t.Fatal(err)
	}
	if got := results[0].Verdict; got != verify.Refuted {
		t.Errorf("%s, want refuted:\n%s", got, c)
	}
}

// A model on which the left side were always 0, or the right side infinite, would check nothing.
func TestTheoremsFailWithASmallerBound(t *testing.T) {
	divisors := map[string]string{
		"efld.prop1": "2", "efld.eq5": "2", "efld.lemma5": "3", "efld.lemma1": "10", "efld.theorem2": "10",
		"efld.theorem2.adaptive_fixed": "20", "efld.fallback": "10", "efld.coupled": "10", "efld.unconditional": "2",
		"efld.unconditional.step": "2", "efld.theorem3.full_fixed": "3", "efld.theorem3.minibatch": "10",
		"efld.theorem4_fixed": "2", "efld.theorem6": "3",
		"review.theorem1": "2", "review.theorem2": "2", "review.theorem3": "3", "review.eq19": "10",
		"review.theorem4": "1000", "review.eq20": "1000", "review.theorem6": "2", "review.theorem5_fixed": "2",
		"review.eq25": "2", "review.eq42": "2", "review.eq46_fixed": "2", "review.eq47": "2",
	}
	firstBound := regexp.MustCompile(`\n *show .*? <=? `)
	nextLink := regexp.MustCompile(` (<=?|==) |\n|$`)
	for id, divisor := range divisors {
		t.Run(id, func(t *testing.T) {
			source := claim(t, id).String()
			at := firstBound.FindStringIndex(source)[1]
			// Only that conclusion is kept, so that no other can be the one to fail.
			bound := nextLink.Split(source[at:], 2)[0]
			checkRefuted(t, parse(t, source[:at]+"("+bound+")/"+divisor))
		})
	}
}

// Theorem 5's chance is too small to pass any share of pf, so its constant is shrunk instead.
func TestTailBoundFailsWithASmallerConstant(t *testing.T) {
	source := claim(t, "efld.theorem5").String()
	tailOnly, err := parse(t, source[:strings.LastIndex(source, "show ")]).WithConst("1/10")
	if err != nil {
		t.Fatal(err)
	}
	checkRefuted(t, tailOnly)
}

func parse(t *testing.T, source string) *theory.Claim {
	t.Helper()
	claims, err := theory.Parse("test.claim", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return claims[len(claims)-1]
}
