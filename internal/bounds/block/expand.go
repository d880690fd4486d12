package block

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// The lines of the claim that a form is written out as.
const (
	sizesLine  = "for model in %s, n in {2, 4, 100}, b in exact_least_batch(model, n)..exact_most_batch(model, n)"
	stepsLine  = "for T in 1..exact_most_steps(model, n, b, %v)"
	rangesLine = "for q in (0, 1), w0 in [-1, 2], eta in [1/1000, 1], alpha in [1/100, 1000], growth in [1/2, 2]"
	scalesLine = "for Delta in [if(model == 3, 2, 1/10), if(model == 3, 2, 10)], C in {1, 1/10, 10}"
	noiseLine  = "let scale(t) = alpha*growth^(t - 1)"

	termLine  = "let term%d(%s) = %s"
	probeLine = "let probe%d(t, k, w, z, y, z') = term%[1]d(%s)"
	totalLine = "let %s = exact_total(%s, n, b, T, q, w0, eta, Delta, scale, probe%d)"
	innerLine = "let inner%d(%s) = %s"
	runLine   = "let run%d(k, z, y, z') = inner%[1]d(%s)"
	runTotal  = "sum([probe%d(t, k, w0, z[t], y[t], z'[t]) for t in 1..T])"
	meanLine  = "let %s = exact_mean(n, T, q, run%d)"

	stepClause   = " for t in 1..T"
	sampleClause = " for k in 0..n for z, y, z' in {0, 1} if exact_pair(n, k, z, y) > 0"
	weightClause = " for w in exact_places(model, t, w0, eta)"
	everyLine    = "assume all(%s%s)"

	gapLine   = "let gap = C*exact_gap(model, n, b, T, q, w0, eta, Delta, scale)"
	valueLine = "let value = %s"
	showLine  = "show abs(gap) <= value"
)

// reserved lists the names in those lines, and in the defs that formulas are compiled as.
var reserved = sync.OnceValue(func() []string {
	lines := []string{
		sizesLine, stepsLine, rangesLine, scalesLine, noiseLine, termLine, probeLine, totalLine, innerLine, runLine, runTotal, meanLine,
		sampleClause, weightClause, everyLine, gapLine, showLine, "hypothesis ratio",
	}
	for i := range mostAverages {
		lines = append(lines, fmt.Sprintf("term%d probe%[1]d inner%[1]d run%[1]d", i+1))
	}
	for _, line := range constantValues {
		lines = append(lines, line[1])
	}
	text := strings.Join(slices.AppendSeq(lines, maps.Values(columnValues)), " ")
	return identifier.FindAllString(strings.NewReplacer("%s", "", "%d", "", "%v", "").Replace(text), -1)
})

// defsFile is what the claim imports: the models, and the user's defs.
const defsFile = "<defs of the bound>"

// Claims writes out each form as the claim that it lies above the gap of every exact model that meets
// its hypotheses. The first has the given id, and the others add .2, .3 and so on. read serves the built-in files.
func (b *Bound) Claims(id string, read resolve.Reader) ([]*instance.Claim, error) {
	serve := func(path string) ([]byte, error) {
		switch {
		case filepath.Base(path) == defsFile:
			return []byte("import \"models\"\n" + b.defs), nil
		case filepath.Dir(path) == resolve.BuiltIn:
			return read(path)
		}
		return nil, fs.ErrNotExist
	}
	var claims []*instance.Claim
	for i, f := range b.Forms {
		w := &claimWriter{Form: f}
		// The claim gets the block's place, for the messages that name one.
		w.WriteString(strings.Repeat("\n", b.Pos().Line()-1))
		if i == 0 {
			w.header(b, id)
			w.marks(b.tree.Marks)
		} else {
			w.header(b, fmt.Sprint(id, ".", i+1))
		}
		w.body(b)
		file, err := instance.Load(b.Pos().File(), []byte(w.String()), serve)
		if err != nil {
			return nil, syntax.ErrorList{placed(b.Pos(), err)}
		}
		claim := file.Claims()[0]
		tree := claim.Resolved().Tree
		tree.Paper, tree.Definition = b.tree.Paper, b.Text // which a claim's text does not hold
		claims = append(claims, claim)
	}
	return claims, nil
}

type claimWriter struct {
	*Form
	strings.Builder
}

func (w *claimWriter) line(format string, args ...any) { fmt.Fprintf(w, "  "+format+"\n", args...) }

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quoted(text string) string { return `"` + escapes.Replace(text) + `"` }

func (w *claimWriter) header(b *Bound, id string) {
	fmt.Fprintf(w, "claim %s %s\n", id, quoted(b.Title))
	if b.Source != "" {
		w.line("source %s", quoted(b.Source))
	}
	for _, note := range w.Notes {
		w.line("note %s", quoted(note))
	}
	w.line("note %s", quoted(searchedNote))
}

