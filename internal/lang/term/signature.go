package term

import (
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Signature says how a builtin is called, and what it gives.
type Signature struct {
	Name   string
	Form   Form
	Params []Param
	// Variadic lets the last parameter repeat.
	Variadic bool
	// Result is nil for a builtin that is only a binder. With no Params, it is the sort of the bare name.
	Result Rule
	// Binds is nil unless the builtin can be called on "EXPR for ...".
	Binds *Binds
	// Quantifies says that it may be a condition about all the points of a space.
	Quantifies bool
	// Separated, if set, stands between the brackets of its usage, and has the ; and the | that it takes.
	Separated string
	// OfMatrix is the hint for a matrix in place of a number or a vector, if there is a better one than the usual.
	OfMatrix string
}

// Form is the kind of term that a call becomes.
type Form int

// The forms.
const (
	ValueForm      Form = iota // an Apply
	SizeForm                   // an Apply whose value follows from the dimensions of its argument
	DomainForm                 // a Named domain, whose Result is the sort of a member
	ChoiceForm                 // a Choice
	DerivativeForm             // a Derivative
)

// Binds describes a builtin as a binder.
type Binds struct {
	// Example stands between the brackets of its usage, unless it is empty.
	Example string
	Over    Range
	Body    Class
	// Gives is the kind of its result, or 0 for that of its body.
	Gives Kind
}

// Range is what the variable of a binder runs through.
type Range int

// The ranges.
const (
	Discrete   Range = iota // whole numbers, a set, or the entries of a vector
	Continuous              // an interval too
	Draws                   // the draws from a law
)

// Class is a set of values that a parameter takes.
type Class struct {
	kinds  Kind
	rule   string // after the builtin's name, in a message
	need   resolve.Need
	square bool
}

// The classes.
var (
	ANumber    = Class{kinds: Number, rule: "needs a number here"}
	ALength    = Class{kinds: Number, rule: "needs a number here", need: resolve.NeedLength}
	ASide      = Class{kinds: Number, rule: "needs a number here", need: resolve.NeedSide}
	Entries    = Class{kinds: Number | Vector, rule: "takes a number or a vector"}
	AnArray    = Class{kinds: Number | Vector | Matrix, rule: "takes numbers"}
	AList      = Class{kinds: Vector | Matrix, rule: "takes a vector or a matrix"}
	AMatrix    = Class{kinds: Matrix, rule: "takes a matrix"}
	ASquare    = Class{kinds: Matrix, rule: "takes a matrix", square: true}
	ACondition = Class{kinds: Condition, rule: "takes a condition"}
	ALaw       = Class{kinds: laws | Vector | Matrix, rule: "takes a distribution"}
	AFamily    = Class{kinds: Family, rule: "takes a family"}
	AFunction  = Class{kinds: RealFunction, rule: "takes a function"}
	ASet       = Class{kinds: ConvexSet, rule: "takes a convex set"}
	APoint     = Class{kinds: Number | Vector, rule: "takes a point, which is a number or a vector"}
	ASpace     = Class{kinds: Number, rule: "needs a length or reals here", need: resolve.NeedLength}
	ADomain    = Class{}

	ARandomVariable = Class{kinds: RandomVariable, rule: "takes random variables"}
)

// Param is a parameter of a builtin.
type Param struct {
	Name string
	Class
	optional bool
}

// Named is a parameter of this class.
func (c Class) Named(name string) Param { return Param{Name: name, Class: c} }

// Optional is a parameter of this class that may be left out.
func (c Class) Optional(name string) Param { return Param{name, c, true} }

// Usage shows a call, such as "norm(v, p)".
func (s *Signature) Usage() string {
	if s.Binds != nil && s.Binds.Example != "" {
		return s.Name + "(" + s.Binds.Example + ")"
	}
	if s.Separated != "" {
		return s.Name + "(" + s.Separated + ")"
	}
	if len(s.Params) == 0 {
		return s.Name
	}
	names := make([]string, len(s.Params))
	for i, p := range s.Params {
		names[i] = p.Name
	}
	return s.Name + "(" + strings.Join(names, ", ") + ")"
}

func (s *Signature) predeclared() *resolve.Predeclared {
	p := &resolve.Predeclared{Name: s.Name, Usage: s.Usage(), Most: len(s.Params), Binds: s.Binds != nil, Measures: s.Form == SizeForm}
	p.Quantifies, p.Separated = s.Quantifies, s.Separated != ""
	for _, param := range s.Params {
		if p.Needs = append(p.Needs, param.need); !param.optional {
			p.Least++
		}
	}
	switch {
	case s.Variadic:
		p.Most = resolve.AnyNumber
	case p.Binds && p.Most == 0:
		p.Least, p.Most = 1, 1
	}
	return p
}

// isBare reports whether the name alone is a value or a domain.
func (s *Signature) isBare() bool { return len(s.Params) == 0 && s.Result != nil }

// rule checks each argument against its parameter, and then applies Result.
func (s *Signature) rule(t *Typing) Sort {
	for i := range t.Args {
		s.need(t, i, s.Params[min(i, len(s.Params)-1)].Class)
	}
	if t.err != nil {
		return Sort{}
	}
	return s.Result(t)
}

func (s *Signature) need(t *Typing, i int, class Class) {
	passed := t.err == nil
	x := t.need(i, class.kinds, s.Name+" "+class.rule)
	switch {
	case passed && t.err != nil && x.Is(Matrix) && s.OfMatrix != "":
		t.err = t.err.WithHint(s.OfMatrix, syntax.Quote(x.At))
	case class.square:
		t.needSquare(x)
	}
}

// Universe is the builtins, as the resolver and the type checker know them.
type Universe struct {
	*resolve.Universe
	signatures map[string]*Signature
}

// NewUniverse declares the builtins.
func NewUniverse(signatures []*Signature) *Universe {
	u := &Universe{signatures: map[string]*Signature{}}
	var names []*resolve.Predeclared
	for _, s := range signatures {
		u.signatures[s.Name], names = s, append(names, s.predeclared())
	}
	u.Universe = resolve.NewUniverse(names)
	return u
}
