package mathml

import "github.com/lemmacheck/lemmacheck/internal/lang/syntax"

// symbols are the builtins that are called by another sign than their name.
var symbols = map[string]markup{
	"gamma": upright("Γ"), "normcdf": upright("Φ"), "normpdf": mi("φ"), "lambertw": mi("W"), "trace": mi("tr"),
	"tv": mi("TV"), "lsd": mi("LSD"), "entropy": mi("H"), "mutual_info": mi("I"), "sign": mi("sgn"),
	"hellinger2": tag("msup", upright("H"), mn("2")), "log2": tag("msub", mi("log"), mn("2")), "log10": tag("msub", mi("log"), mn("10")),
	"grad_psi": upright("∇") + mi("ψ"), "lgamma": mi("log") + thinSpace + upright("Γ"),
}

// fences are the builtins of one argument that are written around it, perhaps with a subscript.
var fences = map[string]struct {
	open, closing string
	subscript     markup
}{
	"abs": {"|", "|", ""}, "floor": {"⌊", "⌋", ""}, "ceil": {"⌈", "⌉", ""}, "norm": {"‖", "‖", ""},
	"norm1": {"‖", "‖", mn("1")}, "norminf": {"‖", "‖", upright("∞")}, "opnorm": {"‖", "‖", mi("op")}, "frobenius": {"‖", "‖", upright("F")},
}

func (t setter) call(e *syntax.Call) term {
	head := t.term(e.Fun).upTo(closed)
	if name, ok := e.Fun.(*syntax.Name); ok && !t.declared[name.Text] {
		if x, ok := t.dependence(name.Text, e.Args); ok {
			return x
		}
		if x, ok := t.builtin(name.Text, e.Args); ok {
			return x
		}
		if symbol, ok := symbols[name.Text]; ok {
			head = symbol
		} else if name.Text != "psi" {
			head = mi(name.Text)
		}
	}
	var arguments markup
	for i, group := range e.Groups() {
		if arguments += t.list(group); i < len(e.Separators) {
			arguments += map[syntax.Sign]markup{syntax.Between: mo(";"), syntax.Given: mo("∣")}[e.Separators[i].Sign]
		}
	}
	return applied(head, arguments)
}

// dependence sets a Markov chain with arrows, and the independence of two variables with its sign.
func (t setter) dependence(name string, args []syntax.Expr) (term, bool) {
	switch {
	case name == "markov":
		return term{row(join(args, mo("→"), t.bare)), loose}, true
	case name == "independent" && len(args) == 2:
		return term{row(join(args, mo("⟂"), t.bare)), loose}, true
	}
	return term{}, false
}

func applied(head, arguments markup) term {
	return term{row(head + fence("(", arguments, ")")), closed}
}

// builtin sets the calls that have a notation of their own.
func (t setter) builtin(name string, args []syntax.Expr) (term, bool) {
	switch len(args) {
	case 1:
		if over, ok := args[0].(*syntax.Comprehension); ok && !over.Bracketed {
			return t.binder(name, over)
		}
		return t.ofOne(name, syntax.Unparen(args[0]))
	case 2:
		return t.ofTwo(name, args[0], args[1])
	case 3:
		switch name {
		case "if":
			return term{row(mo("{") + `<mtable class="cases">` + t.cases(args) + "</mtable>"), reaching}, true
		case "renyi":
			return t.divergence(tag("msub", mi("D"), t.bare(args[0])), args[1], args[2]), true
		}
	}
	return term{}, false
}

func (t setter) ofOne(name string, arg syntax.Expr) (term, bool) {
	if f, ok := fences[name]; ok && f.subscript == "" {
		return term{fence(f.open, t.bare(arg), f.closing), closed}, true
	} else if ok {
		return term{tag("msub", fence(f.open, t.bare(arg), f.closing), f.subscript), closed}, true
	}
	switch name {
	case "sqrt":
		return term{tag("msqrt", t.bare(arg)), stacked}, true
	case "exp":
		return t.exponential(t.bare(arg)), true
	case "expm1":
		return term{t.exponential(t.bare(arg)).markup + mo("−") + mn("1"), loose}.bracketed(), true
	case "log1p":
		if sign, ok := arg.(*syntax.Unary); ok && sign.Op == syntax.Sub {
			return applied(mi("log"), mn("1")+mo("−")+t.term(sign.X).upTo(reaching)), true
		}
		return applied(mi("log"), mn("1")+mo("+")+t.term(arg).upTo(reaching)), true
	case "factorial":
		return term{t.term(arg).upTo(closed) + tight("!"), stacked}, true
	case "transpose":
		return term{tag("msup", t.term(arg).upTo(closed), upright("⊤")), stacked}, true
	case "inv":
		return term{tag("msup", t.term(arg).upTo(closed), mn("−1")), stacked}, true
	case "vector":
		return term{tag("msup", upright("ℝ"), t.bare(arg)), stacked}, true
	}
	return term{}, false
}

