package syntax

// Step is a have line's condition, or a use line. It helps to prove a claim and is no part of it.
type Step struct {
	Span
	// Below is how many of the claim's Stmts stand above it.
	Below int
	Cond  Expr // of a have, or what follows "to show" on a use line
	// Cited is the id on a use line, and With gives values to that claim's variables.
	Cited    string
	CitedPos Pos
	With     []*Let
}

// MaxSteps bounds the steps of a claim, each of which is checked with all those above it.
const MaxSteps = 200

// String is the step on one line.
func (s *Step) String() string {
	if s.Cited == "" {
		return "have " + OneLine(s.Cond)
	}
	text, separator := "use "+s.Cited, " with "
	for _, given := range s.With {
		text += separator + given.Name.Text
		if len(given.Params) > 0 {
			text += "(" + given.Params[0].Text + ")"
		}
		text, separator = text+" = "+OneLine(given.Body), ", "
	}
	if s.Cond != nil {
		text += " to show " + OneLine(s.Cond)
	}
	return text
}

func (p *fileParser) addStep(s *Step) {
	if len(p.claim.Steps) == MaxSteps {
		panic(Errorf(s.Pos(), "the claim passes the limit of %d steps", MaxSteps).WithHint("move some to a claim of their own, and cite it with use"))
	}
	s.Below = len(p.claim.Stmts)
	p.claim.Steps = append(p.claim.Steps, s)
}

func (p *fileParser) haveLine() {
	for more := true; more; more = p.accept(",") {
		cond := p.condition()
		p.addStep(&Step{Span: cond.Extent(), Cond: cond})
	}
}

func (p *fileParser) useLine(start Pos) {
	id := p.peek()
	if id.kind != tokenID {
		panic(Errorf(p.pos(id), "use needs the id of a claim").WithHint("write use my_lemma with x = 1/2; lemmacheck list shows the library"))
	}
	s := &Step{Cited: id.text, CitedPos: p.pos(p.take())}
	p.markToShow()
	if word := p.peek(); word.kind != tokenEnd && !word.is(toShow) {
		if word.kind != tokenName || word.text != "with" {
			panic(p.unexpected("with").WithHint("write use %s with x = 1/2, y = 2*x", p.typed(id)))
		}
		p.take()
		for more := true; more; more = p.accept(",") {
			given := &Let{Span: p.since(p.pos(p.peek())), Name: p.name()}
			if given.Function = p.accept("("); given.Function {
				given.Params = []*Name{p.name()}
				p.close(")")
			}
			p.expect("=")
			given.Body = p.expr()
			given.Span, s.With = p.since(given.Name.Pos()), append(s.With, given)
		}
	}
	if p.accept(toShow) {
		p.take()
		s.Cond = p.condition()
	} else if p.peek().is("for") {
		panic(Errorf(p.pos(p.peek()), "a use at each index must say what it shows there").
			WithHint("write use %s with x = v[i] to show COND for i in 1..n", p.typed(id)))
	}
	s.Span = p.since(start)
	p.addStep(s)
}

const toShow = "to show"

// markToShow makes a symbol of the first of these two words. No expression has two names in a row, so each stays free as a name.
func (p *fileParser) markToShow() {
	tokens := p.line.tokens
	for i := p.at; i+1 < len(tokens); i++ {
		if tokens[i].kind == tokenName && tokens[i+1].kind == tokenName && tokens[i].text+" "+tokens[i+1].text == toShow {
			tokens[i].kind, tokens[i].text = tokenSymbol, toShow
			return
		}
	}
}
