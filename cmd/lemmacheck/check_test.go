package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

const (
	trueClaim  = "claim square \"a square is not negative\"\n for x in reals\n const C = -1\n show x^2 >= C\n"
	falseClaim = "claim cube\n for x in [-2, 2]\n show -8 <= x^3 <= 7\n"
)

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		args, input string
		code        int
		want        []string
	}{
		{"check - --trials 2000 --explain", trueClaim, exitOK, []string{"ok    proved    square", "1 claim: proved, as expected."}},
		{"check - --seed 4", falseClaim, exitFailed, []string{"FAIL  refuted", "fails     x^3 <= 7", "left      8\n", "witness x = 2", "check - --claim cube --seed 4"}},
		{"check -", falseClaim + " expect refuted", exitOK, []string{"ok    refuted"}},
		{"check - --trials 2000 --claim sq*", trueClaim + falseClaim, exitOK, []string{"1 claim"}},
		{"check - --claim sqare", trueClaim, exitBadInput, []string{"did you mean square?"}},
		{"check -", "claim a\n show 2x > 0", exitBadInput, []string{"<stdin>:2:", "2*x"}},
		{"check -", "# nothing\n", exitBadInput, []string{"no claim"}},
		{"check", "", exitBadInput, []string{"--catalog"}},
		{"check no-such.claim", "", exitBadInput, []string{"no-such.claim: "}},
		{"check - --format yaml", trueClaim, exitBadInput, []string{"json"}},
		{"check - --jobs -1", trueClaim, exitBadInput, []string{"negative"}},
		{"check - --shard 2/2", trueClaim, exitBadInput, []string{"I/N"}},
		{"tighten - --trials 20000", trueClaim, exitOK, []string{"witnessed 0:", "proved    for C = 0"}},
		{"tighten -", falseClaim, exitBadInput, []string{"const C"}},
		{"eval -2^2 --digits 3", "", exitOK, []string{"-4\n"}},
		{"eval --digits=12 9/8*exp(1/8)", "", exitOK, []string{"1.27479200970\n"}},
		{"eval inv([[1,2],[3,4]])", "", exitOK, []string{"[[-2, 1], [1.5, -0.5]]\n"}},
		{"eval logsumexp([1e9,1]) --digits 12", "", exitOK, []string{"1000000000.00\n"}},
		{"eval softmax([1e9,1]) --digits 3", "", exitFailed, []string{"[1.00, [0, ", "could not be told"}},
		{"eval 1+sin(exp(1e6))/1e9", "", exitFailed, []string{"[0.999999", "hint: --digits "}},
		{"eval sum(sum(1/k for k in 1..n) for n in 1..4000) --timeout 1ms", "", exitFailed, []string{"timed out: it took longer than the timeout of 1ms"}},
		{"replay - --timeout -1s", "", exitBadInput, []string{"negative"}},
		// Loading it to the end would be an error, as it passes a limit.
		{"check - --timeout 1ms", "claim long\n for A in psd(32)\n show det(inv(A + eye(32))) <= 1", exitFailed, []string{"inconclusive  long", "timeout of 1ms"}},
		{"eval log(-1)", "", exitBadInput, []string{"negative"}},
		{"eval pi --digits 1000000", "", exitBadInput, []string{"limit"}},
		{"list efld.lemma*", "", exitOK, []string{"efld.lemma7"}},
		{"show efld.lemma7", "", exitOK, []string{"claim efld.lemma7"}},
		{"show efld.lemma77", "", exitBadInput, []string{"did you mean"}},
		{"functions", "", exitOK, []string{"hellinger2", "simplex"}},
		{"replay -", "{\n  \"format\": oops", exitBadInput, []string{"<stdin>:2:"}},
		{"replay -", `{"format": 99, "kind": "check"}`, exitBadInput, []string{"later release"}},
		{"--version", "", exitOK, []string{"lemmacheck version"}},
	} {
		code, output := runWithInput(t, c.input, strings.Fields(c.args)...)
		if code != c.code || slices.ContainsFunc(c.want, func(want string) bool { return !strings.Contains(output, want) }) {
			t.Errorf("%s: want exit %d and %q; got exit %d and\n%s", c.args, c.code, c.want, code, output)
		}
	}
}

