package study

import (
	"fmt"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/findings"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// A tally sums up the records of runs. It takes them in any order and adds them in
// one, so its floating-point sums do not depend on the workers or on the shards.
type tally struct {
	manifest folder.Manifest
	settings []spec.Setting
	known    []bounds.Setting
	// experiments has that of each setting, with its own n, batch, eta and clip.
	experiments []*spec.Experiment
	own         *bounds.Set
	sums        []sum

	mutex   sync.Mutex
	next    int
	waiting map[int]ended
}

type ended struct {
	job    folder.Job
	record *folder.Record
}

// sum is the part of a tally that belongs to one setting.
type sum struct {
	summary              *bounds.Summary
	firstRun, runs       int
	steps                int
	seconds, stepSeconds float64
}

func newTally(m folder.Manifest, own *bounds.Set) (*tally, error) {
	t := &tally{manifest: m, settings: m.Experiment.Settings(), own: own, waiting: map[int]ended{}}
	for _, s := range t.settings {
		known := runner.Known(m.Experiment, s, m.Facts)
		summary, err := bounds.NewSummary(known)
		if err == nil {
			err = summary.SetBounds(own)
		}
		if err != nil {
			return nil, m.Experiment.Errorf("optimizer", "%w", err)
		}
		t.known, t.sums = append(t.known, known), append(t.sums, sum{summary: summary})
		t.experiments = append(t.experiments, m.Experiment.At(s))
	}
	return t, nil
}

// steps is the length of a job's run.
func (t *tally) steps(job folder.Job) int { return t.experiments[job.Setting].Steps() }

// add takes the record of the job at that position, from 0, among the jobs being summed.
func (t *tally) add(position int, job folder.Job, record *folder.Record) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.waiting[position] = ended{job, record}
	for {
		run, ok := t.waiting[t.next]
		if !ok {
			return nil
		}
		delete(t.waiting, t.next)
		t.next++

		s := &t.sums[run.job.Setting]
		if err := s.summary.Merge(run.record.Trace); err != nil {
			return fmt.Errorf("run %d of %q: %w", run.job.Run, t.settings[run.job.Setting].Name, err)
		}
		if s.runs == 0 {
			s.firstRun = run.job.Run
		}
		s.runs++
		s.steps += run.record.Steps
		s.seconds += run.record.Seconds
		s.stepSeconds += run.record.StepSeconds
	}
}

func (t *tally) result(shard folder.Shard) (wire.Train, error) {
	m := t.manifest
	result := wire.Train{Format: wire.Format, Kind: wire.TrainKind, Version: m.Version, Seed: m.Seed, Experiments: []wire.Experiment{}}
	result.Partial = shard != folder.Whole
	for i, s := range t.sums {
		if s.runs == 0 {
			continue
		}
		experiment, err := s.summary.Result()
		if err != nil {
			return wire.Train{}, err
		}
		t.describe(&experiment, t.settings[i], s)
		if result.Partial {
			experiment.Notes = append(experiment.Notes, fmt.Sprintf(
				"This is only shard %v, with %d of the %d runs. The report command merges the shards' run folders.", shard, s.runs, m.Experiment.Run.Runs))
		}
		result.Experiments = append(result.Experiments, experiment)
	}
	result.Closest = bounds.Closest(result.Experiments)
	if !result.Partial && m.Experiment.Data.Images() {
		result.Findings = findings.Judge(result.Experiments, m.Facts.Classes)
	}
	return result, nil
}

// describe adds what the traces do not tell.
func (t *tally) describe(result *wire.Experiment, setting spec.Setting, s sum) {
	e := t.manifest.Experiment.At(setting)
	result.Name = setting.Name
	eta := e.Eta(1)
	result.Sweep = &wire.SweepPoint{
		Group: e.Name, Data: e.Data.Name, Model: e.Model.Name,
		Noise: string(setting.Noise), Scale: wire.NoiseScale(setting.Scale), Eta: eta, LabelNoise: setting.LabelNoise,
		N: setting.N, Batch: setting.Batch, Clip: setting.Clip,
	}
	if !setting.Noise.Baseline() {
		alpha := setting.Alpha(eta)
		scales := map[string]float64{"alpha": alpha, "beta": 2 / (eta * alpha * alpha), "sigma": eta * alpha}
		scales[setting.Scale] = setting.Value // as it was given, not as it comes back from alpha
		result.Sweep.Alpha, result.Sweep.Beta, result.Sweep.Sigma = scales["alpha"], scales["beta"], scales["sigma"]
	}
	for i := range result.Diverged {
		result.Diverged[i].Run += s.firstRun
	}
	if gap, known := runner.ExactGap(e, setting); known {
		result.ExactGap = &gap
	}
	if setting.LabelNoise > 0 {
		result.Notes = append(result.Notes, "The test error is under the same label noise as the training error.")
	}
	result.Timing.Seconds = s.seconds
	if s.stepSeconds > 0 {
		result.Timing.ExamplesPerSecond = float64(s.steps) * float64(e.Optimizer.Batch) / s.stepSeconds
	}
}
