package mathml

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// A setter typesets the expressions of one file.
type setter struct {
	// declared holds the file's own names, which are never set as the builtins that they shadow.
	declared map[string]bool
	// spellings counts the declared names that would look alike, as gamma and γ do.
	spellings map[markup]int
}

func newSetter(file *syntax.File, claim *syntax.Claim) setter {
	t := setter{map[string]bool{}, map[markup]int{}}
	for _, def := range file.Defs {
		t.declareIn(def)
	}
	for _, family := range file.Families {
		t.declare(family.Name)
	}
	for _, stmt := range claim.Stmts {
		t.declareIn(stmt)
	}
	return t
}

func (t setter) declare(names ...*syntax.Name) {
	for _, name := range names {
		if !t.declared[name.Text] {
			t.declared[name.Text] = true
			t.spellings[ornate(name.Text)]++
		}
	}
}

func (t setter) declareIn(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.For:
		t.declare(node.Names...)
		t.declareIn(node.Domain)
	case *syntax.Let:
		t.declare(node.Name)
		t.declare(node.Params...)
		t.declareIn(node.Body)
	case *syntax.Seq:
		t.declare(node.Name)
		t.declareIn(node.Body)
	case *syntax.Assume:
		t.declareIn(node.Cond)
	case *syntax.BoundLine:
		if node.Word == "term" && node.Name != nil {
			t.declare(node.Name)
		}
		if node.Body != nil {
			t.declareIn(node.Body)
		}
	case *syntax.Show:
		t.declareIn(node.Cond)
	case syntax.Expr:
		if comprehension, ok := node.(*syntax.Comprehension); ok {
			for _, clause := range comprehension.Clauses {
				t.declare(clause.Names...)
			}
		}
		for _, child := range syntax.Children(node) {
			t.declareIn(child)
		}
	}
}

var constants = map[string]markup{
	"e": upright("e"), "pi": mi("π"), "inf": upright("∞"), "reals": upright("ℝ"),
	"families": words("exponential families"), "smooth_families": words("smooth exponential families"),
	"random_variables": words("random variables"),
}

func (t setter) name(text string) markup {
	constant, isConstant := constants[text]
	switch {
	case isConstant && !t.declared[text]:
		return constant
	case t.spellings[ornate(text)] > 1:
		return mi(text)
	}
	return ornate(text)
}

func (t setter) names(names []*syntax.Name) markup {
	return join(names, mo(","), func(n *syntax.Name) markup { return t.name(n.Text) })
}

var greek = func() map[string]string {
	letters := map[string]string{"eps": "ε"}
	for i, name := range strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho - sigma tau upsilon phi chi psi omega") {
		letters[name] = string('α' + rune(i))
	}
	for _, name := range strings.Fields("Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega") {
		letters[name] = strings.ToUpper(letters[strings.ToLower(name)])
	}
	return letters
}()

// A name is a stem, perhaps a subscript (x_max, c2 or tA), and primes.
var nameParts = regexp.MustCompile(`^(?:([^_']+)_([^']+)|(\pL+)([0-9]+)|(\p{Ll})(\p{Lu})|([^']+))('*)$`)

// letter sets a stem that is one letter, or the name of a Greek one.
func letter(stem string) (m markup, ok bool) {
	if spelled, isGreek := greek[stem]; isGreek {
		stem = spelled
	}
	first, size := utf8.DecodeRuneInString(stem)
	if size == len(stem) && unicode.Is(unicode.Greek, first) && unicode.IsUpper(first) {
		return upright(stem), true
	}
	return mi(stem), size == len(stem)
}

func splitName(text string) (stem, subscript, primes string) {
	p := nameParts.FindStringSubmatch(text)
	if p == nil {
		return text, "", ""
	}
	return p[1] + p[3] + p[5] + p[7], p[2] + p[4] + p[6], p[8]
}

// isWord reports whether a name is set as several letters, so that a product needs a dot beside it.
func (t setter) isWord(text string) bool {
	stem, _, _ := splitName(text)
	_, isLetter := letter(stem)
	return text != "inf" && !isLetter || t.spellings[ornate(text)] > 1
}

// ornate sets a name with its Greek letter, subscript and primes.
func ornate(text string) markup {
	stem, subscript, primes := splitName(text)
	base, isLetter := letter(stem)
	if !isLetter {
		base, subscript = mi(strings.TrimSuffix(text, primes)), ""
	}
	below, _ := letter(subscript)
	if strings.Trim(subscript, "0123456789") == "" {
		below = mn(subscript)
	}
	// The prime's glyph is raised already.
	if primes != "" {
		base = row(base + tight(strings.Repeat("′", len(primes))))
	}
	if subscript != "" {
		return tag("msub", base, below)
	}
	return base
}
