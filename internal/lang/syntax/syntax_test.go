package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/testkit/chunked"
)

func TestErrors(t *testing.T) {
	for _, chunk := range chunked.Read(t, "testdata/*.claim") {
		_, errs := syntax.Parse(chunk.Path, []byte(chunk.Text))
		chunk.Check(t, errs)
	}
}

// grouped shows how operators bind.
func grouped(e syntax.Expr) string {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Unary:
		return fmt.Sprintf("(%s %s)", e.Op, grouped(e.X))
	case *syntax.Binary:
		return fmt.Sprintf("(%s %s %s)", grouped(e.X), e.Op, grouped(e.Y))
	default:
		return e.String()
	}
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"-x^2":                          "(- (x ^ 2))",
		"2^3**-4":                       "(2 ^ (3 ^ (- 4)))",
		"a - b - c/d/e":                 "((a - b) - ((c / d) / e))",
		"s*A @ v + w":                   "(((s * A) @ v) + w)",
		"0..n-1":                        "(0 .. (n - 1))",
		"1.5..2.":                       "(1.5 .. 2)",
		"a implies b implies c or d":    "(a implies (b implies (c or d)))",
		"NOT a = b And c ∨ d":           "(((not a == b) and c) or d)",
		"a <= b == c < d":               "a <= b == c < d",
		"−x²":                           "(- (x ^ 2))",
		"x²^3":                          "((x ^ 2) ^ 3)",
		"e^x¹⁰ × y⁻¹":                   "((e ^ (x ^ 10)) * (y ^ (- 1)))",
		"θ’\u00a0≤ θ″·π ≠ ∞":            "θ' <= θ''*pi != inf",
		"𝑥₁ + µ + e\u0301 + 1e−3":       "(((x1 + μ) + é) + 1e-3)",
		"x ∈ (0,1]":                     "(x in (0, 1])",
		"E(x*y for x~P,y∼Q if x>0)":     "E(x*y for x ~ P for y ~ Q if x > 0)",
		"[[i for i,j in {1,2}],[0,1,]]": "[[i for i, j in {1, 2}], [0, 1]]",
		"if(a<b,binomial(3)(t),A[1,2])": "if(a < b, binomial(3)(t), A[1, 2])",
	} {
		e, err := syntax.ParseExpr("test", text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := grouped(e); got != want {
			t.Errorf("%s was read as %s, want %s", text, got, want)
		}
	}
}

func TestNumbersAreExactAndDecimal(t *testing.T) {
	for text, want := range map[string]string{"0.1": "1/10", "010": "10", ".5E1": "5", "25e-03": "1/40"} {
		e, err := syntax.ParseExpr("test", text)
		if err != nil || e.(*syntax.Number).Value().RatString() != want {
			t.Errorf("%s: got %v, %v; want %s", text, e, err, want)
		}
	}
}

const clean = `claim café.1 "Topsøe's “sharp” #1 bound" # a comment
  note "\frac{a}{b} and \"c\""
  for x in [0, 1]
  show x <= 1 and
    x >= 0
  expect proved
`

func digest(t *testing.T, text string) string {
	t.Helper()
	file, errs := syntax.Parse("f.claim", []byte(text))
	if errs != nil {
		t.Fatalf("%q: %v", text, errs)
	}
	c := file.Claims[0]
	show := c.Stmts[1].(*syntax.Show)
	return fmt.Sprint(c.ID, "|", c.Title, "|", c.Notes, "|", c.Expect, "|", show.Cond, "|", show.Pos().Line())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = `café.1|Topsøe's “sharp” #1 bound|[\frac{a}{b} and "c"]|proved|x <= 1 and x >= 0|4`
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\uFEFF" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":             strings.ReplaceAll(clean, "  ", "\t"),
		"no-break spaces":  strings.ReplaceAll(clean, "  ", "\u00a0"),
		"no final newline": strings.TrimSpace(clean),
		"decomposed":       strings.ReplaceAll(clean, "é", "e\u0301"),
		"capitals":         strings.NewReplacer("claim", "Claim", "for x in", "FOR x IN", "show", "Show", "proved", "PROVED").Replace(clean),
		"curly quotes":     strings.NewReplacer(`"Top`, "“Top", `bound"`, "bound”").Replace(clean),
	} {
		if got := digest(t, text); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	show := "claim a\nshow "
	for want, text := range map[string]string{
		"f:1:13: the file is not UTF-8":       "claim a \"caf\xe9\"",
		"f:1:2: the file holds a zero byte":   "c\x00l\x00",
		"larger than the limit of 4 MiB":      strings.Repeat(" ", syntax.MaxFileBytes+1),
		"f:2:206: the expression is nested":   show + strings.Repeat("(", 100_000),
		"more deeply than the limit of 200":   show + strings.Repeat("[", 1000),
		"nested more deeply":                  show + strings.Repeat("-", 1000) + "1",
		"is nested more deeply":               show + strings.Repeat("2^", 1000) + "1",
		"expression is nested":                show + "v" + strings.Repeat("[1]", 1000),
		"longer than the limit of 100000":     show + strings.Repeat("1+", 60_000) + "1",
		"more digits than the limit of 10000": show + strings.Repeat("1", 10_001),
		"more errors follow":                  strings.Repeat("?\n", 1000),
	} {
		_, errs := syntax.Parse("f", []byte(text))
		if err := errs.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %.300v", want, err)
		}
	}
}

func TestErrorShowsItsLine(t *testing.T) {
	_, errs := syntax.Parse("f.claim", []byte("claim a\n\tshow θ +\t2x # \x1b[2J"))
	const want = `f.claim:2:12: an operator is missing between 2 and x
    show θ + 2x # \x1b[2J
              ^
    hint: write 2*x`
	if got := errs.Err().Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// FuzzParse checks that nothing panics, and that what is printed reads back the same.
func FuzzParse(f *testing.F) {
	for _, chunk := range chunked.Read(f, "testdata/*.claim") {
		f.Add(chunk.Text)
	}
	f.Add(clean)
	f.Add("-x²^3 + sum([1, θ’][i] for i in 1..2 if not i ≠ 1e-3)")
	f.Fuzz(func(t *testing.T, text string) {
		_, errs := syntax.Parse("f", []byte(text))
		for _, err := range errs {
			if message := err.Error(); err.Pos.Line() < 1 || strings.ContainsRune(message, '\x1b') {
				t.Fatalf("bad error %q", message)
			}
		}
		e, err := syntax.ParseExpr("f", text)
		if err != nil {
			return
		}
		again, err := syntax.ParseExpr("f", e.String())
		if err != nil || grouped(again) != grouped(e) {
			t.Fatalf("%q prints as %q, which reads as %v, %v", text, e, again, err)
		}
	})
}
