package instance

import "slices"

// Smaller lists shapes that are s but for one size, which is the least, about half, or a little less. The greater changes come first.
func (c *Claim) Smaller(s Shape) (shapes []Shape) {
	for _, lessened := range []func(rank int) int{
		func(int) int { return 0 },
		func(rank int) int { return rank / 2 },
		func(rank int) int { return rank * 7 / 8 },
	} {
		for _, changed := range s.choices {
			differs := false
			shape, ok := c.enumeration(nil).draw(func(o options) int {
				rank := o.rankIn(s)
				if o.ordered && rank > 0 && o.at(0).name == changed.name {
					differs = true
					return lessened(rank)
				}
				return rank
			})
			if ok && differs && !slices.ContainsFunc(shapes, func(other Shape) bool { return slices.Equal(other.choices, shape.choices) }) {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

// rankIn is that of the option which a shape has chosen, or 0 if it has none of them.
func (o options) rankIn(s Shape) int {
	for rank := range o.count {
		if slices.Contains(s.choices, o.at(rank)) {
			return rank
		}
	}
	return 0
}
