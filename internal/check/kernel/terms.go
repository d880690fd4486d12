package kernel

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// The terms of a step are written in postfix, as words between spaces:
//
//	-3/4       a rational
//	x2         a variable, counted from 0
//	log, +     an operation on the values before it
//	^3, psi1   a whole power; a derivative of digamma
//	@5         the result of an earlier operation of this text, counted from 0
//	#1         a fold, spectral function or undefined value of the goal, counted from 0

type operation struct {
	word string
	// args has a letter for each argument: n for a number and c for a condition.
	args string
}

var operations = map[expr.Op]operation{
	expr.OpPi: {"pi", ""}, expr.OpInf: {"inf", ""}, expr.OpTrue: {"true", ""}, expr.OpFalse: {"false", ""},
	expr.OpBetaI: {"betai", "nnn"}, expr.OpIf: {"if", "cnn"},
	expr.OpLess: {"lt", "nn"}, expr.OpLessEq: {"le", "nn"}, expr.OpEqual: {"eq", "nn"},
	expr.OpNot: {"not", "c"}, expr.OpAnd: {"and", "cc"}, expr.OpOr: {"or", "cc"},
}

var opOfWord = map[string]expr.Op{}

func init() {
	for op := expr.OpNeg; op.IsUnary() || op.IsBinary(); op++ {
		if op.IsUnary() {
			operations[op] = operation{expr.UnaryOf(op).Name, "n"}
		} else {
			operations[op] = operation{expr.BinaryOf(op).Name, "nn"}
		}
	}
	for op, o := range operations {
		opOfWord[o.word] = op
	}
}

func isAtomic(op expr.Op) bool { return op.IsFold() || op == expr.OpPick || op == expr.OpUndefined }

// atomics lists what # counts, as a left-to-right walk of the conclusion and then the hypotheses meets it.
func (k *Kernel) atomics(goal Goal) []expr.Node {
	var found []expr.Node
	seen := map[expr.Node]bool{}
	var visit func(n expr.Node)
	visit = func(n expr.Node) {
		if seen[n] {
			return
		}
		k.Spend(2)
		if seen[n] = true; isAtomic(k.G.Op(n)) {
			found = append(found, n)
			return
		}
		for _, a := range k.G.Args(n) {
			visit(a)
		}
	}
	for _, c := range append([]expr.Node{goal.Show}, goal.Conds()...) {
		visit(c)
	}
	return found
}

// WriteTerms gives the text of a step's terms. It fails on a fold that is not in the goal.
func (k *Kernel) WriteTerms(goal Goal, terms []expr.Node) (string, error) {
	g := k.G
	var words []string
	var atomics []expr.Node
	var err error
	written := map[expr.Node]int{}
	var write func(n expr.Node)
	write = func(n expr.Node) {
		var word string
		op := g.Op(n)
		if i, ok := written[n]; ok {
			words = append(words, "@"+strconv.Itoa(i))
			return
		}
		switch {
		case op == expr.OpRat:
			r, _ := g.RatValue(n)
			word = r.RatString()
		case op == expr.OpVar:
			word = "x" + strconv.Itoa(g.Aux(n))
		case isAtomic(op), op == expr.OpBound:
			if atomics == nil {
				atomics = k.atomics(goal)
			}
			i := slices.Index(atomics, n)
			if word = "#" + strconv.Itoa(i); i < 0 {
				err = errors.New("a term has a fold that the goal has not")
			}
		default:
			for _, a := range g.Args(n) {
				write(a)
			}
			word, written[n] = operationWord(op, g.Aux(n)), len(written)
		}
		words = append(words, word)
	}
	for _, t := range terms {
		write(t)
	}
	return strings.Join(words, " "), err
}

// Word is how a certificate writes the operation at a node.
func Word(g *expr.Graph, n expr.Node) string { return operationWord(g.Op(n), g.Aux(n)) }

