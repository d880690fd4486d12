package syntax

import (
	"slices"
	"strings"
)

// BoundLine is a line that only a bound block has, or one of its notes. The block is kept as a Claim
// with IsBound set. Nothing checks it as it stands: package block writes it out as ordinary claims.
type BoundLine struct {
	Span
	Word string // one of boundWords
	Name *Name  // of a named term, or of a noise
	Body Expr   // of a term, a value or a when
	Text string // of a note
}

func (*BoundLine) stmt() {}

// boundWords start a line only in a bound block, and are names everywhere else.
var boundWords = []string{"term", "value", "when", "noise", "otherwise", "note"}

// atBoundID reports whether the text ahead is the id of a bound. In a family, bound may be the parameter.
func (l *lexer) atBoundID(tokens []token) bool {
	ahead := *l
	return l.inFile && len(tokens) == 1 && tokens[0].kind == tokenName && strings.EqualFold(tokens[0].text, "bound") &&
		(isLetter(l.peek()) || isDigit(l.peek())) && !ahead.next().is("in")
}

// boundLine reads the first line of a bound block, or one of its own lines. It reports false for any other statement.
func (p *fileParser) boundLine(word string) bool {
	start, next := p.pos(p.peek()), p.line.tokens[1].kind
	switch inBound := p.claim != nil && p.claim.IsBound; {
	case word == "bound" && (next == tokenID || next == tokenString || next == tokenEnd):
		p.take()
		defer func() { p.claim.IsBound = true }()
		if next != tokenID {
			p.finishBlock()
			p.claim = &Claim{}
			panic(Errorf(start, "the bound needs an id").WithHint(`write bound my.bound "an optional title"`))
		}
		p.claimHeader(start)
	case !inBound && (word == "term" || word == "value") && p.family == nil && !p.line.tokens[1].is("=", "in", ","):
		panic(Errorf(start, "this %s line is outside any bound", word).WithHint("start one above it with: bound my.bound"))
	case !inBound:
		return false
	case slices.Contains(boundWords, word):
		p.take()
		p.ownLine(word, start)
	case slices.Contains([]string{"for", "seq", "show", "have", "use"}, word):
		panic(Errorf(start, "a bound has no %s line", word).WithHint("its lines are term, value, assume, const, let, noise, when and otherwise"))
	case !slices.Contains(lineWords, word) && Nearest(word, boundWords) != "":
		panic(Errorf(start, "a line of a bound cannot start with %s", p.typed(p.peek())).WithHint("did you mean %s?", Nearest(word, boundWords)))
	default:
		return false
	}
	return true
}

func (p *fileParser) ownLine(word string, start Pos) {
	line := BoundLine{Word: word}
	add := func() {
		line.Span = p.since(start)
		p.claim.Stmts = append(p.claim.Stmts, new(line))
	}
	switch word {
	case "note":
		line.Text = p.text("the note")
	case "noise":
		for line.Name = p.name(); p.accept(","); line.Name = p.name() {
			add()
		}
	case "term", "value", "when":
		if word == "term" && p.peek().kind == tokenName && p.line.tokens[p.at+1].is("=") {
			line.Name = p.name()
		}
		p.accept("=")
		line.Body = p.expr()
	}
	add()
}
