package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// variable returns the value of a name of a for line. On first use it adds the name's
// variables, Bind steps and Binding to the problem.
func (l *lowering) variable(definition *term.Definition) value {
	s := definition.Symbol
	if v, ok := l.variables[s]; ok && v != nil {
		return v
	} else if ok {
		panic(reported{})
	}
	l.variables[s] = nil
	d := l.domain(definition.Domain, l.top)
	b := binding{l, s.Name, s.Domain, origin(s.Name+" in "+syntax.OneLine(s.Domain), s.Declared())}
	var v value
	written := problem.Binding{Name: s.Name}
	if _, ok := d.(allRandomVariables); ok {
		v, written.Value = l.randomVariable(definition)
	} else if fixed, ok := l.shape.lookup(s.Name); ok {
		v, written.Value = b.fixed(d, fixed)
		written.Name = fixed.spelledName()
	} else {
		x := b.point(d)
		v, written.Value = x, l.pattern(x)
	}
	l.out.Bindings = append(l.out.Bindings, written)
	l.variables[s] = v
	return v
}

func origin(text string, at syntax.Pos) problem.Origin {
	return problem.Origin{Text: text, Position: at.String()}
}

// binding brings in one name of a for line.
type binding struct {
	*lowering
	name   string
	at     syntax.Expr // its domain
	origin problem.Origin
}

// point brings in a number, a vector or a matrix.
func (b binding) point(d domain) array {
	switch d := d.(type) {
	case arrays:
		return b.array(d)
	case region:
		return b.pointOf(d)
	}
	return scalar(b.scalar(b.name, b.asNumbers(d, b.at, "a set holds numbers, vectors or families")))
}

// newVar adds a variable, and returns it with the condition that it lies in d.
func (b binding) newVar(name string, d numbers) (x, inside expr.Node) {
	b.spend(1)
	x = b.g.Var(len(b.out.Vars))
	b.out.Vars = append(b.out.Vars, problem.Var{Name: name, Lo: d.lo, Hi: d.hi, Ends: d.ends, Integer: d.integer, Values: d.values})
	b.whole[x] = d.integer || d.listed && every(d.values, b.isWhole)
	if !d.listed && b.isNonNegative(d.lo) {
		b.nonNegative[x] = true
	}
	// A variable is finite, so an infinite member of a set would be passed over in silence.
	finite := slicex.Map(d.values, func(v expr.Node) expr.Node {
		if b.g.IsInf(v, 1) || b.g.IsInf(v, -1) {
			panic(syntax.Errorf(b.at.Pos(), "the entries of %s are finite, so they cannot be listed with inf", b.name))
		}
		return b.g.Require(b.isFinite(v), v, "a listed entry must be finite")
	})
	return x, b.g.And(b.isDefined(finite), b.contains(d, x))
}

func (b binding) step(cond expr.Node, block problem.Block, vars []expr.Node) {
	block.Vars = slicex.Map(vars, b.g.Aux)
	if block.Kind != problem.Ball {
		block.Radius = expr.None
	}
	b.out.Steps = append(b.out.Steps, problem.Step{Kind: problem.Bind, Cond: cond, Block: block, Origin: b.origin})
}

func (b binding) scalar(name string, d numbers) expr.Node {
	x, inside := b.newVar(name, d)
	b.step(inside, problem.Block{}, []expr.Node{x})
	return x
}

// pattern says how to write an array of variables.
func (l *lowering) pattern(a array) problem.Value {
	switch {
	case a.isNumber():
		return problem.Value{Var: l.g.Aux(a.entries[0])}
	case a.isVector():
		return problem.Value{Items: slicex.Map(a.entries, func(n expr.Node) problem.Value { return l.pattern(scalar(n)) })}
	}
	return problem.Value{Items: generate(a.rows(), func(i int) problem.Value { return l.pattern(vector(a.row(i))) })}
}

func (b binding) array(d arrays) array {
	size := d.dims[0]
	if len(d.dims) == 2 {
		size *= d.dims[1]
	}
	a := array{dims: d.dims, entries: make([]expr.Node, size)}
	var vars, conds []expr.Node
	for k := range a.entries {
		entry, n := d.entry, d.dims[0]
		if d.symmetric && k%n > k/n {
			continue
		}
		if d.symmetric && k%n == k/n && d.block != problem.Free {
			entry = b.interval(b.g.Int(0), b.g.Inf(), expr.Ends{LoOpen: d.block == problem.PD})
		}
		x, inside := b.newVar(b.name+subscript(d.dims, k), entry)
		a.entries[k], vars, conds = x, append(vars, x), append(conds, inside)
		if d.symmetric {
			a.entries[k%n*n+k/n] = x
		}
		if d.byRow && len(vars) == a.cols() {
			b.block(d, vector(vars), vars, conds)
			vars, conds = nil, nil
		}
	}
	if !d.byRow {
		b.block(d, a, vars, conds)
	}
	return a
}

// block adds the Bind step of the variables vars, which make up a.
func (b binding) block(d arrays, a array, vars, conds []expr.Node) {
	if conds = append(conds, b.ties(d, a)...); d.block == problem.Simplex {
		b.knownLaw(a)
	}
	b.step(b.g.And(conds...), problem.Block{Kind: d.block, Radius: d.radius}, vars)
}

// ties are the conditions that d puts on one block, beyond those on each entry.
func (l *lowering) ties(d arrays, a array) []expr.Node {
	switch g := l.g; d.block {
	case problem.Simplex:
		return []expr.Node{g.Equal(g.Total(a.entries...), g.Int(1))}
	case problem.Ball:
		return []expr.Node{g.LessEq(g.Int(0), d.radius), g.LessEq(l.squaredNorm(a.entries), g.Square(d.radius))}
	case problem.PSD, problem.PD:
		return []expr.Node{l.definite(a, d.block == problem.PD)}
	}
	return nil
}

// fixed gives the value that the shape has chosen from d.
func (b binding) fixed(d domain, c choice) (value, problem.Value) {
	switch d := d.(type) {
	case numbers:
		n := b.g.Int(c.index)
		if inside := b.contains(d, n); b.g.Op(inside) != expr.OpTrue {
			b.step(inside, problem.Block{}, nil)
		}
		return scalar(n), problem.Value{Text: c.text}
	case choices:
		return d.items[c.index], problem.Value{Text: c.text}
	case catalogued:
		return b.object(d, c)
	case allLaws:
		return b.finiteLaw(d, c.atoms)
	}
	return b.family(c)
}
