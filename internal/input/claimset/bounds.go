package claimset

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// claimsOf returns the claims of some files, with each bound block written out in its place.
// A bound that has the id of a claim, as a theorem and its formula may, gets that id and ".bound".
func (l Loader) claimsOf(files []*instance.File) ([]*instance.Claim, error) {
	ids := map[string]bool{}
	for _, file := range files {
		for _, c := range file.Claims() {
			ids[c.Resolved().Tree.ID] = true
		}
	}
	var claims []*instance.Claim
	var faults []error
	var all []*block.Bound
	for _, file := range files {
		bounds, err := block.Read(file)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		own := slices.Clone(file.Claims())
		for _, b := range bounds {
			id := b.ID
			if ids[id] {
				id += ".bound"
			}
			written, err := b.Claims(id, l.Read)
			own, faults = append(own, written...), append(faults, err)
		}
		slices.SortStableFunc(own, func(a, b *instance.Claim) int { return a.Resolved().Tree.Pos().Line() - b.Resolved().Tree.Pos().Line() })
		claims, all = append(claims, own...), append(all, bounds...)
	}
	if err := errors.Join(append(faults, block.CheckUnique(all))...); err != nil {
		return nil, err
	}
	return claims, instance.CheckUnique(claims)
}
