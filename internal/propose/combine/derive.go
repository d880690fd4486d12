package combine

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// Prover derives a goal, or says why it cannot.
type Prover func(kernel.Goal) (*kernel.Derivation, error)

// ErrFace says that a closed end of a range was left without a proof.
var ErrFace = errors.New("no certificate holds at a closed end")

// Derive turns a certificate of a reading into steps, with every sign shown.
//
// The goal may be on another graph than the reading, if its variables have the same numbers. It
// needs only the hypotheses that the certificate uses, and one "0 <= gap" for each square of a
// Gram; each in any spelling, and up to a positive constant. A face with no certificate goes to
// onFace, which may be nil, with its equation as a hypothesis.
func Derive(k *kernel.Kernel, goal kernel.Goal, from Reading, c *multipliers.Certificate, onFace Prover) (*kernel.Derivation, error) {
	d := &deriver{Reading: Reading{Problem: from.Problem, Graph: k.G}, k: k, goal: goal, onFace: onFace, sides: map[int]comparison{}}
	if from.Graph != nil {
		copier := expr.NewRewriter(from.Graph, k.G, nil)
		for _, atom := range from.Atoms {
			d.Atoms = append(d.Atoms, copier.Rewrite(atom))
		}
		for _, cond := range from.Conds {
			if cond != expr.None {
				cond = copier.Rewrite(cond)
			}
			d.Conds = append(d.Conds, cond)
		}
	}
	if c.Reverse != nil {
		return d.by(kernel.Step{Rule: "parts"}, d.withFaces(c, nil), d.withFaces(c.Reverse, nil))(goal)
	}
	return d.withFaces(c, nil)(goal)
}

// comparison is a hypothesis in the goal's spelling. Its gap is that of the problem divided by scale.
type comparison struct {
	lesser, greater node
	scale           *big.Rat
}

type deriver struct {
	Reading
	k      *kernel.Kernel
	goal   kernel.Goal
	onFace Prover
	sides  map[int]comparison
	// spelled finds the goal's hypotheses by their gaps. It is filled at the first need.
	spelled map[string]comparison
	// missing says that a hypothesis was asked for that the goal has not.
	missing error
}

// by applies a step, and gives each subgoal to its prover.
func (d *deriver) by(step kernel.Step, provers ...Prover) Prover {
	return func(goal kernel.Goal) (*kernel.Derivation, error) {
		subgoals, err := d.k.Apply(goal, step)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.Rule, err)
		}
		done := &kernel.Derivation{Goal: goal, Step: step, Parts: make([]*kernel.Derivation, len(subgoals))}
		for i, subgoal := range subgoals {
			if done.Parts[i], err = provers[i](subgoal); err != nil {
				return nil, err
			}
		}
		return done, nil
	}
}

func (d *deriver) evident(goal kernel.Goal) (*kernel.Derivation, error) {
	return d.by(kernel.Step{Rule: "evident"})(goal)
}

// unlessEvident spares the steps for a goal that has become plain, or whose region is empty.
func (d *deriver) unlessEvident(p Prover) Prover {
	return func(goal kernel.Goal) (*kernel.Derivation, error) {
		if done, err := d.evident(goal); err == nil {
			return done, nil
		}
		return p(goal)
	}
}

// changes gives the hypotheses that the faces have made strict, or equations.
type changes map[int]expr.Op

func (c changes) with(hypothesis int, op expr.Op) changes {
	more := changes{}
	maps.Copy(more, c)
	more[hypothesis] = op
	return more
}

func (d *deriver) op(hypothesis int, changed changes) expr.Op {
	if op, ok := changed[hypothesis]; ok {
		return op
	}
	return [...]expr.Op{expr.OpLessEq, expr.OpLess, expr.OpEqual}[d.Hypotheses[hypothesis].Relation]
}

