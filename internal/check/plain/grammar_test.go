package plain_test

import (
	"slices"
	"strings"
)

// The grammar. After a $ stands the sort of an operand: a Number, a Whole number, an Index that a shape can fix, a Probability,
// a Condition, a Vector, a Matrix, a Law of numbers, a law of vectors (K), a Family, or a function of a number (G).
// $# is the length of vectors. Between two backquotes stands a binder: the sorts of its one or two variables, the
// sort of its body, and its clauses, in which ? is the next variable.
var leaves = map[byte][]string{
	'N': {"0", "1", "1", "2", "(-1)", "(1/2)", "3", "$X"},
	'I': {"0", "1", "2", "2"},
	'P': {"0", "1", "(1/2)", "(1/3)"},
	'C': {"$N < $N", "$N <= $N", "$N == $N", "$N != $N"},
	'V': {"[`IN? in 1..$#`]"},
	'M': {"[[$N, $N], [$N, $N]]", "[[1, $N], [0, 2]]", "eye(2)"},
	'L': {"Bernoulli($P)", "Bernoulli($P)", "Binomial($W, $P)", "Discrete([$N, $N], [1/4, 3/4])"},
	'K': {"iid($L, $#)"},
	'F': {"bernoulli", "rademacher", "finite_family([$N, $N], [1, 1])"},
	'G': {"abs", "sqrt", "floor", "exp"},
}

var branches = map[byte][]string{
	'N': {
		"($N + $N)", "($N - $N)", "($N*$N)", "($N*$N)", "($N/$N)", "$N^2", "(-$N)", "($N)^($I)", "($N)^($N)",
		"abs($N)", "min($N, $N)", "max($N, $N)", "$G($N)", "$G($N)", "$U($N)", "xlogy($N, $N)", "choose($N, $W)",
		"if($C, $N, $N)", "if($C, $N, $N)", "if($C, $N, inf)", "$X", "$X", "$X",
		"sum(`IN? in $I..$I`)", "sum(`NN? in 1..$N`)", "$B(`NN? in {$N, $N}`)", "$B(`IIN? in 1..$I for ? in $I..2 if $C`)",
		"$B(`NN? in 1*$V`)", "sum(`VN? in vector($#, {0, $N})`)", "sum(`VN? in support($F, $#)`)", "sum(`NN? in {$N, $N} if $C`)",
		"$V[$I]", "$V[$N]", "$R($V)", "$R($V)", "dot($V, $V)", "norm($V, $A)", "sum($V[$I..$I])", "[$N, $N][$I]",
		"sum(if(x < 1, $N, $V))", "sum(if($C, $V, $N)*$V)", "sum(if($# > 1, $N, $V)*$V)",
		"$M[$I, $I]", "$T($M)", "$M[1..2, $I][$I]", "mutual_info([[$P, 0], [1/4, 1/4]])", "($M @ [$N, $N])[1]",
		"E(`NN? ~ $L`)", "E(`NNN? ~ $L, ? ~ $L`)", "E(`NNN? ~ $L, ? ~ $E`)", "E(`NNN? ~ Bernoulli($P), ? ~ $E`)", "Var(`NN? ~ $L`)", "E(`VN? ~ $K`)",
		"Pr(`NC? ~ $L`)", "Pr(`NNC? ~ $L, ? ~ $E`)",
		"pdf($L, $N)", "cdf($L, $N)", "entropy($L)", "$D($L, $L)", "$D($K, $K)", "lsd($L, $L, $L)", "renyi($A, $L, $L)",
		"psi($F, $N)", "grad_psi($F, $N)", "hess_psi($F, $N)", "logpdf($Q, $N)", "$Z",
	},
	'I': {"($I + 1)", "($I - 1)", "$#"},
	'P': {"$N", "($N/2)", "(1 - $P)"},
	'C': {
		"($C and $C)", "($C or $C)", "($C implies $C)", "(not $C)", "$N < $N", "$N <= $N <= $N", "$N == $N", "$V == $V",
		"$N in [$N, $N)", "$N in $N..$N", "$N in {$N, $N}", "all(`IC? in 1..$I`)", "any(`NC? in {$N, $N}`)", "if($C, $C, $C)",
		"is_psd($M)", "$V != $V", "all(`NC? in {$N, $N} if $C`)",
	},
	'V': {
		"($V + $V)", "($N*$V)", "($V*$V)", "($V/$N)", "abs($V)", "cumsum($V)", "sort($V)", "normalize($V)", "max($V, $N)", "softmax($V)", "xlogy($V, $V)",
		"if($C, $V, $V)", "[`NN? in 1*$V`]", "(0*$V + sum(`IV? in 1..$I`))", "E(`NV? ~ $L`)",
	},
	'M': {"($M + $M)", "($M @ $M)", "($N*$M)", "transpose($M)", "inv($M)", "outer([$N, 1], [$N, $N])", "diag([$N, $N])", "if($C, $M, $M)"},
	'L': {
		"Bernoulli($P)", "Binomial($W, $P)", "Discrete([$N, $N], [$P, $P])", "Discrete([$N, $N], [x, 1 - x])", "[x, 1 - x]",
		"mix($P, $L, $L)", "$F($N)", "normalize([$N, $N])",
	},
	'K': {"iid($L, $#)", "Bernoulli($V)", "mix($P, $K, $K)", "$F($V)"},
	'F': {"binomial($W)", "finite_family([$N, $N], [1, $N])", "finite_family([$N, $N, 1], [1, 2, 1])"},
}

