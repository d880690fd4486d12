// Package progress draws progress bars.
package progress

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// New returns a bar that is drawn only on a terminal, and is wiped when it finishes.
func New(w io.Writer, total int64, label string, more ...progressbar.Option) *progressbar.ProgressBar {
	options := []progressbar.Option{
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(terminal.Is(w)),
		progressbar.OptionSetDescription(terminal.Inert(label)),
		progressbar.OptionSetWidth(24),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100 * time.Millisecond),
		progressbar.OptionClearOnFinish(),
	}
	return progressbar.NewOptions64(total, append(options, more...)...)
}
