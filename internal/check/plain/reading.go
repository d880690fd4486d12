package plain

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Status is a set of the things that a claim can come to at a point.
type Status uint8

const (
	Holds        Status = 1 << iota // a conclusion is reached, and all that are reached hold
	Fails                           // a conclusion is reached and fails
	Undefined                       // a line is reached and undefined, and no conclusion fails
	Inadmissible                    // a domain or a hypothesis rules the point out before any conclusion
)

func (s Status) String() string {
	var words []string
	for i, word := range []string{"holds", "fails", "is undefined", "does not apply"} {
		if s&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " or ")
}

// Reading is what the interpreter makes of a claim at a point.
type Reading struct {
	// May holds each status that it cannot rule out.
	May Status
	// Abstained names the first thing that it gave up on, if any.
	Abstained string

	variables []*resolve.Symbol
	values    world
	links     []*link
	// These are the reader's, at the end.
	delicate, truncated bool
}

// Finding is what the first reading says of a point.
type Finding struct {
	// Status has each status that it allows.
	Status Status
	// Link is the text of a conclusion, or empty. If the Status is Fails, it is the one that fails.
	Link string
	// Sides are none, or the two sides of the Link.
	Sides []Enclosure
}

// Enclosure holds a number between two decimals, which may be inf or -inf.
type Enclosure struct{ Lo, Hi string }

// Contradiction says how the reading clearly disagrees with a finding, or is empty if it does not.
func (g Reading) Contradiction(f Finding) string {
	if g.delicate && f.Status == Undefined {
		return "" // the rules may be unable to show that a mean or a derivative exists
	}
	// What was cut short may be infinite. So it counts only against sides that the finding says are finite.
	byStatus := !g.truncated || g.May == Undefined
	bySides := len(f.Sides) == 2 && (byStatus || !slices.ContainsFunc(f.Sides, Enclosure.isInfinite))
	named := g.named(f.Link)
	fits := func(l *link) bool {
		if byStatus && f.Status == Fails && !mayBe(l.holds, no) {
			return false
		}
		return !bySides || l.sides == nil || f.Sides[0].mayHold(l.sides[0]) && f.Sides[1].mayHold(l.sides[1])
	}
	if (!byStatus || g.May&f.Status != 0) && (len(named) == 0 || slices.ContainsFunc(named, fits)) {
		return ""
	}
	first := "the claim " + f.Status.String()
	if len(f.Sides) == 2 {
		first += fmt.Sprintf(" (%s has the sides %v and %v)", f.Link, f.Sides[0], f.Sides[1])
	}
	second := "it " + g.May.String()
	if len(named) == 0 {
		named = slices.DeleteFunc(slices.Clone(g.links), func(l *link) bool { return mayBe(l.holds, yes) })
	}
	if len(named) > 0 && named[0].sides != nil {
		second += fmt.Sprintf(" (%s has the sides %v and %v)", named[0].cond, named[0].sides[0], named[0].sides[1])
	} else if len(named) > 0 {
		second += fmt.Sprintf(" (see %s)", named[0].cond)
	}
	where := ""
	if len(g.variables) > 0 {
		where = "at " + g.Point() + ", "
	}
	return fmt.Sprintf("%sthe first reading says that %s, but the second that %s", where, first, second)
}

func (g Reading) named(text string) []*link {
	return slices.DeleteFunc(slices.Clone(g.links), func(l *link) bool { return !spells(text, l.cond) })
}

// spells reports whether a text is e, in any spelling.
func spells(text string, e syntax.Expr) bool {
	printed := e.String()
	if text == printed || text == "" {
		return text != ""
	}
	parsed, err := syntax.ParseExpr("", text)
	return err == nil && resolve.SameText(parsed.String(), printed)
}

// Tells reports whether the reading says something that could have contradicted a finding: it is sure of the status,
// or it is in doubt only between two sides that agree to three digits.
func (g Reading) Tells() bool {
	const agreed = 0x1p-10
	isSharp := func(x *num) bool {
		return x.isInfinite() || x.isFinite() && (!x.widerThan(agreed*agreed) || up().Mul(x.size(), big.NewFloat(agreed)).Cmp(x.width()) > 0)
	}
	return bits.OnesCount8(uint8(g.May)) == 1 || g.May&Undefined == 0 && len(g.links) > 0 && !slices.ContainsFunc(g.links, func(l *link) bool {
		return l.holds != yes && l.holds != no && l.sides != nil && (!isSharp(l.sides[0]) || !isSharp(l.sides[1]))
	})
}

func (e Enclosure) String() string {
	if e.Lo == e.Hi {
		return e.Lo
	}
	return "between " + e.Lo + " and " + e.Hi
}

func (e Enclosure) isInfinite() bool { return e.Lo == "inf" || e.Hi == "-inf" }

func (e Enclosure) mayHold(x *num) bool {
	return x != undefined && is(x, below, parseEnd(e.Lo)) != yes && is(x, above, parseEnd(e.Hi)) != yes
}

func parseEnd(text string) *num {
	x, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	switch {
	case err != nil:
		return unknown
	case x.IsInf():
		return bySign(whole(x.Sign()), negInf, unknown, posInf)
	}
	return mul(point(x), about(1, bigfloatError))
}