// words are choices that take no step of depth. E is a law at the edge of its range, and X may be infinite or undefined.
// Z has what is dear to enclose, so it is diluted.
var words = map[byte][]string{
	'W': {"$I", "$N", "($N - 1)"},
	'E': {"$L", "Binomial($N - 1, $P)", "Discrete([$N, $N], [$N/2, $N/2])", "Bernoulli($N - $N)", "mix($N, $L, $L)"},
	'X': {"(1/$N)", "log($N)", "(-log($N))", "sqrt($N - 1)", "(0*log($N))", "min(1/$N, $N)", "exp(-1/$N^2)"},
	'U': {"log", "sqrt", "sign", "floor", "ceil", "exp", "tanh", "sigmoid", "softplus", "log1p", "sin", "atanh", "gamma", "normcdf", "acosh", "asin",
		"expm1", "log2", "cosh", "sinh", "asinh", "cos", "tan", "acos", "atan", "erf", "erfc", "normpdf", "lgamma", "digamma", "factorial", "lambertw"},
	'B': {"sum", "prod", "mean", "min", "max", "sup", "inf"},
	'R': {"sum", "prod", "mean", "min", "max", "norm", "norm1", "norminf", "len", "logsumexp"},
	'T': {"det", "trace", "sum", "frobenius", "logdet", "max"},
	'D': {"kl", "tv", "hellinger2", "chi2", "lecam"},
	'A': {"0", "1/2", "1", "2", "inf", "$N"},
	'Q': {"Normal($N, 1)", "Normal($N, $N)", "Laplace($N, $N)", "Uniform($N, $N)", "Poisson($N)", "Gamma($N, $N)", "Beta($N, $N)", "gaussian($N)", "geometric($N)"},
	'Z': append(slices.Repeat([]string{"pdf($Q, $N)"}, 120),
		"smoothness(finite_family([$N, $N], [1, $N]))", "eig($M)[1]", "opnorm($M)", "expm($M)[1, 2]", "sqrtm($M)[1, 1]",
		"E(`NN? ~ $Q`)", "Pr(`NC? ~ $Q`)", "integral(`NN? in [$N, $N]`)", "$D($Q, $Q)"),
}

