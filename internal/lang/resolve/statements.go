package resolve

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// claim resolves a claim's names, in the order of its lines.
func (f *fileLoader) claim(tree *syntax.Claim) *Claim {
	f.advance(tree.Pos().Offset)
	c := &Claim{Tree: tree, Stmts: tree.Stmts, Universe: f.universe}
	in := newScope(f.file.scope)
	f.claimNames, f.inBound = declaredIn(tree), tree.IsBound
	f.resolver.errs = &c.faults
	defer func() { f.claimNames, f.inBound, f.resolver.errs = nil, false, &f.loader.errs }()
	var stated []*syntax.Name // in the hypotheses, the conclusions and the domains
	for i := 0; i < len(tree.Stmts); i++ {
		stmt := tree.Stmts[i]
		f.steps(c, i, in)
		c.cut(f.advance(stmt.Pos().Offset))
		c.uses = append(c.uses, f.collect(func() {
			switch stmt := stmt.(type) {
			case *syntax.For:
				stated = append(stated, f.variables(c, stmt, in)...)
			case *syntax.Let:
				f.declare(in, stmt.Name, f.definition(stmt, in))
				f.markConst(c, stmt)
			case *syntax.Seq:
				end := len(tree.Stmts)
				if next := len(c.Steps); next < len(tree.Steps) {
					end = tree.Steps[next].Below
				}
				lines := adjacentSeqs(tree.Stmts[i:end])
				f.seqs(lines, in)
				i += len(lines) - 1
			case *syntax.Assume:
				stated = append(stated, f.collect(func() { f.expr(stmt.Cond, in, NeedNone) })...)
			case *syntax.BoundLine:
				f.expr(stmt.Body, in, NeedNone)
			case *syntax.Show:
				stated = append(stated, f.collect(func() { f.expr(stmt.Cond, in, NeedNone) })...)
			}
		})...)
	}
	f.steps(c, len(tree.Stmts), in)
	c.cut(f.advance(tree.End))
	if tree.IsBound { // its witnesses name the variables of the exact models
		return c
	}
	for _, w := range tree.Witnesses {
		c.uses = append(c.uses, f.collect(func() { f.witness(w, in, stated) })...)
	}
	c.warnOfUnused(stated)
	c.warnOfHypotheses(tree.Stmts)
	c.warnOfDerivatives()
	return c
}

// variables resolves a for line, and returns the names in its domain.
func (r *resolver) variables(c *Claim, line *syntax.For, in *scope) []*syntax.Name {
	uses := r.collect(func() { r.expr(line.Domain, in, NeedNone) })
	for _, name := range line.Names {
		c.Variables = append(c.Variables, r.declare(in, name, &Symbol{Kind: Variable, Domain: line.Domain, uses: uses}))
	}
	return uses
}

func declaredIn(tree *syntax.Claim) map[string]syntax.Pos {
	declared := map[string]syntax.Pos{}
	for _, stmt := range slices.Backward(tree.Stmts) {
		switch stmt := stmt.(type) {
		case *syntax.For:
			for _, name := range stmt.Names {
				declared[name.Text] = name.Pos()
			}
		case *syntax.Let:
			declared[stmt.Name.Text] = stmt.Pos()
		case *syntax.Seq:
			declared[stmt.Name.Text] = stmt.Pos()
		}
	}
	return declared
}

func adjacentSeqs(stmts []syntax.Stmt) (lines []*syntax.Seq) {
	for _, stmt := range stmts {
		line, ok := stmt.(*syntax.Seq)
		if !ok {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func (r *resolver) markConst(c *Claim, let *syntax.Let) {
	switch {
	case !let.Const:
	case c.Const == nil:
		c.Const, c.ConstBody = let, let.Body
	default:
		r.report(syntax.Errorf(let.Pos(), "a claim has one const, and this one already has %s", c.Const.Name).
			WithHint("write let %s = ...", let.Name))
	}
}

func (r *resolver) witness(w *syntax.Witness, in *scope, stated []*syntax.Name) {
	seen := map[string]bool{}
	for i, name := range w.Names {
		if s := in.names[name.Text]; s == nil && !seen[name.Text] && quantifies(stated) {
			// It may be a point that a show ranges over, which is known once the claim is written out.
			name.Binding = &Symbol{Kind: Variable, Name: name.Text, Decl: name}
		} else if s == nil || s.Kind != Variable {
			r.report(syntax.Errorf(name.Pos(), "the witness gives a value to %s, which no for line of the claim binds", name))
		} else if name.Binding = s; seen[name.Text] {
			r.report(syntax.Errorf(name.Pos(), "the witness gives %s two values", name).WithHint("put each point on a witness line of its own"))
		}
		seen[name.Text] = true
		inner := newScope(in)
		if param := w.Params[i]; param != nil {
			r.declare(inner, param, &Symbol{Kind: Local})
		}
		r.expr(w.Values[i], inner, NeedNone)
	}
}

func quantifies(stated []*syntax.Name) bool {
	for s := range Reach(stated) {
		if s.Kind == Builtin && s.Builtin.Quantifies {
			return true
		}
	}
	return false
}