func TestHelpAndListsFitATerminal(t *testing.T) {
	commands := [][]string{{"--help"}, {"list"}, {"functions"}}
	for _, cmd := range rootCommand().Commands() {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
		commands = append(commands, []string{cmd.Name(), "--help"})
	}
	for _, args := range commands {
		_, output := runWithInput(t, "", args...)
		for line := range strings.Lines(output) {
			if utf8.RuneCountInString(line) > 81 {
				t.Errorf("%q prints a line that is too wide: %s", args, line)
			}
		}
	}
}

func TestASavedResultReplaysUntilItIsEdited(t *testing.T) {
	_, saved := runWithInput(t, trueClaim+falseClaim, "check", "-", "--trials=2000", "--format=json")
	if code, output := runWithInput(t, saved, "replay", "-"); code != exitOK || !strings.Contains(output, "2 confirmed") {
		t.Errorf("exit %d: %s", code, output)
	}
	edited := strings.Replace(saved, `"x": "2"`, `"x": "1"`, 1)
	if code, output := runWithInput(t, edited, "replay", "-"); code != exitFailed || !strings.Contains(output, "1 rejected") {
		t.Errorf("exit %d: %s", code, output)
	}
}

func TestAFolderIsCheckedWithItsImports(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "théorèmes")
	if err := os.MkdirAll(filepath.Join(dir, "more"), 0o777); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, filepath.Join(dir, "defs.claim"), "def twice(x) = 2*x\n")
	mustWrite(t, filepath.Join(dir, "more", "a.claim"), "import \"../defs.claim\"\nclaim a\n show twice(2) == 4\n")
	mustWrite(t, filepath.Join(dir, "._a.claim"), "\x00\x05")
	code, output := runWithInput(t, "", "check", dir, "--format=json")
	var result wire.Check
	if err := json.Unmarshal([]byte(output), &result); err != nil || code != exitOK || len(result.Results) != 1 {
		t.Fatalf("exit %d: %s", code, output)
	}
	if source := result.Results[0].Source; !strings.Contains(source, "def twice") {
		t.Errorf("the saved source does not stand alone: %s", source)
	}
}

func TestWatchChecksOnlyWhatChanged(t *testing.T) {
	file := filepath.Join(t.TempDir(), "w.claim")
	save := func(text string) {
		mustWrite(t, file+".new", text)
		if err := os.Rename(file+".new", file); err != nil {
			t.Fatal(err)
		}
	}
	const unchanged = "claim same\n show 1 < 2\n"
	save("def k(x) = 1\n" + unchanged + "claim uses\n show k(0) < 2\n")
	ctx, stop := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	exit := make(chan int)
	go func() {
		code := run(ctx, []string{"check", "--watch", file}, nil, writer, writer)
		writer.Close()
		exit <- code
	}()
	lines := bufio.NewScanner(reader)
	until := func(last string) (text string) {
		for !strings.Contains(text, last) && lines.Scan() {
			text += lines.Text() + "\n"
		}
		return text
	}
	if text := until("Watching"); !strings.Contains(text, "2 proved") {
		t.Errorf("at the start: %s", text)
	}
	save("def k(x) = \n" + unchanged)
	until("w.claim:")
	save("def k(x) = 3\n" + unchanged + "claim uses\n show k(0) < 2\n")
	if text := until("Watching"); !strings.Contains(text, "refuted   uses") || strings.Contains(text, "proved    same") {
		t.Errorf("after a def changed: %s", text)
	}
	stop()
	if code := <-exit; code != exitOK {
		t.Errorf("exit %d", code)
	}
}
