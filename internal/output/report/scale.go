package report

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Scale sets the runs behind a finding against the paper's. The first release did not save that, so its results give only their own size.
func Scale(f wire.Finding, train wire.Train) string {
	if f.Scale != "" {
		return f.Scale
	}
	if len(train.Experiments) == 0 {
		return "perhaps scaled down"
	}
	e := train.Experiments[0]
	return fmt.Sprintf("perhaps scaled down: %s of %s at n = %d", Count(e.Runs, "run"), Count(e.Steps, "step"), e.N)
}

// InBrief is a scale without its figures.
func InBrief(scale string) string {
	brief, _, _ := strings.Cut(scale, ":")
	return brief
}
