package bounds

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// experiment makes its rows by editing one with alpha = 4 and every statistic 1.
type experiment struct {
	Setting
	runs, steps int
	edit        func(run int, row *Row)
}

func (e experiment) row(run, step int) Row {
	row := NewRow(step)
	row.Alpha, row.Discrepancy, row.SwapDiscrepancy, row.GradNorm2, row.Incoherence = 4, 1, 1, 1, 1
	if e.edit != nil {
		e.edit(run, &row)
	}
	return row
}

func (e experiment) result(t *testing.T) Result {
	t.Helper()
	summary, err := NewSummary(e.Setting)
	check(t, err)
	for i := range e.runs {
		run, err := NewRun(e.Setting)
		check(t, err)
		for step := range e.steps {
			check(t, run.Add(e.row(i, step+1)))
		}
		check(t, summary.Merge(run))
	}
	result, err := summary.Result()
	check(t, err)
	_, err = json.Marshal(result) // fails on NaN or an infinity
	check(t, err)
	return result
}

func wantValues(t *testing.T, result Result, want map[string]float64) {
	t.Helper()
	for id, value := range want {
		if got := result.Bound(id).Value; got == nil {
			t.Errorf("%s has no value, want %g", id, value)
		} else if math.Abs(*got-value) > 1e-12*value {
			t.Errorf("%s = %.15g, want %.15g", id, *got, value)
		}
	}
}

func TestValuesFollowTheFormulas(t *testing.T) {
	const n, b, c, l, p, sum = 100, 10, 3, 1.5, 7, 32.0 / 16
	e := experiment{Setting{N: n, Batch: b, LossRange: c, Lipschitz: l, Parameters: p}, 1, 32, func(_ int, row *Row) {
		row.Discrepancy, row.SwapDiscrepancy, row.GradNorm2, row.Incoherence = 3, 5, 2, 0.5
	}}
	const x = 5.0 / (b * b * 16)
	wantValues(t, e.result(t), map[string]float64{
		"efld.theorem2":      2 * c * math.Sqrt(5*3*sum) / n,
		"efld.unconditional": c * math.Sqrt(3*sum*(1+x)*math.Exp(x)/(4*n*(n-b))),
		"bound.li":           8.12 * c / n * math.Sqrt(2*sum/2),
		"bound.negrea":       c * math.Sqrt(0.5*sum/(n*b)) / 2,
		"bound.haghifam":     c * math.Sqrt(3*sum/4) / n,
		"bound.rodriguez":    c * math.Sqrt(3*sum/4/(n*b)),
		"bound.mou":          2 * math.Sqrt2 * l * c / n * math.Sqrt(sum),
		"bound.pensia":       c * math.Sqrt(32*p/2.0*math.Log(1+l*l/(p*16))/(2*n)),
	})

	e.Setting = Setting{N: n, Batch: n}
	wantValues(t, e.result(t), map[string]float64{
		"efld.unconditional": math.Sqrt(3*sum) / (2 * n),
		"bound.rodriguez":    math.Sqrt(3*sum) / (2 * n),
		"bound.li":           2 * math.Sqrt(2*sum) / n,
		"bound.pensia":       math.Sqrt2 / 2 * math.Sqrt(sum/n),
	})

	e.Setting = Setting{N: n, Batch: b, Noise: "bernoulli"}
	wantValues(t, e.result(t), map[string]float64{"efld.theorem2": math.Sqrt(5*3*sum) / n})
}

func TestUnconditionalUsesWhatIsAtHand(t *testing.T) {
	fallback := math.Sqrt(1.0 / 16 / (4 * 100 * 10))
	e := experiment{Setting{N: 100, Batch: 10}, 1, 1, func(_ int, row *Row) { row.SwapDiscrepancy = 1e12 }}
	wantValues(t, e.result(t), map[string]float64{"efld.unconditional": fallback})
	e.edit = func(_ int, row *Row) { row.SwapDiscrepancy = math.NaN() }
	wantValues(t, e.result(t), map[string]float64{"efld.unconditional": fallback})
	e.Delta = 40 // the exponent is 1
	wantValues(t, e.result(t), map[string]float64{"efld.unconditional": fallback * math.Sqrt(10*2*math.E/90)})
}

