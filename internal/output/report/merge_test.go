package report

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

func shards(count int) (inputs []Input) {
	for index := range count {
		check := sample.Check()
		all := check.Results
		check.Shard, check.Results = &wire.Shard{Index: index, Count: count, Claims: len(all), Digest: "d", Checksum: "c"}, nil
		for i := index; i < len(all); i += count {
			check.Results = append(check.Results, all[i])
		}
		inputs = append(inputs, Input{fmt.Sprint(index, ".json"), wire.Saved{Check: &check}})
	}
	return inputs
}

func TestShardsMergeToTheWhole(t *testing.T) {
	for count := 2; count <= 6; count++ {
		inputs := shards(count)
		slices.Reverse(inputs)
		if d, err := Merge(inputs); err != nil || !reflect.DeepEqual(d.Checks, []wire.Check{sample.Check()}) {
			t.Errorf("%d shards: %v, %+v", count, err, d)
		}
	}
}

func TestMergeNamesTheShardAtFault(t *testing.T) {
	for want, spoil := range map[string]func(*wire.Check){
		"1.json: shard 0/3 is repeated: it is also in 0.json":              func(c *wire.Check) { c.Shard.Index = 0 },
		"missing shard 1/3; 1.json is from another run: its seed is 8, no": func(c *wire.Check) { c.Seed++ },
		"1.json is from another run: its list of claims differs":           func(c *wire.Check) { c.Shard.Digest = "e" },
		"1.json is from another run: its --trials differs":                 func(c *wire.Check) { c.Trials = 5 },
		"1.json is from another run: its --ablate differs":                 func(c *wire.Check) { c.Shard.Ablate = true },
		"1.json is from another run: it is one of 4 shards":                func(c *wire.Check) { c.Shard.Count = 4 },
		"1.json: shard 1/3 is unfinished":                                  func(c *wire.Check) { c.Interrupted = true },
		"it has 0 result(s) for 1 claim(s)":                                func(c *wire.Check) { c.Results = nil },
		"shard 1/0 of 4 claims cannot exist":                               func(c *wire.Check) { c.Shard.Count = 0 },
	} {
		inputs := shards(3)
		spoil(inputs[1].Check)
		if _, err := Merge(inputs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	inputs := shards(4)[:1]
	inputs[0].Check.Shard.Count, inputs[0].Check.Shard.Claims = math.MaxInt, math.MaxInt
	if _, err := Merge(inputs); err == nil || !strings.HasSuffix(err.Error(), " more") {
		t.Errorf("got %v", err)
	}
}

func TestTightenLendsItsConstantToTheSameClaimOnly(t *testing.T) {
	check, tighten := sample.Check(), sample.Check()
	check.Results[0].Constant = nil
	tighten.Kind, tighten.Results = wire.TightenKind, tighten.Results[:1]
	d := Document{Checks: []wire.Check{tighten, check}}
	if claims := d.Claims(); len(claims) != 4 || claims[0].Constant == nil || !strings.HasPrefix(claims[0].Repeat[1], "lemmacheck tighten") {
		t.Errorf("%+v", claims)
	}
	tighten.Results[0].Source += "  show x < 5\n"
	if claims := d.Claims(); len(claims) != 5 || claims[0].Constant != nil {
		t.Errorf("an edited claim shares a constant: %+v", claims)
	}
}

func TestJSONReadsBack(t *testing.T) {
	for _, want := range []Document{documentOf(sample.Check(), sample.Train()), {Checks: []wire.Check{sample.Check()}}} {
		inputs, err := Read("x.json", strings.NewReader("\ufeff"+rendered(t, JSON, want)))
		if got, mergeErr := Merge(inputs); err != nil || mergeErr != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v, %v: %+v", err, mergeErr, got)
		}
	}
}

func TestFormat1IsStillRead(t *testing.T) {
	saved, err := os.ReadFile("testdata/report-format1.json")
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := Read("x.json", strings.NewReader(string(saved)))
	if err != nil || len(inputs) != 2 || inputs[0].Check.Results[0].Verdict != wire.Refuted || inputs[1].Train.Experiments[0].N != 100 {
		t.Errorf("%v: %+v", err, inputs)
	}
}
