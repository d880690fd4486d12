// Package theory holds what is claimed: claims read from .claim files, and the built-in
// catalog of the papers' statements with the formulas of their generalization bounds.
package theory

import "github.com/lemmacheck/lemmacheck/internal/lang/instance"

// Claim is a parsed and type-checked claim. It never changes, so goroutines may share it.
type Claim instance.Claim

func (c *Claim) lowered() *instance.Claim { return (*instance.Claim)(c) }

// ID is the name on the claim's first line.
func (c *Claim) ID() string { return c.lowered().Info().ID }

// Title is the text after the ID, if there is one.
func (c *Claim) Title() string { return c.lowered().Info().Title }

// String is a claim file that holds this claim, after the defs and families that it needs.
func (c *Claim) String() string { return c.lowered().Info().Text }

// WithConst returns the claim with another value, in the claim language, for its const.
func (c *Claim) WithConst(value string) (*Claim, error) {
	changed, err := c.lowered().WithConst(value)
	return (*Claim)(changed), err
}
