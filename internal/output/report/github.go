package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands that annotate each claim's line: an error for a failure, a warning
// for a claim with warnings or a faulty step, and a notice for a constant. A user's text appears only inside
// those commands, since the runner would obey a line of it that looked like another.
func GitHub(w io.Writer, check wire.Check) error {
	var b strings.Builder
	for _, r := range check.Results {
		var level string
		switch {
		case !r.OK:
			level = "error"
		case len(r.Warnings) > 0, len(FaultySteps(r)) > 0:
			level = "warning"
		case r.Constant != nil:
			level = "notice"
		default:
			continue
		}
		fmt.Fprintf(&b, "::%s ", level)
		if file, line := place(r); !check.Catalog && file != StandardInput {
			fmt.Fprintf(&b, "file=%s,line=%d,", annotationProperty.Replace(terminal.Inert(filepath.ToSlash(file))), line)
		}
		fmt.Fprintf(&b, "title=%s::%s\n", annotationProperty.Replace(terminal.Inert(headline(r))), annotationMessage.Replace(account(check, r)))
	}
	_, err := io.WriteString(w, b.String()+terminal.Inert(Summary(check))+"\n")
	return err
}
