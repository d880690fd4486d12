package study

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
)

// A group is the folders of one experiment.
type group struct {
	manifest folder.Manifest
	first    string // the first of its folders
	count    int    // of shards
	shards   map[int]*folder.Runs
}

// Merge returns the result of each experiment that the run folders hold.
func Merge(paths []string, own *bounds.Set) ([]wire.Train, error) {
	var groups []*group
	for _, path := range paths {
		manifest, err := folder.ReadManifest(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: is not a run folder; train --out makes one", path)
		}
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(groups, func(g *group) bool { return g.manifest.Difference(manifest) == "" })
		if at < 0 {
			at, groups = len(groups), append(groups, &group{manifest: manifest, first: path, shards: map[int]*folder.Runs{}})
		}
		if err := groups[at].add(path, manifest); err != nil {
			return nil, err
		}
	}

	var results []wire.Train
	for _, g := range groups {
		if err := g.checkComplete(groups); err != nil {
			return nil, err
		}
		result, err := g.resultWith(own)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func (g *group) add(path string, manifest folder.Manifest) error {
	shards, err := folder.Shards(path)
	if err != nil {
		return err
	}
	if len(shards) == 0 {
		return fmt.Errorf("%s: holds no runs; run its train command again", path)
	}
	for _, shard := range shards {
		if g.count != 0 && g.count != shard.Count {
			return fmt.Errorf("%s: holds shard %v, but %s has the same experiment in %d shard(s), so runs are repeated", path, shard, g.first, g.count)
		}
		if other, repeated := g.shards[shard.Index]; repeated {
			return fmt.Errorf("%s: shard %v is repeated: it is also in %s", path, shard, other.Path)
		}
		g.count, g.shards[shard.Index] = shard.Count, folder.NewRuns(path, manifest, shard)
	}
	return nil
}

// checkComplete names the missing shards, and any folder that looks as if it was meant to be one of them.
func (g *group) checkComplete(groups []*group) error {
	const named = 20
	var missing []string
	for index := 0; index < g.count && len(missing) < named; index++ {
		if g.shards[index] == nil {
			missing = append(missing, folder.Shard{Index: index, Count: g.count}.String())
		}
	}
	if missing == nil {
		return nil
	}
	message := fmt.Sprintf("%s: missing shard %s", g.first, strings.Join(missing, ", "))
	if more := g.count - len(g.shards) - len(missing); more > 0 {
		message += fmt.Sprintf(" and %d more", more)
	}
	for _, other := range groups {
		if other != g && other.count == g.count {
			return fmt.Errorf("%s; %s holds a different experiment: %s", message, other.first, other.manifest.Difference(g.manifest))
		}
	}
	return errors.New(message)
}

func (g *group) result(own *bounds.Set) (wire.Train, error) {
	t, err := newTally(g.manifest, own)
	if err != nil {
		return wire.Train{}, fmt.Errorf("%s: %w", g.first, err)
	}
	// Shards that two versions began have the columns of the earlier one in common.
	h, shared := newHistory(), g.manifest.Layout()
	for _, runs := range g.shards {
		shared = min(shared, runs.Manifest.Layout())
	}
	for index := range g.count {
		shard, path := folder.Shard{Index: index, Count: g.count}, g.shards[index].Path
		for _, job := range shard.Jobs(g.manifest.Experiment) {
			run, err := g.shards[index].Read(job)
			switch _, damaged := errors.AsType[*folder.Damage](err); {
			case errors.Is(err, fs.ErrNotExist):
				return wire.Train{}, fmt.Errorf("%s: shard %v is unfinished: run %d of %q has not ended; its train command resumes it", path, shard, job.Run, t.settings[job.Setting].Name)
			case damaged:
				return wire.Train{}, fmt.Errorf("%w; the train command of shard %v trains that run again", err, shard)
			case err != nil:
				return wire.Train{}, err
			}
			if h.add(job, run); own != nil && run.LostRows != nil {
				return wire.Train{}, fmt.Errorf("%w; %w", run.LostRows, errNoRows)
			}
			shared.Forget(run.Trace)
			record, err := t.withOwnBounds(job, run.Record, func(into *bounds.Run) error { return g.shards[index].AddRows(run, shared, into) })
			if err == nil {
				err = t.add(t.next, job, record)
			}
			if err != nil {
				return wire.Train{}, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	result, err := t.result(folder.Whole)
	h.annotate(&result)
	return result, err
}