func TestMeanEstimation(t *testing.T) {
	// With eta = 1/4 and beta = 8, three steps give a = 7/32 and s2 = 21/256.
	e := experiment{Setting{N: 4, Batch: 4, MeanVariance: 3.0 / 16}, 2, 3, func(_ int, row *Row) { row.Eta, row.Alpha = 0.25, 1 }}
	result := e.result(t)
	wantValues(t, result, map[string]float64{"review.theorem5_fixed": math.Sqrt(math.Log(1+49.0/1024*3/16*256/21)) / 2})
	if got := result.Bound("review.theorem5_fixed"); got.Hypotheses != wire.Met || math.Abs(*got.Value-0.161088) > 1e-6 {
		t.Errorf("got %+v", got)
	}
}

func TestTheMeanOverRunsIsInsideTheRoot(t *testing.T) {
	result := experiment{Setting{N: 10, Batch: 1}, 2, 1, func(run int, row *Row) { row.Discrepancy = float64(run) * 32 }}.result(t)
	wantValues(t, result, map[string]float64{"efld.theorem2": 2 * math.Sqrt(5) / 10})
	if got := result.Bound("efld.theorem2").Interval; got.Lo != 0 || math.Abs(got.Hi-0.2*math.Sqrt(5*13.7062)) > 1e-4 {
		t.Errorf("the interval is %+v", got)
	}
}

func TestHypothesesOfTheorem2(t *testing.T) {
	for name, c := range map[string]struct {
		setting Setting
		edit    func(int, *Row)
		want    wire.HypothesisStatus
	}{
		"a sample cannot meet them":     {Setting{}, nil, wire.Unchecked},
		"a known Delta":                 {Setting{Delta: 1}, nil, wire.Met},
		"equality, rounded down":        {Setting{Lipschitz: 1}, func(_ int, r *Row) { r.Alpha = math.Nextafter(math.Sqrt(32), 0) }, wire.Met},
		"just short of equality":        {Setting{Lipschitz: 1}, func(_ int, r *Row) { r.Alpha = 5.65685 }, wire.Unchecked},
		"clipping in float32":           {Setting{Delta: 1}, func(_ int, r *Row) { r.Discrepancy = 1 + 3e-7 }, wire.Met},
		"a Delta that the trace tops":   {Setting{Delta: 0.9}, nil, wire.Violated},
		"one sampled step":              {Setting{}, func(run int, r *Row) { r.DeltaMax = float64(run * (r.Step % 2) * 2) }, wire.Violated},
		"alpha dips once":               {Setting{Delta: 1}, func(_ int, r *Row) { r.Alpha = []float64{4, 2, 4}[r.Step-1] }, wire.Violated},
		"Delta is large where alpha is": {Setting{}, func(_ int, r *Row) { r.Alpha, r.DeltaMax = float64(4*r.Step), float64(r.Step) }, wire.Unchecked},
		"alpha differs between runs":    {Setting{Delta: 1}, func(run int, r *Row) { r.Alpha += float64(run) }, wire.Unchecked},
		"a batch above n/2":             {Setting{Delta: 1, Batch: 6}, nil, wire.Violated},
		"batch normalisation":           {Setting{Delta: 1, BatchNorm: true}, nil, wire.Violated},
		"shuffling":                     {Setting{Delta: 1, Shuffled: true}, nil, wire.Violated},
		"a balanced sample":             {Setting{Delta: 1, DependentSample: true}, nil, wire.Unchecked},
		"a noise of larger variance":    {Setting{Delta: 1, Noise: "binomial(16)"}, nil, wire.Violated},
		"no noise":                      {Setting{Delta: 1, Noise: "sgd"}, func(_ int, r *Row) { r.Alpha = math.NaN() }, wire.Violated},
		"no gradient":                   {Setting{}, func(_ int, r *Row) { r.Discrepancy, r.SwapDiscrepancy = 0, 0 }, wire.Unchecked},
	} {
		c.setting.N, c.setting.Batch = 10, max(c.setting.Batch, 5)
		if got := (experiment{c.setting, 2, 3, c.edit}).result(t).Bound("efld.theorem2"); got.Hypotheses != c.want {
			t.Errorf("%s: got %s, want %s: %+v", name, got.Hypotheses, c.want, got.Checks)
		}
	}
}

