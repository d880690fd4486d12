package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type tokenKind uint8

const (
	tokenEnd    tokenKind = iota // of the statement
	tokenName                    // text is normalised
	tokenNumber                  // text is in ASCII
	tokenString                  // text is the content
	tokenSymbol                  // an operator, a bracket or a reserved word; text is its plain spelling
	tokenRaised                  // a run of superscripts; text is the exponent
	tokenID                      // what follows "claim" or "use"
	tokenError
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
	err        *Error // for tokenError
}

func (t token) is(symbols ...string) bool {
	return t.kind == tokenSymbol && slices.Contains(symbols, t.text)
}

// reserved words are keywords everywhere, in any case. The words that start a line are keywords only there.
var reserved = []string{"for", "in", "if", "and", "or", "not", "implies"}

// spellings maps each way to write a symbol to its plain one.
var spellings = func() map[string]string {
	table := map[string]string{}
	for _, row := range []string{
		"+", "- − – ‐ ‑", "* × · ⋅ ∗ ∙", "/ ÷ ∕ ⁄", "^ ** ˆ", "@", "<", ">", "<= ≤ ⩽ ≦", ">= ≥ ⩾ ≧", "==", "=", "!= ≠",
		"(", ")", "[", "]", "{", "}", ",", "..", "~ ∼", "in ∈", "and ∧", "or ∨", "not ¬", "implies ⇒ ⟹", "for ∀",
	} {
		forms := strings.Fields(row)
		for _, form := range forms {
			table[form] = forms[0]
		}
	}
	return table
}()

var namedSigns = map[string]string{"π": "pi", "∞": "inf", "ℝ": "reals"}

var primes = strings.NewReplacer("’", "'", "′", "'", "″", "''", "ʹ", "'", "ʼ", "'")

const superscriptDigits = "⁰¹²³⁴⁵⁶⁷⁸⁹"

type lexer struct {
	src *Source
	at  int
	// inFile is false for a lone expression, which may start with the name use.
	inFile  bool
	inClaim bool
}

// line is the tokens of one statement. The last is a tokenEnd.
type line struct {
	tokens   []token
	unclosed *token // the innermost bracket that is still open at its end
}

func (l *lexer) rest() string { return l.src.Text[l.at:] }

func (l *lexer) peek() rune {
	r, _ := utf8.DecodeRuneInString(l.rest())
	return r
}

func (l *lexer) takeWhile(keep func(rune) bool) string {
	rest := l.rest()
	n := len(rest) - len(strings.TrimLeftFunc(rest, keep))
	l.at += n
	return rest[:n]
}

func isBlank(r rune) bool {
	return r != '\n' && (unicode.IsSpace(r) || r == '\u200B' || r == '\u2060' || r == '\uFEFF')
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isLetter(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Lo)
}

func continuesName(r rune) bool {
	subscript := '₀' <= r && r <= '₉' || 'ₐ' <= r && r <= 'ₜ' || r == 'ᵢ' || r == 'ⱼ'
	return isLetter(r) || isDigit(r) || subscript || unicode.IsMark(r) || strings.ContainsRune("'’′″ʹʼ", r)
}

// skipBlank passes spaces and comments, and reports whether it passed the end of a line.
func (l *lexer) skipBlank() (newline bool) {
	for {
		l.takeWhile(isBlank)
		switch l.peek() {
		case '#':
			l.takeWhile(func(r rune) bool { return r != '\n' })
		case '\n':
			l.at++
			newline = true
		default:
			return newline
		}
	}
}

// nextLine returns the next statement, which has no token but its end when the text is used up.
func (l *lexer) nextLine() line {
	var tokens, open []token
	last := token{end: l.at}
	for {
		newline := l.skipBlank()
		if l.rest() == "" || newline && len(tokens) > 0 && (len(open) == 0 && !wantsMore(last) || l.atStatement()) {
			break
		}
		namesClaim := len(tokens) == 1 && last.kind == tokenName && (strings.EqualFold(last.text, "claim") || l.inFile && strings.EqualFold(last.text, "use"))
		switch {
		case namesClaim && !isQuote(l.peek()), l.atBoundID(tokens):
			last = l.claimID()
		case l.atListedID(tokens):
			last = l.listedID()
		default:
			last = l.next()
		}
		if len(tokens) > MaxStatementTokens {
			continue
		}
		if len(tokens) == MaxStatementTokens {
			last = l.fault(last.start, Errorf(Pos{l.src, last.start}, "the statement is longer than the limit of %d symbols", MaxStatementTokens))
			open = nil
		}
		tokens = append(tokens, last)
		if last.is("(", "[", "{") {
			open = append(open, last)
		} else if last.is(")", "]", "}") && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	result := line{tokens: append(tokens, token{start: last.end, end: last.end})}
	if len(open) > 0 {
		result.unclosed = &open[len(open)-1]
	}
	return result
}

func wantsMore(last token) bool { return last.kind == tokenSymbol && !last.is(")", "]", "}") }

// atStatement reports whether the text ahead can only be a new statement,
// so that a bracket left open spoils one statement and not the rest of the file.
func (l *lexer) atStatement() bool {
	ahead := *l
	word := ahead.next()
	if word.kind != tokenName || !slices.Contains(lineWords, strings.ToLower(word.text)) {
		return false
	}
	if ahead.skipBlank() || ahead.rest() == "" {
		return false
	}
	next := ahead.next()
	takesCondition := strings.EqualFold(word.text, "show") || strings.EqualFold(word.text, "assume")
	return next.kind != tokenSymbol && next.kind != tokenRaised || takesCondition && next.is("(", "[", "-", "not", "if")
}

func (l *lexer) emit(kind tokenKind, start int, text string) token {
	return token{kind: kind, text: text, start: start, end: l.at}
}

func (l *lexer) fault(start int, err *Error) token {
	return token{kind: tokenError, start: start, end: l.at, err: err}
}

func (l *lexer) claimID() token {
	start := l.at
	id := l.takeWhile(func(r rune) bool { return !isBlank(r) && r != '\n' && r != '#' && !isQuote(r) })
	return l.emit(tokenID, start, norm.NFC.String(id))
}

func (l *lexer) next() token {
	start, rest := l.at, l.rest()
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case isLetter(r):
		return l.word()
	case r == '∞':
		l.at += size
		return l.emit(tokenName, start, namedSigns["∞"])
	case isDigit(r) || r == '.' && len(rest) > 1 && isDigit(rune(rest[1])):
		return l.number()
	case isQuote(r):
		return l.quoted()
	case strings.ContainsRune(superscriptDigits+"⁻", r):
		return l.superscript()
	}
	if n, err := foreignSymbol(Pos{l.src, start}); err != nil {
		l.at += n
		return l.fault(start, err)
	}
	for _, n := range []int{min(2, len(rest)), size} {
		if plain, ok := spellings[rest[:n]]; ok {
			l.at += n
			return l.emit(tokenSymbol, start, plain)
		}
	}
	l.at += size
	return l.fault(start, Errorf(Pos{l.src, start}, "the character %q (%U) has no meaning here", r, r))
}

