package folder

import (
	"fmt"
	"os"

	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// Shard is share Index of Count, from 0. The whole experiment is share 0 of 1.
type Shard struct{ Index, Count int }

// Whole is every run.
var Whole = Shard{0, 1}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Job is one run of one setting.
type Job struct {
	Setting int `json:"setting"`
	Run     int `json:"run"`
}

// Jobs lists the shard's runs in order. The shards are of nearly equal size, and each
// has a block of consecutive runs of each setting, so their traces join in order.
func (s Shard) Jobs(e *spec.Experiment) []Job {
	settings := len(e.Settings())
	total := settings * e.Run.Runs
	boundary := func(index int) int { return (index*total + s.Count - 1) / s.Count }
	var jobs []Job
	for k := boundary(s.Index); k < boundary(s.Index+1); k++ {
		jobs = append(jobs, Job{Setting: k % settings, Run: k / settings})
	}
	return jobs
}

// MaxShards limits the number of shards.
const MaxShards = 1_000_000

// Valid reports whether s is a share of something.
func (s Shard) Valid() bool { return 0 <= s.Index && s.Index < s.Count && s.Count <= MaxShards }

// suffix tells a shard's files from those of the others, and sorts them by index.
func (s Shard) suffix() string {
	if s == Whole {
		return ""
	}
	return fmt.Sprintf("-%0*d-of-%d", len(fmt.Sprint(s.Count-1)), s.Index, s.Count)
}

func (s Shard) runsFolder() string { return "runs" + s.suffix() }

// Shards lists the shards that were started in the folder at path.
func Shards(path string) ([]Shard, error) {
	entries, err := os.ReadDir(path)
	var shards []Shard
	for _, entry := range entries {
		if s, ok := shardOf(entry.Name()); ok {
			shards = append(shards, s)
		}
	}
	return shards, err
}

// shardOf returns the shard whose runs are kept in a folder of that name.
func shardOf(name string) (s Shard, ok bool) {
	if _, err := fmt.Sscanf(name, "runs-%d-of-%d", &s.Index, &s.Count); err != nil {
		s = Whole
	}
	return s, s.Valid() && name == s.runsFolder()
}
