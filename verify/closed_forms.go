package verify

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// A sharp constant that is no fraction is mostly the value of a function at the end of a range, times a fraction.
var closedShapes = []string{"sqrt(%s)", "exp(%s)", "log(%s)", "log(1 + %s)", "(1 - exp(-%s))", "(exp(%s) - 1)", "tanh(%s)"}

const (
	// shortTerm is the largest numerator and denominator of a short fraction, and exactShare the share of a value within which
	// a closed form must lie. With a hundred forms, about one value in a hundred then has one by chance.
	shortTerm, exactShare = 16, 500_000
	// mostNumbers bounds the numbers of a claim that are tried as arguments.
	mostNumbers = 16
)

func isShort(r *big.Rat) bool {
	limit := big.NewInt(shortTerm)
	return r.Num().CmpAbs(limit) <= 0 && r.Denom().Cmp(limit) <= 0
}

// closedForm spells a value between two others with the numbers of a claim, if it can.
func closedForm(claim *resolve.Claim, a, b *big.Rat) (text string, ok bool) {
	factors := []string{"pi", "sqrt(pi)", "sqrt(2*pi)", "pi^2"}
	for _, number := range fractionsIn(claim) {
		for _, shape := range closedShapes {
			factors = append(factors, fmt.Sprintf(shape, number))
		}
	}
	for _, factor := range factors {
		value, readable := constantValue(factor)
		if !readable || value.Sign() == 0 || isShort(value) {
			continue
		}
		switch r := simplestBetween(new(big.Rat).Quo(a, value), new(big.Rat).Quo(b, value)); {
		case r.Cmp(big.NewRat(1, 1)) == 0:
			return factor, true
		case isShort(r):
			return r.RatString() + "*" + factor, true
		}
		if r := simplestBetween(new(big.Rat).Mul(a, value), new(big.Rat).Mul(b, value)); isShort(r) {
			return r.RatString() + "/" + factor, true
		}
	}
	return "", false
}

// fractionsIn lists 1, 2 and the positive fractions in the lines and the steps of a claim, and then in the claims that it cites.
func fractionsIn(claim *resolve.Claim) []string {
	numbers := []string{"1", "2"}
	var visit func(e syntax.Expr)
	visit = func(e syntax.Expr) {
		if e == nil {
			return
		}
		if len(resolve.NamesIn(e)) == 0 {
			if r, ok := constantValue(e.String()); ok {
				if text := new(big.Rat).Abs(r).RatString(); r.Sign() != 0 && !slices.Contains(numbers, text) {
					numbers = append(numbers, text)
				}
				return
			}
		}
		for _, child := range syntax.Children(e) {
			visit(child)
		}
	}
	for _, c := range slices.Concat([]*resolve.Claim{claim}, claim.Cited) {
		for _, step := range c.Steps {
			visit(step.Cond)
		}
		for _, stmt := range c.Stmts {
			switch stmt := stmt.(type) {
			case *syntax.For:
				visit(stmt.Domain)
			case *syntax.Let:
				visit(stmt.Body)
			case *syntax.Assume:
				visit(stmt.Cond)
			case *syntax.Show:
				visit(stmt.Cond)
			}
		}
	}
	return numbers[:min(len(numbers), mostNumbers)]
}
