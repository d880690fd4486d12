package verify_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

var stepOptions = verify.Options{Trials: 20_000}

var (
	stepsOnce   sync.Once
	stepResults []verify.Result
)

func resultsWithSteps(t *testing.T) []verify.Result {
	t.Helper()
	stepsOnce.Do(func() {
		claims, err := theory.Load("testdata/steps.claim")
		if err == nil {
			stepResults, err = verify.Check(t.Context(), claims, stepOptions)
		}
		if err != nil {
			t.Error(err)
		}
	})
	return stepResults
}

func resultWithSteps(t *testing.T, id string) verify.Result {
	t.Helper()
	results := resultsWithSteps(t)
	i := slices.IndexFunc(results, func(r verify.Result) bool { return r.ID == id })
	if i < 0 {
		t.Fatalf("there is no result for %s", id)
	}
	return throughJSON(t, results[i])
}

func throughJSON(t *testing.T, r verify.Result) (read verify.Result) {
	t.Helper()
	text, err := json.Marshal(r)
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestEachStepGetsItsVerdictAndReplays(t *testing.T) {
	for _, r := range resultsWithSteps(t) {
		var got []string
		for _, s := range r.Steps {
			got = append(got, cmp.Or(string(s.Reason), string(s.Verdict)))
		}
		if !r.OK || strings.Join(got, " ") != strings.Join(r.Notes, " ") {
			t.Errorf("%s is %s (%s), with the steps %+v", r.ID, r.Verdict, r.Detail, r.Steps)
		}
		if err := verify.Replay(t.Context(), throughJSON(t, r)); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
}

func TestForgedStepsDoNotReplay(t *testing.T) {
	forgeries := map[string]func(s *cover.Stepwise){
		"no proof of the lemma":    func(s *cover.Stepwise) { s.Lemmas = nil },
		"an empty one":             func(s *cover.Stepwise) { s.Lemmas[0].Parts = nil },
		"no proof of the step":     func(s *cover.Stepwise) { s.Parts = s.Parts[1:] },
		"no proof of the claim":    func(s *cover.Stepwise) { s.Parts = s.Parts[:1] },
		"a step given to itself":   func(s *cover.Stepwise) { s.Parts[0].Given = []int{0} },
		"the claim before a step":  func(s *cover.Stepwise) { slices.Reverse(s.Parts) },
		"a step that is not there": func(s *cover.Stepwise) { s.Parts[0].Step = 7 },
	}
	for name, forge := range forgeries {
		r := resultWithSteps(t, "one_step_descends")
		proof, ok := cover.StepsIn(r.Certificate.Proofs)
		if !ok || !slices.Equal(r.RestsOn, []string{"descent"}) {
			t.Fatalf("the proof is not by steps, and rests on %v", r.RestsOn)
		}
		forge(&proof)
		r.RestsOn = r.RestsOn[:len(proof.Lemmas)]
		r.Certificate.Proofs[0].Proof, _ = json.Marshal(proof)
		if verify.Replay(t.Context(), r) == nil {
			t.Errorf("it replays with %s", name)
		}
	}
	r := resultWithSteps(t, "a_false_step_proves_nothing")
	if r.Steps[0].Verdict = verify.Proved; verify.Replay(t.Context(), r) == nil {
		t.Error("a step replays as proved with no proof")
	}
	if r.Steps[0].Verdict = "Proved"; verify.Replay(t.Context(), r) == nil {
		t.Error("a step replays with a word that is no verdict")
	}
	r, other := resultWithSteps(t, "too_strong"), resultWithSteps(t, "one_step_descends")
	if r.Certificate.Proofs, r.RestsOn = other.Certificate.Proofs, other.RestsOn; verify.Replay(t.Context(), r) == nil {
		t.Error("a refutation replays with proofs that nothing checks")
	}
}

func parsedSteps(t *testing.T, text string) []*theory.Claim {
	t.Helper()
	claims, err := theory.Parse("steps", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return claims
}

func TestAClaimSaysWhatItWouldFollowFrom(t *testing.T) {
	results, err := verify.Check(t.Context(), parsedSteps(t, `claim product
		for d in 1..inf, v in vector(d, [0, 1])
		show prod(sort(v)) <= 1
		claim cites
		for x, y in [0, 1]
		use product with d = 2, v = [x, y]
		show x <= 1
		claim needs
		for n in 1..inf
		have floor(n*sqrt(2))^2 != 2*n^2
		show floor(n*sqrt(2))^2 != 2*n^2 or n < 0`)[1:], stepOptions)
	if err != nil {
		t.Fatal(err)
	}
	if r := results[0]; r.Verdict != verify.Proved || r.RestsOn != nil || r.Steps[0].Verdict != verify.Survived {
		t.Errorf("it is %s, rests on %v, and has the steps %+v", r.Verdict, r.RestsOn, r.Steps)
	}
	if r := results[1]; r.Verdict != verify.Survived || !strings.Contains(r.Detail, "would follow from what is not yet proved: have floor") {
		t.Errorf("it is %s: %s", r.Verdict, r.Detail)
	}
}

func TestTightenAndAblateUseTheSteps(t *testing.T) {
	options := stepOptions
	options.Ablate = true
	results, err := verify.Tighten(t.Context(), parsedSteps(t, `claim c
		for x in [0, 2], y in [0, 1]
		assume x <= 1, y <= 2
		have x^2 <= x
		const C = 3
		have x + y <= C
		show x^2 + y <= C`), options)
	if err != nil {
		t.Fatal(err)
	}
	r := throughJSON(t, results[0])
	if p := r.Constant.Proved; p == nil || *p != "2" || r.Ablations[0].Verdict != verify.Refuted || r.Ablations[1].Verdict != verify.Proved {
		t.Errorf("the constant is %+v, and the ablations %+v", r.Constant, r.Ablations)
	}
	if err := verify.Replay(t.Context(), r); err != nil {
		t.Error(err)
	}
}

func TestAnImportedLemmaIsSavedWithItsDefs(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"lemmas.claim": "def f(x) = x/2\nclaim broken\n show nowhere > 0\nclaim half\n for x in [0, 1]\n show f(x) <= 1/2\n",
		"main.claim":   "import \"lemmas.claim\"\ndef f(x) = x/4\nclaim quarter\n for x in [0, 1]\n use half\n show f(x) <= 1/4\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	claims, err := theory.Load(filepath.Join(folder, "main.claim"))
	if err != nil {
		t.Fatal(err)
	}
	results, err := verify.Check(t.Context(), claims, stepOptions)
	if err != nil {
		t.Fatal(err)
	}
	if r := results[0]; !slices.Equal(r.RestsOn, []string{"half"}) || verify.Replay(t.Context(), r) != nil {
		t.Errorf("it rests on %v, and its replay gives %v", r.RestsOn, verify.Replay(t.Context(), r))
	}
}

func TestFaultsInTheTextOfAStep(t *testing.T) {
	const lemmas = "claim a\n for x in [0, 1]\n show x <= 1\nclaim slope\n for x, y in reals\n show diff(x*y, x) == y\n" +
		"claim entries\n for v in vector(2), x in [0, 1]\n assume x in v\n show x <= max(v)\nclaim b\n for y in [0, 1]\n "
	for line, want := range map[string]string{
		"use b":                   "cycle",
		"use later":               "is below this line",
		"use lib.exp_tangents":    "did you mean lib.exp_tangent?",
		"use a":                   "no line above has that name",
		"use a with z = 1":        "has no variable z",
		"use a with x = 1, x = 0": "two values",
		"use a with x = [y, y]":   "x of the cited claim ranges over [0, 1]",
		"use a x = 1":             "expected with",
		"have y + 1":              "takes a condition",
		"have z > 0":              "z is not defined",
		// In the part of a use at each index, that is a variable beside the claim's own.
		"use a with x = 1 to show y <= 1 for y in 1..2":               "y is already defined",
		"use a with x = 1 to show i <= 2 for i in 1..2 for i in 1..3": "i is already defined",
		"use a with x = t to show t <= 1 for t in [0, 1]":             "only of a range of integers",
		"use a with x = 1/i for i in 1..2":                            "must say what it shows",
		"use a with x = i to show all([i <= 2 for i in 1..2])":        "i is not defined",
		// As lets, these would mean something else than the variables did.
		"use slope with x = y":               "diff needs a real variable",
		"use entries with x = y, v = [0, 1]": "could be an interval or a vector",
	} {
		_, err := theory.Parse("steps", []byte(lemmas+line+"\n show y <= 1\nclaim later\n show 1 <= 2\n"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}

// Each claim is false where cos(c) == c, which no search finds. It would follow from a step that is read in two ways.
func TestALineMeansTheSameInEveryPart(t *testing.T) {
	const (
		head  = "claim w\n for c in [0, 1]\n let h(x) = c*sum(x)\n let four = 4\n let ok = lipschitz(h, 1)\n "
		lemma = "claim l\n for x in [0, 1], n in 1..2, v in vector(2, {1})\n "
	)
	for name, text := range map[string]string{
		"a length below the step":    head + "have lipschitz(h, 1)\n for u in vector(4)\n show cos(c) != c or lipschitz(h, 1)",
		"a let that a step types":    head + "have 0 < 1 or ok\n have c <= 1 or ok\n for u in vector(four)\n show cos(c) != c or ok",
		"a let that a show types":    head + "show c <= 1 or ok\n for u in vector(four)\n have c < 2/3 or not ok\n show cos(c) != c",
		"a step settles an if":       head + "for n in 1..2, v in vector(2, {1})\n have sum(if(n > 1, 1, v)) == 2\n show cos(c) != c or n < 2*v[n]",
		"an instance settles an if":  lemma + "show sum(if(x > 1/2, 1, v)) == 2\n" + head + "use l with x = 1, n = 1, v = [1, 1]\n show cos(c) != c",
		"only the lemma settles one": lemma + "let u = v[n]\n show n < 2 or sum(if(n > 1, 1, v)) == 1\n" + head + "for m in {2}\n use l with x = 1, n = m, v = [1, 1]\n show cos(c) != c",
	} {
		claims, err := theory.Parse("steps", []byte(text))
		if err != nil {
			if !strings.Contains(err.Error(), "a step cannot tell") {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		results, err := verify.Check(t.Context(), claims[len(claims)-1:], verify.Options{Trials: 2000})
		if err != nil || results[0].Verdict == verify.Proved {
			t.Errorf("%s: the claim is proved, or fails with %v", name, err)
		}
	}
	parsedSteps(t, head+"for u in vector(4)\n assume ok\n have c <= 1\n for t in 1..2, s in reals\n show c <= t + s^2")
}
