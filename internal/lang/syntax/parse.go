package syntax

import (
	"slices"
	"strings"
	"unicode"
)

// lineWords are the words that may start a statement.
var lineWords = []string{
	"claim", "source", "note", "for", "let", "const", "seq", "assume", "show", "have", "use", "witness", "expect", "def", "family", "import",
}

// otherWords maps words that papers and other tools use to the statement meant.
var otherWords = map[string]string{
	"lemma": "claim", "theorem": "claim", "proposition": "claim", "corollary": "claim", "forall": "for",
	"suppose": "assume", "given": "assume", "where": "assume", "if": "assume", "require": "assume",
	"prove": "show", "then": "show", "assert": "show", "check": "show", "function": "def", "include": "import",
	"hence": "have", "thus": "have", "apply": "use", "cite": "use",
}

// Parse reads a file. The tree is never nil: after an error it holds what could be read,
// with Bad for the rest, so that later passes can add their errors to these.
func Parse(name string, data []byte) (*File, ErrorList) {
	src, err := decode(name, data)
	if err != nil {
		return &File{Source: err.Pos.Source}, ErrorList{err}
	}
	p := &fileParser{parser: parser{src: src}, file: &File{Source: src}}
	lex := lexer{src: src, inFile: true}
	for len(p.errs) <= MaxErrors {
		lex.inClaim = p.claim != nil
		l := lex.nextLine()
		if len(l.tokens) == 1 {
			p.finishBlock()
			break
		}
		p.inBlock = true
		err := p.attempt(l, p.statement)
		if err != nil {
			p.errs = append(p.errs, err)
		}
		p.extendBlock(l.tokens[len(l.tokens)-1].end, err != nil)
	}
	return p.file, p.errs
}

// ParseExpr reads a lone expression. The error, if any, is an ErrorList.
func ParseExpr(name, text string) (Expr, error) {
	src, err := decode(name, []byte(text))
	if err != nil {
		return nil, ErrorList{err}
	}
	p, lex := parser{src: src}, lexer{src: src}
	var e Expr
	if err := p.attempt(lex.nextLine(), func() { e = p.expr() }); err != nil {
		return nil, ErrorList{err}
	}
	if more := lex.nextLine().tokens; len(more) > 1 {
		return nil, ErrorList{Errorf(p.pos(more[0]), "expected one expression, but a second line starts here").
			WithHint("to go on to the next line, end the line above with an operator")}
	}
	return e, nil
}

// fileParser gathers statements into blocks: claims and families.
type fileParser struct {
	parser
	file    *File
	errs    ErrorList
	claim   *Claim
	family  *Family
	inBlock bool // the current statement belongs to the open block
	paper   *Paper
	inPaper bool // no other block has started since the paper line
}

func (p *fileParser) extendBlock(end int, broken bool) {
	switch {
	case !p.inBlock:
	case p.claim != nil:
		p.claim.End, p.claim.Broken = end, p.claim.Broken || broken
	case p.family != nil:
		p.family.End, p.family.Broken = end, p.family.Broken || broken
	}
}

func (p *fileParser) finishBlock() {
	p.inPaper = false
	if c := p.claim; c != nil && !c.Broken && !c.IsBound && !slices.ContainsFunc(c.Stmts, func(s Stmt) bool { _, ok := s.(*Show); return ok }) {
		c.Broken = true
		p.errs = append(p.errs, Errorf(c.Pos(), "claim %s has no conclusion", c.ID).WithHint("add a line such as: show a <= b"))
	}
	if f := p.family; f != nil && !f.Broken {
		if err := incomplete(f); err != nil {
			f.Broken = true
			p.errs = append(p.errs, err)
		}
	}
	p.claim, p.family = nil, nil
}

// bad stands for the rest of the line until that has been read.
func (p *fileParser) bad() Expr {
	return &Bad{Span{p.pos(p.peek()), p.peek().end}}
}

func (p *fileParser) statement() {
	first := p.peek()
	word := ""
	if first.kind == tokenName || first.kind == tokenSymbol {
		word = strings.ToLower(first.text)
	}
	if p.reportLine(word) || p.boundLine(word) {
		return
	}
	if !slices.Contains(lineWords, word) {
		if p.family == nil {
			panic(p.unknownStatement(word))
		}
		p.familyLine(word)
		return
	}
	start := p.pos(p.take())
	switch word {
	case "claim":
		p.claimHeader(start)
	case "family":
		p.finishBlock()
		p.family = &Family{Span: p.since(start)}
		p.family.Name = p.name()
		p.file.Families = append(p.file.Families, p.family)
	case "import":
		p.inBlock = false
		path := p.text("the file's name")
		p.file.Imports = append(p.file.Imports, &Import{p.since(start), path})
	case "def":
		p.inBlock = false
		def := &Let{Span: p.since(start), Name: p.name(), Body: p.bad()}
		p.file.Defs = append(p.file.Defs, def)
		p.definition(def)
	default:
		p.claimLine(word, start)
	}
}

func (p *fileParser) unknownStatement(word string) *Error {
	first := p.peek()
	if first.kind == tokenError {
		return first.err
	}
	err := Errorf(p.pos(first), "a line cannot start with %s", p.typed(first))
	meant := otherWords[word]
	if meant == "" {
		meant = Nearest(word, slices.Concat(lineWords, markWords, paperWords, []string{"paper", "bound"}))
	}
	switch {
	case meant != "":
		if meant == "claim" { // so that its lines are not blamed too
			p.finishBlock()
			p.claim = &Claim{}
		}
		return err.WithHint("did you mean %s?", meant)
	case first.kind == tokenSymbol && !first.is("(", "["):
		return err.WithHint("to go on from the line above, move %s to the end of that line", p.typed(first))
	case p.line.tokens[1].is("="):
		return err.WithHint("write let %s = ...", p.typed(first))
	case p.line.tokens[1].is("in", ","):
		return err.WithHint("write for %s in ...", p.typed(first))
	}
	return err.WithHint("start it with one of %s; or with # for a comment", strings.Join(lineWords, ", "))
}

