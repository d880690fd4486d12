package tex

import (
	"encoding/xml"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
)

// Formulas are translated from MathML, so that the page and the paper share one notation.
type element struct {
	XMLName   xml.Name
	Variant   string    `xml:"mathvariant,attr"`
	Stretchy  string    `xml:"stretchy,attr"`
	Tight     string    `xml:"lspace,attr"`
	Thickness string    `xml:"linethickness,attr"`
	Class     string    `xml:"class,attr"`
	Text      string    `xml:",chardata"`
	Children  []element `xml:",any"`
}

func (e element) is(names ...string) bool { return slices.Contains(names, e.XMLName.Local) }

// core is the element without the rows that hold nothing else.
func (e element) core() element {
	for e.is("mrow") && len(e.Children) == 1 {
		e = e.Children[0]
	}
	return e
}

func (e element) isFence() bool {
	return e.is("mrow") && len(e.Children) == 3 && e.Children[1].is("mrow") && e.Children[0].isBracket() && e.Children[2].isBracket()
}

func (e element) isBracket() bool { return e.is("mo") && e.Stretchy != "" && e.Tight == "" }

func (e element) holds(name string) bool {
	return e.is(name) || slices.ContainsFunc(e.Children, func(child element) bool { return child.holds(name) })
}

// width is about how many characters wide the element is set.
func (e element) width() int {
	width := utf8.RuneCountInString(e.Text)
	for _, child := range e.Children {
		if e.is("mfrac", "mtable", "munder", "munderover") {
			width = max(width, child.width())
		} else {
			width += child.width()
		}
	}
	return width
}

func (e element) depth() (depth int) {
	for _, child := range e.Children {
		depth = max(depth, child.depth())
	}
	return depth + 1
}

// Piece is a part of a formula, after which a line may break.
type Piece struct {
	TeX   string
	Width int // in characters, roughly
}

// The limits keep well within TeX's 255 nested groups and its widest box, and within what can be read once it is scaled to fit.
const (
	deepest     = 100
	widestPiece = 1000
	widestBox   = 200
	narrowBox   = 40 // it fits any line
)

// Math translates a formula, for display or for a line of text. It reports false for one that is too large to set.
func (d Dialect) Math(f mathml.Formula, display bool) (pieces []Piece, ok bool) {
	t := translator{dialect: d, display: display}
	for _, markup := range f {
		var e element
		if xml.Unmarshal([]byte(markup), &e) != nil || e.depth() > deepest || e.width() > widestPiece {
			return nil, false
		}
		pieces = append(pieces, Piece{t.element(e, d == Web), e.width()})
	}
	return pieces, !t.tooWide
}

type translator struct {
	dialect          Dialect
	display, tooWide bool
}

// element is boxed inside a fraction, a root or a script, where TeX breaks no line.
// Elsewhere it has no braces and no \left, either of which would forbid a break.
func (t *translator) element(e element, boxed bool) string {
	part := func(i int) string { return "{" + t.element(e.Children[i], true) + "}" }
	switch {
	case e.is("mi"):
		return t.identifier(e)
	case e.is("mn"):
		return t.characters(e.Text)
	case e.is("mo"):
		return t.operator(e, boxed)
	case e.is("mtext"):
		return `\textrm{` + strings.ReplaceAll(e.Text, "\u00a0", " ") + "}"
	case e.is("mspace"):
		return `\,`
	case e.is("mfrac") && e.Thickness == "0":
		return t.box(e, boxed, "{"+part(0)+`\atop`+part(1)+"}")
	case e.is("mfrac"):
		return t.box(e, boxed, `\frac`+part(0)+part(1))
	case e.is("msqrt"):
		return t.box(e, boxed, `\sqrt`+part(0))
	case e.is("msub", "munder"):
		return t.base(e, boxed) + "_" + t.script(e.Children[1])
	case e.is("msup"):
		return t.base(e, boxed) + "^" + t.script(e.Children[1])
	case e.is("msubsup", "munderover"):
		return t.base(e, boxed) + "_" + t.script(e.Children[1]) + "^" + t.script(e.Children[2])
	case e.is("mtable"):
		return t.table(e)
	case e.isFence():
		return t.fence(e, boxed)
	case len(e.Children) == 2 && e.Children[1].Class == "cases":
		return t.box(e, boxed, `\left\{`+t.table(e.Children[1])+`\right.`)
	}
	var parts []string
	for _, child := range e.Children {
		parts = append(parts, t.element(child, boxed))
	}
	return strings.Join(parts, " ")
}