func operationWord(op expr.Op, aux int) string {
	switch op {
	case expr.OpPowInt:
		return "^" + strconv.Itoa(aux)
	case expr.OpPolygamma:
		return "psi" + strconv.Itoa(aux)
	}
	return operations[op].word
}

const (
	// Reading a number takes time that grows as the square of its length.
	maxWord = 50_000
	// The cost of enclosing a derivative of digamma grows with its order.
	maxPolygamma = 32
)

var (
	rational = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(/[1-9][0-9]*)?$`)
	numbered = regexp.MustCompile(`^(x|@|#|psi|\^-?)([0-9]{1,9})$`)
)

type termReader struct {
	k                       *Kernel
	goal                    Goal
	stack, results, atomics []expr.Node
}

// ReadTerms reads what WriteTerms wrote. It must run inside Within.
func (k *Kernel) ReadTerms(goal Goal, text string) ([]expr.Node, error) {
	r := termReader{k: k, goal: goal}
	for word := range strings.FieldsSeq(text) {
		k.Spend(int64(10 + len(word)*len(word)/64))
		k.Poll()
		if len(word) > maxWord || !r.read(word) {
			return nil, fmt.Errorf("cannot read %.20q in the terms", word)
		}
	}
	return r.stack, nil
}

func (r *termReader) read(word string) bool {
	g := r.k.G
	if op, ok := opOfWord[word]; ok {
		return r.operate(operations[op].args, func(args []expr.Node) expr.Node { return build(g, op, args) })
	}
	if rational.MatchString(word) {
		value, ok := new(big.Rat).SetString(word)
		return ok && r.push([]expr.Node{g.Rat(value)}, 0)
	}
	match := numbered.FindStringSubmatch(word)
	if match == nil {
		return false
	}
	i, _ := strconv.Atoi(match[2])
	switch match[1] {
	case "x":
		return r.push([]expr.Node{g.Var(i)}, 0)
	case "@":
		return r.push(r.results, i)
	case "#":
		if r.atomics == nil {
			r.atomics = r.k.atomics(r.goal)
		}
		return r.push(r.atomics, i)
	case "psi":
		return i <= maxPolygamma && r.operate("n", func(args []expr.Node) expr.Node { return g.Polygamma(args[0], i) })
	case "^-":
		i = -i
	}
	return r.operate("n", func(args []expr.Node) expr.Node { return g.PowInt(args[0], i) })
}

func (r *termReader) push(from []expr.Node, i int) bool {
	if i < len(from) {
		r.stack = append(r.stack, from[i])
	}
	return i < len(from)
}

func (r *termReader) operate(kinds string, build func(args []expr.Node) expr.Node) bool {
	base := len(r.stack) - len(kinds)
	if base < 0 {
		return false
	}
	for i, a := range r.stack[base:] {
		if r.k.G.Op(a).IsCondition() != (kinds[i] == 'c') {
			return false
		}
	}
	n := build(r.stack[base:])
	// Folding constants takes time that grows faster than their length.
	if value, ok := r.k.G.RatValue(n); ok {
		words := int64(value.Num().BitLen()+value.Denom().BitLen()) / 64
		r.k.Spend(words * words)
	}
	r.stack, r.results = append(r.stack[:base], n), append(r.results, n)
	return true
}

func build(g *expr.Graph, op expr.Op, args []expr.Node) expr.Node {
	switch {
	case op.IsUnary():
		return g.Unary(op, args[0])
	case op.IsBinary():
		return g.Binary(op, args[0], args[1])
	case op.IsComparison():
		return g.Compare(op, args[0], args[1])
	}
	switch op {
	case expr.OpPi:
		return g.Pi()
	case expr.OpInf:
		return g.Inf()
	case expr.OpBetaI:
		return g.BetaI(args[0], args[1], args[2])
	case expr.OpIf:
		return g.If(args[0], args[1], args[2])
	case expr.OpNot:
		return g.Not(args[0])
	case expr.OpAnd:
		return g.And(args...)
	case expr.OpOr:
		return g.Or(args...)
	}
	return g.Bool(op == expr.OpTrue)
}
