package plain_test

import (
	"context"
	"errors"
	"flag"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// So many programs take two seconds, and reach each rare construct several times.
const usualPrograms = 5000

var (
	programs  = flag.Uint64("programs", usualPrograms, "how many generated programs to compare")
	firstSeed = flag.Uint64("first", 0, "the seed of the first generated program")
)

var statuses = map[certify.Status]plain.Status{
	certify.Holds: plain.Holds, certify.Fails: plain.Fails, certify.Undefined: plain.Undefined, certify.Inadmissible: plain.Inadmissible,
}

// firstReading is what the lowering and the certifier make of a program. Its status is 0 if they cannot tell.
func firstReading(ctx context.Context, claim *instance.Claim, prog program) (point map[string]string, found plain.Finding, err error) {
	point = prog.closed
	p, at, err := claim.At(point)
	if err != nil && !isInternal(err) {
		point = prog.point
		p, at, err = claim.At(point)
	}
	if err != nil {
		return nil, found, err
	}
	j := certify.Effort{Precision: 256, Work: 20_000}.Judge(ctx, p, at)
	found.Status = statuses[j.Status]
	step := j.Step
	if j.Status == certify.Holds && j.Admissible {
		step = len(p.Steps) - 1
	} else if j.Status != certify.Fails {
		return point, found, nil
	}
	if found.Link = p.Steps[step].Text; p.Steps[step].Kind == problem.Show {
		for _, side := range j.Sides(step) {
			lo, hi := side.Text(12)
			found.Sides = append(found.Sides, plain.Enclosure{Lo: lo, Hi: hi})
		}
	}
	return point, found, nil
}

func isInternal(err error) bool {
	_, ours := errors.AsType[*fault.Error](err)
	return ours
}

// outcome is how the comparison of a program ended.
type outcome string

const (
	refused   outcome = "refused as an error in the file"
	undecided outcome = "undecided by the certifier"
	abstained outcome = "the interpreter abstained"
)

// compare reads a program both ways. An error is a disagreement, or an internal error of either.
func compare(ctx context.Context, prog program) (result outcome, err error) {
	err = fault.Catch(func() error {
		file, err := instance.Load("generated.claim", []byte(prog.text), nil)
		if err != nil {
			return err
		}
		claim := file.Claims()[0]
		point, found, err := firstReading(ctx, claim, prog)
		if result = undecided; err != nil || found.Status == 0 {
			return err
		}
		reading := plain.Read(claim.Resolved(), point, plain.Effort{Work: 10_000})
		if result = abstained; reading.Tells() {
			result = outcome(found.Status.String())
		}
		if contradiction := reading.Contradiction(found); contradiction != "" {
			return &fault.Error{Cause: contradiction}
		}
		return nil
	})
	if err != nil && !isInternal(err) {
		return refused, nil
	}
	return result, err
}

// Corners that few generated programs reach, or none.
func TestTheLoweringAgreesInRareCorners(t *testing.T) {
	for _, c := range []struct {
		lines string
		point map[string]string
		want  plain.Status
	}{
		{"for d in {0}, u in vector(d); let f(v) = sum(diff(dot(v, v), v)); show f(u) == 0", map[string]string{"d": "0", "u": "[]"}, plain.Holds},
		{"for x, y in reals; show logpdf(Poisson(diff(x*y, x)), y) == x", map[string]string{"x": "1", "y": "0"}, plain.Fails},
		{"for x in reals; show if(x == 2, x, inf)^diff(0*x, x) == 1", map[string]string{"x": "0"}, plain.Holds},
		{"let D = psd(2); for A in D; show diff(A[2, 1], A[1, 2]) == 1", map[string]string{"A": "[[2, 1], [1, 1]]"}, plain.Holds},
	} {
		text := "claim c\n" + strings.ReplaceAll(c.lines, "; ", "\n")
		if got, err := compare(t.Context(), program{text, c.point, c.point}); err != nil || got != outcome(c.want.String()) {
			t.Errorf("%s: got %q and the error %v, want %q", c.lines, got, err, c.want)
		}
	}
}

func TestTheLoweringAgreesOnGeneratedPrograms(t *testing.T) {
	const mostReported = 40
	// The heap is tiny, so at the usual pace a third of the time goes to collecting it.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	counts, failures := map[outcome]uint64{}, 0
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		prog := generateProgram(seed)
		result, err := compare(t.Context(), prog)
		counts[result]++
		if err != nil {
			t.Errorf("program %d, at %v:\n%s\n%v", seed, prog.point, prog.text, err)
			if failures++; failures == mostReported {
				t.Fatal("too many disagreements")
			}
		}
	}
	t.Log(counts)
	if *programs < usualPrograms {
		return // too few for shares
	}
	if silent := counts[refused] + counts[undecided] + counts[abstained]; silent > *programs/3 {
		t.Errorf("only %d of %d programs were compared", *programs-silent, *programs)
	}
	for _, status := range statuses {
		if counts[outcome(status.String())] < *programs/100 {
			t.Errorf("hardly any program %v", status)
		}
	}
}
