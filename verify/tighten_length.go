package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// A const that is a length or an index cannot be left open, as each value of it gives other variables.
// It is bracketed by checking the claim at whole values.

// lengthConst gives the stated value of a claim's const, if that is a length or an index.
func lengthConst(claim *instance.Claim) (stated int, ok bool) {
	let := claim.Resolved().Const
	if let == nil || resolve.SymbolOf(let.Name).Need == resolve.NeedNone {
		return 0, false
	}
	value, ok := constantValue(claim.Info().Const.Text)
	if !ok || !value.IsInt() || !value.Num().IsInt64() {
		return 0, false
	}
	return int(value.Num().Int64()), true
}

const (
	// lengthGrowth reaches longestLength in a few steps, each of which takes a search.
	lengthGrowth = 4
	// longestLength is where a search of one value starts to take several seconds.
	longestLength = 4096
)

// lengthBracket closes in on the two neighbouring values between which a claim starts to fail.
type lengthBracket struct {
	*checker
	// refutations has the result at each value that was tried, or nil if it was not refuted.
	refutations map[int]*Result
}

func (c *checker) bracketLength(ctx context.Context, r Result, stated int) (Result, error) {
	constant := &wire.Constant{Name: c.info.Const.Name, Stated: c.info.Const.Text}
	b := lengthBracket{c, map[int]*Result{stated: nil}}
	if r.Constant = constant; r.Verdict == Proved {
		constant.Proved, constant.Proofs = &constant.Stated, r.Certificate.Proofs
	} else if r.Verdict == Refuted && r.Evidence == wire.Rigorous {
		b.refutations[stated] = new(r)
	}
	stands, fails, err := b.straddle(ctx, stated)
	if err == nil && stands == fails {
		tried := slices.Sorted(maps.Keys(b.refutations))
		constant.Detail = fmt.Sprintf("no value was found at which the claim fails, among whole numbers from %d to %d", tried[0], tried[len(tried)-1])
		if b.refutations[stated] != nil {
			constant.Detail = fmt.Sprintf("the claim fails at every value that was tried, among whole numbers from %d to %d", tried[0], tried[len(tried)-1])
		}
	}
	if err != nil || stands == fails {
		return r, err
	}
	return r, b.closeIn(ctx, constant, stated, stands, fails)
}

// straddle goes ever further from the stated value, on both sides, until the outcome changes. If it never does, the two are equal.
func (b lengthBracket) straddle(ctx context.Context, stated int) (stands, fails int, err error) {
	type step struct {
		from  int
		rises bool
	}
	for steps := []step{{stated, true}, {stated, false}}; len(steps) > 0; steps = steps[1:] {
		from, next := steps[0].from, max(steps[0].from/lengthGrowth, 1)
		if steps[0].rises {
			next = min(max(from*lengthGrowth, 1), max(from, longestLength))
		}
		if _, tried := b.refutations[next]; tried {
			continue
		}
		switch valid, err := b.try(ctx, next); {
		case err != nil:
			return 0, 0, err
		case !valid:
		case b.refutations[next] != nil && b.refutations[from] == nil:
			return from, next, nil
		case b.refutations[next] == nil && b.refutations[from] != nil:
			return next, from, nil
		default:
			steps = append(steps, step{next, steps[0].rises})
		}
	}
	return stated, stated, nil
}

// closeIn bisects, and checks in full the value that it ends at, which may yet move it on.
func (b lengthBracket) closeIn(ctx context.Context, constant *wire.Constant, stated, stands, fails int) error {
	weaker := cmp.Compare(stands, fails)
	for fails+weaker != stands {
		middle := (stands + fails) / 2
		if _, err := b.try(ctx, middle); err != nil {
			return err
		}
		if b.refutations[middle] != nil {
			fails = middle
		} else {
			stands = middle
		}
	}
	// The full check sees more than a search alone, but seldom by many steps.
	const mostChecks = 4
	for checks := 0; checks < mostChecks && stands != stated; checks++ {
		other, err := b.at(stands)
		var r Result
		if err == nil {
			r, err = other.check(ctx)
		}
		if isOurs(ctx, err) {
			return err
		} else if r.Verdict == Proved {
			constant.Proved, constant.Proofs = new(strconv.Itoa(stands)), r.Certificate.Proofs
		}
		if r.Verdict != Refuted || r.Evidence != wire.Rigorous {
			break
		}
		b.refutations[stands], fails, stands = &r, stands, stands+weaker
	}
	refutation := b.refutations[fails]
	constant.Direction, constant.RuledOut, constant.Witnessed = directions[weaker], strconv.Itoa(fails), new(strconv.Itoa(stands))
	constant.Point, constant.Conditions = refutation.Point, conditionsOf(*refutation)
	constant.Detail = constant.Name + " is a length or an index, so only whole values were tried"
	return nil
}

func (b lengthBracket) at(value int) (*checker, error) {
	changed, err := b.claim.WithConst(strconv.Itoa(value))
	if err != nil {
		return nil, err
	}
	return b.sibling(changed.WithoutWitnesses(), briefly(b.options)), nil
}

// try searches the claim at a value, and reports whether the claim can be written out there.
func (b lengthBracket) try(ctx context.Context, value int) (valid bool, err error) {
	var found findings
	other, err := b.at(value)
	if err == nil {
		_, err = other.hunt(ctx, &found)
	}
	if err == nil && found.counterexample == nil && len(other.claim.Resolved().Variables) == 0 {
		other.admissibleExample(ctx, &found) // the search leaves its one point to the verdict
	}
	if err == nil {
		other.options = b.options // patterns cost little at one size
	}
	if err == nil && found.counterexample != nil {
		err = other.replaceLongPoint(ctx, &found)
	} else if err == nil && !other.isProved {
		err = other.searchFar(ctx, &found)
	}
	var refutation *Result
	if err == nil && found.counterexample != nil {
		refutation = new(Result)
		*refutation, err = other.refuted(ctx, *found.counterexample)
	}
	if isOurs(ctx, err) {
		return false, err
	} else if err == nil {
		b.refutations[value] = refutation
	}
	return err == nil, nil
}
