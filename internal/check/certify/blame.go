package certify

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

const noValue = "it has no value"

// blame descends from an undefined node of source to the operation that made it so,
// calls visit on the way, and names the cause. at gives a node's value at the point.
func (d *decider) blame(source *expr.Graph, n expr.Node, at func(expr.Node) expr.Node, visit func(expr.Node)) string {
	visit(n)
	op, args := source.Op(n), operands(source, n)
	switch op {
	case expr.OpUndefined:
		return source.Reason(n)
	case expr.OpPick:
		args = source.Args(args[0])
	case expr.OpIf:
		if cond := d.decide(at(args[0])); cond.Holds() {
			args = args[1:2]
		} else if cond.Fails() {
			args = args[2:]
		}
	}
	for _, a := range args {
		if d.isUndefined(at(a)) {
			return d.blame(source, a, at, visit)
		}
	}
	isZero := func(i int) bool { return d.decide(d.g.Equal(at(args[i]), d.g.Int(0))).Holds() }
	switch op {
	case expr.OpDiv:
		if isZero(1) {
			return "division by zero"
		}
		return "inf/inf"
	case expr.OpPow, expr.OpPowInt:
		if isZero(0) {
			return "0 to a negative power"
		}
		return "a negative base to a fractional power"
	}
	if cause, ok := causes[op]; ok {
		return cause
	}
	if op.IsFold() {
		return "a term has no value"
	}
	return noValue
}

const negativeLog = "the logarithm of a negative number"

var causes = map[expr.Op]string{
	expr.OpAdd: "inf - inf", expr.OpSub: "inf - inf", expr.OpMul: "0*inf",
	expr.OpLog: negativeLog, expr.OpLog1p: negativeLog, expr.OpXLogX: negativeLog, expr.OpXLogY: negativeLog,
	expr.OpSqrt: "the square root of a negative number", expr.OpAsin: "the argument is outside [-1, 1]",
	expr.OpGamma: "a pole of gamma", expr.OpLgamma: "a pole of gamma", expr.OpPolygamma: "a pole of gamma",
	expr.OpLambertW: "the argument is below -1/e", expr.OpPick: "the matrix is not positive definite",
}

func (d *decider) isUndefined(n expr.Node) bool {
	if !d.g.Op(n).IsCondition() {
		n = d.g.Equal(n, n)
	}
	return d.decide(n).Undefined()
}

// restsOnUnknown reports whether a condition that evaluates as undefined may do so only for an expr.Unknown.
func (j *Judgement) restsOnUnknown(cond expr.Node) bool {
	source, innermost := j.problem.Graph, cond
	if !source.HasUnknown(cond) {
		return false
	}
	j.decider.blame(source, cond, j.point.Rewrite, func(n expr.Node) { innermost = n })
	return j.decider.g.HasUnknown(j.point.Rewrite(innermost))
}

// Owing is the text of the hypothesis at which an Undecided point stopped for want of a proof, or "".
func (j Judgement) Owing() string {
	if step := j.problem.Steps[j.Step]; j.Status == Undecided && step.Kind != problem.Show && len(j.problem.OwedIn(j.Step)) > 0 {
		return step.Text
	}
	return ""
}

// BeyondRules is the text of the step at which an Undecided point needs something that we have no formula for, or "".
func (j Judgement) BeyondRules() string {
	if j.Status == Undecided && j.unknown {
		return j.problem.Steps[j.Step].Text
	}
	return ""
}
