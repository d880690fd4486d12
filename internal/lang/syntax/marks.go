package syntax

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Paper is the work that the claims below a paper line come from.
type Paper struct {
	Title, Authors, Version string
	Notes                   []string
}

// Marks place a claim in a report. No verdict depends on them.
type Marks struct {
	Main  bool
	Label string // of a main result; it may be empty
	// Fault is one of Faults, or empty, and Why explains it.
	Fault, Why string
	Effect     string
	// Repairs and Needs are ids, which may be those of claims in any file.
	Repairs, Needs []string
}

// Faults lists the words that may follow "fault", gravest first.
var Faults = []string{"error", "vacuous", "step", "misprint", "uncheckable", "reading"}

// These words start a line only in their own block, and are names everywhere else.
var (
	markWords  = []string{"main", "fault", "effect", "repair", "needs"}
	paperWords = []string{"authors", "version", "note"}
)

// reportLine reads a paper line, a line of its block, or a claim's mark. It reports false for any other statement.
func (p *fileParser) reportLine(word string) bool {
	if p.family != nil && p.line.tokens[1].is("in") { // the family's parameter
		return false
	}
	start := p.pos(p.peek())
	switch {
	case word == "paper":
		p.take()
		p.finishBlock()
		p.paper, p.inPaper = &Paper{}, true
		p.paper.Title = p.text("the paper's title")
	case p.inPaper && slices.Contains(paperWords, word):
		p.take()
		p.paperLine(word, start)
	case p.claim != nil && slices.Contains(markWords, word):
		p.take()
		p.markLine(word, start)
	case slices.Contains(markWords, word):
		panic(Errorf(start, "this %s line is outside any claim", word).WithHint("put it below the line that starts the claim"))
	case word == "authors" || word == "version":
		panic(Errorf(start, "this %s line does not follow a paper line", word).WithHint(`above it, write paper "the title"`))
	default:
		return false
	}
	return true
}

func repeatedLine(word string, at Pos) *Error {
	return Errorf(at, "there is a %s line above already", word).WithHint("keep one of them")
}

func (p *fileParser) paperLine(word string, start Pos) {
	if word == "note" {
		p.paper.Notes = append(p.paper.Notes, p.text("the note"))
		return
	}
	field := &p.paper.Version
	if word == "authors" {
		field = &p.paper.Authors
	}
	if *field != "" {
		panic(repeatedLine(word, start))
	}
	*field = p.text("the " + word)
}

func (p *fileParser) markLine(word string, start Pos) {
	m := &p.claim.Marks
	if word == "main" && m.Main || word == "fault" && m.Fault != "" {
		panic(repeatedLine(word, start))
	}
	switch word {
	case "main":
		m.Main, m.Label = true, p.optionalText("the result's name")
	case "fault":
		m.Fault = p.faultWord()
		m.Why = p.optionalText("what is wrong")
	case "effect":
		m.Effect = strings.TrimSpace(m.Effect + " " + p.text("the effect"))
	case "repair":
		m.Repairs = append(m.Repairs, p.ids(word)...)
	case "needs":
		m.Needs = append(m.Needs, p.ids(word)...)
	}
}

func (p *fileParser) optionalText(what string) string {
	if p.peek().kind == tokenEnd {
		return ""
	}
	return p.text(what)
}

func (p *fileParser) faultWord() string {
	word := strings.ToLower(p.peek().text)
	if p.peek().kind != tokenName || !slices.Contains(Faults, word) {
		err := p.unexpected("one of " + strings.Join(Faults, ", ")).WithHint(`write fault misprint "what is wrong"`)
		if meant := Nearest(word, Faults); meant != "" {
			err = err.WithHint("did you mean %s?", meant)
		}
		panic(err)
	}
	p.take()
	return word
}

func (p *fileParser) ids(word string) (ids []string) {
	for more := true; more; more = p.accept(",") {
		id := p.peek()
		if id.kind != tokenID || strings.ContainsFunc(id.text, func(r rune) bool { return !inID(r) }) {
			panic(Errorf(p.pos(id), "%s takes the ids of claims", word).WithHint("write %s lemma1, lemma2", word))
		}
		if id.text == p.claim.ID {
			panic(Errorf(p.pos(id), "the claim names itself").WithHint("give the id of another claim"))
		}
		ids = append(ids, p.take().text)
	}
	return ids
}

// atListedID reports whether the text ahead is an id on a line that lists some.
func (l *lexer) atListedID(tokens []token) bool {
	return l.inClaim && len(tokens) > 0 && tokens[0].kind == tokenName && inID(l.peek()) &&
		(strings.EqualFold(tokens[0].text, "repair") || strings.EqualFold(tokens[0].text, "needs"))
}

func (l *lexer) listedID() token {
	start := l.at
	id := l.takeWhile(func(r rune) bool { return !isBlank(r) && !strings.ContainsRune("\n#,", r) })
	return l.emit(tokenID, start, norm.NFC.String(id))
}
