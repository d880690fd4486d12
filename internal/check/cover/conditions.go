package cover

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Condition is the proof, at one point of a claim, of something that the claim's problem owes there.
type Condition struct {
	// Index numbers it in the problem's Owed, and Statement is the one of its Statements that is proved.
	Index     int           `json:"index"`
	Statement int           `json:"statement"`
	Proof     *kernel.Proof `json:"proof"`
	// Denied says that the condition is false: its statement fails At these values, and the Proof is of its Definedness.
	Denied bool    `json:"denied,omitempty"`
	At     []int64 `json:"at,omitempty"`
}

// Grant checks the proofs, and gives the problem with their conditions decided. That is right only at this point.
func Grant(ctx context.Context, p *problem.Problem, point problem.Point, conditions []Condition) (*problem.Problem, error) {
	if len(conditions) == 0 {
		return p, nil
	}
	truths := map[int]bool{}
	for _, c := range conditions {
		if _, repeated := truths[c.Index]; repeated || c.Index < 0 || c.Index >= len(p.Owed) || c.Statement < 0 || c.Statement >= len(p.Owed[c.Index].Statements()) {
			return nil, errors.New("a proof is for a condition that the point does not have")
		}
		var err error
		if limit := expr.Guard(func() { err = c.check(ctx, p, point) }); limit != nil || err != nil {
			return nil, fmt.Errorf("the proof of a condition at the point does not check: %w", errors.Join(limit, err))
		}
		truths[c.Index] = !c.Denied
	}
	var changed *problem.Problem
	err := expr.Guard(func() { changed = p.Deciding(truths) })
	return changed, err
}

func (c Condition) check(ctx context.Context, p *problem.Problem, point problem.Point) error {
	statement := p.Owed[c.Index].Statements()[c.Statement]
	at := statement.At(p, point)
	if !c.Denied {
		return kernel.Check(ctx, at, c.Proof)
	}
	// A statement that only implies the condition says nothing by failing.
	if statement != p.Owed[c.Index].Means || !FailsAt(ctx, at, c.At) {
		return errors.New("the condition is not seen to fail")
	}
	return kernel.Check(ctx, Definedness(at), c.Proof)
}

// FailsAt reports whether a statement certainly fails at some whole values of its variables.
func FailsAt(ctx context.Context, statement *problem.Problem, values []int64) bool {
	y := problem.Point{Graph: expr.New()}
	for _, value := range values {
		y.Values = append(y.Values, y.Graph.Int(value))
	}
	return len(values) == len(statement.Vars) && certify.Brief.Judge(ctx, statement, y).Status == certify.Fails
}

// Definedness has a proof only if the statement is true or false at every point, since a proof shows each hypothesis to be defined.
func Definedness(statement *problem.Problem) *problem.Problem {
	p := statement.Clone()
	last := len(p.Steps) - 1
	p.Steps = slices.Insert(p.Steps, last, p.Steps[last])
	p.Steps[last].Kind, p.Steps[last+1].Cond = problem.Assume, p.Graph.Bool(true)
	return p
}
