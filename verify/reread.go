package verify

import (
	"errors"
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// The second reading of a printed point, and of the further points of a proved claim. These limits
// keep it well under a tenth of the time of the catalog; docs/verdicts.md has the figures.
var pointEffort = plain.Effort{Work: 120_000, Precise: 24}

const furtherPoints, furtherWork = 6, 80_000

// reread has the plain interpreter read all that a result asserts. A clear disagreement is a *fault.Error.
func reread(claim *resolve.Claim, r Result) error {
	err := rereadVerdict(claim, r)
	for i, a := range r.Ablations {
		// A weaker claim that has an error asserts nothing.
		if weaker, refused := claim.Without(i); refused == nil && err == nil {
			err = rereadVerdict(weaker, Result{Verdict: a.Verdict, Reason: a.Reason, Point: a.Point, Link: a.Link, LHS: a.LHS, RHS: a.RHS})
			err = placedIn("without "+a.Hypothesis, err)
		}
	}
	if err == nil {
		err = rereadSteps(claim, r.Steps)
	}
	if err == nil && r.Constant != nil {
		err = rereadConstant(claim, *r.Constant)
	}
	if err != nil {
		return &fault.Error{Cause: fmt.Sprintf("%s: %v", claim.Tree.ID, err)}
	}
	return nil
}

func rereadConstant(claim *resolve.Claim, c wire.Constant) error {
	with := func(value string, r Result) error {
		changed, err := claim, error(nil)
		if value != c.Stated { // the stated value may use the claim's own names, which WithConst cannot read
			changed, err = claim.WithConst(value)
		}
		if err == nil {
			err = rereadVerdict(changed, r)
		}
		return placedIn("with "+c.Name+" = "+value, err)
	}
	var ruledOut, proved error
	if c.RuledOut != "" {
		ruledOut = with(c.RuledOut, Result{Verdict: Refuted, Point: c.Point})
	}
	if c.Proved != nil {
		proved = with(*c.Proved, Result{Verdict: Proved})
	}
	return errors.Join(ruledOut, proved)
}

func placedIn(variant string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", variant, err)
}

func rereadVerdict(claim *resolve.Claim, r Result) error {
	for _, second := range secondReadings(claim, r) {
		if contradiction := second.Contradiction(second.first); contradiction != "" {
			return errors.New(contradiction)
		}
	}
	return nil
}

// secondReading is a reading of a point, with what the verdict says of that point.
type secondReading struct {
	plain.Reading
	first plain.Finding
}

func secondReadings(claim *resolve.Claim, r Result) (readings []secondReading) {
	first := plain.Finding{Link: r.Link}
	if r.LHS != nil && r.RHS != nil {
		first.Sides = []plain.Enclosure{plain.Enclosure(*r.LHS), plain.Enclosure(*r.RHS)}
	}
	switch {
	case r.Verdict == Proved:
		first.Status = plain.Holds
	case r.Verdict == Refuted:
		first.Status = plain.Fails
	case r.Reason == wire.Undefined:
		first.Status = plain.Undefined
	case r.Verdict == Survived || first.Sides != nil: // its point is certified only to meet the hypotheses
		first.Status = plain.Holds | plain.Fails | plain.Undefined
	}
	hasPoint := len(r.Point) > 0 || len(claim.Variables) == 0 && (r.Link != "" || r.Verdict != Inconclusive)
	if first.Status != 0 && hasPoint {
		readings = append(readings, secondReading{plain.Read(claim, r.Point.Texts(), pointEffort), first})
	}
	if r.Verdict == Proved && len(claim.Variables) > 0 {
		for _, reading := range plain.Sample(claim, furtherPoints, furtherWork) {
			readings = append(readings, secondReading{reading, plain.Finding{Status: plain.Holds}})
		}
	}
	return readings
}
