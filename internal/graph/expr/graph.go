// Package expr is the hash-consed graph of scalar operations that every claim becomes.
//
// Values are extended reals, and undefinedness travels as a value. The builders
// simplify only where both the value and the undefinedness stay the same for all
// real values of the variables: x/x stays, since x may be 0.
package expr

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

// MaxNodes bounds the size of a graph. A builder that would pass it panics with
// a *LimitError, which Guard turns into an error.
const MaxNodes = 1_000_000

// Node names an expression of one Graph. Equal structure gives equal Nodes, and
// a node is greater than its arguments.
type Node int32

// None is no node.
const None Node = -1

// Graph holds expressions. It only grows. Reading is safe from several goroutines;
// building is not.
type Graph struct {
	nodes   []node
	index   map[key]Node
	rats    []*big.Rat
	reasons []string
	fresh   int32
	done    <-chan struct{}
	// short leaves arithmetic on long rationals unfolded.
	short bool
}

type node struct {
	op     Op
	ends   Ends
	traits traits
	aux    int32
	depth  int32  // the greatest level of a fold at or below this node
	uses   uint64 // a filter of the leaves below: see leafBit
	args   []Node
}

type key struct {
	op   Op
	ends Ends
	aux  int32
	args [3]Node
	rest string
}

// New returns an empty graph.
func New() *Graph { return &Graph{index: map[key]Node{}} }

// NewShort returns an empty graph that folds only short rationals. The rest stay operations, with the same values.
func NewShort() *Graph { return &Graph{index: map[key]Node{}, short: true} }

// Clone returns a copy in which every Node of g means the same.
func (g *Graph) Clone() *Graph {
	return &Graph{
		nodes: slices.Clip(g.nodes), index: maps.Clone(g.index),
		rats: slices.Clip(g.rats), reasons: slices.Clip(g.reasons), fresh: g.fresh,
	}
}

// StopWhen makes every builder panic with a *LimitError once done is closed, until release is called.
func (g *Graph) StopWhen(done <-chan struct{}) (release func()) {
	before := g.done
	g.done = done
	return func() { g.done = before }
}

