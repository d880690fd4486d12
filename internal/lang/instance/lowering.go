package instance

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// lowering is the state of turning one shape of a claim, or one expression, into a graph.
type lowering struct {
	g     *expr.Graph
	dist  *dist.Builder
	claim *Claim
	shape Shape
	out   problem.Problem
	done  <-chan struct{}

	top       *env                      // of the claim's own lines
	numbered  map[value]int             // the arguments that are not arrays, for callKey
	variables map[*resolve.Symbol]value // of the for lines; nil for one whose domain has an error
	openConst expr.Node                 // stands for the const, or is None
	// probing is set while a term of an empty binder is lowered only to learn its dimensions.
	// No term of a seq is made meanwhile, since it may depend on the very term that holds the sum.
	probing  bool
	unrolled int // the product of the lengths of the binders being written out

	facts
	objects
	quantifiers
	information
	compositions map[*dist.Dist]composition
	outOfRange   map[expr.Node]*syntax.Error // the undefined nodes that stand for a bad index
	origins      map[expr.Node]syntax.Expr

	statement            syntax.Pos // being lowered; a limit is reported there
	caller               syntax.Pos // the outermost call being expanded
	depth, work, charged int
	mostWork             int
	errs                 syntax.ErrorList
	refused              bool // a limit was passed
	incomplete           bool // something was skipped, for an error that has been reported
}

// abort is what a fault in the user's text panics with: a *syntax.Error, an overLimit or a reported.
type abort interface{ Error() string }

// reported is the panic on reaching something whose error has already been given.
type reported struct{}

func (reported) Error() string { return "an error that has been reported" }

func newLowering(at syntax.Pos) *lowering {
	g := expr.New()
	l := &lowering{
		g: g, dist: dist.New(g), out: problem.Problem{Graph: g}, top: newScope().root, numbered: map[value]int{}, facts: newFacts(),
		variables: map[*resolve.Symbol]value{}, outOfRange: map[expr.Node]*syntax.Error{}, origins: map[expr.Node]syntax.Expr{},
		compositions: map[*dist.Dist]composition{}, openConst: expr.None, unrolled: 1, statement: at, mostWork: MaxWork,
	}
	l.dist.Knows, l.dist.MovesThrough0 = l.knowsAtThePoint, l.movesThrough0
	return l
}

// catch runs f and returns the user's error that stopped it, if any. A limit goes on unwinding.
func (l *lowering) catch(f func()) (err *syntax.Error, ok bool) {
	depth, caller, unrolled := l.depth, l.caller, l.unrolled
	defer func() {
		switch r := recover().(type) {
		case nil:
		case reported:
		case *syntax.Error:
			if err = r; l.caller != caller && (l.caller.Line() != r.Pos.Line() || l.caller.Source != r.Pos.Source) {
				err.Cause += fmt.Sprintf(", in the call at %s", l.caller)
			}
		default:
			panic(r)
		}
		l.depth, l.caller, l.unrolled = depth, caller, unrolled
	}()
	f()
	return nil, true
}

// quietly runs f, and drops the error that stopped it.
func (l *lowering) quietly(f func()) { _, _ = l.catch(f) }

// attempt runs f, and records the error that stopped it.
func (l *lowering) attempt(f func()) {
	err, ok := l.catch(f)
	if err != nil {
		l.errs = append(l.errs, err)
	}
	l.incomplete = l.incomplete || !ok
}

// run is attempt for a whole job, which a limit may end.
func (l *lowering) run(f func()) {
	defer func() {
		switch r := recover().(type) {
		case nil:
			return
		case overLimit:
			l.errs = append(l.errs, r.err)
		case *expr.LimitError:
			l.errs = append(l.errs, syntax.Errorf(l.statement, "%v", r))
		default:
			panic(r)
		}
		l.errs[len(l.errs)-1].Limit, l.refused, l.incomplete = true, true, true
	}()
	if l.done != nil {
		defer l.g.StopWhen(l.done)()
	}
	l.attempt(f)
}

// finish is run for an entry point.
func (l *lowering) finish(f func()) error {
	return fault.Catch(func() error {
		l.run(f)
		return l.errs.Err()
	})
}
