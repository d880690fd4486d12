package data

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

const cleanTable = "height,mass,kind\n1.5,-2,1\n2.5,-2,0\n1.5,6,0\n2.5,6,1\n"

func tableKeys(t *testing.T, text string, more ...string) []string {
	path := filepath.Join(writeFiles(t, map[string][]byte{"t.csv": []byte(text)}), "t.csv")
	return append([]string{"data.name=csv", "data.label=kind", "data.path=" + path}, more...)
}

func TestTableIsStandardised(t *testing.T) {
	s := load(t, "", tableKeys(t, cleanTable)...)
	if !slices.Equal(s.values, []float32{-1, -1, 1, -1, -1, 1, 1, 1}) || !slices.Equal(s.Labels, []int32{0, 1, 1, 0}) || s.DefaultN() != 3 {
		t.Errorf("got %+v", s)
	}
	extreme := load(t, "", tableKeys(t, "a,b,c,kind\n-1e308,1e-320,7,x\n1e308,3e-320,7,y\n-1e308,1e-320,7,x\n1e308,3e-320,7,y")...)
	if got := extreme.values[:6]; !slices.Equal(got, []float32{-1, -1, 0, 1, 1, 0}) {
		t.Errorf("huge, tiny and constant columns became %v", got)
	}
}

func TestTableReadsAlikeHoweverItIsSaved(t *testing.T) {
	want := load(t, "", tableKeys(t, cleanTable)...).Digest()
	for name, text := range map[string]string{
		"semicolons and decimal commas": strings.NewReplacer(",", ";", ".", ",").Replace(cleanTable),
		"tabs and CRLF":                 strings.NewReplacer(",", "\t", "\n", "\r\n").Replace(cleanTable),
		"a byte-order mark":             "\ufeff" + cleanTable,
		"a title and empty rows":        "Measurements, 2021\n\n" + strings.ReplaceAll(cleanTable, "\n", "\n,,\n"),
		"another order, and capitals":   "Kind,MASS,Height\n1,-2,1.5\n0,-2,2.5\n0,6,1.5\n1,6,2.5",
		"the indices of pandas":         ",Unnamed: 0,height,mass,kind\n0,0,1.5,-2,1.0\n1,1,2.5,-2,0.0\n2,2,1.5,6,-0\n3,3,2.5,6,1",
		"accents in two forms":          "height,mass,kind\n1.5,-2,caf\u00e9 noir\n2.5,-2,tea\n1.5,6,\uff54ea\n2.5,6,cafe\u0301  noir",
		"true and false":                "height,mass,kind\nFalse,FALSE,1\nTrue,FALSE,0\nFalse,TRUE,0\nTrue,TRUE,1",
		"labels in a Windows code page": "height,mass,kind\n1.5,-2,gro\xdf\n2.5,-2,klein\n1.5,6,klein\n2.5,6,gro\xdf",
		"a column of notes":             "height,note,mass,kind\n1.5,,-2,Yes\n2.5,odd,-2,no\n1.5,,6,NO\n2.5,fine,6,yes",
	} {
		if load(t, "", tableKeys(t, text)...).Digest() != want {
			t.Errorf("%s: the examples differ", name)
		}
	}
	withID := "id,height,mass,kind\n7,1.5,-2,1\n8b,2.5,-2,0\n9,1.5,6,0\n10,2.5,6,1\n"
	if load(t, "", tableKeys(t, withID, "data.ignore=ID")...).Digest() != want {
		t.Error("an ignored column changed the examples")
	}
}

func TestOddTableGetsWarnings(t *testing.T) {
	s := load(t, "", tableKeys(t, "x,town,kind\n1,Oslo,a\n2,Lima,a\n3,Pune,a.\n4,Oslo,b\n5,Lima,b\n1,Pune,b\n7,\",a\n8,Rome,b\n9,\",-\n2,Oslo,-")...)
	want := []string{"spans 3 lines, from line 8 to line 10", `left out: "town"`, `a class: "-"`, `spelling: "a."`}
	if !slices.EqualFunc(s.Warnings, want, strings.Contains) {
		t.Errorf("got %q", s.Warnings)
	}
	for _, want := range []string{"Read 8 rows", `4 classes: "a" (2), "a." (1), "b" (3), "-" (2)`, `1 feature(s): "x"`} {
		if !strings.Contains(s.Description, want) {
			t.Errorf("got %s, want %s", s.Description, want)
		}
	}
}

func TestBadTableNamesRowAndColumn(t *testing.T) {
	for _, c := range []struct{ old, new, place, cause string }{
		{"2.5,-2,0", "2.5,,0", "t.csv:3:", `"mass": the cell is empty`},
		{"1.5,-2,1", "1.5,NaN,1", "t.csv:2:", `"mass": "NaN" is not a finite number`},
		{"1.5,6,0", "tall,6,0", "t.csv:4:", "data.ignore"},
		{"1.5,6,0", "1.5,6,", "t.csv:4:", `"kind": the label is missing`},
		{"1.5,6,0", "1.5,6,nan", "t.csv:4:", "the label is missing"},
		{"1.5,6,0", "1.5,6,?", "t.csv:4:", "the label is missing"},
		{"1.5,6,0", "1.5,6,#DIV/0!", "t.csv:4:", "the label is missing"},
		{"1.5,-2,1", "1,1.5,-2,1", "t.csv:2:", "row.names = FALSE"},
		{"kind", "knd", "", `no column "kind"; did you mean "knd"?`},
		{cleanTable, "Survey, 2021\nheight;mass;knd\n1,5;2,5;1\n", "", `did you mean "knd"?`},
		{cleanTable, "x,kind\n1,ok\n2,\xe4\xe0\n3,\xed\xe5\n4,ok\n5,ok\n6,ok", "t.csv:4:", "cannot be told from an earlier label"},
		{cleanTable, "PK\x03\x04,\x9c\xff\n", "t.csv:1:", "not UTF-8 text"},
		{",0\n", ",1\n", "", "only one class"},
		{"6,1\n", "6,0.25\n", "", "not a measurement"},
		{"1.5,6,0\n2.5,6,1\n", "", "", "has 2 rows"},
		{cleanTable, "", "", "needs a header row"},
		{cleanTable, "a,kind\nx,0\ny,1\nz,0", "", "no column of numbers"},
	} {
		keys := tableKeys(t, strings.ReplaceAll(cleanTable, c.old, c.new))
		refuses(t, c.place, "", keys...)
		refuses(t, c.cause, "", keys...)
	}
	refuses(t, "some must be left to test on", "", tableKeys(t, cleanTable, "data.n=4")...)
	refuses(t, `did you mean "mass"?`, "", tableKeys(t, cleanTable, "data.ignore=mas")...)
	refuses(t, "cannot be a feature", "", tableKeys(t, cleanTable, "data.keep=kind")...)
	refuses(t, "single quotes", "", tableKeys(t, cleanTable, `data.path="C:\new\table.csv"`)...)
	if _, err := spec.Parse("x", "x.toml", []byte(`data.path = "C:\Users\me.csv"`), nil); err == nil || !strings.Contains(err.Error(), "single quotes") {
		t.Errorf("got %v", err)
	}
}
