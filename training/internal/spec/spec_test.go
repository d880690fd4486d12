package spec

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `[data]
name = "mnist"
n = 1000
[model]
name = "mnist-cnn"
[optimizer]
batch = 100
eta = 0.004
decay = { rate = 0.5, every = 2 }
beta = 5000
[run]
epochs = 5
`

func parse(t *testing.T, text string, overrides ...string) *Experiment {
	t.Helper()
	e, err := Parse("x", "x.toml", []byte(text), overrides)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestBadFileNamesItsPlaceAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"batch =", "bacth =", "x.toml:7:1: unknown key optimizer.bacth; did you mean optimizer.batch?"},
		{"eta = 0.004", "lr = 0.004", "x.toml:8:1: unknown key optimizer.lr; did you mean optimizer.eta?"},
		{"every", "evry", "x.toml:9:23: unknown key optimizer.decay.evry; did you mean optimizer.decay.every?"},
		{"[optimizer]", "[optimiser]", "x.toml:6:2: unknown key optimiser; did you mean optimizer?"},
		{"beta = 5000", "beta = 5000\nruns = 3", "x.toml:11:1: unknown key optimizer.runs; did you mean run.runs?"},
		{"epochs = 5", "epochs = 5\nseed = 3", "--seed"},
		{"beta = 5000", "beta = 5000\nsigma = 1", "x.toml:11:1: optimizer.beta and optimizer.sigma are both given"},
		{"epochs = 5", "epochs = 5\nsteps = 5", "run.epochs and run.steps are both given"},
		{"beta = 5000", "", "x.toml:6:2: the noise has no scale"},
		{"epochs = 5", "", "give run.epochs or run.steps"},
		{"eta = 0.004", "", "x.toml:6:2: optimizer.eta is missing"},
		{"n = 1000", "n = 99", "x.toml:7:1: optimizer.batch = 100 is larger than n = 99"},
		{"n = 1000", "n = 10.5", "x.toml:3:1: data.n must be a whole number"},
		{"n = 1000", `n = "1000"`, `not "1000"`},
		{"n = 1000", "n = 1000\nn = 5", "x.toml:4:1:"},
		{"n = 1000", "n = ", "x.toml:3:5:"},
		{`"mnist"`, "“mnist”", "x.toml:2:8: unexpected character U+201C '“'; type plain quotes"},
		{"n = 1000", "n =\u00a01000", "x.toml:3:4: unexpected character U+00A0;"},
		{"eta = 0.004", "eta = nan", "optimizer.eta must be a number"},
		{"eta = 0.004", "eta = -1", "optimizer.eta must be a positive number"},
		{"epochs = 5", "epochs = [1, 2]", "not a list"},
		{"eta = 0.004", "eta = 0.004\nmomentum = 0.9", "x.toml:9:1: optimizer.momentum is not supported: train takes plain noisy gradient steps. A trace from your own loop is"},
		{"n = 1000", "n = [50, 1000]", "optimizer.batch = 100 is larger than n = 50"},
		{"epochs = 5", "epochs = 5\nfixed_pairs = 1001", "run.fixed_pairs = 1001 is larger than n = 1000"},
		{"beta = 5000", "beta = 1\nnoise = \"gamma(2)\"", "not a smooth family"},
		{"beta = 5000", "beta = []", "is an empty list"},
		{"beta = 5000", "beta = [1, 2, 1.0]", "lists 1 twice"},
		{"beta = 5000", "sigma = 1e20", "means alpha = 2.5e+22"},
		{"beta = 5000", "beta = 1\nnoise = \"gausian\"", `did you mean "gaussian"?`},
		{"beta = 5000", "beta = 1\nnoise = \"poisson\"", "not a smooth family"},
		{"beta = 5000", "beta = 1\nnoise = \"binomial(0)\"", "a whole n from 1"},
		{"beta = 5000", "beta = 1\nnoise = \"finite\"", "two atoms or more"},
		{"beta = 5000", "beta = 1\nnoise = \"finite\"\nfamily = { atoms = [0, 1], weights = [1] }", "2 atoms but 1 weights"},
		{"beta = 5000", "beta = 1\nfamily.atoms = [0, 1]", `applies only to noise = "finite"`},
		{"{ rate = 0.5, every = 2 }", "0.5", "optimizer.decay must be a table, with the keys every, power, rate"},
		{"rate = 0.5, ", "", "optimizer.decay.rate is missing"},
		{"epochs = 5", "epochs = 500", "takes the step size below"},
		{"epochs = 5", "epochs = 1000000000", "the limit is"},
		{`"mnist"`, `"cifar-10"`, `did you mean "cifar10"?`},
		{`"mnist"`, `"fashion-pair"`, "mnist-cnn needs images"},
		{`"mnist"`, `"csv"`, "data.path is missing"},
		{`"mnist-cnn"`, `"mean"`, "only with each other"},
		{"n = 1000", "label_noise = 20", "a number from 0 to 1, not 20"},
		{"n = 1000", `"\u001b[31m" = 1`, `unknown key data.\x1b[31m`},
	} {
		_, err := Parse("x", "x.toml", []byte(strings.Replace(sample, c.old, c.new, 1)), nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), "x.toml:") {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestFileReadsAlikeHoweverItIsSaved(t *testing.T) {
	want, _ := json.Marshal(parse(t, sample))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + sample,
		"UTF-16":           utf16,
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"capitals":         strings.Replace(sample, `"mnist"`, `"MNIST"`, 1),
		"n as 1e3":         strings.Replace(sample, "1000", "1e3", 1),
		"decay with a dot": strings.Replace(sample, "decay = { rate = 0.5, every = 2 }", "decay.rate = 0.5\ndecay.every = 2", 1),
	} {
		if got, _ := json.Marshal(parse(t, text)); string(got) != string(want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	e := parse(t, sample, "optimizer.alpha=[1, 2]", "run.steps=7", "optimizer.noise=[sgd, binomial(3)]", "optimizer.decay=", "model.name=mlp", "model.hidden=8")
	want := Optimizer{Noise: []Noise{SGD, "binomial(3)"}, Batch: 100, Eta: 0.004, Alpha: []float64{1, 2}}
	if !reflect.DeepEqual(e.Optimizer, want) || e.Steps() != 7 || !slices.Equal(e.Model.Hidden, []int{8}) {
		t.Errorf("got %+v", e)
	}
	if e := parse(t, sample, "optimizer.decay.rate=0.9"); e.Optimizer.Decay != (Decay{Rate: 0.9, Every: 2}) {
		t.Errorf("one key of a table changed the others: %+v", e.Optimizer.Decay)
	}
	withHidden := strings.Replace(sample, `"mnist-cnn"`, "\"mlp\"\nhidden = [4]", 1)
	if e := parse(t, withHidden, "model.name=logistic"); e.Model.Hidden != nil {
		t.Errorf("the file's hidden layers outlived its model: %v", e.Model.Hidden)
	}

	for overrides, want := range map[string]string{
		"optimizer.alpha=1 optimizer.sigma=1": "--set optimizer.sigma=1: optimizer.alpha and optimizer.sigma are both given",
		"run.rnus=3":                          "--set run.rnus=3: unknown key run.rnus; did you mean run.runs?",
		"runs=3":                              "did you mean run.runs?",
		"run.runs":                            "write table.key=value",
		"run.runs=many":                       `not "many"`,
		"data.n=10":                           "--set data.n=10: optimizer.batch = 100 is larger than n = 10",
	} {
		if _, err := Parse("x", "x.toml", []byte(sample), strings.Fields(overrides)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", overrides, err, want)
		}
	}
}

func TestSweepsCrossAndABaselineAppearsOnce(t *testing.T) {
	var names []string
	for _, s := range parse(t, sample, "optimizer.noise=[rademacher, sign]", "optimizer.beta=[1, 2]", "data.label_noise=[0, 0.5]").Settings() {
		names = append(names, s.Name)
	}
	want := []string{
		"x rademacher label_noise=0 beta=1", "x rademacher label_noise=0 beta=2",
		"x rademacher label_noise=0.5 beta=1", "x rademacher label_noise=0.5 beta=2",
		"x sign label_noise=0", "x sign label_noise=0.5",
	}
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestSweptSizesGiveEachSettingItsLength(t *testing.T) {
	e := parse(t, sample, "data.n=[200, 1000]", "optimizer.batch=[100, 50]", "optimizer.eta=[0.5]")
	got := map[string]int{}
	for _, s := range e.Settings() {
		if got[s.Name] = e.At(s).Steps(); e.At(s).Eta(1) != 0.5 {
			t.Errorf("%s starts with eta = %v", s.Name, e.At(s).Eta(1))
		}
	}
	want := map[string]int{"x n=200 batch=100": 10, "x n=200 batch=50": 20, "x n=1000 batch=100": 50, "x n=1000 batch=50": 100}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSchedules(t *testing.T) {
	e := parse(t, sample)
	for step, want := range map[int]float64{1: 0.004, 20: 0.004, 21: 0.002, 50: 0.001} {
		if got := e.Eta(step); got != want {
			t.Errorf("eta at step %d is %v, want %v", step, got, want)
		}
	}
	if got := parse(t, sample, "optimizer.decay.power=1").Eta(4); got != 0.001 {
		t.Errorf("eta/t at step 4 is %v", got)
	}
	// One SGLD, said in three ways.
	for scale, value := range map[string]float64{"alpha": 0.5, "sigma": 0.125, "beta": 32} {
		if got := (Setting{Scale: scale, Value: value}).Alpha(0.25); math.Abs(got-0.5) > 1e-15 {
			t.Errorf("%s = %v gives alpha = %v, want 0.5", scale, value, got)
		}
	}
	for override, want := range map[string]int{"run.epochs=5": 5, "run.steps=25": 3, "run.epochs=101": 34, "run.evaluate_every=2": 3} {
		e, count := parse(t, sample, override), 0
		for step := 1; step <= e.Steps(); step++ {
			if e.Evaluates(step) {
				count++
			}
		}
		if count != want || e.Evaluations() != want || !e.Evaluates(e.Steps()) {
			t.Errorf("%s: %d evaluations, counted as %d, want %d", override, count, e.Evaluations(), want)
		}
	}
}

func TestJSONKeepsTheExperiment(t *testing.T) {
	for _, overrides := range [][]string{
		nil,
		{"data.n=[200, 100]", "optimizer.batch=[1, 2]", "optimizer.eta=[0.1, 0.2]", "optimizer.clip=[1, 2]", "optimizer.decay=", "run.fixed_pairs=3"},
		{"data.name=cifar10", "data.augment=false", "data.balanced=true", "data.test=5", "optimizer.clip=1"},
		{"data.name=coin", "model.name=mean", "optimizer.decay.power=1", "optimizer.noise=finite", "optimizer.family.atoms=[0, 2]"},
		{"data.name=csv", "data.path=a.csv", "data.label=y", "data.ignore=id", "model.name=mlp"},
	} {
		want := parse(t, sample, overrides...)
		text, _ := json.Marshal(want)
		var got Experiment
		err := json.Unmarshal(text, &got)
		if got.places, want.places = nil, nil; err != nil || !reflect.DeepEqual(&got, want) {
			t.Errorf("%s came back as %+v, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample, "run.runs=2")
	f.Add("[[data]]\n[model]\nname.x = 1", "optimizer.decay={power=1}")
	f.Fuzz(func(t *testing.T, text, override string) {
		e, err := Parse("x", "x.toml", []byte(text), []string{override})
		if err == nil && e.Fit(1000) == nil && (e.Steps() < 1 || len(e.Settings()) < 1) {
			t.Errorf("accepted an experiment with nothing to run: %+v", e)
		}
	})
}
