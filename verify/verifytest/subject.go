package verifytest

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// outcome is what one input showed.
type outcome int

const (
	passed    outcome = iota
	outside           // of a domain or a hypothesis; the function was not called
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

// tally counts the outcomes that are not failures.
type tally [tooLow]int

func (t tally) String() string {
	return fmt.Sprintf("%d passed, %d undecided, %d undefined on both sides, %d outside the domains and hypotheses",
		t[passed], t[undecided], t[bothUndefined], t[outside])
}

// subject is a comparison at one shape.
type subject struct {
	comparison
	domain *domain
	// guards are the domains and hypotheses, and then a conclusion that is always true.
	guards []problem.Step
	want   expr.Node
	// The function's result is one more variable, after those of the problem.
	defined, floor, ceiling problem.Step
}

func newSubject(c comparison, p *problem.Problem) *subject {
	s, g := &subject{comparison: c, domain: newDomain(p)}, p.Graph
	show := func(cond expr.Node) problem.Step {
		return problem.Step{Kind: problem.Show, Cond: cond}
	}
	for _, step := range p.Steps {
		switch {
		case isShow(step):
			want, got := step.Sides[0], g.Var(len(p.Vars))
			allowed := g.Add(exact(g, c.Abs), g.Mul(exact(g, c.Rel), g.Max(g.Abs(want), exact(g, 0x1p-1022))))
			finite, positive := g.Less(g.Abs(want), g.Inf()), g.Less(g.Int(0), want)
			s.defined = show(g.LessEq(want, g.Inf()))
			s.want = want
			s.floor = show(g.If(finite, g.LessEq(g.Sub(want, allowed), got), g.Not(positive)))
			s.ceiling = show(g.If(finite, g.LessEq(got, g.Add(want, allowed)), positive))
			s.guards = append(s.guards, show(g.Bool(true)))
		case !s.domain.isListed(step.Block):
			// A listed 0.1 stands for the float nearest to it, so its own step is left out.
			s.guards = append(s.guards, step)
		}
	}
	return s
}

func exact(g *expr.Graph, x float64) expr.Node { return g.Rat(new(big.Rat).SetFloat64(x)) }

// effort can tell apart any two float64 values, and leaves a costly formula undecided.
var effort = certify.Effort{Precision: 4096, Work: certify.Full.Work / 16}

func (s *subject) judge(values []float64, steps ...problem.Step) certify.Judgement {
	p := *s.domain.problem
	p.Steps = steps
	point := problem.Point{Graph: expr.New()}
	for _, x := range values {
		point.Values = append(point.Values, exact(point.Graph, x))
	}
	return effort.Judge(context.Background(), &p, point)
}

// trial is one input, and what came of it.
type trial struct {
	outcome outcome
	x       []float64
	got     float64
	// cause explains a panic, a misuse, or a missing value.
	cause string
}

func (s *subject) try(x []float64) trial {
	if slices.ContainsFunc(x, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return trial{outcome: outside}
	}
	switch j := s.judge(x, s.guards...); {
	case j.Status == certify.Undefined:
		return trial{outcome: noValue, x: x, got: math.NaN(), cause: culprit(j)}
	case j.Status == certify.Undecided:
		return trial{outcome: undecided}
	case j.Status != certify.Holds || !j.Admissible:
		return trial{outcome: outside}
	}
	t := s.call(x)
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
	switch j := s.judge(t.values(), steps...); {
	case j.Status == certify.Undefined && math.IsNaN(t.got):
		t.outcome = bothUndefined
	case j.Status == certify.Undefined:
		t.outcome, t.cause = noValue, culprit(j)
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

func culprit(j certify.Judgement) string {
	where, cause := j.Culprit()
	return fmt.Sprintf("%s is undefined: %s", where.Text, cause)
}

func (s *subject) input(x []float64) Input { return Input{s.domain.problem.Bindings, x} }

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

func (s *subject) describe(t trial) string {
	headline := map[outcome]string{
		tooLow: "the function is below " + s.Value, tooHigh: "the function is above " + s.Value,
		notANumber: "the function gives NaN for " + s.Value, noValue: "the formula has no value",
		panicked: "the function panics", misused: "the function misreads its Input",
	}[t.outcome]
	var text strings.Builder
	field := func(label, value string) { fmt.Fprintf(&text, "\n  %-10s%s", label, value) }
	text.WriteString(headline)
	if len(s.domain.problem.Bindings) > 0 {
		field("at", s.input(t.x).String())
	}
	if t.cause != "" {
		field("cause", t.cause)
		if t.outcome == noValue {
			field("hint", "narrow the domain, or add an assume line")
		}
		return text.String()
	}
	field("function", decimal(t.got))
	field("formula", s.valueAt(t.x))
	if t.outcome != notANumber {
		field("allowed", fmt.Sprintf("Abs = %s, Rel = %s", decimal(s.Abs), decimal(s.Rel)))
	}
	return text.String()
}

// valueAt writes the formula's value to more digits than a float64 has.
func (s *subject) valueAt(x []float64) string {
	const digits = 20
	from, g, values := s.domain.problem.Graph, expr.New(), map[expr.Node]expr.Node{}
	for i := range x {
		if variable := from.FindVar(i); variable != expr.None {
			values[variable] = exact(g, x[i])
		}
	}
	text, err := certify.Value(context.Background(), g, expr.NewRewriter(from, g, values).Rewrite(s.want), digits)
	if err != nil {
		return err.Error()
	}
	return text
}