func (g *Graph) checkStop() {
	select {
	case <-g.done:
		panic(&LimitError{stopped: true})
	default:
	}
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Op is the operation at n.
func (g *Graph) Op(n Node) Op { return g.nodes[n].op }

// Args are the arguments of n, which the caller must not change. To look inside
// a fold's body, use Open.
func (g *Graph) Args(n Node) []Node { return g.nodes[n].args }

// Arg is argument i of n.
func (g *Graph) Arg(n Node, i int) Node { return g.nodes[n].args[i] }

// Aux is the integer that some operations carry: see Op.
func (g *Graph) Aux(n Node) int { return int(g.nodes[n].aux) }

// Ends are the ends of an OpSup node.
func (g *Graph) Ends(n Node) Ends { return g.nodes[n].ends }

// Reason says why an OpUndefined node has no value.
func (g *Graph) Reason(n Node) string { return g.reasons[g.nodes[n].aux] }

// RatValue returns the value of a rational constant, which the caller must not change.
func (g *Graph) RatValue(n Node) (*big.Rat, bool) {
	if g.nodes[n].op != OpRat {
		return nil, false
	}
	return g.rats[g.nodes[n].aux], true
}

// IntValue returns the value of an integer constant that fits an int64.
func (g *Graph) IntValue(n Node) (int64, bool) {
	r, ok := g.RatValue(n)
	if !ok || !r.IsInt() || !r.Num().IsInt64() {
		return 0, false
	}
	return r.Num().Int64(), true
}

// IsInt reports whether n is the constant k.
func (g *Graph) IsInt(n Node, k int64) bool {
	v, ok := g.IntValue(n)
	return ok && v == k
}

// IsInf reports whether n is the constant +inf (sign > 0) or -inf (sign < 0).
func (g *Graph) IsInf(n Node, sign int) bool {
	if sign < 0 {
		return g.Op(n) == OpNeg && g.Op(g.Arg(n, 0)) == OpInf
	}
	return g.Op(n) == OpInf
}

// Rat is a rational constant. The graph keeps r, so the caller must not change it.
func (g *Graph) Rat(r *big.Rat) Node {
	g.checkStop()
	text := append(r.Num().Append(nil, 32), '/')
	k := key{op: OpRat, rest: string(r.Denom().Append(text, 32))}
	if n, ok := g.index[k]; ok {
		return n
	}
	g.rats = append(g.rats, r)
	return g.add(k, node{op: OpRat, aux: int32(len(g.rats) - 1)})
}

// Int is an integer constant.
func (g *Graph) Int(k int64) Node { return g.Rat(new(big.Rat).SetInt64(k)) }

// Frac is the constant p/q, for q != 0.
func (g *Graph) Frac(p, q int64) Node { return g.Rat(big.NewRat(p, q)) }

// Pi is the constant pi.
func (g *Graph) Pi() Node { return g.intern(OpPi, 0, Ends{}) }

// E is the constant e.
func (g *Graph) E() Node { return g.Exp(g.Int(1)) }

// Inf is +inf.
func (g *Graph) Inf() Node { return g.intern(OpInf, 0, Ends{}) }

// NegInf is -inf.
func (g *Graph) NegInf() Node { return g.Neg(g.Inf()) }

// Bool is a constant condition.
func (g *Graph) Bool(holds bool) Node {
	if holds {
		return g.intern(OpTrue, 0, Ends{})
	}
	return g.intern(OpFalse, 0, Ends{})
}

// Undefined has no value. The reason is in the user's words: "sigma must be positive".
func (g *Graph) Undefined(reason string) Node {
	k := key{op: OpUndefined, rest: reason}
	if n, ok := g.index[k]; ok {
		return n
	}
	g.reasons = append(g.reasons, reason)
	return g.add(k, node{op: OpUndefined, aux: int32(len(g.reasons) - 1)})
}

// Var is the variable numbered i. It stands for a finite real.
func (g *Graph) Var(i int) Node { return g.intern(OpVar, int32(i), Ends{}) }

// FindVar is Var(i) if the graph has it, or else None. It only reads the graph.
func (g *Graph) FindVar(i int) Node {
	if n, ok := g.index[key{op: OpVar, aux: int32(i)}]; ok {
		return n
	}
	return None
}

// Fresh is a new placeholder for a finite real, to be substituted later.
func (g *Graph) Fresh() Node {
	g.fresh--
	return g.intern(OpBound, g.fresh, Ends{})
}

func (g *Graph) intern(op Op, aux int32, ends Ends, args ...Node) Node {
	g.checkStop()
	k := key{op: op, ends: ends, aux: aux}
	if rest := args[copy(k.args[:], args):]; len(rest) > 0 {
		var packed []byte
		for _, a := range rest {
			packed = binary.LittleEndian.AppendUint32(packed, uint32(a))
		}
		k.rest = string(packed)
	}
	if n, ok := g.index[k]; ok {
		return n
	}
	return g.add(k, node{op: op, aux: aux, ends: ends, args: slices.Clone(args)})
}

func (g *Graph) add(k key, n node) Node {
	if len(g.nodes) >= MaxNodes {
		panic(&LimitError{})
	}
	n.uses = leafBit(n.op, n.aux)
	for _, a := range n.args {
		n.uses |= g.nodes[a].uses
		n.depth = max(n.depth, g.nodes[a].depth)
	}
	if n.op.IsFold() {
		n.depth = max(n.depth, n.aux)
	}
	n.traits = g.inferTraits(&n)
	g.nodes = append(g.nodes, n)
	g.index[k] = Node(len(g.nodes) - 1)
	return Node(len(g.nodes) - 1)
}

// LimitError says that a graph passed MaxNodes, or was stopped.
type LimitError struct{ stopped bool }

func (e *LimitError) Error() string {
	if e.stopped {
		return "the work was interrupted"
	}
	return fmt.Sprintf("the formula passes the limit of %d operations", MaxNodes)
}

// Guard runs a function that builds, and returns a *LimitError if the graph grew too large.
func Guard(build func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *LimitError:
			err = r
		default:
			panic(r)
		}
	}()
	build()
	return nil
}
