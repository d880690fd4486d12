// Package reduce turns a claim about every dimension and function, with a plan, into goals about
// numbers for the kernel. It does no search. See docs/plans.md.
//
// A term is a node of a scalar graph whose variables are atoms: a vector, an inner product, a value
// of a function, the truth of "for all". Every atom has a value whatever the claim's variables are,
// which its kind states, and an atom that is a number is always finite. So a goal is a plain
// sentence, and each rule is an inference that can be checked by itself.
package reduce

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Node is a term.
type Node = expr.Node

// Shape is what a term stands for.
type Shape byte

// The shapes, as the letters that signatures use.
const (
	Number    Shape = 'n'
	Condition Shape = 'c'
	Vector    Shape = 'v' // its entries are 0 outside 1..Length; only those that Entries gives may fail to be finite
	Function  Shape = 'f' // real, on the vectors of its Length, or on the numbers if it has none
	Random    Shape = 'x' // a random variable with finitely many values
	Channel   Shape = 'w'
	Set       Shape = 's' // of vectors, closed, convex and not empty
	List      Shape = 'r' // a finite point for each number: the rows of a matrix, or the terms of a seq
)

// Sort is a shape with its length, or expr.None.
type Sort struct {
	Shape  Shape
	Length Node
}

var number = Sort{Number, expr.None}

// Point is the sort of the points of a function, a set or a list.
func (s Sort) Point() Sort {
	if s.Length == expr.None {
		return number
	}
	return Sort{Vector, s.Length}
}

// Atom is a variable of the graph. Only a symbol and a bound variable have a Name.
type Atom struct {
	Kind Kind
	Name string
	Args []Node
	Sort Sort
}

// Terms holds the terms of one claim. It only grows, and no goal depends on the order in which it grew.
// Its methods must run inside Try.
type Terms struct {
	G *expr.Graph
	// Meter counts the work.
	Meter *kernel.Kernel
	// Names has the user's names for some terms, and Texts the source of the hypotheses. They are only for display.
	Names []Named
	Texts map[Node]string
	// Laws is that of the Plan.
	Laws bool
	// Calls has the builtin that some totals are the value of, and Draws the name of a draw from each law, by its probabilities.
	Calls map[Node]Call
	Draws map[Node]string
	// Variables has the term of each variable of the claim. Like those two, it is only for a search.
	Variables []Node

	ctx        context.Context
	atoms      []Atom
	interned   map[string]Node
	traits     []traits
	simplified map[Node]Node
	// seqNames keeps two seqs, or a seq and a variable, from sharing a symbol.
	seqNames map[string]*resolve.Symbol
	// depth counts the open binders, and needs gathers what the terms being built take for granted.
	depth int
	needs []Node
}

// Named is a term with its name in the claim.
type Named struct {
	Name string
	Term Node
}

// NewTerms returns an empty store.
func NewTerms(ctx context.Context) *Terms {
	g := expr.New()
	return &Terms{
		G: g, Meter: kernel.New(ctx, g), Texts: map[Node]string{}, Calls: map[Node]Call{}, Draws: map[Node]string{},
		ctx: ctx, interned: map[string]Node{}, simplified: map[Node]Node{}, seqNames: map[string]*resolve.Symbol{},
	}
}

// RefusedError says that a claim or a step is outside what the rules cover.
type RefusedError struct {
	Reason string
	// Variable, if set, is one whose values would have to be taken one by one: see Plan.Each.
	Variable string
}

func (e *RefusedError) Error() string { return e.Reason }

func refuse(format string, args ...any) *RefusedError {
	return &RefusedError{Reason: fmt.Sprintf(format, args...)}
}

func tooDeep() *RefusedError { return refuse("the claim nests too deeply for a general proof") }

// Try runs f within a budget of work, and says why if it was refused or cut short.
func (t *Terms) Try(budget int64, f func()) (err error) {
	depth, needs := t.depth, t.needs
	defer func() {
		t.depth, t.needs = depth, needs
		switch r := recover().(type) {
		case nil:
		case *RefusedError:
			err = r
		default:
			panic(r)
		}
	}()
	return t.Meter.Within(budget, f)
}

// visitWork is the price of looking at a node, in the kernel's units.
const visitWork = 10

func (t *Terms) spend() {
	t.Meter.Spend(visitWork)
	t.Meter.Poll()
}

// comparesPerUnit is how many nodes of a list are passed over in a unit of work.
const comparesPerUnit = 64

