package report

import (
	"crypto/sha256"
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
// The error names a shard that is missing, repeated, unfinished, damaged or from another run.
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
		if err := run.checkClaims(); err != nil {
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
	case a.Shard.Ablate != b.Shard.Ablate:
		return "its --ablate differs"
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
	for _, r := range in.Check.Results {
		if cause := inconsistency(r); s.Checksum == "" && cause != "" {
			return fmt.Errorf("%s is damaged or was edited: the result of %.80q %s; run it again", name, r.ID, cause)
		}
	}
	run.shards[s.Index] = in
	return nil
}

// inconsistency finds what an edit may have broken in a result that has no checksum.
func inconsistency(r wire.Result) string {
	met := map[wire.Expectation]bool{
		"holds": r.Verdict == wire.Proved || r.Verdict == wire.Survived, "proved": r.Verdict == wire.Proved, "refuted": r.Verdict == wire.Refuted,
		"vacuous": r.Reason == wire.Vacuous, "undefined": r.Reason == wire.Undefined,
	}
	switch {
	case r.OK != met[r.Expect]:
		return "has an ok that does not follow from its verdict"
	case r.Certificate == nil && (r.Verdict == wire.Proved || r.Verdict == wire.Refuted):
		return "has no certificate"
	case r.Certificate != nil && r.Certificate.Digest != fmt.Sprintf("%x", sha256.Sum256([]byte(r.Source))):
		return "has the certificate of another claim"
	case r.Certificate != nil && (r.Verdict == wire.Survived || r.Verdict == wire.Refuted && len(r.Certificate.Proofs) > 0):
		return "has the certificate of another verdict"
	}
	return ""
}

// checkClaims ties the results of shards without checksums to their claims, by the digest of the whole list.
func (run *shardedRun) checkClaims() error {
	var unsealed []string
	for index := range len(run.shards) {
		if in := run.shards[index]; in.Check.Shard.Checksum == "" {
			unsealed = append(unsealed, in.Name)
		}
	}
	if unsealed == nil {
		return nil
	}
	digest := sha256.New()
	for _, r := range run.results() {
		fmt.Fprintf(digest, "%q", r.Source)
	}
	if fmt.Sprintf("%x", digest.Sum(nil)) != run.first.Check.Shard.Digest {
		return fmt.Errorf("%s: the results are not those of the claims that were shared out, so a shard is damaged or was edited; run the shards again",
			strings.Join(unsealed, ", "))
	}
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
