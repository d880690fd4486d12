package review

import (
	"math/big"
	"regexp"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// pointFact gives a point as it is best read.
func pointFact(label string, point wire.Point) Fact {
	f := Fact{Label: label}
	for _, a := range point {
		relation, value := " = ", shortened(a.Value).String()
		if value != a.Value.String() {
			relation, f.Exact = " ≈ ", point.String()
		}
		f.Text = joined(", ", f.Text, code(a.Name+relation+value))
	}
	return f
}

var plainNumber = regexp.MustCompile(`^-?[0-9.]+(e[-+]?[0-9]{1,3}|/[0-9]+)?$`)

func shortened(v wire.Value) wire.Value {
	const longestExact, longestRead, digits = 14, 5000, 6
	if v.Items != nil {
		items := make([]wire.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = shortened(item)
		}
		return wire.Value{Items: items}
	}
	if len(v.Text) <= longestExact || len(v.Text) > longestRead || !plainNumber.MatchString(v.Text) {
		return v
	}
	if exact, ok := new(big.Rat).SetString(v.Text); ok {
		v.Text = new(big.Float).SetRat(exact).Text('g', digits)
	}
	return v
}
