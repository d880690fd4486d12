package general

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/combine"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// splitFace takes apart a closed end at which there are no multipliers. There the equation is put to use, so that points may coincide.
func (p *program) splitFace(st state, c *multipliers.Certificate) (*proof, bool) {
	if len(c.Faces) == 0 {
		c = c.Reverse
	}
	face := c.Faces[max(0, slices.IndexFunc(c.Faces, func(f multipliers.Face) bool { return f.Certificate == nil || !f.Certificate.IsComplete() }))]
	cond := p.reading.Conds[face.Hypothesis]
	if cond == expr.None || !p.reading.Graph.Op(cond).IsComparison() {
		return nil, false
	}
	sides := p.G.Args(p.term(cond))
	inside := p.G.Less(sides[0], sides[1])
	if st.has(inside) {
		return nil, false
	}
	st = st.after(inside)
	return p.step(p.goal, st, by(reduce.Cases, inside), func(next goal) *proof {
		if !p.Knows(next, inside) && p.VectorIn(sides[1]) == expr.None {
			if done, applied := p.eliminate(next, st, p.G.Sub(sides[1], sides[0])); applied {
				return done
			}
		}
		return p.prove(next, st)
	})
}

// finish takes the moves for the facts and the squares that a certificate uses, and derives the last step from it.
func (p *program) finish(st state, c *multipliers.Certificate) *proof {
	used := p.used(c)
	var moves []move
	for _, fact := range used {
		for _, m := range fact.moves {
			if !slices.ContainsFunc(moves, func(taken move) bool { return taken.rule == m.rule && slices.Equal(taken.terms, m.terms) }) {
				moves = append(moves, m)
			}
		}
	}
	return p.steps(p.goal, st, moves, func(g goal) *proof {
		used = slicex.Filter(used, func(c candidate) bool { return slices.Contains(g.Facts, c.fact) })
		done := &proof{move: by(reduce.Scalar), goal: g, facts: slicex.Map(used, func(c candidate) int { return slices.Index(g.Facts, c.fact) })}
		// The certificate's numbers of the variables are those of the whole program, and the plan's those of this goal.
		wide, narrow := p.Scalar(g, done.facts, p.reduced.Atoms...), p.Scalar(g, done.facts)
		_ = p.Last(wide.Problem, kernel.CheckBudget, func(k *kernel.Kernel, goal kernel.Goal) {
			if d, err := combine.Derive(k, goal, p.reading, c, nil); err == nil {
				done.records, done.lines = recorded(k, d), p.explainer(g, used, wide).lines(d)
			}
		})
		for i, r := range done.records {
			done.records[i].Terms = renumbered(r.Terms, func(v int) int { return slices.Index(narrow.Atoms, wide.Atoms[v]) })
		}
		if done.records == nil || !p.settle(done, narrow.Owed, st) {
			return nil
		}
		return done
	})
}

// used lists the goal's own facts, the bounds of norms, and the candidates and squares of a certificate.
func (p *program) used(c *multipliers.Certificate) []candidate {
	conds := map[node]bool{}
	var squares []candidate
	var note func(r *multipliers.Reason)
	note = func(r *multipliers.Reason) {
		if r.Kind == multipliers.Slack || r.Kind == multipliers.Vanishing {
			conds[p.reading.Conds[r.Hypothesis]] = true
		}
		for _, part := range r.Parts {
			note(part)
		}
	}
	for part := range c.All {
		for _, sign := range part.Signs {
			note(sign.Reason)
		}
		for _, face := range part.Faces {
			conds[p.reading.Conds[face.Hypothesis]] = true
		}
		for _, t := range part.Terms {
			for _, h := range t.Hypotheses {
				conds[p.reading.Conds[h]] = true
			}
			if t.Square != nil && t.Square.Gram != multipliers.Scalar {
				squares = append(squares, p.square(p.combination(p.leaves[t.Square.Gram], t.Square.Combination)))
			}
		}
	}
	var used []candidate
	for i, fact := range p.facts {
		if fact.why == nil || conds[p.reduced.Problem.Steps[i].Cond] {
			used = append(used, fact)
		}
	}
	return append(used, squares...)
}

// combination is the sum of coefficients times vectors, written from the left with its signs outside.
func (p *program) combination(leaves []node, coefficients []poly.Poly) node {
	var terms []poly.Term
	return p.Entrywise(func(entries ...node) node {
		sum := p.G.Int(0)
		for i, c := range coefficients {
			if len(c) == 0 {
				continue
			}
			join := p.G.Add
			if terms = slices.Clone(c); c[0].Coef.Sign() < 0 {
				join = p.G.Sub
				for j, t := range c {
					terms[j] = poly.Frac{Term: t}.Neg().Term
				}
			}
			sum = join(sum, p.G.Mul(p.term(p.reading.Node(terms)), entries[i]))
		}
		return sum
	}, leaves...)
}
