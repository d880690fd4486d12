package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Verdicts lists the verdicts in the order that reports count them.
var Verdicts = []wire.Verdict{wire.Proved, wire.Survived, wire.Refuted, wire.Inconclusive}

// Interruption is said of a check that was stopped.
const Interruption = "The run was interrupted, so some claims are missing."

// Summary counts the verdicts, and says whether they were those expected.
func Summary(check wire.Check) string {
	counts, failed := map[wire.Verdict]int{}, 0
	for _, r := range check.Results {
		if counts[r.Verdict]++; !r.OK {
			failed++
		}
	}
	var parts []string
	for _, v := range Verdicts {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	text := fmt.Sprintf("%d claims: %s.", len(check.Results), strings.Join(parts, ", "))
	switch {
	case len(check.Results) == 0:
		text = "No claim was checked."
	case len(check.Results) == 1 && failed == 0:
		text = fmt.Sprintf("1 claim: %s, as expected.", check.Results[0].Verdict)
	case len(check.Results) == 1:
		text = fmt.Sprintf("1 claim: %s, which was not expected.", check.Results[0].Verdict)
	case failed == 0:
		text += " All as expected."
	default:
		text += fmt.Sprintf(" %d not as expected.", failed)
	}
	if check.Interrupted {
		text += " " + Interruption
	}
	return text
}

// Trials says how many points were tried, and how much of the domain met the hypotheses.
func Trials(r wire.Result) string {
	p := message.NewPrinter(language.English)
	text := p.Sprintf("%d, of which %d admissible", r.Trials, r.Admissible)
	if share := r.AdmissibleShare; share != nil {
		text += fmt.Sprintf(" (%.3g%% of random draws)", 100**share)
	}
	if r.Ties > 0 {
		text += p.Sprintf("; %d ties", r.Ties)
	}
	return text
}

// RepeatCommand is the command that gives one claim's result again.
func RepeatCommand(check wire.Check, r wire.Result) string {
	file, _ := place(r)
	switch {
	case check.Catalog:
		file = "--catalog"
	case file == StandardInput:
		file = "-"
	case strings.HasPrefix(file, "-"):
		file = "./" + file
	}
	words := []string{"lemmacheck", check.Kind, file, "--claim", r.ID, "--seed", fmt.Sprint(check.Seed)}
	if check.Trials != 0 {
		words = append(words, "--trials", fmt.Sprint(check.Trials))
	}
	return terminal.Inert(shellescape.QuoteCommand(words))
}

// StandardInput is the file name of claims that were piped in.
const StandardInput = "<stdin>"

// File is the name of the claim's file.
func File(r wire.Result) string {
	file, _ := place(r)
	return file
}

func place(r wire.Result) (file string, line int) {
	colon := strings.LastIndex(r.Position, ":")
	line, _ = strconv.Atoi(r.Position[colon+1:]) // 0 stands for no line
	return r.Position[:max(colon, 0)], line
}

// Witness is the line that makes a claim try its counterexample first. It is empty if there is none.
func Witness(r wire.Result) string {
	if r.Verdict != wire.Refuted || len(r.Point) == 0 {
		return ""
	}
	return "witness " + r.Point.String()
}

// FailingRange gives the values of a constant at which its claim was seen to fail, as in C < 1.27.
func FailingRange(c wire.Constant) string {
	if c.Witnessed == nil {
		return ""
	}
	relation := " < "
	if c.Direction == wire.Larger {
		relation = " > "
	}
	return c.Name + relation + *c.Witnessed
}

// Ablated says what became of a claim without one hypothesis.
func Ablated(a wire.Ablation) string {
	return map[wire.Verdict]string{
		wire.Proved: "still proved, so it is not needed", wire.Survived: "no counterexample was found",
		wire.Refuted: "refuted", wire.Inconclusive: a.Detail,
	}[a.Verdict]
}

// FaultySteps lists the steps that are not proved.
func FaultySteps(r wire.Result) []wire.Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s wire.Step) bool { return s.Verdict == wire.Proved })
}

// StepFault says whether a step is false, undefined or only unproved.
func StepFault(s wire.Step) string {
	switch {
	case s.Verdict == wire.Refuted && strings.HasPrefix(s.Text, "use "):
		return "not applicable: it needs " + s.Link
	case s.Verdict == wire.Refuted:
		return "false"
	case s.Reason == wire.Undefined:
		return "undefined: " + s.Detail
	case s.Verdict == wire.Survived:
		return strings.TrimSuffix("unproved, with no counterexample found: "+s.Detail, ": ")
	}
	return "of no use: " + s.Detail
}

func headline(r wire.Result) string {
	if r.OK {
		return fmt.Sprintf("%s: %s", r.ID, r.Verdict)
	}
	return fmt.Sprintf("%s: %s, but it has expect %s", r.ID, r.Verdict, r.Expect)
}

// Count writes a number with its noun, as in 1 run or 1,000 runs.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", n, noun)
}
