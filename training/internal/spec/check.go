package spec

import (
	"slices"
	"strings"
)

// check tests the keys against each other, and fills in the defaults that need no data.
func (e *Experiment) check(given values) error {
	for _, group := range exclusive {
		both := slices.DeleteFunc(slices.Clone(group), func(key string) bool { return !given.has(key) })
		if len(both) > 1 {
			return e.Errorf(both[1], "%s and %s are both given; keep exactly one", both[0], both[1])
		}
	}
	for _, key := range []string{"data.name", "model.name", "optimizer.batch", "optimizer.eta"} {
		if !given.has(key) {
			return e.Errorf(key, "%s is missing", key)
		}
	}
	if !slices.ContainsFunc(lengthKeys, given.has) {
		return e.Errorf("run", "the length of a run is missing; give run.epochs or run.steps")
	}
	e.Run.Runs = max(e.Run.Runs, 1)
	for _, check := range []func(values) error{e.checkData, e.checkModel, e.checkOptimizer} {
		if err := check(given); err != nil {
			return err
		}
	}
	if count := e.combinations(); count > maxSettings {
		return e.Errorf("optimizer", "the sweeps make %.0f settings; the limit is %d", count, maxSettings)
	}
	if count := len(e.Settings()) * e.Run.Runs; count > maxRuns {
		return e.Errorf("run.runs", "the sweeps make %d runs in all; the limit is %d", count, maxRuns)
	}
	if e.Data.N > 0 {
		return e.checkLength()
	}
	return nil
}

// Images reports whether the data set is one of the paper's, which are read from files of images.
func (d Data) Images() bool {
	return slices.Contains([]string{MNIST, FashionMNIST, CIFAR10, CIFAR100}, d.Name)
}

// only refuses a key that the rest of the file gives no meaning. If an override made it
// so, the user cannot be blamed for the file's key, and reset is called to forget it.
func (e *Experiment) only(given values, key string, applies bool, chooser, where string, reset func()) error {
	if applies || !given.has(key) {
		return nil
	}
	if e.Overridden(chooser) && !e.Overridden(key) {
		reset()
		return nil
	}
	return e.Errorf(key, "%s applies only to %s", key, where)
}

func (e *Experiment) checkData(given values) error {
	d := &e.Data
	if d.LabelNoise == nil {
		d.LabelNoise = []float64{0}
	}
	if !given.has("data.augment") {
		d.Augment = d.Name == CIFAR10 || d.Name == CIFAR100
	}
	if !given.has("data.bias") && d.Name == Coin {
		d.Bias = 0.5
	}
	const csv, images = `data.name = "csv"`, "mnist, fashion-mnist, cifar10 and cifar100"
	for _, rule := range []struct {
		key     string
		applies bool
		where   string
		reset   func()
	}{
		{"data.path", d.Name == CSV, csv, func() { d.Path = "" }},
		{"data.label", d.Name == CSV, csv, func() { d.Label = "" }},
		{"data.ignore", d.Name == CSV, csv, func() { d.Ignore = nil }},
		{"data.keep", d.Name == CSV, csv, func() { d.Keep = nil }},
		{"data.bias", d.Name == Coin, `data.name = "coin"`, func() { d.Bias = 0 }},
		{"data.augment", d.Images() || !d.Augment, images, func() { d.Augment = false }},
		{"data.balanced", d.Name != Coin || !d.Balanced, "data with labels", func() { d.Balanced = false }},
		{"data.label_noise", d.Name != Coin || slices.Max(d.LabelNoise) == 0, "data with labels", func() { d.LabelNoise = []float64{0} }},
		{"run.fixed_pairs", d.Name != Coin || e.Run.FixedPairs == 0, "data with labels", func() { e.Run.FixedPairs = 0 }},
		{"data.test", d.Name != Coin, "data with labels", func() { d.Test = 0 }},
	} {
		if err := e.only(given, rule.key, rule.applies, "data.name", rule.where, rule.reset); err != nil {
			return err
		}
	}
	switch {
	case d.Name == CSV && d.Path == "":
		return e.Errorf("data.name", "data.path is missing: the csv data set needs a file")
	case d.Name == CSV && d.Label == "":
		return e.Errorf("data.name", "data.label is missing: name the column that holds the class")
	case d.Name == Coin && d.N == 0:
		return e.Errorf("data.name", "data.n is missing: say how often the coin is tossed")
	}
	return nil
}

