package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestCases(t *testing.T) {
	const unit, lengths, longSum = "for x in (0, 1]", "for n in {1, 9000000}", "sum(1/k for k in 1..n)"
	for _, c := range []struct {
		args  []string
		code  int
		lines int
		want  string
	}{
		{[]string{"-log(x)", "--over", unit, "--count", "7", "--float32"}, exitOK, 7, `"lo"`},
		{[]string{"--over=" + unit, "--over", "witness x = 0.625", "--count=1", "x"}, exitOK, 1, `{"x": "0.625"}`},
		{[]string{"n", "--over", "for n in 1..3"}, exitOK, 3, "gave only 3 inputs"},
		{[]string{longSum, "--over", lengths}, exitFailed, 1, "first at n = 9000000"},
		{[]string{longSum, "--over", lengths, "--allow-undecided"}, exitOK, 1, "left out 1 input"},
		{[]string{"x"}, exitBadInput, 0, "--over"},
		{[]string{"x", "--over", "for x in simplx(2)"}, exitBadInput, 0, "--over:1:10: "},
		{[]string{"x", "--over", unit, "--count", "0"}, exitBadInput, 0, "limit"},
	} {
		code, output := runWithInput(t, "", append([]string{"cases"}, c.args...)...)
		if code != c.code || strings.Count(output, `{"input"`) != c.lines || !strings.Contains(output, c.want) {
			t.Errorf("%q: want exit %d, %d cases and %q; got exit %d and\n%s", c.args, c.code, c.lines, c.want, code, output)
		}
	}
}

func TestThePythonExampleHasCurrentCases(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the draws use package math, whose last bits differ between processors")
	}
	const path, value, over = "examples/python/softplus.jsonl", "softplus(x)", "for x in [-100, 100]"
	committed, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	if _, output := runWithInput(t, "", "cases", value, "--over", over); output != string(committed) {
		t.Errorf("%s is out of date; write it again with:\ngo run ./cmd/lemmacheck cases '%s' --over '%s' > %[1]s", path, value, over)
	}
}