func (l *lexer) word() token {
	start := l.at
	text := l.takeWhile(continuesName)
	if _, ok := namedSigns[text]; !ok {
		text = norm.NFKC.String(primes.Replace(text))
	}
	if plain, ok := namedSigns[text]; ok {
		text = plain
	}
	if lower := strings.ToLower(text); slices.Contains(reserved, lower) {
		return l.emit(tokenSymbol, start, lower)
	}
	return l.emit(tokenName, start, text)
}

func (l *lexer) number() token {
	start := l.at
	text := l.takeWhile(isDigit)
	// Nobody starts an item of a list with a spare 0, so this comma is inside a number.
	if len(text) > 1 && text[0] == '0' && start > 1 && l.src.Text[start-1] == ',' && isDigit(rune(l.src.Text[start-2])) {
		return l.fault(start, Errorf(Pos{l.src, start - 1}, "a comma cannot be part of a number").
			WithHint("write a number without separators, and a decimal with a point"))
	}
	if l.peek() == '.' && !strings.HasPrefix(l.rest(), "..") {
		l.at++
		text = strings.TrimSuffix(text+"."+l.takeWhile(isDigit), ".")
	}
	if text[0] == '.' {
		text = "0" + text
	}
	digits := len(text)
	if r := l.peek(); r == 'e' || r == 'E' {
		mantissaEnd := l.at
		l.at++
		sign := l.takeWhile(func(r rune) bool { return r == '+' || r == '-' || r == '−' })
		exponent := l.takeWhile(isDigit)
		if exponent == "" || utf8.RuneCountInString(sign) > 1 {
			l.at = mantissaEnd
		} else if n, err := strconv.Atoi(exponent); err != nil || n > MaxLiteralExponent {
			return l.fault(start, Errorf(Pos{l.src, start}, "the exponent of this number is past the limit of %d", MaxLiteralExponent))
		} else {
			text += "e" + spellings[sign] + exponent
		}
	}
	if digits > MaxLiteralDigits {
		return l.fault(start, Errorf(Pos{l.src, start}, "this number has more digits than the limit of %d", MaxLiteralDigits))
	}
	return l.emit(tokenNumber, start, text)
}

func (l *lexer) superscript() token {
	start := l.at
	sign := ""
	if l.peek() == '⁻' {
		l.at += len("⁻")
		sign = "-"
	}
	digits := norm.NFKC.String(l.takeWhile(func(r rune) bool { return strings.ContainsRune(superscriptDigits, r) }))
	if digits == "" || len(digits) > MaxLiteralDigits || l.peek() == '⁻' {
		return l.fault(start, Errorf(Pos{l.src, start}, "only a short whole number can be written as a superscript").
			WithHint("write the exponent after ^, as in e^(-x)"))
	}
	return l.emit(tokenRaised, start, sign+digits)
}

func isQuote(r rune) bool { return r == '"' || r == '“' || r == '”' || r == '„' }

var escapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// quoted reads a text. A statement holds at most one, at its end, so the text runs to the first
// quote that only blanks or a comment follow: quotes of any style may stand inside it.
func (l *lexer) quoted() token {
	start := l.at
	l.at += utf8.RuneLen(l.peek())
	content, inner := l.at, false
	for l.rest() != "" && l.peek() != '\n' {
		if strings.HasPrefix(l.rest(), `\"`) || strings.HasPrefix(l.rest(), `\\`) {
			l.at += 2
			continue
		}
		end := l.at
		r, size := utf8.DecodeRuneInString(l.rest())
		l.at += size
		if !isQuote(r) {
			continue
		}
		after := strings.TrimLeftFunc(l.rest(), isBlank)
		if after == "" || after[0] == '\n' || after[0] == '#' && !inner {
			return l.emit(tokenString, start, escapes.Replace(l.src.Text[content:end]))
		}
		inner = !inner
	}
	return l.fault(start, Errorf(Pos{l.src, start}, "this text has no closing quote at the end of its line").
		WithHint(`end the line with "`))
}