func (e *Experiment) checkModel(given values) error {
	m := &e.Model
	if err := e.only(given, "model.hidden", m.Name == MLP, "model.name", `model.name = "mlp"`, func() { m.Hidden = nil }); err != nil {
		return err
	}
	if m.Name == MLP && m.Hidden == nil {
		m.Hidden = []int{64}
	}
	switch {
	case len(m.Hidden) > maxLayers:
		return e.Errorf("model.hidden", "model.hidden has %d layers; the limit is %d", len(m.Hidden), maxLayers)
	case (m.Name == Mean) != (e.Data.Name == Coin):
		return e.Errorf("model.name", `the model "mean" and the data set "coin" work only with each other`)
	case slices.Contains([]string{NetA, NetB, ResNet18}, m.Name) && !e.Data.Images():
		return e.Errorf("model.name", "%s needs images, and %s has none; use logistic or mlp", m.Name, e.Data.Name)
	}
	return nil
}

func (e *Experiment) checkOptimizer(given values) error {
	o := &e.Optimizer
	if o.Noise == nil {
		o.Noise = []Noise{Gaussian}
	}
	noisy := slices.ContainsFunc(o.Noise, func(n Noise) bool { return !n.Baseline() })
	if noisy && !slices.ContainsFunc(scaleKeys, given.has) {
		return e.Errorf("optimizer", "the noise has no scale; give exactly one of %s", strings.Join(scaleKeys, ", "))
	}
	if o.Decay.Every > 0 && o.Decay.Rate == 0 {
		return e.Errorf("optimizer.decay", "optimizer.decay.rate is missing")
	}
	if o.Decay.Rate > 0 {
		o.Decay.Every = max(o.Decay.Every, 1)
	}

	finite := slices.Contains(o.Noise, Finite)
	for _, key := range []string{"optimizer.family.atoms", "optimizer.family.weights"} {
		if err := e.only(given, key, finite, "optimizer.noise", `noise = "finite"`, func() { o.Family = Family{} }); err != nil {
			return err
		}
	}
	if !finite {
		return nil
	}
	f := &o.Family
	if f.Weights == nil {
		f.Weights = slices.Repeat([]float64{1}, len(f.Atoms))
	}
	switch {
	case len(f.Atoms) < 2:
		return e.Errorf("optimizer.family.atoms", `noise = "finite" needs two atoms or more, as in family = { atoms = [-1, 0, 1], weights = [1, 2, 1] }`)
	case len(f.Weights) != len(f.Atoms):
		return e.Errorf("optimizer.family.weights", "optimizer.family has %d atoms but %d weights", len(f.Atoms), len(f.Weights))
	}
	if err := distinct(f.Atoms); err != nil {
		return e.Errorf("optimizer.family.atoms", "optimizer.family.atoms %w", err)
	}
	return nil
}

// Fit gives n its default, once the data set is known, and makes the checks that need n.
func (e *Experiment) Fit(defaultN int) error {
	if e.Data.N == 0 {
		e.Data.N = defaultN
	}
	return e.checkLength()
}

func (e *Experiment) checkLength() error {
	for _, s := range e.Settings() {
		if err := e.At(s).checkSetting(s); err != nil {
			return err
		}
	}
	return nil
}

func (e *Experiment) checkSetting(s Setting) error {
	if e.Run.FixedPairs > e.Data.N {
		return e.Errorf("run.fixed_pairs", "run.fixed_pairs = %d is larger than n = %d; each pair takes a training example of its own", e.Run.FixedPairs, e.Data.N)
	}
	if e.Optimizer.Batch > e.Data.N {
		key := "optimizer.batch"
		if e.Overridden("data.n") && !e.Overridden(key) {
			key = "data.n"
		}
		return e.Errorf(key, "optimizer.batch = %d is larger than n = %d; a batch is a subset of the training set", e.Optimizer.Batch, e.Data.N)
	}
	if e.Steps() > maxSteps {
		return e.Errorf("run.epochs", "%d epochs make %d steps; the limit is %d", e.Run.Epochs, e.Steps(), maxSteps)
	}
	if e.Eta(e.Steps()) < smallest {
		return e.Errorf("optimizer.decay", "optimizer.decay takes the step size below %g before the run ends", smallest)
	}
	for _, eta := range []float64{e.Eta(1), e.Eta(e.Steps())} {
		if alpha := s.Alpha(eta); s.Scale != "" && (alpha < smallest || alpha > largest) {
			return e.Errorf("optimizer."+s.Scale, "%s = %g at eta = %g means alpha = %g, outside %g to %g", s.Scale, s.Value, eta, alpha, smallest, largest)
		}
	}
	return nil
}
