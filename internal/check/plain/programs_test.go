package plain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// program is a generated claim, with a point of it.
type program struct {
	text string
	// point names an item of a listed set by its text, and closed by its value. The lowering takes one or the other.
	point, closed map[string]string
}

// name is what a generated expression may use. Sorts are letters, as in the grammar.
type name struct {
	text    string
	sort    byte
	params  string // the sorts of a def's parameters
	movable bool   // diff may be taken by it
}

type generator struct {
	*rand.Rand
	program
	lines  []string
	scope  []name
	length string // of every vector: 2 or d
	size   int
}

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) line(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

// visible picks a name that is not hidden and passes the test. It favours the latest.
func (g *generator) visible(test func(name) bool) (name, bool) {
	var found []name
	for i, n := range g.scope {
		if test(n) && !slices.ContainsFunc(g.scope[i+1:], func(later name) bool { return later.text == n.text }) {
			found = append(found, n)
		}
	}
	if len(found) == 0 {
		return name{}, false
	}
	return found[max(g.IntN(len(found)), g.IntN(len(found)))], true
}

func generateProgram(seed uint64) program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), length: "2", size: 2}
	g.point, g.closed = map[string]string{}, map[string]string{}
	hasVectors := g.IntN(3) == 0
	for range g.IntN(5) / 3 {
		g.definition("def", g.one("f", "g"))
	}
	g.line("claim c")
	if hasVectors && g.IntN(3) == 0 {
		g.length, g.size = "d", g.IntN(3)
		g.variable("d", 'I', fmt.Sprintf("{%d}", g.size), fmt.Sprint(g.size))
	}
	g.variable("x", 'N', g.one("reals", "reals", "[-1, 2]"), g.rational())
	if hasVectors {
		g.variable("u", 'V', strings.Replace(g.one("vector(#)", "vector(#)", "vector(#)", "vector(#, [-1, x + 1])", "ball(#, 2)"), "#", g.length, 1), g.vector())
	}
	for _, i := range g.Perm(len(extras))[:g.IntN(3)] {
		extras[i](g)
	}
	if g.IntN(8) == 0 {
		g.line("%s %s", g.one("show", "assume"), g.expr('C', 1))
		g.line("assume %s", g.expr('C', 1))
	}
	switch g.IntN(12) {
	case 0:
		g.line("show %s", g.expr('C', 2))
	case 1:
		g.line("show %s <= %s < %s", g.expr('N', 1), g.expr('N', 1), g.expr('N', 0))
	case 2:
		g.line("show %s == 1", g.derivative('N', 0))
	case 3:
		g.line("show %s == 1", g.expand("E(`NNN? ~ Bernoulli(1/2), ? ~ $E`)", 1))
	default:
		g.line("show %s %s %s", g.expr('N', []int{1, 1, 1, 2, 2, 2, 2, 3}[g.IntN(8)]), g.one("<=", "==", ">"), g.expr('N', 0))
	}
	g.prune()
	return g.program
}

// prune writes the text without the lines that declare what is never named again, as they would only take time.
func (g *generator) prune() {
	named := map[string]bool{}
	for _, line := range slices.Backward(g.lines) {
		words := strings.FieldsFunc(line, func(c rune) bool { return !unicode.IsLetter(c) && c != '\'' })
		if declares := words[0] != "claim" && words[0] != "show" && words[0] != "assume"; declares && !named[words[1]] {
			delete(g.point, words[1])
			delete(g.closed, words[1])
			continue
		}
		for _, word := range words {
			named[word] = true
		}
		g.text = line + "\n" + g.text
	}
}

// rational favours the edges of parameters, and ties.
func (g *generator) rational() string {
	return g.one("0", "0", "1", "1", "-1", "1/2", "1/2", "2", "1/3", "3/2")
}

