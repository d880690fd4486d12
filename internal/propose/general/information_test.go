package general

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// The search would refute a false twin before a proof of it was sought, so here the prover meets them alone.
func TestNoFalseTwinAboutInformationIsProved(t *testing.T) {
	for _, claim := range loadFile(t, "../../../verify/testdata/information/lemmas.claim") {
		if claim.Info().Expect != resolve.ExpectRefuted {
			continue
		}
		laws := HasTables(claim.Typed())
		if out := proveAs(t.Context(), claim.Typed(), Options{Budget: 1_000_000}, laws); out.Plan != nil {
			t.Errorf("%s is proved:\n%s", claim.Info().ID, strings.Join(out.Outline, "\n"))
		}
	}
}

func variablesOf(set int) string {
	var names []string
	for i := 0; set>>i != 0; i++ {
		if set>>i&1 == 1 {
			names = append(names, fmt.Sprint("X", i))
		}
	}
	return strings.Join(names, ", ")
}

// randomTable is a law of four coins, in which many outcomes are impossible. The first three form a chain if it is asked for.
func randomTable(random *rand.Rand, chain bool) (table [16]float64) {
	chance := func() float64 { return []float64{0, 1, 0.5, random.Float64()}[random.IntN(4)] }
	table[0] = 1
	for coin := range 4 {
		chances := slicex.Map(make([]int, 1<<coin), func(int) float64 { return chance() })
		for earlier := range 1 << coin {
			p := chances[earlier]
			if chain && coin == 2 {
				p = chances[earlier&2]
			}
			table[earlier|1<<coin], table[earlier] = table[earlier]*p, table[earlier]*(1-p)
		}
	}
	return table
}

func entropyOf(table [16]float64, set int) (h float64) {
	var marginal [16]float64
	for outcome, p := range table {
		marginal[outcome&set] += p
	}
	for _, p := range marginal {
		if p > 0 {
			h -= p * math.Log(p)
		}
	}
	return h
}

func TestProvedInequalitiesHoldOnRandomTables(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(14, 0)), 0
	const claims = 200
	for i := range claims {
		text, chain := "claim c\nfor X0, X1, X2, X3 in random_variables\n", i%2 == 0
		if chain {
			text += "assume markov(X0, X1, X2)\n"
		}
		text += "show 0 <= 0"
		var coefficients [16]float64
		for k := range 2 + random.IntN(3) {
			a, b, given, times := 1+random.IntN(15), 1+random.IntN(15), random.IntN(16)&random.IntN(16), 1+random.IntN(2)
			if k == 0 {
				times = -times
			}
			text += strings.Replace(fmt.Sprintf(" + %d*I(%s; %s | %s)", times, variablesOf(a), variablesOf(b), variablesOf(given)), " | )", ")", 1)
			for j, set := range []int{a | given, b | given, a | b | given, given} {
				coefficients[set] += float64(times * (1 - j/2*2))
			}
		}
		if Prove(t.Context(), load(t, text)[0].Typed(), Options{}).Plan == nil {
			continue
		}
		proved++
		for range 100 {
			table, sum := randomTable(random, chain), 0.0
			for set, c := range coefficients {
				sum += c * entropyOf(table, set)
			}
			if sum < -1e-9 {
				t.Fatalf("this is proved, but its right side is %g at %v:\n%s", sum, table, text)
			}
		}
	}
	if proved < claims/5 || proved > claims*4/5 {
		t.Errorf("%d of %d were proved, so the test says little", proved, claims)
	}
}

func TestAProofIsAShortSumOfNamedTerms(t *testing.T) {
	out := Prove(t.Context(), load(t, "claim c\nfor X, Y, Z in random_variables\nassume markov(X, Y, Z)\nshow I(X; Z) <= I(X; Y)")[0].Typed(), Options{})
	if text := strings.Join(out.Outline, "\n"); !strings.HasSuffix(text, "negative:\n    I(X; Y | Z)\n    -I(X; Z | Y),  which is 0 by markov(X, Y, Z)") {
		t.Error(text)
	}
}

// shearer is Shearer's lemma for the arcs that cover half of a ring, whose proof needs sets of every size.
func shearer(n int) string {
	all := 1<<n - 1
	text := fmt.Sprintf("claim c\nfor %s in random_variables\nshow %d*H(%[1]s) <= 0", variablesOf(all), n/2)
	for i := range n {
		arc := (1<<(n/2) - 1) << i
		text += " + H(" + variablesOf((arc|arc>>n)&all) + ")"
	}
	return text
}

func BenchmarkRandomVariables(b *testing.B) {
	for _, n := range []int{6, 8, 9} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			claim := load(b, shearer(n))[0].Typed()
			for b.Loop() {
				out := Prove(b.Context(), claim, Options{})
				if b.ReportMetric(float64(out.Work), "work"); out.Plan == nil {
					b.Fatal(out.Left)
				}
			}
		})
	}
}
