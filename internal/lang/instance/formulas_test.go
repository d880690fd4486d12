package instance

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

func drawIntegers(t *rapid.T, l *lowering, n int) []expr.Node {
	return slicex.Map(rapid.SliceOfN(rapid.Int64Range(-4, 4), n, n).Draw(t, "entries"), l.g.Int)
}

func drawSquare(t *rapid.T, l *lowering, mostSide int) array {
	n := rapid.IntRange(1, mostSide).Draw(t, "side")
	return array{dims: []int{n, n}, entries: drawIntegers(t, l, n*n)}
}

func TestSortAgreesWithTheLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newLowering(syntax.Pos{})
		v := rapid.SliceOfN(rapid.Int64Range(-20, 20), 0, 40).Draw(t, "v")
		if !slices.Equal(l.sorted(slicex.Map(v, l.g.Int)), slicex.Map(slices.Sorted(slices.Values(v)), l.g.Int)) {
			t.Fatal("not sorted")
		}
	})
}

func TestDeterminantsAgreeAndInvert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newLowering(syntax.Pos{})
		a := drawSquare(t, l, mostExpanded+2)
		n := a.rows()
		adjugate, det := l.adjugate(a)
		if det != l.determinant(a) || det != l.minorsOf(a).of(1<<n-1, 1<<n-1) || det != l.negatedIfOdd(n, l.characteristic(a)[n]) {
			t.Fatal("the methods disagree")
		}
		for k, got := range l.multiply(a, adjugate).entries {
			if k/n == k%n && got != det || k/n != k%n && !l.g.IsInt(got, 0) {
				t.Fatalf("entry %d of A adj(A) is %s", k, l.g.Format(got))
			}
		}
	})
}

// A symmetric matrix is semidefinite exactly when no principal minor is negative, and definite when all are positive.
func TestDefiniteAgreesWithPrincipalMinors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newLowering(syntax.Pos{})
		a := drawSquare(t, l, 5)
		if a = mirrored(a); rapid.Bool().Draw(t, "squared") {
			a = l.multiply(a, a)
		}
		least, m := 1, l.minorsOf(a)
		for rows := uint(1); rows < 1<<a.rows(); rows++ {
			minor, _ := l.g.RatValue(m.of(rows, rows))
			least = min(least, minor.Sign())
		}
		if l.definite(a, false) != l.g.Bool(least >= 0) || l.definite(a, true) != l.g.Bool(least > 0) {
			t.Fatalf("the least sign of a minor is %d", least)
		}
	})
}

func TestSymmetryByConstructionNeedsNoTest(t *testing.T) {
	for text, want := range map[string]bool{
		"A @ B @ A": true, "2*sqrtm(A) @ B @ sqrtm(A)/3": true, "transpose(X) @ inv(A) @ X - B": true, "A @ B + B @ A": true,
		"X + transpose(X)": true, "A + outer(v, v)": true, "A @ B": false, "X @ A @ X": false, "A @ (B + X) @ A": false,
	} {
		c := loadClaim(t, "claim a\nfor A, B in pd(3)\nfor X in matrix(3, 3)\nfor v in vector(3)\nlet M = "+text+"\nshow M == transpose(M)")
		p, err := c.Lower(Shape{})
		if err != nil {
			t.Fatal(err)
		}
		differs := func(s problem.Step) bool { return s.Kind == problem.Show && s.Sides[0] != s.Sides[1] }
		if got := !slices.ContainsFunc(p.Steps, differs); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
