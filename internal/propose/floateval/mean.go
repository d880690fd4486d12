package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
)

// floatSamples is the size of the one sample that every point of a search shares.
// Its standard error is about 3% of the spread, and every point pays for all of it.
const floatSamples = 1024

// mean proposes an expectation. Its error is one standard error, so a difference is
// believed at Doubt of them, plus the weight of one sample for what no sample met.
func (ff *floatFold) mean() (value, err float64) {
	var centre, sum, squares, rounding, largest float64
	for done := 0; done < floatSamples; done += Lanes {
		// Nested means differ in their level, and so in their draws.
		values := ff.termsAt(Lanes, func(i int) float64 { return machine.SampleKey(uint64(ff.in.Aux), done+i) })
		if values == nil {
			return math.NaN(), unknown
		}
		if done == 0 {
			centre = values.value[0]
		}
		for i, v := range values.value {
			if !isFinite(v) {
				return v, values.err[i]
			}
			sum, squares, rounding = sum+(v-centre), squares+(v-centre)*(v-centre), rounding+values.err[i]
			largest = max(largest, math.Abs(v))
		}
	}
	spread := math.Sqrt(max(squares-sum*sum/floatSamples, 0))
	return centre + sum/floatSamples, orUnknown((spread + rounding + pick(largest == 0, 1, largest)) / floatSamples)
}
