package catalog_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

var wholePower = flag.Bool("power", false, "strengthen every true claim of the catalog and the examples, which takes minutes")

var onlyPower = flag.String("only", "", "with -power, take only these claims, separated by commas")

// The search that measures a claim, and the one that is put to the test, share no random numbers.
const measuringSeed, testedSeed = 101, 1

const (
	// pastSharp is by how much a strengthened claim fails at the measured point.
	pastSharp = 0.01
	// turningSize is beyond every size that is searched with all entries free.
	turningSize = 300
)

// The ways to strengthen a claim.
const (
	bySharp  = "1% past a constant that is sharp as stated"
	byLoose  = "1% past the best constant that was found"
	byGrowth = "by a factor that grows with a size"
)

// sampled are quick, and between them are strengthened in each way.
var sampled = []string{"efld.lemma7", "efld.theorem6", "hedge.hoeffding"}

// TestPower strengthens true claims, and counts how many are then refuted. docs/verdicts.md has its figures.
func TestPower(t *testing.T) {
	examples, err := theory.Load("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	claims := slices.DeleteFunc(slices.Concat(theory.Catalog(), examples), func(c *theory.Claim) bool {
		expect := info(c).Expect
		return expect != resolve.ExpectHolds && expect != resolve.ExpectProved || !*wholePower && !slices.Contains(sampled, c.ID()) ||
			*onlyPower != "" && !slices.Contains(strings.Split(*onlyPower, ","), c.ID())
	})
	for _, c := range claims {
		showing(t, c, "0 <= 1") // a text that cannot be edited is better known before minutes of searching
	}
	var stronger []*theory.Claim
	var ways []string
	for i, measured := range checked(t, claims, measuringSeed) {
		if !measured.OK {
			t.Errorf("%s is %s", measured.ID, measured.Verdict)
			continue
		}
		shows := strengthen(claims[i], measured)
		if len(shows) == 0 {
			t.Logf("%s is left out, with %s at %v", measured.ID, measured.Link, measured.Point)
		}
		for way, show := range shows {
			stronger, ways = append(stronger, showing(t, claims[i], show)), append(ways, way)
		}
	}
	made, caught := map[string]int{}, map[string]int{}
	for i, r := range checked(t, stronger, testedSeed) {
		if made[ways[i]]++; r.Verdict == verify.Refuted {
			caught[ways[i]]++
		} else {
			t.Logf("%s, strengthened %s, is %s %s, with %s", r.ID, ways[i], r.Verdict, r.Reason, r.Link)
		}
	}
	// The whole run is a measurement, and fails only on a clear loss of power.
	leastShare := 1.0
	if *wholePower {
		leastShare = 0.7
	}
	for _, way := range []string{bySharp, byLoose, byGrowth} {
		t.Logf("of %d claims, %d were strengthened %s, and %d of those refuted", len(claims), made[way], way, caught[way])
		if made[way] == 0 && *onlyPower == "" || float64(caught[way]) < leastShare*float64(made[way]) {
			t.Errorf("too few were caught")
		}
	}
}

func checked(t *testing.T, claims []*theory.Claim, seed uint64) []verify.Result {
	t.Helper()
	options := verify.Options{Seed: seed}
	options.Progress = func(r verify.Result) { t.Logf("seed %d: %s is %s", seed, r.ID, r.Verdict) }
	if !*wholePower {
		options.Trials = 50_000
	}
	results, err := verify.Check(t.Context(), claims, options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// strengthen gives stronger forms of a claim's tightest conclusion, if that is an inequality between finite sides of one sign.
func strengthen(c *theory.Claim, measured verify.Result) map[string]string {
	e, err := syntax.ParseExpr("link", measured.Link)
	link, isChain := e.(*syntax.Chain)
	if err != nil || !isChain || len(link.Ops) != 1 || measured.LHS == nil {
		return nil
	}
	lesser, greater := link.Terms[0], link.Terms[1]
	low, _ := strconv.ParseFloat(measured.LHS.Lo, 64) // a number that is out of range gives a ratio that is left out
	high, _ := strconv.ParseFloat(measured.RHS.Lo, 64)
	if op := string(link.Ops[0]); strings.HasPrefix(op, ">") {
		lesser, greater, low, high = greater, lesser, high, low
	} else if !strings.HasPrefix(op, "<") {
		return nil
	}
	ratio := low / high
	if !(ratio > 0) || math.IsInf(ratio, 0) {
		return nil
	}
	way := byLoose
	if math.Abs(ratio-1) < pastSharp {
		way = bySharp
	}
	stronger := map[string]string{way: fmt.Sprintf("%s <= %.5g*(%s)", lesser, ratio*(1-math.Copysign(pastSharp, high)), greater)}
	if size := endlessSize((*instance.Claim)(c)); size != "" {
		stronger[byGrowth] = fmt.Sprintf("%s <= (%s) + (%d/max(%s, 1) - 1)*abs(%[2]s)", lesser, greater, turningSize, size)
	}
	return stronger
}

// endlessSize names the last size of a claim that has no largest value, or is "".
func endlessSize(c *instance.Claim) (name string) {
	shapes, _ := c.Simplest(1)
	for _, f := range shapes[0].Fixed() {
		resized, _ := c.Resized(shapes[0], map[string]int{f.Name: math.MaxInt32})
		if size, _ := resized.Integer(f.Name); f.IsSize && size == math.MaxInt32 {
			name = f.Name
		}
	}
	return name
}

// showing is the claim with one conclusion in place of its own, and with no witness or step to help.
func showing(t *testing.T, c *theory.Claim, show string) *theory.Claim {
	t.Helper()
	source := c.String()
	tree := (*instance.Claim)(parse(t, source)).Resolved().Tree
	var dropped []syntax.Span
	for _, stmt := range tree.Stmts {
		if _, isShow := stmt.(*syntax.Show); isShow {
			dropped = append(dropped, stmt.Extent())
		}
	}
	for _, step := range tree.Steps {
		dropped = append(dropped, step.Extent())
	}
	for _, witness := range tree.Witnesses {
		dropped = append(dropped, witness.Extent())
	}
	blanked := []byte(source)
	for _, span := range dropped {
		from, to := strings.LastIndex(source[:span.Start.Offset], "\n")+1, span.End+strings.Index(source[span.End:]+"\n", "\n")
		copy(blanked[from:], strings.Repeat(" ", to-from))
	}
	return parse(t, string(blanked)+"\n  show "+show+"\n")
}
