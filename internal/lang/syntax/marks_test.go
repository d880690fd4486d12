package syntax_test

import (
	"reflect"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

func TestMarksAndPapers(t *testing.T) {
	file, errs := syntax.Parse("test", []byte(`claim before
  show 1 < 2
paper "A title"
  authors "A and B"
  version "v2"
  note "a scan"
claim a
  Main "Theorem 1"
  fault misprint "A sign."
  effect "None."
  effect "At all."
  repair x.1,b.or # a comment
  needs 3.1,
    é
  note "the claim's own"
  show 1 < 2
`))
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	before, a := file.Claims[0], file.Claims[1]
	if before.Paper != nil || before.Verbatim() != "claim before\n  show 1 < 2" {
		t.Errorf("the paper reaches the claim above it: %+v", before)
	}
	if want := (&syntax.Paper{Title: "A title", Authors: "A and B", Version: "v2", Notes: []string{"a scan"}}); !reflect.DeepEqual(a.Paper, want) {
		t.Errorf("got %+v, want %+v", a.Paper, want)
	}
	want := syntax.Marks{
		Main: true, Label: "Theorem 1", Fault: "misprint", Why: "A sign.", Effect: "None. At all.",
		Repairs: []string{"x.1", "b.or"}, Needs: []string{"3.1", "é"},
	}
	if !reflect.DeepEqual(a.Marks, want) {
		t.Errorf("got %+v, want %+v", a.Marks, want)
	}
}
