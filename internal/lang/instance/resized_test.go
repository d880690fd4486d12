package instance

import "testing"

func TestResizedStaysInTheDomains(t *testing.T) {
	c := loadClaim(t, "claim a\nfor F in {gaussian, bernoulli}, n in 2..500, i in 1..n, v in natural(F, n)\nshow v[i] >= 0")
	shapes, _ := c.Simplest(2)
	for want, sizes := range map[string]map[string]int{
		"F = bernoulli, n = 300, i = 1":   {"n": 300},
		"F = bernoulli, n = 2, i = 2":     {"n": 0, "i": 9},
		"F = bernoulli, n = 500, i = 500": {"n": 9000, "i": 9000},
	} {
		if got, ok := c.Resized(shapes[1], sizes); !ok || got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestLoweringStopsWhenItIsToldTo(t *testing.T) {
	c := loadClaim(t, "claim a\nfor p in simplex(3000)\nshow entropy(p) <= 9")
	if _, work, err := c.LowerWithin(Shape{}, MaxWork); err != nil || work > 3000*30 {
		t.Errorf("%d steps: %v", work, err)
	}
	if _, _, err := c.LowerWithin(Shape{}, 1000); !IsLimit(err) {
		t.Errorf("a small limit gives %v", err)
	}
	done := make(chan struct{})
	close(done)
	if _, err := c.Until(done).Lower(Shape{}); !IsLimit(err) {
		t.Errorf("a lowering that is stopped gives %v", err)
	}
}
