package verify

import (
	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// onlySearched is why a bound block is never proved: a proof for the exact models would be taken for one of the bound.
const onlySearched = "a bound is about every algorithm, and only the exact models are searched"

func (c *checker) isBound() bool { return block.IsBound(c.info.Notes) }

// describeBound puts the points of a bound's result into words.
func (c *checker) describeBound(r *Result) {
	if !c.isBound() {
		return
	}
	r.Definition = c.claim.Resolved().Tree.Definition
	if r.Model = block.Describe(r.Point); r.Model != nil && r.Verdict == wire.Refuted {
		r.Model.Readings = block.Readings(c.info.Notes, r.Point)
	}
	if r.Constant != nil {
		r.Constant.Model = block.Describe(r.Constant.Point)
	}
	if r.Reason == wire.Vacuous && r.Admissible == 0 {
		r.Detail = block.Obstacle(c.info.Notes)
	}
}
