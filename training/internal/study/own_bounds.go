package study

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
)

// keepBounds saves the user's bounds in the folder, or else takes those that it has.
func (s *study) keepBounds() (err error) {
	if s.Bounds != nil {
		return s.folder.SaveBounds(s.Bounds)
	}
	s.Bounds, err = s.folder.SavedBounds()
	return err
}

// warnOfColumns says before the training which columns its result will lack.
func (s *study) warnOfColumns() {
	if lacked := bounds.Unlogged(s.Bounds, s.experiment.Run.FixedPairs > 0); lacked != nil {
		fmt.Fprintf(s.Log, "Warning: your bounds read what this experiment does not log at each step: %s.\n", terminal.Inert(strings.Join(lacked, ", ")))
	}
}

// withOwnBounds returns the record of a saved run, with its sums taken again from its rows if there are bounds of the user's.
func (t *tally) withOwnBounds(job folder.Job, saved *folder.Record, addRows func(*bounds.Run) error) (_ *folder.Record, err error) {
	if t.own == nil {
		return saved, nil
	}
	record := *saved
	if record.Trace, err = t.sums[job.Setting].summary.NewRun(); err != nil {
		return nil, err
	}
	return &record, addRows(record.Trace)
}

var errNoRows = errors.New("a bound of your own is computed from them, and the folder's train command makes them again")

// resultWith has the bounds that the shards have saved, and the given ones. Only the given ones insist on the rows.
func (g *group) resultWith(given *bounds.Set) (result wire.Train, err error) {
	own := given
	for index := range g.count {
		saved, err := g.shards[index].SavedBounds()
		if err == nil {
			own, err = bounds.Union(saved, own)
		}
		if err != nil {
			return result, err
		}
	}
	if result, err = g.result(own); given != nil || !errors.Is(err, errNoRows) {
		return result, err
	}
	result, err = g.result(nil)
	for i := range result.Experiments {
		notes := &result.Experiments[i].Notes
		*notes = append(*notes, "The bounds that train was given with --bounds are left out, since they need the rows of every run.")
	}
	return result, err
}
