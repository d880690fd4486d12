package main

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/theory"
)

const reportedClaims = `claim square
  for x in [0, 1]
  const C = 2
  show x^2 <= C*x
claim wrong
  for x in reals
  show x^2 <= x
claim positive
  for x in reals
  show x^2 >= 0
`

// checked saves what check prints for reportedClaims.
func checked(t *testing.T, path string, flags ...string) string {
	t.Helper()
	code, output := runWithInput(t, reportedClaims, append([]string{"check", "-", "--trials=500", "--format=json"}, flags...)...)
	if code > exitFailed {
		t.Fatal(output)
	}
	mustWrite(t, path, output)
	return output
}

func TestReportMergesShardsToTheWholeCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := checked(t, "whole.json")
	for i := range 4 {
		checked(t, fmt.Sprint(i, ".json"), fmt.Sprintf("--shard=%d/4", i))
	}
	timing := regexp.MustCompile(`"seconds": .*`)
	code, output := runWithInput(t, "", "report", "3.json", "1.json", "0.json", "2.json", "--out", "new/merged.json")
	if merged := string(mustRead(t, "new/merged.json")); code != exitFailed || output != "" || timing.ReplaceAllString(merged, "") != timing.ReplaceAllString(whole, "") {
		t.Errorf("exit %d: %s\n%s", code, output, merged)
	}
	if code, output := runWithInput(t, "", "report", "0.json", "2.json", "3.json"); code != exitBadInput || !strings.Contains(output, "missing shard 1/4") {
		t.Errorf("exit %d: %s", code, output)
	}
}

func TestReportRefusesTheSummaryOfOneShardOfTraining(t *testing.T) {
	t.Chdir(t.TempDir())
	_, shard := runWithInput(t, "", "train", "quick", "--out=runs", "--shard=0/2", "--set=run.runs=2", "--set=run.steps=5", "--format=json")
	if code, output := runWithInput(t, shard, "report", "-"); code != exitBadInput || !strings.Contains(output, "only one shard") {
		t.Errorf("exit %d: %s", code, output)
	}
}

func TestReplayReadsEveryPartOfAReport(t *testing.T) {
	t.Chdir(t.TempDir())
	checked(t, "true.json", "--claim=positive")
	checked(t, "false.json", "--claim=wrong")
	_, trained := runWithInput(t, "step,alpha,discrepancy\n1,2,3\n", "bound", "-", "--n=10", "--batch=1", "--format=json")
	_, bundle := runWithInput(t, trained, "report", "true.json", "-", "false.json", "--format=json")
	if code, output := runWithInput(t, bundle, "replay", "-"); code != exitOK || !strings.Contains(output, "2 confirmed") {
		t.Errorf("exit %d: %s", code, output)
	}
	edited := strings.Replace(bundle, "show x^2 <= x", "show x^2 >= -1", 1)
	if code, output := runWithInput(t, edited, "replay", "-"); code != exitFailed || !strings.Contains(output, "1 confirmed, 1 rejected") {
		t.Errorf("an edited part: exit %d: %s", code, output)
	}
	if code, output := runWithInput(t, trained, "replay", "-"); code != exitBadInput || !strings.Contains(output, "nothing to replay") {
		t.Errorf("no check: exit %d: %s", code, output)
	}
}

func TestCheckPrintsEachFormat(t *testing.T) {
	for format, want := range map[string]string{"junit": "<failure", "github": "::error title=wrong", "markdown": "| `wrong` |", "latex": "$\\displaystyle x^{2} \\leq"} {
		if code, output := runWithInput(t, reportedClaims, "check", "-", "--claim=wrong", "--trials=500", "--format", format); code != exitFailed || !strings.Contains(output, want) {
			t.Errorf("%s: exit %d: %s", format, code, output)
		}
	}
}

func TestCIIsToldOfAnErrorInAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	mustWrite(t, "defs.claim", "def f(x) = 2x\n")
	mustWrite(t, "a.claim", "import \"defs.claim\"\nclaim a\n  show 1 < 2\n::warning::forged\n")
	for args, wanted := range map[string][]string{
		"check . --format=github":    {"::error file=a.claim,line=4,col=1,title=", "::error file=defs.claim,line=1,col=13,title=an operator is missing"},
		"check gone --format=github": {"::error title=gone%3A "},
		"tighten . --format=junit":   {`tests="2" failures="0" errors="2"`, `classname="defs" file="defs.claim" line="1"`, "hint: write 2*x</error>"},
		"check gone --format=junit":  {`tests="1" failures="0" errors="1"`},
	} {
		code, output := runWithInput(t, "", strings.Fields(args)...)
		for _, want := range wanted {
			if code != exitBadInput || strings.Count(output, want) == 0 {
				t.Errorf("%s: want %q; got exit %d: %s", args, want, code, output)
			}
		}
		if strings.HasSuffix(args, "github") && regexp.MustCompile(`(?m)^\s*::warning`).MatchString(output) {
			t.Errorf("%s: a line of the file would be obeyed: %s", args, output)
		}
	}
}

