package dist

import (
	"reflect"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func TestRationalAtomsGiveTheCellsThatComparingThemDoes(t *testing.T) {
	g := expr.New()
	b := New(g)
	one, two, half := g.Int(1), g.Int(2), g.Frac(1, 2)
	p := b.Simplex([]node{g.Var(0), g.Var(1)})
	q := b.TrustedDiscrete([]node{half, two}, []node{g.Var(2), g.Var(3)})
	laws := [][]part{b.scalarTerms(p), b.scalarTerms(q)}
	if _, ok := b.weightsByAtom(append(b.scalarTerms(p), b.scalarTerms(q)...)); !ok {
		t.Fatal("different rationals were not taken as such")
	}
	if got, want := b.cells(laws, false), b.comparedCells(laws, []node{one, two, half}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, atoms := range [][]node{{two, two}, {two, g.Var(4)}} {
		if _, ok := b.weightsByAtom(b.scalarTerms(b.TrustedDiscrete(atoms, []node{half, half}))); ok {
			t.Errorf("the atoms %v may coincide", atoms)
		}
	}
}