// withFaces splits off each face in turn.
func (d *deriver) withFaces(c *multipliers.Certificate, changed changes) Prover {
	switch {
	case c == nil && d.onFace != nil:
		return d.unlessEvident(d.onFace)
	case c == nil:
		return d.unlessEvident(func(kernel.Goal) (*kernel.Derivation, error) { return nil, ErrFace })
	case len(c.Faces) == 0:
		return d.unlessEvident(func(goal kernel.Goal) (*kernel.Derivation, error) { return d.sum(goal, c, changed) })
	}
	g, face, inside := d.Graph, c.Faces[0], *c
	inside.Faces = c.Faces[1:]
	h := d.hypothesis(face.Hypothesis)
	onFace := d.by(kernel.Step{Rule: "have", Terms: []node{g.Equal(h.lesser, h.greater)}},
		d.unlessEvident(d.by(kernel.Step{Rule: "parts"}, d.evident, d.evident)),
		d.withFaces(face.Certificate, changed.with(face.Hypothesis, expr.OpEqual)))
	return d.unlessEvident(d.by(kernel.Step{Rule: "cases", Terms: []node{g.Less(h.lesser, h.greater)}},
		d.evident, d.withFaces(&inside, changed.with(face.Hypothesis, expr.OpLess)), d.unlessEvident(onFace)))
}

// signLemma is a sign that enclosures do not show by themselves.
type signLemma struct {
	cond  node
	proof Prover
}

// sum shows the signs of the gaps that stand in formulas, then those of the factors, and then the identity.
func (d *deriver) sum(goal kernel.Goal, c *multipliers.Certificate, changed changes) (*kernel.Derivation, error) {
	g, zero, one := d.Graph, d.Graph.Int(0), d.Graph.Int(1)
	var gaps, signs []signLemma
	need := func(list *[]signLemma, cond node, proof Prover) {
		if !goal.Tape().Truth(cond).Holds() && !slices.ContainsFunc(*list, func(l signLemma) bool { return l.cond == cond }) {
			*list = append(*list, signLemma{cond, proof})
		}
	}
	slack := func(i int) node {
		h, op := d.hypothesis(i), d.op(i, changed)
		gap := g.Sub(h.greater, h.lesser)
		same := func(sign int64) Prover {
			return d.by(kernel.Combination(one, []kernel.Summand{{Multiplier: g.Int(sign), Lesser: h.lesser, Greater: h.greater, Op: op}}))
		}
		if op == expr.OpEqual {
			need(&gaps, g.Equal(zero, gap), d.by(kernel.Step{Rule: "parts"}, same(1), same(-1)))
		} else {
			need(&gaps, g.Compare(op, zero, gap), same(1))
		}
		return g.Mul(g.Rat(h.scale), gap)
	}
	for _, s := range c.Signs {
		factor, _ := d.oriented(s.Factor, c.Signs)
		if cond := d.k.Positive(factor, s.Strict); !goal.Tape().Truth(cond).Holds() {
			need(&signs, cond, d.by(kernel.Combination(one, []kernel.Summand{{Multiplier: one, Lesser: zero, Greater: d.reason(s.Reason, slack), Op: g.Op(cond)}})))
		}
	}
	var summands []kernel.Summand
	for _, t := range c.Terms {
		d.k.Poll()
		// The comparison is the square, or else an equation, or else the last hypothesis.
		main, others, op := comparison{zero, one, ratOne}, t.Hypotheses, expr.OpLessEq
		equation := slices.IndexFunc(others, func(i int) bool { return d.op(i, changed) == expr.OpEqual })
		switch last := len(others) - 1; {
		case equation >= 0:
			main, others, op = d.hypothesis(others[equation]), slices.Delete(slices.Clone(others), equation, equation+1), expr.OpEqual
		case t.Square != nil:
			main = d.square(t.Square)
		case last >= 0:
			main, others = d.hypothesis(others[last]), others[:last]
		}
		if t.Strict {
			op = expr.OpLess
		}
		multiplier := d.fraction(t.Multiplier.Times(main.scale), c.Signs)
		for _, i := range others {
			multiplier = g.Mul(multiplier, slack(i))
		}
		if main.lesser != main.greater {
			summands = append(summands, kernel.Summand{Multiplier: multiplier, Lesser: main.lesser, Greater: main.greater, Op: op})
		}
	}
	if d.missing != nil {
		return nil, d.missing
	}
	return d.having(gaps, d.having(signs, d.by(kernel.Combination(d.fraction(c.Weight, c.Signs), summands))))(goal)
}

var ratOne = big.NewRat(1, 1)

func (d *deriver) having(lemmas []signLemma, then Prover) Prover {
	if len(lemmas) == 0 {
		return then
	}
	step, provers := kernel.Step{Rule: "have"}, []Prover(nil)
	for _, l := range lemmas {
		step.Terms, provers = append(step.Terms, l.cond), append(provers, d.unlessEvident(l.proof))
	}
	return d.by(step, append(provers, d.unlessEvident(then))...)
}
