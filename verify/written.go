package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
)

// write gives a point as the user reads it.
func (l located) write() wire.Point {
	texts := l.point.Texts()
	var value func(v problem.Value) wire.Value
	value = func(v problem.Value) wire.Value {
		if v.Items == nil || v.Text != "" {
			return wire.Value{Text: v.Write(texts)}
		}
		items := make([]wire.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = value(item)
		}
		return wire.Value{Items: items}
	}
	point := wire.Point{}
	for _, b := range l.problem.Bindings {
		if formula, ok := pattern.Write(b.Value, texts); ok {
			point = append(point, wire.Assignment{Name: b.Name, Value: wire.Value{Text: formula}})
		} else {
			point = append(point, wire.Assignment{Name: b.Name, Value: value(b.Value)})
		}
	}
	return point
}

// keepFormulas has the long arrays that a witness gives by a formula printed as they were given.
func keepFormulas(p *problem.Problem, witness map[string]string) {
	for i, b := range p.Bindings {
		if b.Value.Text == "" && len(b.Value.Items) > pattern.MostListed && strings.Contains(witness[b.Name], " for ") {
			p.Bindings[i].Value = problem.Value{Text: witness[b.Name]}
		}
	}
}

// judgeWritten decides a claim at a point as it is printed. Every verdict that rests on
// a point comes through here, so it trusts nothing of the search.
func judgeWritten(ctx context.Context, claim *instance.Claim, written wire.Point, conditions ...wire.ConditionProof) (*problem.Problem, certify.Judgement, error) {
	p, point, err := readWritten(claim, written)
	if err == nil {
		p, err = cover.Grant(ctx, p, point, conditions)
	}
	if err != nil {
		return nil, certify.Judgement{}, err
	}
	return p, certify.Judge(ctx, p, point), ctx.Err()
}

func readWritten(claim *instance.Claim, written wire.Point) (*problem.Problem, problem.Point, error) {
	if len(written.Texts()) < len(written) {
		return nil, problem.Point{}, errors.New("the point gives a name two values")
	}
	p, point, err := claim.At(written.Texts())
	if err != nil {
		return nil, point, err
	}
	for _, b := range p.Bindings {
		if _, given := written.Texts()[b.Name]; !given {
			return nil, point, fmt.Errorf("the point gives no value for %s", b.Name)
		}
	}
	return p, point, nil
}

// conditionsOf gives the proofs that go with a result's point.
func conditionsOf(r Result) []wire.ConditionProof {
	if r.Certificate == nil {
		return nil
	}
	return r.Certificate.Conditions
}
