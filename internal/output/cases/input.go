package cases

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// checkVariables refuses those that other languages could not read from a line.
func checkVariables(claim *instance.Claim) error {
	for _, v := range claim.Typed().Variables {
		if !v.Domain.Member().Is(term.Number | term.Vector | term.Matrix | term.Family) {
			return fmt.Errorf("%s ranges over %s, but an input is a number, a vector, a matrix or a family\n"+
				"    hint: range over its parameters, and write it out in the expression", v.Symbol.Name, v.Symbol.Domain)
		}
	}
	return nil
}

func isFamily(claim *instance.Claim, name string) bool {
	return slices.ContainsFunc(claim.Typed().Variables, func(v *term.Definition) bool {
		return v.Symbol.Name == name && v.Domain.Member().Is(term.Family)
	})
}

// inputFields gives a field for each name of a for line, in their order.
func inputFields(claim *instance.Claim, in inputs.Input, format inputs.Format) (string, error) {
	decimals := inputs.Decimals(in.X)
	quotedDecimals := make([]string, len(decimals))
	for i, text := range decimals {
		quotedDecimals[i] = quoted(text)
	}
	var fields []string
	for _, b := range in.Problem.Bindings {
		var value string
		switch {
		case isFamily(claim, b.Name):
			value = quoted(b.Value.Write(decimals))
		case b.Value.Text == "" && b.Value.Spell == nil:
			value = b.Value.Write(quotedDecimals)
		default:
			var err error
			if value, err = fixedValue(b, decimals, format); err != nil {
				return "", err
			}
		}
		fields = append(fields, quoted(b.Name)+": "+value)
	}
	return strings.Join(fields, ", "), nil
}

// fixedValue writes a length, or a member of a listed set. The formula holds it exactly, so it must be made of floats.
func fixedValue(b problem.Binding, decimals []string, format inputs.Format) (string, error) {
	text := b.Value.Write(decimals)
	g, nodes, dims, err := instance.Expression(text)
	exact, entries := err == nil, make([]string, len(nodes))
	for i := 0; exact && i < len(nodes); i++ {
		x := format.Round(inputs.NearestFloat(g, nodes[i]))
		if math.IsInf(x, 0) {
			exact, entries[i] = g.IsInf(nodes[i], int(math.Copysign(1, x))), strings.ToLower(strings.TrimPrefix(inputs.Decimal(x), "+"))
		} else {
			exact, entries[i] = !math.IsNaN(x) && inputs.Exact(g, x) == nodes[i], inputs.Decimal(x)
		}
	}
	if !exact {
		return "", fmt.Errorf("the listed value %s = %s is not written in numbers that a %v holds exactly\n"+
			"    hint: give %s a wider domain, and the line: witness %[1]s = %[2]s", b.Name, text, format, b.Name)
	}
	return nested(entries, dims), nil
}

// nested writes numbers as a string, a list of strings or a list of rows.
func nested(entries []string, dims []int) string {
	if len(dims) == 0 {
		return quoted(entries[0])
	}
	items := make([]string, dims[0])
	for i := range items {
		size := len(entries) / dims[0]
		items[i] = nested(entries[i*size:][:size], dims[1:])
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}
