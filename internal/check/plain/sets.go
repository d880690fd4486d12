package plain

// convexSet is a domain of vectors with a projection. A point is in it if it is its own projection.
func (r *reader) convexSet(like value, valid *num, project func(x value) value) *domain {
	if valid != yes {
		panic(abstain("a set that may be empty"))
	}
	return &domain{
		project:  project,
		contains: func(x value) *num { return r.equal(x, project(x)) },
		draw:     func(d *dice) value { return project(r.tuples(len(entries(like)), reals()).draw(d)) },
	}
}

func (r *reader) halfspace(a list, b *num) *domain {
	return r.convexSet(a, allOf(is(r.squared(a), above, zero), isReal(r.squared(a)), isReal(b)), func(x value) value {
		return r.zip(x, r.zip(a, div(greatest(zero, sub(r.inner(a, x), b)), r.squared(a)), mul), sub)
	})
}

func (r *reader) closedBall(centre list, radius *num) *domain {
	return r.convexSet(centre, allOf(is(radius, above|level, zero), isReal(radius)), func(x value) value {
		out := r.zip(x, centre, sub)
		if is(r.squared(out), below|level, square(radius)) == yes {
			return x
		}
		return r.zip(centre, r.zip(out, least(one, div(radius, sqrt(r.squared(out)))), mul), add)
	})
}

func (r *reader) box(lo, hi value) *domain {
	ordered := r.zip(lo, hi, func(a, b *num) *num { return allOf(is(a, below|level, b), is(a, below, posInf), is(b, above, negInf)) })
	return r.convexSet(ordered, allOf(entries(ordered)...), func(x value) value { return r.zip(r.zip(x, lo, greatest), hi, least) })
}

// hull takes the nearest point of any segment between two rows, and abstains unless all the rows lie beyond it.
func (r *reader) hull(rows list) *domain {
	return r.convexSet(rows[0], allOf(mapped(entries(rows), isReal)...), func(x value) value {
		for i, a := range rows {
			for _, b := range rows[i:] {
				p, along := a, r.zip(b, a, sub)
				if !r.squared(along).isZero() {
					share := greatest(zero, least(one, div(r.inner(r.zip(x, a, sub), along), r.squared(along))))
					p = r.zip(a, r.zip(along, share, mul), add)
				}
				beyond := mapped(rows, func(y value) *num { return is(r.inner(r.zip(x, p, sub), r.zip(y, p, sub)), below|level, zero) })
				if allOf(beyond...) == yes {
					return p
				}
			}
		}
		panic(abstain("a projection on a hull"))
	})
}

func (r *reader) ofSets(name string, x []value) value {
	switch name {
	case "convex_sets":
		space := r.tuples(r.count(x[0]), reals())
		return &domain{contains: func(value) *num { return yes }, draw: func(d *dice) value {
			if a := space.draw(d); d.IntN(2) == 0 {
				return r.box(a, r.zip(a, one, add))
			}
			return r.halfspace(as[list](space.draw(d)), one)
		}}
	case "whole_space":
		return r.box(generate(r.count(x[0]), func(int) *num { return negInf }), posInf)
	case "halfspace":
		return r.halfspace(vector(entries(x[0])), number(x[1]))
	case "closed_ball":
		return r.closedBall(vector(entries(x[0])), number(x[1]))
	case "box":
		return r.box(x[0], x[1])
	case "hull":
		return r.hull(as[list](x[0]))
	case "project":
		if k := as[*domain](x[0]); k.project != nil && allOf(mapped(entries(x[1]), isReal)...) == yes {
			return k.project(x[1])
		}
	}
	return nil
}

// lawsOn is the laws with finitely many atoms in a domain.
func (r *reader) lawsOn(atoms *domain) *domain {
	return &domain{
		contains: func(v value) *num {
			p := as[*law](v)
			if p.valid != yes || p.atoms == nil {
				return unknown
			}
			return allOf(mapped(p.atoms, func(a atom) *num { return atoms.contains(a.at) })...)
		},
		draw: func(d *dice) value {
			share := fraction(1+d.IntN(7), 8)
			return r.discrete(list{atoms.draw(d), atoms.draw(d)}, []*num{share, sub(one, share)})
		},
	}
}
