package page

import (
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/figure"
	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

type partView struct {
	*review.Part
	Claims []claimView
}

type claimView struct {
	*review.Claim
	// Statement and Chart are nil if they cannot be made.
	Statement *mathml.Statement
	Chart     *figure.Chart
}

func partViews(parts []*review.Part) (views []partView) {
	for _, part := range parts {
		v := partView{Part: part}
		for _, c := range part.Claims {
			claim := claimView{Claim: c, Statement: typeset(c.Stated())}
			if chart, ok := figure.OfClaim(c.Result); ok {
				claim.Chart = &chart
			}
			v.Claims = append(v.Claims, claim)
		}
		views = append(views, v)
	}
	return views
}

func typeset(source string) *mathml.Statement {
	if statement, ok := mathml.Typeset(source); ok {
		return &statement
	}
	return nil
}

type verdictCount struct {
	Verdict wire.Verdict
	N       int
}

func verdictCounts(claims []*review.Claim) (counts []verdictCount) {
	n := map[wire.Verdict]int{}
	for _, c := range claims {
		n[c.Verdict]++
	}
	for _, verdict := range report.Verdicts {
		if n[verdict] > 0 {
			counts = append(counts, verdictCount{verdict, n[verdict]})
		}
	}
	return counts
}
