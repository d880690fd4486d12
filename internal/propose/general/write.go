package general

import (
	"regexp"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// writer puts proofs in a plan, with the atoms that their terms need.
type writer struct {
	*reduce.Terms
	plan    *reduce.Plan
	written map[node]int
}

func newWriter(t *reduce.Terms, plan *reduce.Plan) *writer {
	return &writer{t, plan, map[node]int{}}
}

func (w *writer) write(p *proof) {
	w.plan.Steps = append(w.plan.Steps, reduce.Step{Rule: p.rule, Terms: w.terms(p.terms), Facts: p.facts, Proof: p.records})
	for _, part := range p.owed {
		w.write(part)
	}
	for _, part := range p.left {
		w.write(part)
	}
}

func (w *writer) terms(terms []node) string {
	w.Walk(terms, func(n node) bool {
		if op := w.G.Op(n); op == expr.OpUndefined {
			panic(&reduce.RefusedError{Reason: "the proof that was found cannot be written as a certificate"})
		}
		return w.G.Op(n) != expr.OpVar
	})
	text, _ := w.Meter.WriteTerms(kernel.Goal{}, terms) // fails only on what has just been ruled out
	return renumbered(text, func(i int) int { return w.atom(w.G.Var(i)) })
}

func (w *writer) atom(n node) int {
	if _, ok := w.written[n]; !ok {
		a := w.Atom(n)
		args := w.terms(a.Args)
		w.written[n], w.plan.Atoms = len(w.plan.Atoms), append(w.plan.Atoms, reduce.WrittenAtom{Kind: a.Kind, Name: a.Name, Args: args})
	}
	return w.written[n]
}

var variableWord = regexp.MustCompile(`\bx[0-9]+\b`)

// renumbered gives other numbers to the variables of some written terms.
func renumbered(terms string, to func(i int) int) string {
	return variableWord.ReplaceAllStringFunc(terms, func(word string) string {
		i, _ := strconv.Atoi(word[1:])
		return "x" + strconv.Itoa(to(i))
	})
}

// recorded lists the steps of a derivation as a certificate holds them.
func recorded(k *kernel.Kernel, d *kernel.Derivation) []kernel.Record {
	terms, _ := k.WriteTerms(d.Goal, d.Step.Terms) // a failure shows in the check of the plan
	records := []kernel.Record{{Rule: d.Step.Rule, Terms: terms, Data: d.Step.Data}}
	for _, part := range d.Parts {
		records = append(records, recorded(k, part)...)
	}
	return records
}
