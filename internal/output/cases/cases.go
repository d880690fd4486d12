// Package cases writes hard inputs of a formula with its certified values, as lines of JSON.
package cases

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// Summary says what became of the inputs.
type Summary struct {
	inputs.Skipped
	Written int
	// Undecided inputs were left out, since the value passed the limits on precision or work there.
	Undecided      int
	FirstUndecided string
}

// Write writes a line for each input at which the formula's value can be certified.
func Write(ctx context.Context, w io.Writer, formula *inputs.Formula, o inputs.Options) (s Summary, err error) {
	if err := checkVariables(formula.Claim); err != nil {
		return s, err
	}
	out := bufio.NewWriter(w)
	s.Skipped, err = formula.Visit(ctx, o, func(in inputs.Input) error {
		if in.Status == certify.Undefined {
			return fmt.Errorf("at %v, %s\n    hint: narrow the domain, or add an assume line before that one", in, in.Cause)
		}
		input, err := inputFields(formula.Claim, in, o.Format)
		if err != nil {
			return err
		}
		value, ok := valueFields(ctx, in, o.Format)
		if !ok {
			s.Undecided, s.FirstUndecided = s.Undecided+1, cmp.Or(s.FirstUndecided, in.String())
			return nil
		}
		s.Written++
		_, err = fmt.Fprintf(out, "{\"input\": {%s}, %s}\n", input, value)
		return err
	})
	if flushed := out.Flush(); err == nil {
		err = flushed
	}
	if err == nil && s.Written+s.Undecided == 0 {
		err = errors.New("no input was found that lies in the domains and meets the hypotheses\n    hint: put a narrow condition in a domain, or give a witness line")
	}
	return s, err
}

// tieBits is where a value that still seems to be a float is taken to be one. Its bounds are then that float's neighbours.
const tieBits = 200

// valueFields gives the fields that follow the input, or reports false if the value is undecided.
func valueFields(ctx context.Context, in inputs.Input, format inputs.Format) (string, bool) {
	if in.Status != certify.Holds {
		return "", false
	}
	g := in.Problem.Graph
	defined := make([]problem.Step, len(in.Values))
	for i, n := range in.Values {
		defined[i] = inputs.Show(g.LessEq(n, g.Inf()))
	}
	j := in.Judge(ctx, in.X, defined...)
	if j.Status != certify.Holds {
		return `"undefined": true`, j.Status == certify.Undefined
	}
	lo, hi := make([]string, len(in.Values)), make([]string, len(in.Values))
	for i, n := range in.Values {
		b := bounds{math.Inf(-1), math.Inf(1)}
		j.Enclose(n, func(x bigival.Interval) bool {
			// A higher precision may pass the limit on work, and then says less.
			next := boundsOf(x, format)
			b = bounds{max(b.lo, next.lo), min(b.hi, next.hi)}
			return b.areWithin(1, format) || b.areWithin(2, format) && x.GoodBits() > tieBits
		})
		if !b.areWithin(2, format) {
			return "", false
		}
		lo[i], hi[i] = b.texts()
	}
	return fmt.Sprintf(`"lo": %s, "hi": %s`, nested(lo, in.Dims), nested(hi, in.Dims)), true
}
