package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Format is the version of the certificates that we write.
const Format = 1

// Proof shows that, at every point of a problem's domain, each Bind and Assume that is
// reached is defined, and each Show that is reached is defined and holds.
type Proof struct {
	Format int      `json:"format"`
	Steps  []Record `json:"steps"`
}

// The most work that the check of a proof may take, and that of an enumeration.
const (
	CheckBudget       = 200_000_000
	EnumerationBudget = 400_000_000
)

// Check replays a proof, with no search and bounded work. It leaves p as it is.
func Check(ctx context.Context, p *problem.Problem, proof *Proof) error {
	_, _, err := Derive(ctx, p, proof)
	return err
}

// IsEnumeration reports whether the proof decides each point of a finite domain.
func (proof *Proof) IsEnumeration() bool {
	return slices.Equal(proof.Steps, []Record{Enumeration})
}

// Derive is Check, and also gives the derivations with the kernel whose graph holds their goals.
func Derive(ctx context.Context, p *problem.Problem, proof *Proof) (k *Kernel, derivations []*Derivation, err error) {
	if proof == nil {
		return nil, nil, errors.New("there is no certificate")
	}
	if proof.Format != Format {
		return nil, nil, fmt.Errorf("the certificate has format %d, and this version reads format %d", proof.Format, Format)
	}
	p = p.Clone()
	k = New(ctx, p.Graph)
	budget, check := int64(CheckBudget), func() { derivations, err = k.Replay(k.Goals(p), proof.Steps) }
	if proof.IsEnumeration() {
		budget, check = EnumerationBudget, func() { err = k.Enumerate(p) }
	}
	stop := k.Within(budget, check)
	return k, derivations, errors.Join(stop, err)
}
