package page

import (
	"math/big"
	"regexp"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// pointView is a point as it is best read.
type pointView struct {
	Assignments []assignmentView
	// Exact is set if a number was rounded.
	Exact string
}

type assignmentView struct{ Name, Relation, Value string }

func viewOfPoint(point wire.Point) (v pointView) {
	for _, a := range point {
		shown := assignmentView{a.Name, "=", shortened(a.Value).String()}
		if shown.Value != a.Value.String() {
			shown.Relation, v.Exact = "≈", point.String()
		}
		v.Assignments = append(v.Assignments, shown)
	}
	return v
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