func (g *generator) expr(sort byte, depth int) string {
	if choices := words[sort]; choices != nil {
		return g.expand(g.one(choices...), depth)
	}
	if sort == 'N' && depth > 0 && g.IntN(3) == 0 {
		if def, ok := g.visible(func(n name) bool { return n.sort == 'D' }); ok {
			return g.call(def, depth-1)
		}
	}
	if (sort == 'N' || sort == 'V') && depth > 0 && g.IntN(8) == 0 {
		return g.derivative(sort, depth-1)
	}
	if depth > 0 && branches[sort] != nil && g.IntN(6) > 0 {
		return g.expand(g.one(branches[sort]...), depth-1)
	}
	n, ok := g.visible(func(n name) bool {
		return n.sort == sort || n.sort == 'I' && sort == 'N' || n.sort == 'N' && sort == 'P' || n.params == "N" && sort == 'G'
	})
	if ok && g.IntN(4) > 0 {
		return n.text
	}
	return g.expand(g.one(leaves[sort]...), 0)
}

// call often repeats an argument.
func (g *generator) call(def name, depth int) string {
	args := make([]string, len(def.params))
	for i := range args {
		if args[i] = g.expr(def.params[i], depth/2); i > 0 && def.params[i] == def.params[0] && g.IntN(2) == 0 {
			args[i] = args[0]
		}
	}
	return def.text + "(" + strings.Join(args, ", ") + ")"
}

// scopedNumber names a number, which may have been computed from the one that diff moves.
func (g *generator) scopedNumber() string {
	n, _ := g.visible(func(n name) bool { return n.sort == 'N' })
	return n.text
}

// derivative is by a number or an entry, or for a vector also a gradient.
func (g *generator) derivative(sort byte, depth int) string {
	by, ok := g.visible(func(n name) bool { return n.movable })
	if !ok {
		return g.expr(sort, 0)
	}
	entry, others := by.text, g.expr('N', depth)
	switch by.sort {
	case 'N':
		others = g.one(others, others, g.scopedNumber())
	case 'V':
		entry += g.one("[1]", "[2]")
		others = g.one(others, "dot("+by.text+", "+g.expr('V', 0)+")")
	case 'M':
		entry += g.one("[1, 1]", "[1, 2]")
		others = g.one(others, "det("+by.text+")")
	}
	of := entry + g.one("*", "*", " + ") + others
	switch {
	case sort == 'V' && by.sort == 'V':
		return "diff(" + of + ", " + by.text + ")"
	case sort == 'V':
		return "diff((" + of + ")*" + g.expr('V', 0) + ", " + entry + ")"
	case g.IntN(12) == 0:
		return "diff([" + of + ", 1], [" + entry + "])[1, 1]"
	}
	return "diff(" + of + ", " + entry + ")"
}

func (g *generator) expand(pattern string, depth int) string {
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '`':
			binder, _, _ := strings.Cut(pattern[i+1:], "`")
			text.WriteString(g.binder(binder, depth))
			i += len(binder) + 1
		case c != '$':
			text.WriteByte(c)
		case pattern[i+1] == '#':
			text.WriteString(g.length)
			i++
		default:
			// Most operands are leaves, so that a program can be deep and yet small.
			text.WriteString(g.expr(pattern[i+1], depth*min(1, g.IntN(3))))
			i++
		}
	}
	return text.String()
}

// binder writes a body and its clauses. Each variable may hide a name, and is seen by what follows its domain.
func (g *generator) binder(pattern string, depth int) string {
	outer, parts := g.scope, strings.Split(pattern, "?")
	defer func() { g.scope = outer }()
	sorts, clauses := parts[0], " for "
	for i, part := range parts[1:] {
		text := g.one("i", "k", "y", "u")
		domain, filter, filtered := strings.Cut(part, " if ")
		clauses += text + g.expand(domain, depth)
		g.scope = append(slices.Clip(g.scope), name{text: text, sort: sorts[i], movable: sorts[i] != 'I'})
		if filtered {
			clauses += " if " + g.expand(filter, 0)
		}
	}
	return g.expr(sorts[len(sorts)-1], depth) + clauses
}