func (t *translator) script(e element) string {
	t.tooWide = t.tooWide || t.dialect == LaTeX && e.width() > widestBox
	return "{" + t.element(e, true) + "}"
}

// box scales what cannot be broken, if it turns out wider than a line.
func (t *translator) box(e element, boxed bool, content string) string {
	if boxed || e.width() <= narrowBox {
		return content
	}
	t.tooWide = t.tooWide || e.width() > widestBox
	return `\lcfit{` + content + "}"
}

// base is what a script stands on. It has braces unless it is one sign, or ends in a bracket.
func (t *translator) base(scripted element, boxed bool) string {
	switch e := scripted.Children[0].core(); {
	case scripted.is("munder") && e.is("mi"):
		return `\mathop{` + t.identifier(e) + "}"
	case e.is("mi", "mn", "mo") && utf8.RuneCountInString(e.Text) == 1, e.isFence():
		return t.element(e, boxed)
	case scripted.is("msub") && len(e.Children) == 2 && e.Children[0].is("mi") && strings.HasPrefix(e.Children[1].Text, "′"):
		return t.element(e.Children[0], boxed) + strings.Repeat("'", e.Children[1].width())
	case scripted.is("msup") && e.is("msub") && e.Children[0].core().is("mi"):
		return t.element(e, boxed)
	default:
		return t.box(e, boxed, "{"+t.element(e, true)+"}")
	}
}

func (t *translator) fence(e element, boxed bool) string {
	open, closing := t.characters(e.Children[0].Text), t.characters(e.Children[2].Text)
	tall := e.Children[0].Stretchy == "true"
	switch {
	case tall && (boxed || e.holds("mtable")):
		return t.box(e, boxed, `\left`+open+" "+t.element(e.Children[1], true)+` \right`+closing)
	case tall && t.display:
		open, closing = `\biggl`+open, `\biggr`+closing
	case tall:
		open, closing = `\bigl`+open, `\bigr`+closing
	case open == closing || open == "[" || closing == "]": // a bar has no side, and \\ would take [ as its argument
		open, closing = `\mathopen{`+open+"}", `\mathclose{`+closing+"}"
	}
	return open + " " + t.element(e.Children[1], boxed) + " " + closing
}

func (t *translator) table(e element) string {
	var rows []string
	columns, alignment := 1, "c"
	if e.Class == "cases" {
		alignment = "l"
	}
	for _, row := range e.Children {
		var cells []string
		for _, cell := range row.Children {
			cells = append(cells, "{"+t.element(cell, true)+"}")
		}
		rows, columns = append(rows, strings.Join(cells, " & ")), max(columns, len(cells))
	}
	const mostRows = 40
	t.tooWide = t.tooWide || len(rows) > mostRows
	return `\begin{array}{` + strings.Repeat(alignment, columns) + "}" + strings.Join(rows, ` \\ `) + `\end{array}`
}

func (t *translator) identifier(e element) string {
	if runes := []rune(e.Text); len(runes) > 1 && (len(runes) > 2 || accents[runes[1]] == "") || e.Variant == "normal" && isAlphanumeric(runes[0]) {
		return `\mathrm{` + t.characters(e.Text) + "}"
	}
	return t.characters(e.Text)
}

func (t *translator) operator(e element, boxed bool) string {
	switch {
	case e.Text == "," && !boxed:
		return `,\allowbreak`
	case strings.HasPrefix(e.Text, "′"):
		return `{}^{` + strings.Repeat(`\prime`, utf8.RuneCountInString(e.Text)) + "}"
	}
	return t.characters(e.Text)
}

// characters sets the text of a token in math mode.
func (t *translator) characters(text string) string {
	var b strings.Builder
	runes := []rune(text)
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		sign, known := t.dialect.accented(runes[i:])
		if known {
			i++
		} else {
			sign, known = t.dialect.sign(r)
		}
		switch {
		case known && i+1 < len(runes):
			b.WriteString(sign + " ")
		case known:
			b.WriteString(sign)
		case strings.ContainsRune("_{}", r):
			b.WriteString(`\` + string(r))
		case isAlphanumeric(r) || strings.ContainsRune("+-=<>()[]|,.;:!/'", r):
			b.WriteRune(r)
		case t.dialect == Web && r > unicode.MaxASCII:
			b.WriteString(`\textrm{` + string(r) + "}")
		default:
			b.WriteString(`\textrm{` + character(r) + "}")
		}
	}
	return b.String()
}
