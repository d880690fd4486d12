package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// mostAnnotations is how many annotations of one level GitHub keeps from a step. It drops the rest in silence.
const mostAnnotations = 10

type annotationLevel string

const (
	errorLevel   annotationLevel = "error"
	warningLevel annotationLevel = "warning"
	noticeLevel  annotationLevel = "notice"
)

type annotation struct {
	level          annotationLevel
	at             location // with no file if there is none in the repository
	title, message string
}

// GitHub writes workflow commands that annotate each claim's line: an error for a failure, a warning
// for a claim with warnings or a faulty step, and a notice for a constant.
func GitHub(w io.Writer, check wire.Check) error {
	var annotations []annotation
	for _, r := range check.Results {
		a := annotation{title: headline(r), message: account(check, r)}
		switch {
		case !r.OK:
			a.level = errorLevel
		case len(r.Warnings) > 0, len(FaultySteps(r)) > 0:
			a.level = warningLevel
		case r.Constant != nil:
			a.level = noticeLevel
		default:
			continue
		}
		if !check.Catalog {
			a.at.file, a.at.line = place(r)
		}
		annotations = append(annotations, a)
	}
	_, err := io.WriteString(w, annotate(annotations)+terminal.Inert(Summary(check))+"\n")
	return err
}

// GitHubError annotates each cause of an error that kept the claims from being checked.
func GitHubError(w io.Writer, failure error) error {
	var annotations []annotation
	for _, c := range causesOf(failure) {
		annotations = append(annotations, annotation{errorLevel, c.at, c.summary, c.text})
	}
	_, err := io.WriteString(w, annotate(annotations))
	return err
}

// annotate keeps to GitHub's limit: the last annotation of a level names those that have no room, and the log has them in full.
// The runner would obey a line of a user's text that looked like a command. So such text stands only inside
// a command, or where commands are stopped until a token that the text cannot hold, since it is the text's hash.
func annotate(annotations []annotation) string {
	var commands, log strings.Builder
	for _, level := range []annotationLevel{errorLevel, warningLevel, noticeLevel} {
		shown := slices.DeleteFunc(slices.Clone(annotations), func(a annotation) bool { return a.level != level })
		if len(shown) > mostAnnotations {
			rest := shown[mostAnnotations-1:]
			last := annotation{level: level, title: fmt.Sprintf("%d more %ss, which are in the log", len(rest), level)}
			var lines []string
			for _, a := range rest {
				lines = append(lines, terminal.Inert(a.at.prefix()+a.title))
				log.WriteString(a.message + "\n\n")
			}
			last.message = strings.Join(lines, "\n")
			shown = append(shown[:mostAnnotations-1], last)
		}
		for _, a := range shown {
			commands.WriteString(a.command())
		}
	}
	if log.Len() > 0 {
		fmt.Fprintf(&commands, "::stop-commands::%x\n%s::%[1]x::\n", sha256.Sum256([]byte(log.String())), log.String())
	}
	return commands.String()
}

var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (a annotation) command() string {
	property := func(text string) string { return annotationProperty.Replace(terminal.Inert(text)) }
	where := ""
	if a.at.file != "" && a.at.file != StandardInput {
		where = fmt.Sprintf("file=%s,line=%d,", property(filepath.ToSlash(a.at.file)), a.at.line)
		if a.at.column > 0 {
			where += fmt.Sprintf("col=%d,", a.at.column)
		}
	}
	return fmt.Sprintf("::%s %stitle=%s::%s\n", a.level, where, property(a.title), annotationMessage.Replace(a.message))
}
