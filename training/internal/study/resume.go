package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/base/version"
	"github.com/lemmacheck/lemmacheck/internal/bounds"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training/internal/folder"
	"github.com/lemmacheck/lemmacheck/training/internal/runner"
)

// namedDamage is how many damaged runs are named before the rest are only counted.
const namedDamage = 10

// survey checks the runs that the folder holds, names those that must be trained again, and counts the steps that stand.
func (s *study) survey(ctx context.Context, r *runner.Runner, total int) (done int, err error) {
	if s.folder == nil || !s.folder.Resumed {
		return 0, nil
	}
	var damaged []*folder.Damage
	for _, job := range s.jobs {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		s.folder.Expect(job, func() bounds.Row {
			r.Begin(s.tally.settings[job.Setting], job.Run)
			return r.Step(1)
		})
		_, err := s.folder.Adopt(job)
		if err == nil {
			done += s.tally.steps(job)
			continue
		}
		if damage, ok := errors.AsType[*folder.Damage](err); ok {
			damaged = append(damaged, damage)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		done += s.folder.StepsTaken(job)
	}
	fmt.Fprintf(s.Log, "Resuming in %s: %d of %d steps are done.\n", terminal.Inert(s.OutDir), done, total)
	if began := s.folder.Manifest.Version; began != version.Number && done < total {
		fmt.Fprintf(s.Log, "The folder was begun by lemmacheck %s, and this is %s.\n", terminal.Inert(began), version.Number)
	}
	for _, damage := range damaged[:min(len(damaged), namedDamage)] {
		s.sayRetrained(damage)
	}
	if more := len(damaged) - namedDamage; more > 0 {
		fmt.Fprintf(s.Log, "%d more runs are damaged, and are trained again.\n", more)
	}
	return done, nil
}

func (s *study) sayRetrained(damage *folder.Damage) {
	s.logging.Lock()
	defer s.logging.Unlock()
	fmt.Fprintf(s.Log, "%s. That run is trained again.\n", terminal.Inert(damage.Error()))
}

// history gathers what a reader should know of where a result's runs came from.
type history struct {
	mutex    sync.Mutex
	versions map[string]bool
	// lost has, for each setting, the runs whose rows are missing or damaged.
	lost map[int]lostRows
}

type lostRows struct {
	first           *folder.Damage
	runs, unchecked int
}

func newHistory() *history { return &history{versions: map[string]bool{}, lost: map[int]lostRows{}} }

func (h *history) add(job folder.Job, run folder.Ended) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, v := range run.Versions {
		h.versions[v] = true
	}
	if run.LostRows == nil {
		return
	}
	lost := h.lost[job.Setting]
	if lost.runs++; lost.first == nil {
		lost.first = run.LostRows
	}
	if run.Unchecked {
		lost.unchecked++
	}
	h.lost[job.Setting] = lost
}

// annotate gives a result the version that trained its runs, and notes on what is amiss.
// Rows are lost only in a merge, whose result has an experiment for every setting.
func (h *history) annotate(result *wire.Train) {
	versions := slices.Sorted(maps.Keys(h.versions))
	if result.Version = version.Number; len(versions) == 1 {
		result.Version = versions[0]
	}
	for i := range result.Experiments {
		notes := &result.Experiments[i].Notes
		if len(versions) > 1 {
			*notes = append(*notes, fmt.Sprintf(
				"The runs come from versions %s of lemmacheck, so the numbers may differ from those of one version.", strings.Join(versions, " and ")))
		}
		lost, found := h.lost[i]
		if !found {
			continue
		}
		effect := "The numbers here come from their records, which are sound."
		if lost.unchecked > 0 {
			effect = fmt.Sprintf("The numbers here come from their records, of which %d have no checksum and could not be checked.", lost.unchecked)
		}
		*notes = append(*notes, fmt.Sprintf("The trace lacks the rows of %d run(s) (%v). %s The train command makes the rows again.", lost.runs, lost.first, effect))
	}
}