func (w *claimWriter) marks(m syntax.Marks) {
	if m.Main {
		w.line("main %s", quoted(m.Label))
	}
	if m.Fault != "" {
		w.line("fault %s %s", m.Fault, quoted(m.Why))
	}
	if m.Effect != "" {
		w.line("effect %s", quoted(m.Effect))
	}
	for _, id := range m.Repairs {
		w.line("repair %s", id)
	}
	for _, id := range m.Needs {
		w.line("needs %s", id)
	}
}

func (w *claimWriter) body(b *Bound) {
	numbers, obstacle := b.usable(w.Form)
	var listed []string
	for _, number := range numbers {
		listed = append(listed, fmt.Sprint(number))
		w.line("note %s", quoted(models[number-1].note(number)))
	}
	if obstacle != "" {
		w.line("note %s", quoted(obstacleNote+obstacle))
	}
	for _, reading := range b.readings(w.Form, numbers) {
		w.line("note %s", quoted(readingNote+reading))
	}
	w.line("import %s", quoted(defsFile))
	if b.constant != "" {
		w.line("const %s", b.constant)
	}
	if obstacle != "" {
		w.line("for model in 1..0")
		w.line("show model > 0")
	} else {
		w.variables("{" + strings.Join(listed, ", ") + "}")
		w.statement()
		for _, witness := range b.tree.Witnesses {
			w.line("%s", witness.Verbatim())
		}
	}
	if b.tree.Expect != "" {
		w.line("expect %s", b.tree.Expect)
	}
}

// The longest runs. A mean over runs lists every draw of every step, so it gets few steps, and
// one if the draws depend on the weight. So does Model G, whose weight has infinitely many values.
const longestRun, longestListedRun = 8, 2

func (w *claimWriter) variables(numbers string) {
	w.line(sizesLine, numbers)
	switch readsWeight := w.Reads("grad_norm2"); {
	case len(w.Means) > 0 && readsWeight:
		w.line(stepsLine, 1)
	case len(w.Means) > 0:
		w.line(stepsLine, longestListedRun)
	case readsWeight:
		w.line(stepsLine, fmt.Sprintf("if(model == 3, 1, %d)", longestRun))
	default:
		w.line(stepsLine, longestRun)
	}
	w.line(rangesLine)
	w.line(scalesLine)
	w.line(noiseLine)
	for _, constant := range constantValues {
		if w.Reads(constant[0]) {
			w.line("let %s = %s", constant[0], constant[1])
		}
	}
}

// columnsOf returns the columns that a formula reads, and their values. eta is the same at every step.
func columnsOf(f *Formula) (names, values []string) {
	for _, name := range f.Inputs {
		if value := columnValues[name]; value != "" && name != "eta" {
			names, values = append(names, name), append(values, value)
		}
	}
	return names, values
}

func (w *claimWriter) statement() {
	conditions := slices.Concat(w.When, w.Assumes)
	for _, c := range conditions {
		if c.Scope != AtEnd {
			w.hypothesis(c)
		}
	}
	for i, term := range w.Terms {
		names, values := columnsOf(term)
		w.line(termLine, i+1, strings.Join(names, ", "), term.text)
		w.line(probeLine, i+1, strings.Join(values, ", "))
		follows := "0"
		if term.Reads("grad_norm2") {
			follows = "model"
		}
		w.line(totalLine, term.Name, follows, i+1)
	}
	for i, mean := range w.Means {
		var names, values []string
		for k, term := range w.Terms {
			if mean.Reads(term.Name) {
				names, values = append(names, term.Name), append(values, fmt.Sprintf(runTotal, k+1))
			}
		}
		w.line(innerLine, i+1, strings.Join(names, ", "), mean.text)
		w.line(runLine, i+1, strings.Join(values, ", "))
		w.line(meanLine, mean.Name, i+1)
	}
	for _, c := range conditions {
		if c.Scope == AtEnd {
			w.hypothesis(c)
		}
	}
	w.line(gapLine)
	w.line(valueLine, w.Value.text)
	w.line(showLine)
}

// hypothesis states a condition on the columns for every step, and for every draw that can occur there.
func (w *claimWriter) hypothesis(c *Condition) {
	names, values := columnsOf(c.Formula)
	if len(names) == 0 {
		w.line("assume %s", c.text)
		return
	}
	clauses := stepClause
	if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains([]string{"step", "alpha", "sigma", "beta"}, name) }) {
		clauses += sampleClause
	}
	if c.Reads("grad_norm2") {
		clauses += weightClause
	}
	for i, name := range names {
		clauses += fmt.Sprintf(" for %s in {%s}", name, values[i])
	}
	w.line(everyLine, c.text, clauses)
}
