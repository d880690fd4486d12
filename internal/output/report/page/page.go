// Package page writes a report as one web page, which needs no network and runs no script.
package page

import (
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/latin-modern/lmmath"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/figure"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

var (
	//go:embed *.html
	templateFiles embed.FS
	//go:embed style.css
	style string

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(template.FuncMap{
			"text": terminal.Inert, "lines": inertLines, "svg": svg, "count": report.Count,
			"trials": report.Trials, "witness": report.Witness, "failingRange": report.FailingRange, "ablated": report.Ablated,
			"faultySteps": report.FaultySteps, "stepFault": report.StepFault,
			"setting": report.Setting, "divergence": report.Divergence, "measurements": report.Measurements,
			"boundValue": report.BoundValue, "outcome": report.Outcome, "comparison": report.Comparison,
			"sides": sides, "point": viewOfPoint, "tone": boundTone, "fixed": func(x float64) string { return fmt.Sprintf("%.4f", x) },
		}).ParseFS(templateFiles, "*.html"))
	})
)

// view is what the templates show.
type view struct {
	Style      template.CSS
	Provenance string
	answer
	Claims []claimView
	Trains []trainView
}

// Write renders the document.
func Write(w io.Writer, d report.Document) error {
	v := view{Style: template.CSS(style), Provenance: provenance(d), Claims: claimViews(d.Claims()), Trains: trainViews(d.Trains)}
	v.answer = answerOf(d, v.Claims, v.Trains)
	if len(v.Claims) > 0 {
		// Without a math font, a browser cannot stretch brackets or roots, and many systems have none.
		v.Style += template.CSS(`@font-face{font-family:"Latin Modern Math";src:url(data:font/otf;base64,` + base64.StdEncoding.EncodeToString(lmmath.TTF) + ")}")
	}
	return templates().ExecuteTemplate(w, "page.html", v)
}

func provenance(d report.Document) string {
	var runs []string
	add := func(run string) {
		if !slices.ContainsFunc(runs, func(other string) bool { return other == run || strings.HasPrefix(other, run+",") }) {
			runs = append(runs, run)
		}
	}
	const seeded = "lemmacheck %s, seed %d"
	for _, check := range d.Checks {
		add(fmt.Sprintf(seeded, check.Version, check.Seed))
	}
	for _, train := range d.Trains {
		// The bounds of a user's trace come from no sweep, and from no seed of ours.
		if slices.ContainsFunc(train.Experiments, func(e wire.Experiment) bool { return e.Sweep != nil }) {
			add(fmt.Sprintf(seeded, train.Version, train.Seed))
		} else {
			add("lemmacheck " + train.Version)
		}
	}
	return strings.Join(runs, "; ")
}

func inertLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Inert(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// svg is safe to embed, since the plotting library escapes the labels.
func svg(chart figure.Chart) (template.HTML, error) {
	var image strings.Builder
	err := chart.SVG(&image)
	return template.HTML(image.String()), err
}

// sides is the left and the right value, or nothing.
func sides(lhs, rhs *wire.Enclosure) []string {
	if lhs == nil || rhs == nil {
		return nil
	}
	left, right := report.Sides(*lhs, *rhs)
	return []string{left, right}
}
