package mathml

import "github.com/lemmacheck/lemmacheck/internal/lang/syntax"

// The leads that only a bound block has.
const (
	When      Lead = "when"
	Noise     Lead = "for noise"
	Otherwise Lead = "otherwise"
)

// boundLine sets a term as the sum that it stands for, and a value as the inequality that it claims. A note has no formula.
func (t setter) boundLine(line *syntax.BoundLine) (Lead, Formula) {
	switch line.Word {
	case "term":
		total := "total"
		if line.Name != nil {
			total = line.Name.Text
		}
		sum := "<munder>" + mo("∑") + mi("steps") + "</munder>"
		return With, formula(t.name(total)+infix("="), sum+t.term(syntax.Unparen(line.Body)).upTo(reaching))
	case "value":
		return Then, formula(append([]markup{fence("|", mi("gap"), "|") + infix("≤")}, t.pieces(syntax.Unparen(line.Body))...)...)
	case "when":
		return When, formula(t.pieces(syntax.Unparen(line.Body))...)
	case "noise":
		return Noise, formula(mi(line.Name.Text))
	case "otherwise":
		return Otherwise, formula(words("in another form:"))
	}
	return "", nil
}