func TestReleasedResultsRenderInEveryFormat(t *testing.T) {
	for _, path := range []string{
		"../../verify/testdata/saved/check-format1.json", "../../verify/testdata/saved/tighten-format1.json", "../../internal/output/report/testdata/report-format1.json",
	} {
		for _, format := range []string{"html", "markdown", "latex"} {
			if code, output := runWithInput(t, "", "report", path, "--format", format); code > exitFailed || !strings.Contains(output, "Main results") {
				t.Errorf("%s as %s: exit %d: %.200s", path, format, code, output)
			}
		}
	}
}

func TestABoundIsReportedAsItWasWritten(t *testing.T) {
	const bound = "paper \"Too good\"\nbound mine\n  main \"Theorem 1\"\n  term discrepancy/alpha^2\n  value C*sqrt(total)/(100*n)\n"
	code, output := runWithInput(t, bound, "check", "-", "--trials=500", "--format=markdown")
	for _, want := range []string{"## Too good", "| Theorem 1 | **fails** | On an exact model the gap is", `\sum_{\mathrm{steps}}`, "- Exact gap: "} {
		if code != exitFailed || !strings.Contains(output, want) || strings.Contains(output, `exact\_total`) {
			t.Fatalf("want %q; got exit %d: %s", want, code, output)
		}
	}
}

func TestReportWritesFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	saved := checked(t, "result.json", "--claim=square")
	if code, output := runWithInput(t, saved, "report", "-", "--figures=figures", "--format=latex"); code != exitOK || !strings.Contains(output, "longtable") {
		t.Fatalf("exit %d: %s", code, output)
	}
	if !bytes.HasPrefix(mustRead(t, "figures/square-sides.svg"), []byte("<svg")) || !bytes.HasPrefix(mustRead(t, "figures/square-sides.pdf"), []byte("%PDF")) {
		t.Error("the figures are not SVG and PDF")
	}
}

func TestReportRefusesBadInputAndLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	saved := checked(t, "result.json", "--claim=positive")
	mustWrite(t, "cut.json", saved[:len(saved)/2])
	mustWrite(t, "null.json", `{"format": 1, "kind": "report", "parts": [null]}`)
	mustWrite(t, "old.html", "kept")
	for args, want := range map[string]string{
		"":                              "needs a saved result",
		"result.json --format=pdf":      "choose one of",
		"absent.json":                   "absent.json",
		".":                             "is not a run folder",
		"cut.json --out=old.html":       "cut.json:",
		"null.json":                     "null.json (part 1):1:1",
		"result.json result.json":       "repeated",
		"result.json --out=result.json": "would overwrite it",
	} {
		if code, output := runWithInput(t, "", strings.Fields("report "+args)...); code != exitBadInput || !strings.Contains(output, want) {
			t.Errorf("report %s: exit %d: %s", args, code, output)
		}
	}
	if string(mustRead(t, "old.html")) != "kept" || string(mustRead(t, "result.json")) != saved {
		t.Error("a file was changed")
	}
}

func TestReproduceWritesWhatReportReads(t *testing.T) {
	claims, err := theory.Parse("few.claim", []byte(reportedClaims))
	if err != nil {
		t.Fatal(err)
	}
	r := reproduction{checkFlags: checkFlags{kind: wire.CheckKind}, folder: t.TempDir(), overrides: []string{"run.runs=4"}}
	r.options.Trials = 500
	var output bytes.Buffer
	cmd := &cobra.Command{RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd, claims) }, SilenceUsage: true}
	cmd.SetArgs([]string{})
	cmd.SetOut(&output)
	cmd.SetErr(&output)
	if err := cmd.ExecuteContext(t.Context()); !errors.Is(err, errFailed) {
		t.Fatalf("a false claim gives %v: %s", err, &output)
	}
	page := string(mustRead(t, r.folder, "report.html"))
	if code, again := runWithInput(t, "", "report", r.folder); code != exitFailed || again != page || !strings.Contains(page, "Sharpest") {
		t.Errorf("exit %d; the pages have %d and %d bytes", code, len(page), len(again))
	}
}

func TestReproduceLeavesARunFolderAlone(t *testing.T) {
	folder := t.TempDir()
	if code, output := runWithInput(t, "", "train", "quick", "--set=run.runs=1", "--set=run.epochs=1", "--out", folder); code != exitOK {
		t.Fatal(output)
	}
	saved := mustRead(t, folder, "train.json")
	code, output := runWithInput(t, "", "reproduce", "--out", folder)
	if code != exitBadInput || !strings.Contains(output, "is a run folder") || !bytes.Equal(saved, mustRead(t, folder, "train.json")) {
		t.Errorf("exit %d: %s", code, output)
	}
}
