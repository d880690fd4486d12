package report

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// mergeSaved merges two saved shards of one check, after an edit of the first. The unsealed ones are the first release's.
func mergeSaved(t *testing.T, kind string, edit ...string) (Document, error) {
	t.Helper()
	var inputs []Input
	for index := range 2 {
		name := fmt.Sprintf("%s-%d.json", kind, index)
		saved, err := os.ReadFile("testdata/shards/" + name)
		if err != nil {
			t.Fatal(err)
		}
		text := string(saved)
		if index == 0 && edit != nil {
			if text = strings.NewReplacer(edit...).Replace(text); text == string(saved) {
				t.Fatalf("%s has no %s", name, edit[0])
			}
		}
		read, err := Read(name, strings.NewReader(text))
		if err != nil {
			return Document{}, err
		}
		inputs = append(inputs, read...)
	}
	return Merge(inputs)
}

func TestSavedShardsMerge(t *testing.T) {
	for _, kind := range []string{"sealed", "unsealed"} {
		// Another program may have saved the JSON again.
		for _, edit := range [][]string{nil, {"\n", "\r\n"}, {"\n  ", "\n", `"admissible_share": 1,`, `"admissible_share": 1.0e0,`}} {
			d, err := mergeSaved(t, kind, edit...)
			if err != nil || len(d.Checks[0].Results) != 3 || d.Checks[0].Results[1].Verdict != wire.Refuted {
				t.Errorf("%s, %q: %v", kind, edit, err)
			}
		}
	}
}

func TestEditedShardsAreNamed(t *testing.T) {
	for _, edit := range [][]string{
		{`"ok": true`, `"ok": false`},
		{`"verdict": "proved"`, `"verdict": "survived"`},
		{`"verdict": "proved"`, `"verdict": "refuted"`, `"ok": true`, `"ok": false`},
		{`"certificate"`, `"lost"`},
		{"x^2 >= 0", "x^2 >= 1"},
		{`"verdict": "proved"`, `"verdict": "survived"`, `"certificate"`, `"lost"`, "x^2 >= 0", "x^2 >= 1"},
	} {
		for _, kind := range []string{"sealed", "unsealed"} {
			if _, err := mergeSaved(t, kind, edit...); err == nil || !strings.HasPrefix(err.Error(), kind+"-0.json") || !strings.Contains(err.Error(), "damaged or was edited") {
				t.Errorf("%s, %q: got %v", kind, edit, err)
			}
		}
	}
	if _, err := mergeSaved(t, "sealed", `"seed": 1`, `"seed": 2`); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
}
