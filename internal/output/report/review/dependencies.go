package review

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// A reliance is one way in which a claim rests on others.
type reliance struct {
	title, preface string
	below          func(*Claim) []reference
	above          func(*Claim) []*Claim
	standing       func(*Claim) standing
	// ofProof says that a proved claim holds the proofs of those below it, so that they are proved even if the report lacks them.
	ofProof bool
}

var reliances = []reliance{
	{
		title: "As printed", preface: "The printed proof of each result relies on those indented below it. This is as the claim files give it, and was not checked.",
		below: func(c *Claim) []reference { return c.needs }, above: func(c *Claim) []*Claim { return c.neededBy }, standing: (*Claim).printed,
	},
	{
		title: "As checked", preface: "Each claim cites those indented below it. If it is proved, their proofs were checked as a part of its own.",
		below: func(c *Claim) []reference {
			if c.Verdict == wire.Refuted { // it has no proof to rest on anything
				return nil
			}
			return c.cites
		},
		above:    func(c *Claim) []*Claim { return c.citedBy },
		standing: (*Claim).checked, ofProof: true,
	},
}

func (p *Part) dependencies() (blocks []Block) {
	for _, r := range reliances {
		if list := r.trees(p); len(list.Items) > 0 {
			blocks = append(blocks, heading(3, r.title), Block{Remark: plain(r.preface)}, Block{List: list})
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]Block{heading(2, "Which proofs rest on which")}, blocks...)
}

// trees opens each claim once, under the first that rests on it.
func (r reliance) trees(p *Part) *List {
	// deepest is as far as a line of text can be indented. A claim there starts a tree of its own.
	const deepest = 6
	list, opened := &List{}, map[*Claim]bool{}
	var visit func(c *Claim, depth int)
	visit = func(c *Claim, depth int) {
		text := fill("{}: {}", c.link(), r.standing(c).text())
		if c.Place() != "" {
			text = fill("{} ({}): {}", plain(c.Place()), c.link(), r.standing(c).text())
		}
		below := r.below(c)
		if len(below) > 0 && (opened[c] || depth == deepest) {
			text, below = append(text, plain(" (what it rests on is listed elsewhere)")...), nil
		}
		list.Items, opened[c] = append(list.Items, Item{depth, text}), opened[c] || below != nil
		for _, next := range below {
			switch {
			case r.ofProof && c.Verdict == wire.Proved && (next.claim == nil || next.claim.Verdict != wire.Proved):
				list.Items = append(list.Items, Item{depth + 1, fill("{}: {}", code(next.id), proved.text())})
			case next.claim == nil:
				list.Items = append(list.Items, Item{depth + 1, fill("{}: "+absent, code(next.id))})
			default:
				visit(next.claim, depth+1)
			}
		}
	}
	claims := slices.Concat(p.main, p.Claims)
	// The second pass takes what no root reaches: a cycle, a deep chain, or a claim that serves another part.
	for _, c := range slices.Concat(slicex.Filter(claims, func(c *Claim) bool { return len(r.above(c)) == 0 }), claims) {
		if !opened[c] && len(r.below(c)) > 0 {
			visit(c, 0)
		}
	}
	return list
}
