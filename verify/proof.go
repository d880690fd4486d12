package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
)

// proofAttempt is the prover's work on all the shapes of a claim.
type proofAttempt struct {
	proved  bool
	proofs  []wire.ShapeProof
	method  string
	outline []string
	// left says what could not be proved.
	left string
}

// prove tries the shapes one by one if they are the whole claim, and then a proof of them all at once.
func (c *checker) prove(ctx context.Context, found *findings) (attempt proofAttempt, err error) {
	attempt.left = "it ranges over more families or sizes than can be proved one by one"
	if c.covered {
		if attempt, err = c.proveShapes(ctx, found); err != nil || attempt.proved || *found != (findings{}) {
			return attempt, err
		}
	}
	general, err := c.proveInGeneral(ctx, found)
	if general.proved || !c.covered && general.left != "" {
		return general, err
	}
	return attempt, err
}

// proveShapes stops at the first shape that it cannot prove, and certifies the points where it got stuck.
func (c *checker) proveShapes(ctx context.Context, found *findings) (attempt proofAttempt, err error) {
	outcomes, outlines := make([]prove.Outcome, len(c.shapes)), make([][]string, len(c.shapes))
	// The largest shape is the likeliest to be out of reach, and the quickest to give up on, so it goes first.
	last := len(c.shapes) - 1
	for _, part := range [][2]int{{last, last + 1}, {0, last}} {
		first, count := part[0], part[1]-part[0]
		stuck, err := c.cores.first(ctx, count, func(ctx context.Context, k int) (stop bool, err error) {
			outcomes[first+k], outlines[first+k] = c.shapes[first+k].prove(ctx)
			return outcomes[first+k].Proof == nil, nil
		})
		if err != nil {
			return attempt, err
		}
		if stuck == count {
			continue
		}
		s, out := c.shapes[first+stuck], outcomes[first+stuck]
		for _, suspect := range out.Suspects {
			if found.counterexample == nil {
				found.examine(ctx, s.problem, suspect)
			}
		}
		return proofAttempt{left: cover.Label(s.name, out.Left)}, ctx.Err()
	}
	return c.collect(outcomes, outlines)
}

func (s *shape) prove(ctx context.Context) (out prove.Outcome, outline []string) {
	p := s.problem.Clone()
	if limit := expr.Guard(func() {
		if out = prove.Prove(ctx, p, prove.Options{Tight: s.tightFloats()}); out.Proof != nil {
			outline = prove.Explain(p, out.Proof)
		}
	}); limit != nil {
		return prove.Outcome{Left: limit.Error()}, nil
	}
	return out, outline
}

func (c *checker) collect(outcomes []prove.Outcome, outlines [][]string) (proofAttempt, error) {
	const mostOutlined = 4
	attempt := proofAttempt{proved: true}
	var methods []string
	for i, s := range c.shapes {
		saved, err := json.Marshal(outcomes[i].Proof)
		if err != nil {
			return attempt, err
		}
		attempt.proofs = append(attempt.proofs, wire.ShapeProof{Shape: s.name, Proof: saved})
		for name := range strings.SplitSeq(outcomes[i].Method, ", ") {
			if !slices.Contains(methods, name) {
				methods = append(methods, name)
			}
		}
		switch {
		case s.name == "":
			attempt.outline = outlines[i]
		case i < mostOutlined:
			attempt.outline = append(attempt.outline, "for "+s.name+":")
			for _, line := range outlines[i] {
				attempt.outline = append(attempt.outline, "  "+line)
			}
		case i == mostOutlined:
			attempt.outline = append(attempt.outline, fmt.Sprintf("and a proof for each of %d more cases", len(c.shapes)-i))
		}
	}
	attempt.method = strings.Join(methods, ", ")
	return attempt, nil
}

func (s *shape) tightFloats() [][]float64 {
	if s.tightest == nil {
		return nil
	}
	floats := floateval.Values(machine.Compile(s.tightest.Graph, s.tightest.Values...))
	x := make([]float64, len(s.tightest.Values))
	for i := range x {
		x[i] = floats.Value(i)[0]
	}
	return [][]float64{x}
}