func TestStatuses(t *testing.T) {
	// With one step at alpha = 4 and n = 10, Theorem 2 gives the root of discrepancy/80.
	for name, c := range map[string]struct {
		runs, sharedTest int
		gap              float64
		bounds           []float64
		want             wire.BoundStatus
	}{
		"well within":              {30, 0, 0.1, []float64{0.2}, wire.Upheld},
		"on the edge":              {30, 0, 0.1, []float64{0.1001}, wire.Unresolved},
		"far beyond":               {100, 0, 0.4, []float64{0.1}, wire.Contradicted},
		"far beyond, negative":     {100, 0, -0.4, []float64{0.1}, wire.Contradicted},
		"too few runs to say":      {5, 0, 0.4, []float64{0.1}, wire.Unresolved},
		"one run":                  {1, 0, 0.1, []float64{0.9}, wire.Unresolved},
		"one small test set":       {100, 50, 0.4, []float64{0.1}, wire.Unresolved},
		"one test set, and within": {30, 50, 0.1, []float64{0.2}, wire.Unresolved},
		"an uncertain bound":       {100, 0, 0.4, append(make([]float64, 99), 1), wire.Unresolved},
	} {
		result := experiment{Setting{N: 10, Batch: 1, SharedTest: c.sharedTest}, c.runs, 1, func(run int, row *Row) {
			bound := c.bounds[run%len(c.bounds)]
			row.Discrepancy, row.TrainError, row.TestError = 80*bound*bound, 0.5, 0.5+c.gap+0.01*float64(run%3-1)
		}}.result(t)
		if got := result.Bound("efld.theorem2"); got.Status != c.want || got.Vacuous {
			t.Errorf("%s: got %s, want %s, for the gap %+v", name, got.Status, c.want, result.Gap)
		}
	}
}

func TestVacuousAndMissingBounds(t *testing.T) {
	e := experiment{Setting{N: 2, Batch: 1}, 1, 4, func(_ int, row *Row) { row.GradNorm2, row.Incoherence = math.NaN(), math.NaN() }}
	result := e.result(t)
	if !result.Bound("efld.theorem2").Vacuous || result.Gap != nil {
		t.Errorf("got %+v", result)
	}
	for id, column := range map[string]string{"bound.li": "grad_norm2", "bound.negrea": "incoherence", "bound.mou": "grad_norm2", "bound.pensia": "grad_norm2"} {
		if got := result.Bound(id); got.Value != nil || got.Needs != column {
			t.Errorf("got %+v, want it to need %s", got, column)
		}
	}
	e.Noise = "rademacher"
	if got := e.result(t).Bound("bound.rodriguez"); got.Value != nil || got.Hypotheses != wire.Violated {
		t.Errorf("got %+v", got)
	}
}

func TestDivergedRunsReachNoAverage(t *testing.T) {
	e := experiment{Setting{N: 10, Batch: 1, Delta: 1}, 4, 16, func(run int, row *Row) {
		row.Diverged = run == 0 && row.Step == 1
		if run == 2 && row.Step >= 5 {
			row.Discrepancy = math.Inf(1)
		}
	}}
	result := e.result(t)
	wantValues(t, result, map[string]float64{"efld.theorem2": 2 * math.Sqrt(5) / 10})
	if want := []wire.DivergedRun{{Run: 0, Step: 1}, {Run: 2, Step: 5}}; !slices.Equal(result.Diverged, want) || result.Runs != 4 || result.Bounds[0].Hypotheses == wire.Met {
		t.Errorf("got %+v", result)
	}
	e.runs = 1
	if got := e.result(t).Bounds[1]; got.Value != nil || got.Hypotheses == wire.Met {
		t.Errorf("with no run left, got %+v", got)
	}
}

func TestExtremeNumbersStayFinite(t *testing.T) {
	for _, scale := range []float64{smallestAlpha, largestValue} {
		for _, size := range []float64{0, 5e-324, largestValue} {
			result := experiment{Setting{N: 10, Batch: 1, Lipschitz: size, Parameters: 1}, 3, 2, func(run int, row *Row) {
				row.Alpha, row.Discrepancy, row.SwapDiscrepancy, row.GradNorm2 = scale, size*float64(run%2), size, size
			}}.result(t)
			for _, b := range result.Bounds {
				if *b.Value > 1e200 {
					t.Errorf("alpha %g and size %g give %s = %g", scale, size, b.ID, *b.Value)
				}
			}
		}
	}
}

