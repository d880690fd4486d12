package reduce

import (
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// scene has a few symbols about which nothing is known.
type scene struct {
	*Terms
	d, c, x, y, f, set Node
	vectors            Scope
}

func inScene(t *testing.T, test func(s scene)) error {
	t.Helper()
	s := scene{Terms: NewTerms(t.Context())}
	return s.Try(CheckBudget, func() {
		s.d, s.c = s.Symbol("d", number), s.Symbol("c", number)
		s.vectors = Scope{Sort: Sort{Vector, s.d}}
		s.x, s.y = s.Symbol("x", s.vectors.Sort), s.Symbol("y", s.vectors.Sort)
		s.f, s.set = s.Symbol("f", Sort{Function, s.d}), s.Symbol("K", Sort{Set, s.d})
		test(s)
	})
}

func (s scene) positive(n Node) Node { return s.G.Less(s.G.Int(0), n) }
func (s scene) over(v Node) Node     { return s.Apply2(expr.OpDiv, v, s.c) }
func (s scene) grad(x Node) Node     { return s.Make(Gradient, s.f, x) }
func (s scene) notZero() Node        { return s.G.Not(s.G.Equal(s.c, s.G.Int(0))) }

func (s scene) allPositive() Node {
	return s.Bind(All, s.vectors, func(v Node) Node { return s.positive(s.Make(Value, s.f, v)) })
}

func (s scene) entriesPositive() Node {
	return s.Bind(Every, s.Indices(s.d), func(i Node) Node { return s.positive(s.at(s.x, i)) })
}

// Each step here would be unsound if it did not owe the condition.
func TestStepsOweTheirSideConditions(t *testing.T) {
	for name, step := range map[string]func(s scene) (rule Rule, terms []Node, debt Node){
		"a lemma": func(s scene) (Rule, []Node, Node) { return Have, []Node{s.positive(s.c)}, s.positive(s.c) },
		"cases are defined": func(s scene) (Rule, []Node, Node) {
			c := s.positive(s.G.Log(s.c))
			return Cases, []Node{c}, s.Defined(c)
		},
		"an instance is of a fact": func(s scene) (Rule, []Node, Node) {
			return Instance, []Node{s.allPositive(), s.x}, s.Holds(s.allPositive())
		},
		"an instance is finite": func(s scene) (Rule, []Node, Node) { return Instance, []Node{s.allPositive(), s.over(s.x)}, s.notZero() },
		"a range may be empty": func(s scene) (Rule, []Node, Node) {
			return Instance, []Node{s.entriesPositive(), s.G.Int(1)}, s.G.LessEq(s.G.Int(1), s.d)
		},
		"a witness needs a failure": func(s scene) (Rule, []Node, Node) {
			return Pick, []Node{s.allPositive(), s.y}, s.G.Not(s.Holds(s.allPositive()))
		},
		"a replacement is equal": func(s scene) (Rule, []Node, Node) { return Replace, []Node{s.x, s.y}, s.Equal(s.x, s.y) },
		"squares keep the order": func(s scene) (Rule, []Node, Node) {
			return Square, []Node{s.G.LessEq(s.c, s.d)}, s.G.LessEq(s.G.Int(0), s.c)
		},
		"a proximal point is convex": func(s scene) (Rule, []Node, Node) {
			return Meaning, []Node{s.Make(Prox, s.f, s.c, s.x)}, s.Is(Convex, s.f)
		},
		"a proximal step is positive": func(s scene) (Rule, []Node, Node) {
			return Meaning, []Node{s.Make(Prox, s.f, s.c, s.x)}, s.positive(s.c)
		},
		"a property holds": func(s scene) (Rule, []Node, Node) {
			return Meaning, []Node{s.Make(Smooth, s.f, s.c)}, s.Is(Smooth, s.f, s.c)
		},
		"a segment is short": func(s scene) (Rule, []Node, Node) {
			return Segment, []Node{s.set, s.x, s.y, s.c}, s.G.LessEq(s.c, s.G.Int(1))
		},
		"a kink is not stationary": func(s scene) (Rule, []Node, Node) {
			return Stationary, []Node{s.f, s.x, s.y}, s.Is(Differentiable, s.f)
		},
		"a part has a positive share": func(s scene) (Rule, []Node, Node) {
			return SplitOff, []Node{s.f, s.x, s.y, s.c, s.f, s.f}, s.positive(s.c)
		},
		"a minimum is on its set": func(s scene) (Rule, []Node, Node) {
			return Constrained, []Node{s.set, s.Is(Differentiable, s.f), s.x, s.y}, s.LeastOn(s.set, s.f, s.x)
		},
		"a class is known": func(s scene) (Rule, []Node, Node) {
			yes := s.G.Bool(true)
			return Interpolate, []Node{s.f, s.Is(Convex, s.f), yes, yes, s.x, s.grad(s.x), s.y, s.grad(s.y)}, s.Is(Convex, s.f)
		},
		"a gradient is at its own point": func(s scene) (Rule, []Node, Node) {
			yes := s.G.Bool(true)
			return Interpolate, []Node{s.f, yes, yes, yes, s.x, s.grad(s.x), s.y, s.grad(s.x)}, s.Is(Subgradient, s.f, s.y, s.grad(s.x))
		},
		"a sum is of terms with a sign": func(s scene) (Rule, []Node, Node) {
			total := s.Dot(s.x, s.y)
			return Sum, []Node{total}, s.ForAll(s.Indices(s.d), func(i Node) Node { return s.G.LessEq(s.G.Int(0), s.Open(total, i)) })
		},
		"a sum has a last term":              func(s scene) (Rule, []Node, Node) { return Last, []Node{s.Dot(s.x, s.y)}, s.G.LessEq(s.G.Int(1), s.d) },
		"a sum is empty":                     func(s scene) (Rule, []Node, Node) { return Empty, []Node{s.Dot(s.x, s.y)}, s.G.Less(s.d, s.G.Int(1)) },
		"a rewriting is equal":               func(s scene) (Rule, []Node, Node) { return Rewrite, []Node{s.x, s.y}, s.Equal(s.x, s.y) },
		"a symbol stands for what is finite": func(s scene) (Rule, []Node, Node) { return Generalize, []Node{s.over(s.x), s.y}, s.notZero() },
		"a maximum has a term": func(s scene) (Rule, []Node, Node) {
			return Meaning, []Node{s.Bind(Greatest, s.Indices(s.d), func(i Node) Node { return s.at(s.x, i) })}, s.G.LessEq(s.G.Int(1), s.d)
		},
	} {
		if err := inScene(t, func(s scene) {
			rule, terms, debt := step(s)
			owed, _ := s.Apply(Goal{Show: s.G.Bool(false)}, rule, terms...)
			if !slices.ContainsFunc(owed, func(g Goal) bool { return g.Show == debt }) {
				t.Errorf("%s: it is not owed", name)
			}
		}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestForgedStepsAreRefused(t *testing.T) {
	for name, step := range map[string]func(s scene){
		"fixing a symbol that has a fact": func(s scene) {
			s.Apply(Goal{Facts: []Node{s.positive(s.Make(Value, s.f, s.x))}, Show: s.Holds(s.allPositive())}, Fix, s.x)
		},
		"induction on a symbol in use":    func(s scene) { s.Apply(Goal{Show: s.Holds(s.entriesPositive())}, Induct, s.d) },
		"induction over the reals":        func(s scene) { s.Apply(Goal{Show: s.Holds(s.allPositive())}, Induct, s.c) },
		"generalizing to a symbol in use": func(s scene) { s.Apply(Goal{Show: s.G.Less(s.c, s.d)}, Generalize, s.c, s.d) },
		"the last term of a maximum": func(s scene) {
			s.Apply(Goal{Show: s.G.Bool(false)}, Last, s.Bind(Greatest, s.Indices(s.d), func(i Node) Node { return i }))
		},
		"fixing what is no symbol":  func(s scene) { s.Apply(Goal{Show: s.Holds(s.allPositive())}, Fix, s.grad(s.y)) },
		"naming a number by itself": func(s scene) { s.Apply(Goal{Show: s.G.Bool(false)}, Name, s.c, s.G.Add(s.c, s.G.Int(1))) },
		"picking a symbol in use":   func(s scene) { s.Apply(Goal{Show: s.positive(s.Squared(s.x))}, Pick, s.allPositive(), s.x) },
		"a vector of other length": func(s scene) {
			s.Apply(Goal{Show: s.G.Bool(false)}, Instance, s.allPositive(), s.Symbol("z", Sort{Vector, s.c}))
		},
		"a loose bound variable":    func(s scene) { s.Apply(Goal{Show: s.G.Bool(false)}, Have, s.Atom(s.allPositive()).Body()) },
		"another function's class":  func(s scene) { s.ClassOf(s.f, s.Is(Convex, s.Symbol("h", s.Sort(s.f)))) },
		"a property that is denied": func(s scene) { s.ClassOf(s.f, s.G.Not(s.Is(Convex, s.f))) },
		"the gradient of a norm":    func(s scene) { s.chainRule(s.Bind(Formula, s.vectors, s.Size), s.x) },
	} {
		if inScene(t, step) == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestInductionStartsAtAnIntegerAndStaysInItsRange(t *testing.T) {
	if err := inScene(t, func(s scene) {
		n, holds := s.Symbol("n", number), func(i Node) Node { return s.positive(s.at(s.x, i)) }
		owed, left := s.Apply(Goal{Show: s.ForAll(Between(s.c, s.d), holds)}, Induct, n)
		next := s.G.Add(n, s.G.Int(1))
		if len(owed) != 1 || owed[0].Show != s.G.IsInteger(s.c) || len(left) != 2 || left[0].Show != holds(s.c) || left[1].Show != holds(next) ||
			!slices.Equal(left[1].Facts, []Node{s.G.IsInteger(n), s.G.LessEq(s.c, n), s.G.LessEq(next, s.d), holds(n), s.G.IsInteger(s.c)}) {
			t.Errorf("it owes %v and leaves %v", owed, left)
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func TestNormalFormOwesWhatItCancels(t *testing.T) {
	if err := inScene(t, func(s scene) {
		cancelled := s.Apply2(expr.OpMul, s.c, s.over(s.x))
		r := s.Scalar(Goal{Show: s.G.Equal(s.Make(Value, s.f, cancelled), s.Make(Value, s.f, s.x))}, nil)
		if r.Problem.Graph.Op(r.Problem.Steps[0].Cond) != expr.OpTrue || len(r.Owed) != 1 || r.Owed[0].Show != s.notZero() {
			t.Errorf("the goal is %s, and %d are owed", r.Problem.Graph.Format(r.Problem.Steps[0].Cond), len(r.Owed))
		}
	}); err != nil {
		t.Fatal(err)
	}
}

// An empty plan proves just the claims that leave no goal.
func TestWhatAClaimOwes(t *testing.T) {
	const start = "claim c; for f in functions(2), x in vector(2), c in reals; "
	for lines, proved := range map[string]bool{
		"assume convex(f); show convex(f)":                            true,
		"show convex(f); assume convex(f)":                            false,
		"assume convex(f) or c > 0; show convex(f)":                   false,
		"assume not convex(f); show convex(f)":                        false,
		"assume c > 0; show f(x/c) == f(x/c)":                         true,
		"show f(x/c) == f(x/c)":                                       false,
		"show 1 > 2 implies f(x/c) > 0":                               true,
		"let unused = f(x/c); show f(x) == f(x)":                      true,
		"show 0*norm(grad(f, x)) == 0":                                false,
		"assume smooth(f, c); show f(x) == f(x)":                      false,
		"assume all(log(f(y)) < 1 for y in vector(2)); show c == c":   false,
		"assume convex(f); show f(prox(f, c, x)) == f(prox(f, c, x))": false,
	} {
		file, err := instance.Load("test", []byte(strings.ReplaceAll(start+lines, "; ", "\n")), nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := Check(t.Context(), file.Claims()[0].Typed(), &Plan{Format: Format}); (err == nil) != proved {
			t.Errorf("%s: %v", lines, err)
		}
	}
}
