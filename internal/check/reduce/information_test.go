package reduce

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func TestForgedStepsAboutInformationAreRefused(t *testing.T) {
	type variables struct{ x, free, w, output Node }
	for name, forge := range map[string]func(s scene, v variables) (Rule, []Node){
		"the alphabet of any variable": func(_ scene, v variables) (Rule, []Node) { return Alphabet, []Node{v.free} },
		"the alphabet of a pair":       func(s scene, v variables) (Rule, []Node) { return Alphabet, []Node{s.Together(v.x, v.output)} },
		"the noise of a symbol":        func(_ scene, v variables) (Rule, []Node) { return Noise, []Node{v.x, v.free} },
		"an output against itself": func(s scene, v variables) (Rule, []Node) {
			return Noise, []Node{v.output, s.Together(v.free, v.output)}
		},
		"an output against a later one": func(s scene, v variables) (Rule, []Node) {
			return Noise, []Node{v.output, s.Make(Output, v.output, v.w, s.G.Int(0))}
		},
		"a noise that may be the same": func(s scene, v variables) (Rule, []Node) {
			return Noise, []Node{v.output, s.Make(Output, v.x, v.w, s.c)}
		},
		"the information of a number": func(s scene, v variables) (Rule, []Node) { return Shannon, []Node{v.x, s.c, v.free} },
	} {
		if inScene(t, func(s scene) {
			v := variables{x: s.Symbol("p", Sort{Random, s.d}), free: s.Symbol("X", Sort{Random, expr.None}), w: s.Symbol("W", Sort{Channel, s.d})}
			v.output = s.Make(Output, v.x, v.w, s.G.Int(0))
			rule, terms := forge(s, v)
			s.Apply(Goal{Show: s.G.Bool(false)}, rule, terms...)
		}) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestAnAlphabetOwesAValue(t *testing.T) {
	if err := inScene(t, func(s scene) {
		owed, _ := s.Apply(Goal{Show: s.G.Bool(false)}, Alphabet, s.Symbol("p", Sort{Random, s.d}))
		if len(owed) != 1 || owed[0].Show != s.G.LessEq(s.G.Int(1), s.d) {
			t.Errorf("it owes %v", owed)
		}
	}); err != nil {
		t.Fatal(err)
	}
}
