package multipliers

import (
	"errors"
	"maps"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// Counterexample meets every hypothesis of a problem and breaks its goal, exactly.
type Counterexample struct {
	// Values has every variable, the inner products too.
	Values Values
	// Vectors has the Dimension coordinates of each leaf of each Gram.
	Vectors   [][][]*big.Rat
	Dimension int
}

// Refute looks for a counterexample of low dimension and in short decimals, at each of some
// values of all the parameters in turn. Samples gives such values.
func Refute(m Meter, p Problem, samples []Values) (*Counterexample, error) {
	return calculate(m, func(a *arithmetic) (*Counterexample, error) {
		for _, at := range samples {
			fixed, ok := a.fixed(p, at)
			if !ok {
				continue
			}
			denials := []Condition{{fixed.Goal.Gap.Neg(), Above}}
			switch p.Goal.Relation {
			case Above:
				denials[0].Relation = AtLeast
			case Equal:
				denials = append(denials, Condition{fixed.Goal.Gap, Above})
			}
			for _, denial := range denials {
				c, err := a.satisfy(append(slices.Clip(fixed.Hypotheses), denial), p.Grams)
				if c != nil {
					maps.Copy(c.Values, at)
				}
				if !errors.Is(err, ErrNotFound) {
					return c, err
				}
			}
		}
		return nil, ErrNotFound
	})
}

// system is linear conditions as a program: each gap equals a slack. Its first blocks are the Grams.
type system struct {
	*arithmetic
	sdp.Program
	conditions []Condition
	grams      []Gram
	// places gives the entry of each variable, and of none, by which the others are divided.
	places map[int]sdp.Term
	// free lists the variables of no Gram, and slacks the block of each row, or none.
	free, slacks []int
	homogeneous  bool
}

func (a *arithmetic) newSystem(conditions []Condition, grams []Gram) (*system, error) {
	s := &system{arithmetic: a, conditions: conditions, grams: grams, places: map[int]sdp.Term{}, homogeneous: true}
	for _, gram := range grams {
		block := s.Add(sdp.Block{Size: len(gram)})
		for i, row := range gram {
			for j := i; j < len(row); j++ {
				s.places[row[j]] = sdp.Term{Block: block, I: i, J: j}
			}
		}
	}
	s.places[none] = sdp.Term{Block: s.Add(sdp.Block{Size: 1})}
	s.Positive = []int{s.places[none].Block}
	for i, c := range conditions {
		num, den := a.Expand(c.Gap)
		if value, constant := num.Constant(); len(den.Vars()) > 0 {
			return nil, ErrNotLinear
		} else if constant && !c.Relation.holds(value.Sign()) {
			return nil, ErrNotFound
		} else if constant {
			continue
		}
		var row []sdp.Term
		largest := new(big.Rat)
		for _, t := range num {
			v := none
			if len(t.Mono) > 0 {
				if v = t.Mono[0].Var; len(t.Mono) > 1 || whole(t.Mono[0].Exp) != 1 {
					return nil, ErrNotLinear
				}
			}
			place, ok := s.places[v]
			if !ok {
				place = sdp.Term{Block: s.Add(sdp.Block{Size: 1, Free: true})}
				s.places[v], s.free = place, append(s.free, v)
			}
			if size := new(big.Rat).Abs(t.Coef); size.Cmp(largest) > 0 {
				largest = size
			}
			place.Coef, s.homogeneous = t.Coef, s.homogeneous && v != none
			row = append(row, place)
		}
		slack := none
		if c.Relation != Equal {
			slack = s.Add(sdp.Block{Size: 1})
			row = append(row, sdp.Term{Block: slack, Coef: largest.Neg(largest)})
		}
		if i == len(conditions)-1 && c.Relation == Above {
			s.Positive = []int{slack}
		}
		s.Rows, s.slacks = append(s.Rows, row), append(s.slacks, slack)
	}
	return s, nil
}

// Add is that of the program, not of the ring.
func (s *system) Add(b sdp.Block) int { return s.Program.Add(b) }

// maxPlaces is the most decimals of a coordinate. The floats have no more to give.
const maxPlaces = 9

// satisfy rounds the solution that is furthest inside, or one of lower rank, to ever more coordinates.
func (a *arithmetic) satisfy(conditions []Condition, grams []Gram) (*Counterexample, error) {
	s, err := a.newSystem(conditions, grams)
	if err != nil {
		return nil, err
	}
	centre, err := sdp.Centre(a.meter, &s.Program)
	if errors.Is(err, sdp.ErrInfeasible) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	points, most := []sdp.Point{centre}, 1
	for _, gram := range grams {
		most = max(most, len(gram))
	}
	for dimension := 1; dimension <= most; dimension++ {
		for i := 0; i < len(points); i++ {
			if c := s.round(points[i], dimension); c != nil {
				return c, nil
			}
			if dimension == 1 && i == 0 && most > 1 {
				points = append(points, s.flattened(centre)...)
			}
		}
	}
	return nil, ErrNotFound
}

// flattened lists solutions of falling rank that keep a share of each slack of the centre. Each
// minimises the trace, weighted by the inverse of the one before (Fazel, Hindi and Boyd).
func (s *system) flattened(centre sdp.Point) (points []sdp.Point) {
	const rounds, keptShare, floor, idlePrice = 3, 0.1, 0.01, 1e-4
	unit := s.places[none].Block
	p := sdp.Program{Blocks: s.Blocks, Positive: []int{unit}}
	cost := sdp.NewPoint(&p)
	for i, row := range s.Rows {
		if row = slices.Clone(row); s.slacks[i] != none {
			margin := new(big.Rat).SetFloat64(keptShare * centre.At(s.slacks[i], 0, 0) / s.scale(centre))
			if margin == nil {
				return nil
			}
			margin.Mul(margin, row[len(row)-1].Coef)
			if at := slices.IndexFunc(row, func(t sdp.Term) bool { return t.Block == unit }); at >= 0 {
				margin, row = margin.Add(margin, row[at].Coef), slices.Delete(row, at, at+1)
			}
			row = append(row, sdp.Term{Block: unit, Coef: margin})
			cost.Set(s.slacks[i], 0, 0, idlePrice)
		}
		p.Rows = append(p.Rows, row)
	}
	for x := centre; len(points) < rounds; points = append(points, x) {
		for block, gram := range s.grams {
			g := x.Matrix(block)
			g.ScaleSym(1/mat.Trace(g), g)
			for i := range gram {
				g.SetSym(i, i, g.At(i, i)+floor)
			}
			var inverse mat.Dense
			if inverse.Inverse(g) != nil {
				return points
			}
			for i := range gram {
				for j := range gram {
					cost.Set(block, i, j, floor*inverse.At(i, j))
				}
			}
		}
		var err error
		if x, err = sdp.Minimise(s.meter, &p, cost); err != nil {
			break
		}
	}
	return points
}

// scale is what a solution is divided by. Where any would do, the longest leaf gets length 1.
func (s *system) scale(x sdp.Point) (scale float64) {
	for block, gram := range s.grams {
		for i := range gram {
			scale = max(scale, x.At(block, i, i))
		}
	}
	if !s.homogeneous || scale == 0 {
		return x.At(s.places[none].Block, 0, 0)
	}
	return scale
}
