package inputs

import (
	"math"
	"slices"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
)

func visited(t *testing.T, over, value string, o Options) (points [][]float64) {
	t.Helper()
	f, err := Parse(Text{"over", over}, Text{"value", value}, nil)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	if _, err := f.Visit(t.Context(), o, func(in Input) error {
		if in.Status != certify.Holds || seen[in.String()] || slices.ContainsFunc(in.X, func(x float64) bool { return o.Format.Round(x) != x }) {
			t.Errorf("%s: %v is undecided, repeated or no %v", over, in, o.Format)
		}
		seen[in.String()], points = true, append(points, in.X)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return points
}

func TestBranchPointsComeWithTheirNeighbours(t *testing.T) {
	const wide = "for x in [-1000, 1000]"
	for _, test := range []struct {
		over, value string
		at          []float64
	}{
		{wide, "if(abs(x) <= 1.345, x, 0)", []float64{-1.345, 1.345}},
		{wide, "min(max(x/6 + 0.3, 0), 1)", []float64{-1.8, 4.2}},
		{wide, "if(exp(x) < 3, 1, 2)", []float64{math.Log(3)}},
		{wide, "if((x - 512.25)^2 < 2^-20, 1, 0)", []float64{512.25 - 0x1p-10, 512.25 + 0x1p-10}},
		{wide, "sign(abs(x - 77.5) - 2^-12)", []float64{77.5 - 0x1p-12, 77.5, 77.5 + 0x1p-12}},
		{wide, "1/(3*x - 22.5) + sqrt(x + 900.5)", []float64{7.5, -900.5}},
		{wide, "sum(abs(x - 1.125*k) for k in 1..3)", []float64{1.125, 2.25, 3.375}},
		{wide + "\nassume x^2 != 2", "x", []float64{-math.Sqrt2, math.Sqrt2}},
		{"for x in [0.1, 0.9]", "floor(x*exp(1))", []float64{1 / math.E, 2 / math.E}},
		{"for x in reals", "max(3*x, 3e30)", []float64{1e30}},
	} {
		for _, format := range []Format{Float64, Float32} {
			points := visited(t, test.over, test.value, Options{Count: 60, Seed: 1, Format: format})
			for _, at := range test.at {
				for step := int64(-1); step <= 1; step++ {
					if want := format.At(format.Rank(format.Round(at)) + step); !slices.ContainsFunc(points, func(x []float64) bool { return x[0] == want }) {
						t.Errorf("%s in %v: %v is not tried", test.value, format, want)
					}
				}
			}
		}
	}
}

// Each gap is exact on the short points that make a tie.
func TestBranchPointsFollowOtherVariables(t *testing.T) {
	for _, test := range []struct {
		over, value string
		gap         func(x []float64) float64
	}{
		{"for x, y, d in [1, 9]", "if(x - y < 1.375*d, 0, 1)", func(x []float64) float64 { return x[0] - x[1] - 1.375*x[2] }},
		{"for v, w in vector(3, [1, 2])", "max(0, 7.125 - dot(v, w))", func(x []float64) float64 { return 7.125 - x[0]*x[3] - x[1]*x[4] - x[2]*x[5] }},
		{"for p in simplex(3)", "min(p[1], 0.171875)", func(x []float64) float64 { return x[0] - 0.171875 }},
		{"for m, n in 1..100000", "if(m < 3*n + 77, 1, 0)", func(x []float64) float64 { return x[0] - 3*x[1] - 77 }},
		{"for n in 1..9, x in [1, 9]", "sum(abs(x - k - 0.3125) for k in n..n)", func(x []float64) float64 { return x[1] - x[0] - 0.3125 }},
	} {
		for _, format := range []Format{Float64, Float32} {
			ties := slices.DeleteFunc(visited(t, test.over, test.value, Options{Count: 200, Seed: 1, Format: format}), func(x []float64) bool { return test.gap(x) != 0 })
			if len(ties) < 3 {
				t.Errorf("%s in %v has only the ties %v", test.value, format, ties)
			}
		}
	}
}

func TestTheEndsOfTheFloatsAreTried(t *testing.T) {
	for format, want := range map[Format][]float64{
		Float64: {0, math.SmallestNonzeroFloat64, 0x1p-1022, -math.MaxFloat64},
		Float32: {0, math.SmallestNonzeroFloat32, 0x1p-126, -math.MaxFloat32},
	} {
		points := slices.Concat(visited(t, "for x in reals", "x", Options{Count: 50, Format: format})...)
		for _, x := range want {
			if !slices.Contains(points, x) {
				t.Errorf("the %v %v is not tried", format, x)
			}
		}
	}
}

func TestUnboundedIntegersStayWithinReach(t *testing.T) {
	points := slices.Concat(visited(t, "for n in 1..inf", "n", Options{Count: 300})...)
	if most := slices.Max(points); len(points) != 300 || most > 1+integerReach || most < 1000 {
		t.Errorf("%d inputs reach %v", len(points), most)
	}
}

func TestNarrowHypothesesAreMet(t *testing.T) {
	for _, over := range []string{
		"for x, y in [0, 1]\nassume x + y == 1", "for x, y in reals\nassume abs(x - 3*y - 70) < 1e-9", "for A in psd(3)", "for v in ball(5, 0.1)",
	} {
		for _, format := range []Format{Float64, Float32} {
			if points := visited(t, over, "0", Options{Count: 30, Format: format}); len(points) < 10 {
				t.Errorf("%s has %d inputs in %v", over, len(points), format)
			}
		}
	}
}