func (g *generator) vector() string {
	entries := make([]string, g.size)
	for i := range entries {
		entries[i] = g.rational()
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

func (g *generator) variable(text string, sort byte, domain, value string) {
	g.line("for %s in %s", text, domain)
	g.point[text], g.closed[text] = value, value
	g.scope = append(g.scope, name{text: text, sort: sort, movable: sort != 'I' && sort != 'L'})
}

// listed declares a variable over a set of expressions in another one, which stands in the items as #.
func (g *generator) listed(text string, sort byte, of string, items ...string) {
	if g.point[of] == "" {
		return
	}
	pair := []string{g.one(items...), g.one(items...)}
	item := g.one(pair...)
	g.variable(text, sort, strings.ReplaceAll("{"+strings.Join(pair, ", ")+"}", "#", of), strings.ReplaceAll(item, "#", of))
	g.closed[text] = strings.ReplaceAll(item, "#", "("+g.point[of]+")")
}

// definition declares a function whose parameters may hide the names above it.
func (g *generator) definition(keyword, text string) {
	params := g.one("N", "N", "NN", "NN", "VV", "VN", "GN", "LN")
	outer, names := g.scope, make([]string, len(params))
	spellings := g.Perm(4)
	for i := range names {
		names[i] = []string{"x", "y", "a", "u"}[spellings[i]]
		g.scope = append(slices.Clip(g.scope), name{text: names[i], sort: params[i], movable: params[i] == 'N' || params[i] == 'V'})
	}
	body := g.expr('N', 1+g.IntN(2))
	if g.IntN(3) == 0 {
		body = g.derivative('N', 1)
	}
	g.line("%s %s(%s) = %s", keyword, text, strings.Join(names, ", "), body)
	g.scope = slices.Concat(outer, []name{{text: text, sort: 'D', params: params}})
}

func (g *generator) let(text string, sort byte) {
	g.line("let %s = %s", text, g.expr(sort, 1))
	g.scope = append(g.scope, name{text: text, sort: sort})
}

// extras are the lines that a claim may have before its conclusions.
var extras = []func(*generator){
	func(g *generator) {
		g.variable("y", 'N', g.one("reals", "[0, 1]", "[x, 2]", "(x - 1, inf)", "{0, 1, 2}"), g.rational())
	},
	func(g *generator) {
		g.variable("n", 'I', g.one("0..2", "0..2", "{0, 1}", "0..x + 1"), g.one("0", "1", "2"))
	},
	func(g *generator) { g.listed("z", 'N', "x", "#", "2*#", "#^2", "sqrt(#)", "sqrt(#)", "1", "abs(#)") },
	func(g *generator) { g.listed("v", 'V', "u", "#", "#", "2*#", "-#") },
	func(g *generator) { g.definition("let", "f") },
	func(g *generator) { g.definition("let", "h") },
	func(g *generator) { g.definition("let", "h'") },
	func(g *generator) { g.let("a", g.one("N", "N", "V", "L", "F", "C")[0]) },
	func(g *generator) { g.variable("p", 'L', "simplex(2)", g.one("[0, 1]", "[1/3, 2/3]", "[1, 0]")) },
	func(g *generator) {
		g.line("let b = x")
		g.scope = append(g.scope, name{text: "b", sort: 'N', movable: true})
	},
	func(g *generator) {
		if g.length == "d" {
			return
		}
		g.variable("A", 'M', g.one("matrix(2, 2)", "symmetric(2)", "psd(2)", "pd(2)"), g.one("[[2, 1], [1, 1]]", "[[1, 1], [1, 1]]", "[[0, -1], [-1, 1/2]]"))
	},
	func(g *generator) {
		sort := g.one("N", "N", "V")[0]
		start := g.expr(sort, 0)
		g.line("seq w[0] = %s", start)
		index, before := "t", "w[t - 1]"
		if g.IntN(2) == 0 {
			index, before = "t + 1", "w[t]"
		}
		outer := g.scope
		g.scope = append(slices.Clip(outer), name{text: "t", sort: 'I'}, name{text: before, sort: sort})
		g.line("seq w[%s] = %s %s %s", index, before, g.one("+", "*", "-"), g.expr(sort, 1))
		g.scope = append(outer, name{text: "w[0]", sort: sort, movable: start == "x" || start == "u"}, name{text: g.one("w[1]", "w[2]", "w[1..2][2]"), sort: sort})
	},
}
