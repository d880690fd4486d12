package verifytest

import (
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// outcome is what one input showed.
type outcome int

const (
	passed    outcome = iota
	undecided         // the limits on precision or work were met first
	bothUndefined

	tooLow
	tooHigh
	notANumber
	noValue // the formula has none, or one of its hypotheses has none
	panicked
	misused
)

func (o outcome) isFailure() bool { return o >= tooLow }

// subject is a comparison at one shape.
type subject struct {
	comparison
	space *inputs.Space
	want  expr.Node
	// The function's result is one more variable, after those of the problem.
	defined, floor, ceiling problem.Step
}

func newSubject(c comparison, space *inputs.Space) *subject {
	s, g := &subject{comparison: c, space: space}, space.Problem.Graph
	if len(space.Values) == 0 { // a hypothesis never holds
		return s
	}
	s.want = space.Values[0]
	got, abs, rel := g.Var(len(space.Problem.Vars)), inputs.Exact(g, c.Abs), inputs.Exact(g, c.Rel)
	// This is x + Abs + Rel·max(|x|, 2^-1022), with x once in each term, so that it is known even where x is only known to be huge.
	most := func(x expr.Node) expr.Node {
		scaled := g.Max(g.Mul(g.Add(g.Int(1), rel), x), g.Mul(g.Sub(g.Int(1), rel), x))
		return g.Add(g.Max(scaled, g.Add(x, g.Mul(rel, inputs.Exact(g, 0x1p-1022)))), abs)
	}
	finite, positive := g.Less(g.Abs(s.want), g.Inf()), g.Less(g.Int(0), s.want)
	s.defined = inputs.Show(g.LessEq(s.want, g.Inf()))
	s.floor = inputs.Show(g.If(finite, g.LessEq(g.Neg(most(g.Neg(s.want))), got), g.Not(positive)))
	s.ceiling = inputs.Show(g.If(finite, g.LessEq(got, most(s.want)), positive))
	return s
}

// trial is one input, and what came of it.
type trial struct {
	outcome outcome
	x       []float64
	got     float64
	// cause explains a panic, a misuse, or a missing value.
	cause string
}

func (s *subject) try(ctx context.Context, in inputs.Input) trial {
	switch in.Status {
	case certify.Undefined:
		return trial{outcome: noValue, x: in.X, got: math.NaN(), cause: in.Cause}
	case certify.Undecided:
		return trial{outcome: undecided}
	}
	t := s.call(in.X)
	if t.outcome.isFailure() {
		return t
	}
	steps, failures := []problem.Step{s.defined}, []outcome{noValue}
	if s.notBelow && t.got < math.Inf(1) {
		steps, failures = append(steps, s.floor), append(failures, tooLow)
	}
	if s.notAbove && t.got > math.Inf(-1) {
		steps, failures = append(steps, s.ceiling), append(failures, tooHigh)
	}
	switch j := s.space.Judge(ctx, t.values(), steps...); {
	case j.Status == certify.Undefined && math.IsNaN(t.got):
		t.outcome = bothUndefined
	case j.Status == certify.Undefined:
		t.outcome, t.cause = noValue, inputs.Culprit(j)
	case j.Status == certify.Fails:
		t.outcome = failures[j.Step]
	case j.Status != certify.Holds:
		t.outcome = undecided
	case math.IsNaN(t.got):
		t.outcome = notANumber
	}
	return t
}

// values are the variables' and then the result's. An infinite result is compared as the largest float.
func (t trial) values() []float64 {
	got := min(max(t.got, -math.MaxFloat64), math.MaxFloat64)
	if math.IsNaN(got) {
		got = 0
	}
	return append(slices.Clone(t.x), got)
}

func (s *subject) input(x []float64) Input { return Input{s.space.Problem.Bindings, x} }

func (s *subject) call(x []float64) (t trial) {
	t.x = x
	defer func() {
		switch r := recover().(type) {
		case nil:
		case misuse:
			t.outcome, t.cause = misused, string(r)
		default:
			t.outcome, t.cause = panicked, fmt.Sprintf("%v\n%s", r, debug.Stack())
		}
	}()
	t.got = s.f(s.input(x))
	return t
}

func (s *subject) describe(ctx context.Context, t trial) string {
	text := map[outcome]string{
		tooLow: "the function is below " + s.Value, tooHigh: "the function is above " + s.Value,
		notANumber: "the function gives NaN for " + s.Value, noValue: "the formula has no value",
		panicked: "the function panics", misused: "the function misreads its Input",
	}[t.outcome]
	if len(s.space.Problem.Bindings) > 0 {
		text += field("at", s.input(t.x).String())
	}
	if t.cause != "" {
		text += field("cause", t.cause)
		if t.outcome == noValue {
			text += field("hint", "narrow the domain, or add an assume line")
		}
		return text
	}
	text += field("function", inputs.Decimal(t.got))
	text += field("formula", s.valueAt(ctx, t.x))
	if t.outcome != notANumber {
		text += field("allowed", fmt.Sprintf("Abs = %s, Rel = %s", inputs.Decimal(s.Abs), inputs.Decimal(s.Rel)))
	}
	return text
}

func field(label, value string) string { return fmt.Sprintf("\n  %-10s%s", label, value) }

// valueAt writes the formula's value to more digits than a float64 has.
func (s *subject) valueAt(ctx context.Context, x []float64) string {
	const digits = 20
	from, g, values := s.space.Problem.Graph, expr.New(), map[expr.Node]expr.Node{}
	for i := range x {
		if variable := from.FindVar(i); variable != expr.None {
			values[variable] = inputs.Exact(g, x[i])
		}
	}
	text, err := certify.Value(ctx, g, expr.NewRewriter(from, g, values).Rewrite(s.want), digits)
	if err != nil {
		return err.Error()
	}
	return text
}
