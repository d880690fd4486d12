package joint

import (
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// valueBits hold the value of one variable.
const valueBits, valueMask = 6, 1<<6 - 1

// outcome has the values of all the variables side by side, and a positive weight.
type outcome struct {
	values uint64
	weight int64
}

func (o outcome) value(variable int) int { return int(o.values >> (valueBits * variable) & valueMask) }

func (o outcome) with(variable, value int) outcome {
	o.values = o.values&^(valueMask<<(valueBits*variable)) | uint64(value)<<(valueBits*variable)
	return o
}

// law gives its outcomes probabilities in proportion to their weights.
type law []outcome

// exact joins equal outcomes, and puts them in order.
func (l law) exact(variables int) *instance.JointLaw {
	total, weights := int64(0), map[uint64]int64{}
	var distinct law
	for _, o := range l {
		if weights[o.values] == 0 {
			distinct = append(distinct, o)
		}
		total, weights[o.values] = total+o.weight, weights[o.values]+o.weight
	}
	slices.SortFunc(distinct, func(a, b outcome) int {
		for v := range variables {
			if a.value(v) != b.value(v) {
				return a.value(v) - b.value(v)
			}
		}
		return 0
	})
	exact := &instance.JointLaw{Values: make([][]int, variables)}
	for _, o := range distinct {
		exact.Probs = append(exact.Probs, big.NewRat(weights[o.values], total))
		for v := range variables {
			exact.Values[v] = append(exact.Values[v], o.value(v))
		}
	}
	return exact
}

// tally is a hash table of the weights of values, which is kept between uses.
type tally struct {
	slots [1 << slotBits]outcome
	used  []int
}

// slotBits leaves the table half empty for the largest law, that of instance.MaxRandom coins.
const slotBits = instance.MaxRandom + 1

// entropy is that of a set of the variables.
func (t *tally) entropy(l law, set uint) (h float64) {
	mask, total := uint64(0), int64(0)
	for v := 0; set>>v != 0; v++ {
		mask |= uint64(set>>v&1) * valueMask << (valueBits * v)
	}
	t.used = t.used[:0]
	for _, o := range l {
		const golden = 0x9e3779b97f4a7c15
		values := o.values & mask
		i := int(values * golden >> (64 - slotBits))
		for t.slots[i].weight != 0 && t.slots[i].values != values {
			i = (i + 1) % len(t.slots)
		}
		if t.slots[i].weight == 0 {
			t.used = append(t.used, i)
		}
		t.slots[i], total = outcome{values, t.slots[i].weight + o.weight}, total+o.weight
	}
	for _, i := range t.used {
		p := float64(t.slots[i].weight) / float64(total)
		h, t.slots[i].weight = h-p*math.Log(p), 0
	}
	return h
}
