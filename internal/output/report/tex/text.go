// Package tex writes text and formulas in TeX. Whatever characters they hold, they stay text, and pdfLaTeX can set them.
package tex

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// Dialect is what will read the TeX.
type Dialect int

const (
	// LaTeX needs the T1 encoding and Macros. It uses amssymb and graphicx if they are loaded.
	LaTeX Dialect = iota
	// Web is MathJax or KaTeX, which read only formulas.
	Web
)

// Macros defines what the LaTeX dialect uses. A character that the engine cannot set is given by its number.
const Macros = `\providecommand\mathbb{\mathbf}\providecommand\mathfrak{\mathbf}
\def\lcnumber#1{\mbox{\normalfont\footnotesize[U+#1]}}
\def\lcams#1#2{\ifcsname #1\endcsname\csname #1\endcsname\else\lcnumber{#2}\fi}
\def\lcchar#1#2{\ifdefined\Umathcode#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else\lcnumber{#2}\fi\fi}
\def\lcfit#1{{\setbox0\hbox{$\displaystyle#1$}\dimen0=\dimexpr\linewidth-\leftskip-7em\relax
  \ifdim\wd0>\dimen0 \ifdefined\resizebox\resizebox{\dimen0}{!}{\box0}\else\box0\fi\else\box0\fi}}
`

// specials are TeX's own characters, and those that \\ or \item would take as the start of an argument.
var specials = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\textquotedbl{}`, '`': `\textasciigrave{}`, '[': "{[}", ']': "{]}", '*': "{*}",
}

// Text writes prose.
func Text(text string) string { return escape(text, false) }

// Code writes an id, a point or a command in the typewriter font, so that it can be copied.
func Code(text string) string { return `\texttt{` + escape(text, true) + "}" }

func escape(text string, isCode bool) string {
	// A longer word would not fit a narrow column, and TeX reads no line of more than 200,000 bytes.
	const longestWord, longestLine = 24, 400
	var b strings.Builder
	runes, word, lineStart := []rune(norm.NFC.String(terminal.Inert(text))), 0, 0
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		if accent, ok := LaTeX.accented(runes[i:]); ok {
			b.WriteString(`\ensuremath{` + accent + "}")
			i++
		} else if r == '\'' && isCode {
			b.WriteString(`\textquotesingle{}`)
		} else {
			b.WriteString(character(r))
		}
		if i+1 == len(runes) {
			break
		}
		next := runes[i+1]
		if word++; r == ' ' {
			word = 0
		}
		switch {
		case word >= longestWord || isCode && strings.ContainsRune("._", r) && unicode.IsLetter(next):
			b.WriteString(`\allowbreak{}`)
			word = 0
		case r == next && strings.ContainsRune("-',", r): // they would form a ligature
			b.WriteString("{}")
		}
		if b.Len()-lineStart > longestLine && next != ' ' {
			b.WriteString("%\n")
			lineStart = b.Len()
		}
	}
	return b.String()
}

func character(r rune) string {
	if special, ok := specials[r]; ok {
		return special
	}
	if r <= unicode.MaxASCII || 'À' <= r && r <= 'ÿ' && unicode.IsLetter(r) || strings.ContainsRune("‘’“”–—", r) {
		return string(r)
	}
	if sign, ok := LaTeX.sign(r); ok {
		return `\ensuremath{` + sign + "}"
	}
	if unicode.IsSpace(r) {
		return `\ `
	}
	if !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
		return fmt.Sprintf(`\lcnumber{%04X}`, r)
	}
	return fmt.Sprintf(`\lcchar{%c}{%04X}`, r, r)
}
