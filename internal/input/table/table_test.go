package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func open(text string) (*Reader, error) {
	return NewReader("t.csv", strings.NewReader(text), func(names []string) bool { return slices.Contains(names, "test_error") })
}

func readColumn(text string) (numbers []float64, err error) {
	rows, err := open(text)
	if err != nil {
		return nil, err
	}
	column, err := rows.Column("Test Error")
	for err == nil {
		var x float64
		if err = rows.Next(); errors.Is(err, io.EOF) {
			return numbers, nil
		} else if err == nil {
			x, err = rows.Number(column)
			numbers = append(numbers, x)
		}
	}
	return nil, err
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a,test_error\n1,0.5\n2,1234\n3,1.125\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"mark":             "\ufeff" + clean,
		"UTF-16 with tabs": wide,
		"Windows":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":          strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":  strings.TrimSpace(clean),
		"title":            "My \"best\" run, test_error too\ntest_error\n,\n\n" + clean,
		"pandas index":     ",Test-Error ,a\n0,0.5,x\n1,1234.0,y\n2,1.125e0,z\n",
		"numpy":            "# test_error,a\n5e-01,1\n1.234e+03,2\n1.125,3\n",
		"empty rows":       "a,test_error\n\n1,0.5\n,\n 2 , 1234,,\n  \n3,1.125\n,,,\n",
		"joined files":     "a,test_error\n1,0.5\na,test_error\n2,1234\n3,1.125\n",
		"German":           "sep=;\na;TEST_ERROR\n1;0,5\n2;1.234\n3;1,125\n",
		"French":           "a;test_error\n1;50 %\n2;1\u202f234,0\n3;1,125E+00\n",
		"quoted commas":    "a,test_error\n\"x\ny\",\"0,5\"\n2,1234\n3,\"1,125\"\n",
		"thousands":        "a,test_error\n1,.5\n2,\"1,234\"\n3,1.125\n",
		"Latin-1 text":     "a,test_error\n\xe9,0.5\n2,1234\n3,1.125\n",
	} {
		if got, err := readColumn(text); !slices.Equal(got, []float64{0.5, 1234, 1.125}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "t.csv:1:1: no header row",
		"title\n\na,test_error\n1,\n":     `t.csv:4:3: row 4, column "test_error": the cell is empty`,
		"a,test_error\n1\n":               `row 2, column "test_error": the cell is empty`,
		"a,test_error\n1,NaN\n":           `row 2, column "test_error": "NaN" is not a finite number`,
		"a,test_error\n1,1e999\n":         "not a finite number",
		"a,test_error\n1,0x10\n":          "not a number",
		"a,test_error\n1,1.2.3\n":         "not a number",
		"a,test_error\n1,-\n":             "not a number",
		"a;test_error\n1;1,234\n":         `"1,234" is ambiguous`,
		"a;test_error\n1;1.234\n":         `"1.234" is ambiguous`,
		"a,test_error\n1,0,5\n":           "row 2: the row has 3 cells, but the header has 2",
		"a,test_error\n1,2\n\"3,4\n5,6\n": "t.csv:3:1: row 3: extraneous or missing \"",
		"test_error,Test Error\n1,2\n":    `two columns named "test_error"`,
		"a,test_error\n\"" + endlessRow(): "a row is longer than 16 MB",
	} {
		if _, err := readColumn(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func endlessRow() string { return strings.Repeat(strings.Repeat("x", 1023)+"\n", 17<<10) }

func TestThePlainPathAgreesWithTheFullOne(t *testing.T) {
	rows, err := open("a;test_error\n1;2\n") // no mark is known, so any ambiguity is an error
	if err := errors.Join(err, rows.Next()); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`[-+]?[012]{0,4}[.,]?[012]{0,4}([eE]-?[12]{0,2})?`), 30, 30).Draw(t, "cells") {
			if fast, ok := plainNumber(text); ok {
				if full, err := rows.spelledNumber(1, text); err != nil || full != fast {
					t.Fatalf("%q is %v, or else %v, %v", text, fast, full, err)
				}
			}
		}
	})
}

func TestPrintedNumbersReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		for _, text := range []string{fmt.Sprint("a,test_error\n1,", x), strings.ReplaceAll(fmt.Sprint("a;test_error\n0.5;", x), ".", ",")} {
			if got, err := readColumn(text); !slices.Equal(got, []float64{x}) {
				t.Fatalf("%q gave %v, %v", text, got, err)
			}
		}
	})
}
