package expr

import "testing"

func TestEveryOperationDeclaresWhereItBreaks(t *testing.T) {
	for op := range opCount {
		b := BreakOf(op)
		if hasSides := b.Kind == Kink || b.Kind == Step; hasSides != (b.Sides != nil) || b.Kind == Jump && b.Where == nil {
			t.Errorf("operation %d, of the kind %d, does not say where it breaks", op, b.Kind)
		}
	}
}
