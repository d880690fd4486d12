package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// cells lists the atoms of the laws' tables.
func (b *Builder) cells(laws [][]part, ofRatios bool) []cell {
	g, terms := b.g, slices.Concat(laws...)
	var cells []cell
	if ofRatios && !slices.ContainsFunc(terms, func(t part) bool { return t.table == nil || !t.table.tilts.equals(terms[0].table.tilts) }) {
		for i, atom := range terms[0].table.atoms {
			cells = append(cells, cell{atom, g.Bool(true), b.massesOf(laws, func(p *Dist) (mass, bool) {
				return b.positiveMass(p.table.probs[i]), true
			})})
		}
		return cells
	}
	var atoms []node
	for _, term := range terms {
		if term.table != nil {
			atoms = append(atoms, term.table.atoms...)
		}
	}
	slices.Sort(atoms)
	atoms = slices.Compact(atoms)
	if weights, ok := b.weightsByAtom(terms); ok {
		return slicex.Map(atoms, func(atom node) cell {
			return cell{atom, g.Bool(true), b.massesOf(laws, func(p *Dist) (mass, bool) {
				if p.table == nil {
					return mass{}, false
				} else if weight, listed := weights[p.table][atom]; listed {
					return b.plainMass(weight), true
				}
				return b.plainMass(b.zero), true
			})}
		})
	}
	return b.comparedCells(laws, atoms)
}

// weightsByAtom serves tables whose atoms are different rationals. Two of those are equal only if they are one node,
// so no pair need be compared.
func (b *Builder) weightsByAtom(terms []part) (weights map[*table]map[node]node, ok bool) {
	weights = map[*table]map[node]node{}
	for _, term := range terms {
		if term.table == nil {
			continue
		}
		own := map[node]node{}
		for i, atom := range term.table.atoms {
			if _, repeated := own[atom]; repeated || b.g.Op(atom) != expr.OpRat {
				return nil, false
			}
			own[atom] = term.table.probs[i]
		}
		weights[term.table] = own
	}
	return weights, true
}

// comparedCells serves atoms that may coincide.
func (b *Builder) comparedCells(laws [][]part, atoms []node) (cells []cell) {
	g := b.g
	for i, atom := range atoms {
		repeats := slicex.Map(atoms[:i], func(earlier node) node { return g.Equal(earlier, atom) })
		cells = append(cells, cell{atom, g.Not(g.Or(repeats...)), b.massesOf(laws, func(p *Dist) (mass, bool) {
			if p.table == nil {
				return mass{}, false
			}
			return b.plainMass(b.weightAt(p.table.atoms, p.table.probs, atom)), true
		})})
	}
	return cells
}
