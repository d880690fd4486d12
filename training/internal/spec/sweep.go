package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Setting is one point of an experiment's sweeps.
type Setting struct {
	Name       string
	Noise      Noise
	LabelNoise float64
	N, Batch   int
	Eta, Clip  float64
	// Scale is the key that sets the noise's scale, and is empty for a baseline.
	Scale string
	Value float64
}

// Alpha is the noise scale at a step of size eta. The quantity that the file names stays fixed as eta decays.
func (s Setting) Alpha(eta float64) float64 {
	switch s.Scale {
	case "beta":
		return math.Sqrt(2 / (s.Value * eta))
	case "sigma":
		return s.Value / eta
	}
	return s.Value
}

func (o *Optimizer) scale() (key string, values []float64) {
	switch {
	case o.Beta != nil:
		return "beta", o.Beta
	case o.Sigma != nil:
		return "sigma", o.Sigma
	}
	return "alpha", o.Alpha
}

// At is the experiment with the n, batch, eta and clip of one setting. The length of a run depends on them.
func (e *Experiment) At(s Setting) *Experiment {
	at := *e
	at.Data.N, at.Optimizer.Batch, at.Optimizer.Eta, at.Optimizer.Clip = s.N, s.Batch, s.Eta, s.Clip
	at.Data.Ns, at.Optimizer.Batches, at.Optimizer.Etas, at.Optimizer.Clips = nil, nil, nil, nil
	return &at
}

// vary gives each setting each of the values, and names it by the value if there are several.
func vary[T any](settings []Setting, format string, values []T, field func(*Setting) *T) (varied []Setting) {
	for _, s := range settings {
		for _, value := range values {
			one := s
			if *field(&one) = value; len(values) > 1 {
				one.Name += " " + fmt.Sprintf(format, value)
			}
			varied = append(varied, one)
		}
	}
	return varied
}

// swept is the list of a key that has one, or else its single value.
func swept[T any](list []T, single T) []T {
	if list == nil {
		return []T{single}
	}
	return list
}

// Settings lists every combination of the swept values. A baseline has no noise to scale, so it appears once.
func (e *Experiment) Settings() (settings []Setting) {
	o := &e.Optimizer
	all := vary([]Setting{{Name: e.Name}}, "%s", o.Noise, func(s *Setting) *Noise { return &s.Noise })
	all = vary(all, "label_noise=%g", e.Data.LabelNoise, func(s *Setting) *float64 { return &s.LabelNoise })
	all = vary(all, "n=%d", swept(e.Data.Ns, e.Data.N), func(s *Setting) *int { return &s.N })
	all = vary(all, "batch=%d", swept(o.Batches, o.Batch), func(s *Setting) *int { return &s.Batch })
	all = vary(all, "eta=%g", swept(o.Etas, o.Eta), func(s *Setting) *float64 { return &s.Eta })
	all = vary(all, "clip=%g", swept(o.Clips, o.Clip), func(s *Setting) *float64 { return &s.Clip })
	scale, values := o.scale()
	for _, s := range all {
		if s.Noise.Baseline() {
			settings = append(settings, s)
			continue
		}
		s.Scale = scale
		settings = append(settings, vary([]Setting{s}, scale+"=%g", values, func(s *Setting) *float64 { return &s.Value })...)
	}
	return settings
}

// combinations counts the settings without listing them, with a baseline counted at each scale.
func (e *Experiment) combinations() float64 {
	o, count := &e.Optimizer, 1.0
	_, scales := o.scale()
	for _, length := range []int{len(o.Noise), len(e.Data.LabelNoise), len(e.Data.Ns), len(o.Batches), len(o.Etas), len(o.Clips), len(scales)} {
		count *= float64(max(length, 1))
	}
	return count
}

// intoSweep stores a number, or a list of them and its greatest.
func intoSweep[T int | float64](read reader[T], fields func(*Experiment) (*T, *[]T)) func(*Experiment, any) error {
	return func(e *Experiment, value any) error {
		all, err := sweep(read)(value)
		if err != nil {
			return err
		}
		single, list := fields(e)
		if *single = slices.Max(all); len(all) > 1 {
			*list = all
		}
		return nil
	}
}

// MarshalJSON writes a swept key as its list.
func (d Data) MarshalJSON() ([]byte, error) {
	type fields Data
	return withLists(fields(d), map[string][]int{"n": d.Ns}, nil)
}

// MarshalJSON writes a swept key as its list.
func (o Optimizer) MarshalJSON() ([]byte, error) {
	type fields Optimizer
	return withLists(fields(o), map[string][]int{"batch": o.Batches}, map[string][]float64{"eta": o.Etas, "clip": o.Clips})
}

func withLists[T any](table T, counts map[string][]int, numbers map[string][]float64) ([]byte, error) {
	text, err := json.Marshal(table)
	lists := map[string]json.RawMessage{}
	addLists(lists, counts)
	addLists(lists, numbers)
	if err != nil || len(lists) == 0 {
		return text, err
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(text, &keys); err != nil {
		return nil, err
	}
	maps.Copy(keys, lists)
	return json.Marshal(keys)
}

func addLists[T int | float64](lists map[string]json.RawMessage, values map[string][]T) {
	for key, list := range values {
		if list != nil {
			lists[key], _ = json.Marshal(list) // the numbers were checked to be finite
		}
	}
}
