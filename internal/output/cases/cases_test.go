package cases

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

func written(t *testing.T, over, value string, o inputs.Options) string {
	t.Helper()
	formula, err := inputs.Parse(inputs.Text{Name: "over", Source: over}, inputs.Text{Name: "value", Source: value}, nil)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	if _, err := Write(t.Context(), &out, formula, o); err != nil {
		return err.Error()
	}
	return out.String()
}

func TestLines(t *testing.T) {
	for _, test := range []struct {
		over, value string
		format      inputs.Format
		want        string
	}{
		{"for x in {-37.5}", "2*x", inputs.Float64, `{"input": {"x": "-37.5"}, "lo": "-75", "hi": "-75"}` + "\n"},
		{"for x in {3}", "1/x", inputs.Float64, `"lo": "0.3333333333333333", "hi": "0.33333333333333338"}`},
		{"for x in {0.1}", "0", inputs.Float32, `{"x": "0.10000000149011612"}, "lo": "0", "hi": "0"}`},
		{"for x in {0}", "1/x", inputs.Float64, `{"input": {"x": "0"}, "undefined": true}`},
		{"for x in {0}", "log(x)", inputs.Float64, `"lo": "-inf", "hi": "-inf"}`},
		{"for x in {0}", "-log(x)", inputs.Float32, `"lo": "inf", "hi": "inf"}`},
		{"for x in {1e300}", "exp(x)", inputs.Float64, `"lo": "1.7976931348623157e308", "hi": "inf"}`},
		{"for x in {100}", "-exp(x)", inputs.Float32, `"lo": "-inf", "hi": "-3.4028234663852885e38"}`},
		{"for x in {1000}", "exp(-x)", inputs.Float64, `"lo": "0", "hi": "4.94065645841247e-324"}`},
		{"for x in {6}", "log(x) - log(2) - log(x/2)", inputs.Float64, `"lo": "0", "hi": "0"}`},
		{"for d in 2..2, v in vector(d, {1})", "2*v", inputs.Float64, `{"input": {"d": "2", "v": ["1", "1"]}, "lo": ["2", "2"], "hi": ["2", "2"]}`},
		{"for x in {1}", "[[x, 2, 3], [4, 5, 6]]", inputs.Float64, `"lo": [["1", "2", "3"], ["4", "5", "6"]]`},
		{"for v in {[0.5, 2]}", "v[1]", inputs.Float64, `{"v": ["0.5", "2"]}, "lo": "0.5"`},
		{"for F in {binomial(4)}", "smoothness(F)", inputs.Float64, `{"F": "binomial(4)"}, "lo": "1"`},
		{"for v in {[0.1, 2]}", "v[1]", inputs.Float64, "witness v = [0.1, 2]"},
		{"for f in functions(reals)", "f(0)", inputs.Float64, "f ranges over functions(reals)"},
		{"for x in [0, 1]\nassume x > 2", "x", inputs.Float64, "no input was found"},
		{"for x in {0}\nassume 1/x > 2", "x", inputs.Float64, "at x = 0, 1/x is undefined"},
		{"for x in reals\nwitness x = 1e300", "x", inputs.Float32, "no float32 input at the witness"},
		{"for x in reals", "x + y", inputs.Float64, "value:1:5: "},
	} {
		if got := written(t, test.over, test.value, inputs.Options{Count: 1, Format: test.format}); !strings.Contains(got, test.want) {
			t.Errorf("%s over %s gives %s, want %s", test.value, test.over, got, test.want)
		}
	}
}

// Rational arithmetic gives the value with no enclosure.
func TestBoundsAreTheFloatsAroundTheValue(t *testing.T) {
	for format, bits := range map[inputs.Format]int{inputs.Float64: 64, inputs.Float32: 32} {
		text := written(t, "for x in reals, y in [1, 3]", "x/(y + 0.1)", inputs.Options{Count: 200, Format: format})
		if strings.Count(text, "\n") != 200 {
			t.Fatal(text)
		}
		for line := range strings.Lines(text) {
			var c struct {
				Input  struct{ X, Y string }
				Lo, Hi string
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			read := func(text string) float64 {
				own, _ := strconv.ParseFloat(text, bits)
				if wide, err := strconv.ParseFloat(text, 64); err != nil || wide != own {
					t.Errorf("%s is no %v", text, format)
				}
				return own
			}
			exact := func(text string) *big.Rat { return new(big.Rat).SetFloat64(read(text)) }
			value := new(big.Rat).Quo(exact(c.Input.X), new(big.Rat).Add(exact(c.Input.Y), big.NewRat(1, 10)))
			lo, _ := new(big.Rat).SetString(c.Lo)
			hi, _ := new(big.Rat).SetString(c.Hi)
			if exact(c.Lo).Cmp(value) > 0 || exact(c.Hi).Cmp(value) < 0 || lo.Cmp(value) > 0 || hi.Cmp(value) < 0 ||
				format.Rank(read(c.Hi))-format.Rank(read(c.Lo)) > 1 {
				t.Errorf("%s does not tightly hold %s", line, value.FloatString(30))
			}
		}
	}
}
