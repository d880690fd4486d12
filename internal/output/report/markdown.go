package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// Markdown writes the tables in GitHub's dialect, and then each failure in full.
func Markdown(w io.Writer, d Document) error {
	var blocks []string
	for _, t := range d.tables() {
		blocks = append(blocks, "## "+markdownText(t.title))
		if t.caption != "" {
			blocks = append(blocks, markdownText(t.caption))
		}
		if len(t.rows) > 0 {
			blocks = append(blocks, markdownTable(t))
		}
	}
	heading := []string{"## Not as expected"}
	for _, check := range d.Checks {
		for _, r := range check.Results {
			if !r.OK {
				text := account(check, r)
				fence := "``" + backticksAround(text)
				blocks, heading = append(append(blocks, heading...), fence+"text\n"+text+"\n"+fence), nil
			}
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func markdownTable(t table) string {
	var headings, rules []string
	for _, c := range t.columns {
		rule := "---"
		if c.kind == number {
			rule = "--:"
		}
		headings, rules = append(headings, c.heading), append(rules, rule)
	}
	rows := [][]string{headings, rules}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, text := range row {
			if cells[i] = markdownText(text); t.columns[i].kind == code && text != "" {
				cells[i] = markdownCode(text)
			}
		}
		rows = append(rows, cells)
	}
	lines := make([]string, len(rows))
	for i, cells := range rows {
		lines[i] = "| " + strings.Join(cells, " | ") + " |"
	}
	return strings.Join(lines, "\n")
}

// markdownEscapes covers what is markup inside a line, with GitHub's maths and bare links.
var markdownEscapes = func() *strings.Replacer {
	pairs := []string{"://", `\://`, "www.", `www\.`}
	for _, c := range "\\`*_[]<>|~&#$@" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return strings.NewReplacer(pairs...)
}()

func markdownText(text string) string { return markdownEscapes.Replace(terminal.Inert(text)) }

// markdownCode is a code span for a table's cell, where no span can hold every mix of \ and |.
func markdownCode(text string) string {
	if text = terminal.Inert(text); strings.ContainsAny(text, "`|") {
		return markdownText(text)
	}
	return fmt.Sprintf("`%s`", text)
}

// backticksAround is a run of backticks longer than any in text.
func backticksAround(text string) string {
	run := "`"
	for strings.Contains(text, run) {
		run += run
	}
	return run
}