func TestSeries(t *testing.T) {
	e := experiment{Setting{N: 10, Batch: 2}, 3, 12, func(run int, row *Row) { row.Discrepancy = float64((run + 1) * row.Step * row.Step) }}
	result := e.result(t)
	if len(result.Series) != 3 || result.Series[1].Epoch != 2 || result.Series[2].Step != 12 {
		t.Fatalf("got %+v", result.Series)
	}
	if got := result.Series[0].Gradients.Discrepancy; got.Mean != 22 || got.Min != 11 || got.Max != 33 || got.Median != 18 {
		t.Errorf("the first epoch has %+v", got)
	}
	if got := result.Bounds[0].Series[0].Value; math.Abs(got-0.2*math.Sqrt(5*110.0/16)) > 1e-12 {
		t.Errorf("the first epoch's bound is %g", got)
	}

	e.steps, e.edit = 5001, func(_ int, row *Row) { row.TrainError, row.TestError = 0, 1/float64(row.Step) }
	series := e.result(t).Series
	for i, p := range series {
		if want := min(8*(i+1), 5001); p.Step != want || p.Gap.Mean != 1/float64(want) || len(series) != 626 {
			t.Fatalf("point %d of %d is %+v", i, len(series), p)
		}
	}
}

func TestTheMedianIsClose(t *testing.T) {
	r := montecarlo.Stream(1, "median")
	for count := 1; count < 60; count++ {
		h, plain := histogram{}, make([]float64, count)
		for i := range plain {
			plain[i] = math.Exp(3 * r.NormFloat64())
			h.add(plain[i])
		}
		slices.Sort(plain)
		if want := (plain[count/2] + plain[(count-1)/2]) / 2; math.Abs(h.median()-want) > 0.004*want {
			t.Errorf("got %g, want %g", h.median(), want)
		}
	}
}

var noisy = experiment{Setting{N: 12, Batch: 3, Lipschitz: 2, Parameters: 5}, 3, 30, func(run int, row *Row) {
	r := montecarlo.Stream(1, "noisy", uint64(run), uint64(row.Step))
	row.Discrepancy, row.SwapDiscrepancy, row.GradNorm2, row.DeltaMax, row.MembershipError = r.Float64(), r.Float64(), r.Float64(), r.Float64(), r.Float64()
	if row.Step%10 == 0 {
		row.TrainError, row.TestError = r.Float64(), r.Float64()
	}
}}

func TestSavedRunsAndTracesGiveTheSameBits(t *testing.T) {
	summary, err := NewSummary(noisy.Setting)
	check(t, err)
	text := []byte(Header)
	for i := range noisy.runs {
		run, err := NewRun(noisy.Setting)
		check(t, err)
		for step := 1; step <= noisy.steps; step++ {
			saved, err := json.Marshal(run)
			check(t, err)
			run = new(Run)
			check(t, json.Unmarshal(saved, run))
			check(t, run.Add(noisy.row(i, step)))
			text = noisy.row(i, step).AppendCSV(text, i)
		}
		check(t, summary.Merge(run))
	}
	resumed, err := summary.Result()
	check(t, err)
	read, err := readText(t, noisy.Setting, string(text))
	check(t, err)
	if want := noisy.result(t); !reflect.DeepEqual(resumed, want) || !reflect.DeepEqual(read, want) {
		t.Errorf("unbroken: %+v\nresumed: %+v\nread: %+v", want, resumed, read)
	}
}

func TestFormatOneStillLoads(t *testing.T) {
	saved, err := os.ReadFile("testdata/run-format1.json") // three steps of the unedited row
	check(t, err)
	e := experiment{Setting: Setting{N: 4, Batch: 2}}
	var run Run
	check(t, json.Unmarshal(saved, &run))
	check(t, run.Add(e.row(0, 4)))
	summary, err := NewSummary(e.Setting)
	check(t, err)
	check(t, summary.Merge(&run))
	result, err := summary.Result()
	check(t, err)
	wantValues(t, result, map[string]float64{"efld.theorem2": math.Sqrt(5) / 4})

	for old, damaged := range map[string]string{`"format":1`: `"format":3`, `"stride":1`: `"stride":0`, `"totals":[`: `"totals":[1,`, `"histograms"`: `"lost"`} {
		if json.Unmarshal([]byte(strings.Replace(string(saved), old, damaged, 1)), new(Run)) == nil {
			t.Errorf("a run with %s was accepted", damaged)
		}
	}
}