// exponential raises e only to a power that stays legible.
func (t setter) exponential(power markup) term {
	if t.declared["e"] || power.isTall() || power.has("<msup", "<msqrt", "(") {
		return applied(mi("exp"), power)
	}
	return term{tag("msup", upright("e"), power), stacked}
}

func (t setter) ofTwo(name string, a, b syntax.Expr) (term, bool) {
	switch name {
	case "kl":
		return t.divergence(mi("KL"), a, b), true
	case "chi2":
		return t.divergence(tag("msup", mi("χ"), mn("2")), a, b), true
	case "norm":
		return term{tag("msub", fence("‖", t.bare(a), "‖"), t.bare(b)), closed}, true
	case "dot":
		return term{fence("⟨", t.list([]syntax.Expr{a, b}), "⟩"), closed}, true
	case "choose":
		return term{fence("(", `<mfrac linethickness="0">`+row(t.bare(a))+row(t.bare(b))+"</mfrac>", ")"), closed}, true
	case "xlogy":
		return term{t.term(a).upTo(product) + thinSpace + applied(mi("log"), t.bare(b)).markup, product}, true
	case "diff":
		return term{tag("mfrac", mi("∂"), mi("∂")+t.bare(b)) + thinSpace + t.term(a).upTo(closed), reaching}, true
	case "vector":
		return term{tag("msup", t.domain(b), t.bare(a)), stacked}, true
	case "matrix":
		return term{tag("msup", upright("ℝ"), t.term(a).upTo(product)+mo("×")+t.term(b).upTo(product)), stacked}, true
	}
	return term{}, false
}

func (t setter) divergence(sign markup, p, q syntax.Expr) term {
	return applied(sign, t.bare(p)+thinSpace+tight("‖")+thinSpace+t.bare(q))
}

// cases sets if(a, x, if(b, y, z)) as one list.
func (t setter) cases(args []syntax.Expr) markup {
	first := "<mtr>" + tag("mtd", t.bare(args[1])) + tag("mtd", words("if ")+t.bare(args[0])) + "</mtr>"
	if next, ok := syntax.Unparen(args[2]).(*syntax.Call); ok && next.Fun.String() == "if" && len(next.Args) == 3 {
		return first + t.cases(next.Args)
	}
	return first + "<mtr>" + tag("mtd", t.bare(args[2])) + tag("mtd", words("otherwise")) + "</mtr>"
}

var extrema = []string{"min", "max", "sup", "inf"}

func (t setter) binder(name string, over *syntax.Comprehension) (term, bool) {
	body := t.term(syntax.Unparen(over.Body))
	switch name {
	case "sum", "prod":
		sign := mo(map[string]string{"sum": "∑", "prod": "∏"}[name])
		return term{join(over.Clauses, "", func(c *syntax.Clause) markup { return t.limits(sign, c) }) + body.upTo(reaching), reaching}, true
	case "min", "max", "sup", "inf":
		return term{tag("munder", mi(name), t.clauses(over.Clauses)) + thinSpace + body.upTo(reaching), reaching}, true
	case "all", "any":
		sign := upright(map[string]string{"all": "∀", "any": "∃"}[name])
		return term{sign + t.clauses(over.Clauses) + mo(":") + body.markup, loose}.bracketed(), true
	case "E", "Var", "Pr":
		sign := map[string]markup{"E": upright("𝔼"), "Var": mi("Var"), "Pr": mi("Pr")}[name]
		return term{tag("msub", sign, t.clauses(over.Clauses)) + fence("[", body.markup, "]"), stacked}, true
	case "integral":
		m := body.upTo(product)
		for i := len(over.Clauses) - 1; i >= 0; i-- {
			c := over.Clauses[i]
			sign := tag("msub", mo("∫"), t.clauses(over.Clauses[i:i+1]))
			if ends := endsOf(c.Domain); ends != nil && c.Filter == nil && len(c.Names) == 1 {
				sign = "<msubsup>" + mo("∫") + row(t.bare(ends[0])) + row(t.bare(ends[1])) + "</msubsup>"
			}
			m = sign + m + join(c.Names, "", func(n *syntax.Name) markup { return thinSpace + upright("d") + t.name(n.Text) })
		}
		return term{m, reaching}, true
	}
	return term{applied(mi(name), body.markup+words(" for ")+t.clauses(over.Clauses)).markup, closed}, true
}

func endsOf(domain syntax.Expr) []syntax.Expr {
	switch domain := domain.(type) {
	case *syntax.Interval:
		return []syntax.Expr{domain.Lo, domain.Hi}
	case *syntax.List:
		if len(domain.Items) == 2 {
			return domain.Items
		}
	}
	return nil
}

func (t setter) limits(sign markup, c *syntax.Clause) markup {
	if span, ok := c.Domain.(*syntax.Binary); ok && span.Op == syntax.Through && c.Filter == nil {
		return "<munderover>" + sign + row(t.names(c.Names)+mo("=")+t.bare(span.X)) + row(t.bare(span.Y)) + "</munderover>"
	}
	return "<munder>" + sign + row(t.clauses([]*syntax.Clause{c})) + "</munder>"
}
