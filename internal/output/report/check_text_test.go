package report

import (
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func TestALongListIsAbridged(t *testing.T) {
	for length, want := range map[int]string{mostShown: "63, 64]\n", 500: "v = [1, 2, 3, ... 496 more ..., 500]\n"} {
		var v wire.Value
		for i := range length {
			v.Items = append(v.Items, wire.Value{Text: strconv.Itoa(i + 1)})
		}
		text := account(wire.Check{}, wire.Result{Verdict: wire.Refuted, Point: wire.Point{{Name: "v", Value: v}}})
		isWhole := length <= mostShown
		if !strings.Contains(text, want) || strings.Contains(text, "to keep") != isWhole || strings.Contains(text, "--format json") == isWhole {
			t.Errorf("%d entries are shown as\n%s", length, text)
		}
	}
}
