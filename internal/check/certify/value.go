package certify

import (
	"context"
	"errors"
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// MaxDigits is the most significant digits that Value gives.
const MaxDigits = 10_000

// ShortError says that a constant has a value, but that the digits asked for could not be told.
type ShortError struct {
	// Enclosure is "[lo, hi]", and Digits the most digits that could be told, which may be none.
	Enclosure string
	Digits    int
}

func (e *ShortError) Error() string { return "a number in " + e.Enclosure }

// Value writes a constant to so many correct significant digits, or as true, false, inf or -inf.
// It is an error if the constant is undefined, or might be, and a *ShortError if the digits cannot be told.
func Value(ctx context.Context, from *expr.Graph, n expr.Node, digits int) (text string, err error) {
	effort := Effort{Precision: max(Full.Precision, 16*uint(digits)), Work: 4 * Full.Work}
	d := newDecider(ctx, expr.New(), effort)
	d.dearPrecision = max(d.dearPrecision, 16*uint(digits))
	if limit := expr.Guard(func() {
		defer d.g.StopWhen(ctx.Done())()
		exact := expr.NewRewriter(from, d.g, nil)
		exact.Unroll = exactTerms
		text, err = d.write(exact.Rewrite(n), digits)
	}); limit != nil && ctx.Err() == nil {
		return "", limit
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return text, err
}

func (d *decider) write(n expr.Node, digits int) (string, error) {
	if d.g.Op(n).IsCondition() {
		truth := d.decide(n)
		if truth.Holds() || truth.Fails() {
			return fmt.Sprint(truth.Holds()), nil
		}
		return "", d.failure(n, truth.Undefined())
	}
	var value bigival.Interval
	var text string
	// The comparison makes algebra look for a value of exactly 0.
	roots := []expr.Node{n, d.g.Equal(n, d.g.Int(0))}
	d.refine(roots, func(e *machine.Evaluator[bigival.Interval]) (done bool) {
		if value = e.Value(0); e.Truth(1).Holds() {
			value = bigival.Point(0)
		}
		if text, done = value.Digits(digits); !done && value.IsBounded() && isNarrow(value, 2*digits+20) {
			// The value is at a boundary between two roundings, and either is within the last digit.
			text, done = bigival.Exact(value.Hi()).Digits(digits)
		}
		return done || isSingular(value)
	})
	switch {
	case value.CanBeUndefined():
		return "", d.failure(n, value.IsUndefined())
	case isSingular(value) && value.CanBePosInf():
		return "inf", nil
	case isSingular(value):
		return "-inf", nil
	case text != "":
		return text, nil
	}
	return "", short(value, digits)
}

func short(value bigival.Interval, asked int) *ShortError {
	// Enough to show where the two ends part.
	const leastShown, spare = 6, 3
	told := min(asked-1, value.GoodBits()*3/10+1)
	for ; told > 0; told-- {
		if _, ok := value.Digits(told); ok {
			break
		}
	}
	lo, hi := value.Text(max(leastShown, min(asked, value.GoodBits()*3/10)+spare))
	if value.CanBeNegInf() {
		lo = "-inf"
	}
	if value.CanBePosInf() {
		hi = "inf"
	}
	return &ShortError{"[" + lo + ", " + hi + "]", told}
}

func (d *decider) failure(n expr.Node, undefined bool) error {
	switch {
	case undefined:
		return errors.New("undefined: " + d.blame(d.g, n, func(n expr.Node) expr.Node { return n }, func(expr.Node) {}))
	case d.refused:
		return fmt.Errorf("cannot tell within the limit of %d operations", d.effort.Work)
	}
	return fmt.Errorf("cannot tell within the limit of %d bits of precision", d.effort.Precision)
}
