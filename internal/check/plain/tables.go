package plain

// table is the rows of a function, with the curvatures that the claim has named for it so far.
type table struct {
	rows        []row
	least, most *num
}

type row struct {
	x, slope value
	y        *num
}

func (r *reader) table(points list, values []*num, slopes list) *realFunction {
	if len(values) != len(points) || len(slopes) != len(points) {
		panic(abstain("two lengths that differ"))
	}
	t := &table{}
	for i, y := range values {
		t.rows = append(t.rows, row{points[i], slopes[i], y})
	}
	return &realFunction{table: t, at: func(x value) *num { return r.rowWhere(t, func(w row) value { return w.x }, x).y }}
}

func (r *reader) rowWhere(t *table, key func(row) value, x value) row {
	for _, w := range t.rows {
		if r.equal(key(w), x) == yes {
			return w
		}
	}
	panic(abstain("a point that is not clearly in a table"))
}

// tableHas tests each pair of rows. With a curvature between least and most, h = f - least/2*norm(x)^2 is convex and
// (most - least)-smooth, so it lies above its tangent by the squared change of its gradient over twice that constant.
func (r *reader) tableHas(property string, t *table, k *num) *num {
	switch property {
	case "smooth":
		t.most = k
	case "convex", "strongly_convex":
		t.least = k
	}
	least := t.least
	if least == nil && t.most != nil {
		least = neg(t.most)
	}
	holds := []*num{yes}
	if least != nil && t.most != nil {
		holds[0] = is(least, below|level, t.most)
	}
	shifted := func(w row) row {
		return row{w.x, r.zip(w.slope, r.zip(w.x, least, mul), sub), sub(w.y, mul(mul(half, least), r.squared(w.x)))}
	}
	for _, a := range t.rows {
		for _, b := range t.rows {
			step := r.zip(a.x, b.x, sub)
			if property == "lipschitz" {
				holds = append(holds, is(square(sub(a.y, b.y)), below|level, mul(square(k), r.squared(step))))
			} else if least != nil {
				a, b := shifted(a), shifted(b)
				height := sub(sub(a.y, b.y), r.inner(b.slope, step))
				if holds = append(holds, is(height, above|level, zero)); t.most != nil {
					holds = append(holds, is(r.squared(r.zip(a.slope, b.slope, sub)), below|level, mul(mul(two, sub(t.most, least)), height)))
				}
			}
		}
	}
	return notShown(allOf(holds...))
}
