package report

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Input is a saved result, and the name of its file.
type Input struct {
	Name string
	wire.Saved
}

// Merge gathers results, and joins the shards of a check into the result of running it whole.
// The error names a shard that is missing, repeated, unfinished or from another run.
func Merge(inputs []Input) (Document, error) {
	var d Document
	var runs []*shardedRun
	for i, in := range inputs {
		if in.Check == nil || in.Check.Shard == nil {
			if at := slices.IndexFunc(inputs[:i], func(other Input) bool { return reflect.DeepEqual(other.Saved, in.Saved) }); at >= 0 {
				return Document{}, fmt.Errorf("%s: the result is repeated: it is also in %s", in.Name, inputs[at].Name)
			}
		}
		switch {
		case in.Train != nil && in.Train.Partial:
			return Document{}, fmt.Errorf("%s: sums up only one shard of train; give the run folders of all the shards instead", in.Name)
		case in.Train != nil:
			d.Trains = append(d.Trains, *in.Train)
		case in.Check.Shard == nil:
			d.Checks = append(d.Checks, *in.Check)
		default:
			at := slices.IndexFunc(runs, func(run *shardedRun) bool { return difference(*run.first.Check, *in.Check) == "" })
			if at < 0 {
				at, runs = len(runs), append(runs, &shardedRun{first: in, place: len(d.Checks), shards: map[int]Input{}})
				d.Checks = append(d.Checks, *in.Check)
			}
			if err := runs[at].add(in); err != nil {
				return Document{}, err
			}
		}
	}
	for _, run := range runs {
		if err := run.checkComplete(runs); err != nil {
			return Document{}, err
		}
		d.Checks[run.place].Shard, d.Checks[run.place].Results = nil, run.results()
	}
	return d, nil
}

// shardedRun is the shards of one check.
type shardedRun struct {
	first  Input
	place  int // among the document's checks
	shards map[int]Input
}

// difference says why b is not a shard of the same run as a, or is empty if it is one.
func difference(a, b wire.Check) string {
	switch {
	case a.Kind != b.Kind:
		return fmt.Sprintf("it is a result of %s, not %s", b.Kind, a.Kind)
	case a.Version != b.Version:
		return fmt.Sprintf("it is from version %s, not %s", terminal.Inert(b.Version), terminal.Inert(a.Version))
	case a.Shard.Digest != b.Shard.Digest || a.Shard.Claims != b.Shard.Claims || a.Catalog != b.Catalog:
		return "its list of claims differs"
	case a.Seed != b.Seed:
		return fmt.Sprintf("its seed is %d, not %d", b.Seed, a.Seed)
	case a.Trials != b.Trials:
		return "its --trials differs"
	case a.Shard.Count != b.Shard.Count:
		return fmt.Sprintf("it is one of %d shards, not of %d", b.Shard.Count, a.Shard.Count)
	}
	return ""
}

func (run *shardedRun) add(in Input) error {
	s := *in.Check.Shard
	name := fmt.Sprintf("%s: shard %d/%d", in.Name, s.Index, s.Count)
	if s.Index < 0 || s.Index >= s.Count || s.Claims < 0 {
		return fmt.Errorf("%s of %d claims cannot exist", name, s.Claims)
	}
	if other, repeated := run.shards[s.Index]; repeated {
		return fmt.Errorf("%s is repeated: it is also in %s", name, other.Name)
	}
	share := s.Claims / s.Count
	if s.Index < s.Claims%s.Count {
		share++
	}
	if in.Check.Interrupted || len(in.Check.Results) != share {
		return fmt.Errorf("%s is unfinished or damaged: it has %d result(s) for %d claim(s); run it again", name, len(in.Check.Results), share)
	}
	run.shards[s.Index] = in
	return nil
}

// checkComplete names the missing shards, and any file that looks as if it was meant to be one of them.
func (run *shardedRun) checkComplete(runs []*shardedRun) error {
	const named = 20
	count := run.first.Check.Shard.Count
	var missing []string
	for index := 0; index < count && len(missing) < named; index++ {
		if _, ok := run.shards[index]; !ok {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if missing == nil {
		return nil
	}
	message := fmt.Sprintf("%s: missing shard %s", run.first.Name, strings.Join(missing, ", "))
	if more := count - len(run.shards) - len(missing); more > 0 {
		message += fmt.Sprintf(" and %d more", more)
	}
	for _, other := range runs {
		if other != run && len(other.shards) < other.first.Check.Shard.Count {
			message += fmt.Sprintf("; %s is from another run: %s", other.first.Name, difference(*run.first.Check, *other.first.Check))
		}
	}
	return errors.New(message)
}

func (run *shardedRun) results() []wire.Result {
	s := run.first.Check.Shard
	results := make([]wire.Result, s.Claims)
	for i := range results {
		results[i] = run.shards[i%s.Count].Check.Results[i/s.Count]
	}
	return results
}
