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
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

var (
	//go:embed *.html
	templateFiles embed.FS
	//go:embed style.css
	style string

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(template.FuncMap{
			"text": terminal.Inert, "lines": report.InertLines, "svg": svg, "count": report.Count, "typeset": typeset,
			"setting": report.Setting, "divergence": report.Divergence, "measurements": report.Measurements, "assumptions": report.Assumptions,
			"boundValue": report.BoundValue, "outcome": report.Outcome, "comparison": report.Comparison, "boundRemarks": review.BoundRemarks,
			"boundNotation": func() string { return review.BoundNotation },
			"tone":          boundTone, "fixed": func(x float64) string { return fmt.Sprintf("%.4f", x) },
		}).ParseFS(templateFiles, "*.html"))
	})
)

// view is what the templates show.
type view struct {
	Style          template.CSS
	Provenance     string
	Opening        []review.Block
	BoundsSentence string
	Contradicted   bool
	Parts          []partView
	Counts         []verdictCount
	Trains         []trainView
	Grids          []boundGrid
	// OwnBounds are the user's.
	OwnBounds []wire.Bound
}

// Write renders the document.
func Write(w io.Writer, d report.Document) error {
	r := review.Of(d)
	v := view{
		Style: template.CSS(style), Provenance: review.Provenance(d), Opening: r.Opening(),
		BoundsSentence: review.BoundsSentence(d.Trains), Contradicted: slices.ContainsFunc(d.Trains, wire.Train.Contradicted),
		Parts: partViews(r.Parts), Counts: verdictCounts(r.Claims()), Trains: trainViews(d.Trains),
		OwnBounds: slices.DeleteFunc(review.DistinctBounds(d.Trains), func(b wire.Bound) bool { return b.Definition == "" }),
	}
	v.Grids = gridsOf(v.Trains)
	if len(v.Parts) > 0 || len(v.OwnBounds) > 0 {
		// Without a math font, a browser cannot stretch brackets or roots, and many systems have none.
		v.Style += template.CSS(`@font-face{font-family:"Latin Modern Math";src:url(data:font/otf;base64,` + base64.StdEncoding.EncodeToString(lmmath.TTF) + ")}")
	}
	return templates().ExecuteTemplate(w, "page.html", v)
}

// svg is safe to embed, since the plotting library escapes the labels.
func svg(chart figure.Chart) (template.HTML, error) {
	var image strings.Builder
	err := chart.SVG(&image)
	return template.HTML(image.String()), err
}