func (p *fileParser) text(what string) string {
	if t := p.peek(); t.kind != tokenString {
		if t.kind == tokenError {
			panic(t.err)
		}
		panic(p.unexpected(what + " in quotes").WithHint(`put it in "double quotes"`))
	}
	return p.take().text
}

func inID(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '.'
}

func (p *fileParser) claimHeader(start Pos) {
	p.finishBlock()
	p.claim = &Claim{Span: p.since(start), Paper: p.paper}
	p.file.Claims = append(p.file.Claims, p.claim)
	id := p.peek()
	if id.kind != tokenID {
		panic(Errorf(p.pos(id), "the claim needs an id").WithHint(`write claim my_lemma "an optional title"`))
	}
	if parts := strings.FieldsFunc(id.text, func(r rune) bool { return !inID(r) }); len(parts) != 1 || parts[0] != id.text {
		err := Errorf(p.pos(id), "the id %s may hold only letters, digits, _ and .", p.typed(id))
		if len(parts) > 0 {
			err = err.WithHint("write claim %s", strings.Join(parts, "_"))
		}
		panic(err)
	}
	p.claim.ID, p.claim.IDPos = id.text, p.pos(p.take())
	if p.peek().kind != tokenEnd {
		p.claim.Title = p.text("the title")
	}
}

func (p *fileParser) claimLine(word string, start Pos) {
	if p.claim == nil {
		if p.family != nil && (word == "note" || word == "source") {
			p.text("the text")
			return
		}
		p.finishBlock()
		p.claim = &Claim{} // takes the lines that follow, so that the error is given once
		err := Errorf(start, "this %s line is outside any claim", word).WithHint("start one above it with: claim my_lemma")
		if word == "let" || word == "const" {
			err.Hint = "write def for a definition that several claims share"
		}
		panic(err)
	}
	c := p.claim
	switch word {
	case "source":
		if c.Source != "" {
			c.Source += "; "
		}
		c.Source += p.text("the source")
	case "note":
		c.Notes = append(c.Notes, p.text("the note"))
	case "expect":
		p.expectation(start)
	case "witness":
		p.witness(start)
	case "have":
		p.haveLine()
	case "use":
		p.useLine(start)
	case "for":
		p.forLine(start)
	case "let", "const":
		let := &Let{Span: p.since(start), Name: p.name(), Const: word == "const", Body: p.bad()}
		c.Stmts = append(c.Stmts, let)
		p.definition(let)
	case "seq":
		seq := &Seq{Span: p.since(start), Name: p.name(), Index: p.bad(), Body: p.bad()}
		c.Stmts = append(c.Stmts, seq)
		p.expect("[")
		index := p.expr()
		p.close("]")
		p.expect("=")
		body := p.expr()
		seq.Index, seq.Body, seq.Span = index, body, p.since(start)
	default:
		line := p.since(start)
		for more := true; more; more = p.accept(",") {
			if cond := p.condition(); word == "assume" {
				line = p.since(start)
				c.Stmts = append(c.Stmts, &Assume{Span: cond.Extent(), Line: &line, Cond: cond})
			} else {
				c.Stmts = append(c.Stmts, &Show{cond.Extent(), cond})
			}
		}
	}
}

func (p *fileParser) forLine(start Pos) {
	for more := true; more; more = p.accept(",") {
		stmt := &For{Span: p.since(start), Names: p.names(), Domain: p.bad()}
		p.claim.Stmts = append(p.claim.Stmts, stmt)
		if !p.accept("in") {
			err := p.unexpected("in").WithHint("write for x in [0, 1], for x in (0, inf) or for n in 1..10")
			if first := stmt.Names[0].Text; p.peek().kind == tokenName && (first == "all" || first == "every" || first == "each") {
				err.Hint = "for already means for all: remove " + first
				stmt.Names = p.names()
			}
			panic(err)
		}
		stmt.Domain = p.domain()
		stmt.Span = p.since(start)
	}
}

// definition reads what follows the name of a let, a const or a def.
func (p *fileParser) definition(let *Let) {
	if !let.Const && p.accept("(") {
		let.Function = true
		if !p.accept(")") {
			let.Params = p.names()
			p.close(")")
		}
	}
	p.expect("=")
	let.Body = p.expr()
	let.Span = p.since(let.Pos())
}

func (p *fileParser) witness(start Pos) {
	w := &Witness{}
	for more := true; more; more = p.accept(",") {
		w.Names, w.Params = append(w.Names, p.name()), append(w.Params, nil)
		if p.accept("(") {
			w.Params[len(w.Params)-1] = p.name()
			p.close(")")
		}
		p.expect("=")
		w.Values = append(w.Values, p.expr())
	}
	w.Span = p.since(start)
	p.claim.Witnesses = append(p.claim.Witnesses, w)
}

func (p *fileParser) expectation(start Pos) {
	if p.claim.Expect != "" {
		panic(Errorf(start, "the claim already has an expect line").WithHint("keep one of them"))
	}
	word := strings.ToLower(p.peek().text)
	if p.peek().kind != tokenName || !slices.Contains(Expectations, word) {
		err := p.unexpected("one of " + strings.Join(Expectations, ", "))
		if meant := Nearest(word, Expectations); meant != "" {
			err = err.WithHint("did you mean %s?", meant)
		} else if word == "survived" {
			err.Hint = "write expect holds, which a claim that survives meets"
		}
		panic(err)
	}
	p.take()
	p.claim.Expect = word
}