// among reports whether a list has a term, and counts the work: a plan can make such lists long.
func (t *Terms) among(list []Node, n Node) bool {
	if len(list) >= comparesPerUnit {
		t.Meter.Spend(int64(len(list) / comparesPerUnit))
		t.Meter.Poll()
	}
	return slices.Contains(list, n)
}

// Atom describes a term. Its Kind is empty if the term is no atom.
func (t *Terms) Atom(n Node) Atom {
	switch op := t.G.Op(n); {
	case op == expr.OpVar:
		return t.atoms[t.G.Aux(n)]
	case op.IsCondition():
		return Atom{Args: t.G.Args(n), Sort: Sort{Condition, expr.None}}
	}
	return Atom{Args: t.G.Args(n), Sort: number}
}

// Sort is that of a term.
func (t *Terms) Sort(n Node) Sort { return t.Atom(n).Sort }

func (t *Terms) intern(a Atom) Node {
	key := binary.AppendUvarint([]byte(a.Kind+" "), uint64(len(a.Args)))
	for _, arg := range a.Args {
		key = binary.AppendUvarint(key, uint64(arg))
	}
	key = append(append(key, byte(a.Sort.Shape)), a.Name...)
	n, ok := t.interned[string(key)]
	if !ok {
		t.spend()
		n = t.G.Var(len(t.atoms))
		t.atoms, t.interned[string(key)] = append(t.atoms, a), n
	}
	return n
}

// traits are what is known of a term by its form.
type traits struct {
	loose  []Node // the bound variables whose binders are outside it
	height int    // the deepest nest of binders in it
	levels int    // the deepest nest of operations in it
	digest uint64
}

// These keep a walk within the stack, and the traits of a term cheap. No claim that can be proved comes near them.
const (
	mostLevels = 100_000
	mostLoose  = 32
)

func (t *Terms) traitsOf(n Node) traits {
	for next := Node(len(t.traits)); next <= n; next++ {
		t.traits = append(t.traits, t.derivedTraits(next))
	}
	return t.traits[n]
}

func (t *Terms) derivedTraits(n Node) (own traits) {
	a := t.Atom(n)
	if a.Kind == Bound || a.Kind == opened {
		return traits{loose: []Node{n}}
	}
	text := append([]byte(a.Kind), a.Name...)
	if value, ok := t.G.RatValue(n); ok {
		text = append(text, value.String()...)
	} else if a.Kind == "" {
		text = append(text, kernel.Word(t.G, n)...)
	}
	for _, arg := range a.Args {
		part := t.traits[arg]
		text, own.height = binary.LittleEndian.AppendUint64(text, part.digest), max(own.height, part.height)
		own.levels = max(own.levels, part.levels+1)
		for _, x := range part.loose {
			if !slices.Contains(own.loose, x) && (!a.Kind.Binds() || x != a.Variable()) {
				own.loose = append(own.loose, x)
			}
		}
	}
	if own.levels > mostLevels || len(own.loose) > mostLoose {
		panic(tooDeep())
	}
	if a.Kind.Binds() {
		own.height++
	}
	hash := fnv.New64a()
	hash.Write(text)
	own.digest = hash.Sum64()
	return own
}

// Digest is a hash of a term's structure, in which all bound variables look alike. It only orders terms.
func (t *Terms) Digest(n Node) uint64 { return t.traitsOf(n).digest }

// IsClosed reports whether a term has no bound variable outside its binder.
func (t *Terms) IsClosed(n Node) bool { return len(t.traitsOf(n).loose) == 0 }

func (t *Terms) mentions(n, bound Node) bool { return slices.Contains(t.traitsOf(n).loose, bound) }

// Walk visits each term at and below the roots once, from the left, and goes into those for which visit says so.
func (t *Terms) Walk(roots []Node, visit func(n Node) (inside bool)) {
	seen := map[Node]bool{}
	var walk func(nodes []Node)
	walk = func(nodes []Node) {
		for _, n := range nodes {
			if !seen[n] {
				t.spend()
				if seen[n] = true; visit(n) {
					walk(t.Atom(n).Args)
				}
			}
		}
	}
	walk(roots)
}

// AtomsIn lists the outermost atoms of some terms, from the left.
func (t *Terms) AtomsIn(roots ...Node) (atoms []Node) {
	t.Walk(roots, func(n Node) bool {
		if t.G.Op(n) == expr.OpVar {
			atoms = append(atoms, n)
		}
		return t.G.Op(n) != expr.OpVar
	})
	return atoms
}
