package syntax

// Sign is what parts two lists of arguments.
type Sign string

// The signs of I(X; Y | Z).
const (
	Between Sign = ";"
	Given   Sign = "|"
)

// Separator is a Sign in a call, before the argument numbered Before.
type Separator struct {
	Sign   Sign
	Pos    Pos
	Before int
}

var signs = map[string]Sign{";": Between, "|": Given, "∣": Given}

// separated reads the rest of a list of arguments. The signs are faults to the lexer, and stay so in any call but one of H or I.
func (p *parser) separated(fun, first Expr) (args []Expr, separators []Separator) {
	name, _ := fun.(*Name)
	args = p.moreItems(first, ")")
	for name != nil && (name.Text == "H" || name.Text == "I") && p.peek().kind == tokenError && signs[p.typed(p.peek())] != "" {
		t := p.take()
		separators = append(separators, Separator{signs[p.typed(t)], p.pos(t), len(args)})
		args = append(args, p.moreItems(p.expr(), ")")...)
	}
	p.close(")")
	return args, separators
}

// Groups cuts the arguments at the separators.
func (e *Call) Groups() (groups [][]Expr) {
	from := 0
	for _, s := range e.Separators {
		groups, from = append(groups, e.Args[from:s.Before]), s.Before
	}
	return append(groups, e.Args[from:])
}

// Misplaced is the error of a separator in a call that takes none, for the given reason.
func (s Separator) Misplaced(reason string) *Error {
	_, err := foreignSymbol(s.Pos)
	err.Cause += ": " + reason
	return err
}
