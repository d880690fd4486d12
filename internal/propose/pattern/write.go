package pattern

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// MostListed is the most entries of an array that are always written one by one. They about fill a line.
const MostListed = 12

// mostStretches is the most parts of a formula, which leaves room for four blocks and an entry apart.
const mostStretches = 5

// Write gives a value in the claim language, with each long array that has a pattern as a formula in its index.
// ok is false if it has none.
func Write(v problem.Value, vars []string) (text string, ok bool) {
	plain := v.Write(vars)
	switch {
	case v.Spell != nil:
		text = flatList.ReplaceAllStringFunc(plain, shortened)
	case v.Text == "" && v.Items != nil:
		text = listOf(v, vars).write("i")
	case len(v.Items) > 0 && len(v.Items[0].Items) > 0 && v.Items[0].Items[0].Items != nil:
		// A law of vectors. Its atoms are counted from the text, so only each by itself may be a formula.
		text = flatList.ReplaceAllStringFunc(plain, shortened)
	default:
		return plain, false
	}
	return text, text != plain
}

var flatList = regexp.MustCompile(`\[[^\[\]]*\]`)

func shortened(text string) string {
	var l list
	for item := range strings.SplitSeq(text[1:len(text)-1], ", ") {
		if strings.Count(item, "(") != strings.Count(item, ")") {
			return text
		}
		l.items = append(l.items, list{text: item})
	}
	l.text = text
	return l.write("i")
}

// list is a number, a vector or a matrix, with its text in full.
type list struct {
	text  string
	items []list
}

func listOf(v problem.Value, vars []string) list {
	l := list{text: v.Write(vars)}
	for _, item := range v.Items {
		l.items = append(l.items, listOf(item, vars))
	}
	return l
}

func (l list) numbers() []list {
	if len(l.items) == 0 {
		return []list{l}
	}
	var all []list
	for _, item := range l.items {
		all = append(all, item.numbers()...)
	}
	return all
}

// write is the shortest text that is found. Its rows use the index j.
func (l list) write(index string) string {
	if len(l.numbers()) <= MostListed {
		return l.text
	}
	rows := make([]string, len(l.items))
	for k, item := range l.items {
		rows[k] = item.write("j")
	}
	texts := []string{"[" + strings.Join(rows, ", ") + "]"}
	if entry, ok := inStretches(rows, index); ok {
		texts = append(texts, over(entry, index, len(rows)))
	} else if c := curveThrough(l.items); c != nil {
		texts = append(texts, over(c.write(rows[0], index), index, len(rows)))
		if c.fromLast != "" {
			texts = append(texts, over(scaled(rows[len(rows)-1], fmt.Sprintf(c.fromLast, index, len(rows))), index, len(rows)))
		}
		if c.sumsToOne(l.items[0].text, len(rows)) {
			texts = append(texts, "normalize("+over(c.write("1", index), index, len(rows))+")")
		}
	}
	if entry, ok := l.byDiagonal(); ok {
		texts = append(texts, over(over(entry, "j", len(l.items[0].items)), "i", len(rows)))
	}
	return slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) })
}

func over(entry, index string, n int) string {
	return fmt.Sprintf("[%s for %s in 1..%d]", entry, index, n)
}

// inStretches writes items that make up a few stretches, in each of which they are equal or alternate.
func inStretches(items []string, index string) (entry string, ok bool) {
	// Fewer items than this alternate only by chance.
	const leastAlternating = 4
	for from, stretches := 0, 1; stretches <= mostStretches; stretches++ {
		reach := func(period int) int {
			to := min(from+period, len(items))
			for to < len(items) && items[to] == items[to-period] {
				to++
			}
			return to
		}
		to, part := reach(1), items[from]
		if end := reach(2); to == from+1 && end-from >= leastAlternating {
			to, part = end, fmt.Sprintf("if((-1)^%s < 0, %s, %s)", index, items[from+from%2], items[from+1-from%2])
		}
		switch to {
		case len(items):
			return entry + part + strings.Repeat(")", stretches-1), true
		case 1:
			entry += fmt.Sprintf("if(%s == 1, %s, ", index, part)
		default:
			entry += fmt.Sprintf("if(%s <= %d, %s, ", index, to, part)
		}
		from = to
	}
	return "", false
}

// byDiagonal writes entry i, j of a matrix that is constant off its diagonal.
func (l list) byDiagonal() (entry string, ok bool) {
	if len(l.items) < 2 || len(l.items[0].items) < 2 {
		return "", false
	}
	var diagonal []list
	var texts []string
	off := l.items[0].items[1].text
	for i, row := range l.items {
		for j, number := range row.items {
			if i == j {
				diagonal, texts = append(diagonal, number), append(texts, number.text)
			} else if number.text != off {
				return "", false
			}
		}
	}
	if entry, ok = inStretches(texts, "i"); !ok {
		c := curveThrough(diagonal)
		if c == nil {
			return "", false
		}
		entry = c.write(texts[0], "i")
	}
	return fmt.Sprintf("if(i == j, %s, %s)", entry, off), true
}

// curveThrough is the curve that takes the first item to all the others, or nil. Equal texts are equal numbers.
func curveThrough(items []list) *curve {
	first := items[0].numbers()
	follows := func(c *curve) bool {
		for k, start := range first {
			g, nodes, _, err := instance.Expression(start.text)
			if err != nil {
				return false
			}
			for i, item := range items[1:] {
				if len(item.items) > 0 {
					item = item.items[k]
				}
				if (problem.Point{Graph: g, Values: []expr.Node{c.fromFirst(g, nodes[0], i+2)}}).Texts()[0] != item.text {
					return false
				}
			}
		}
		return true
	}
	if k := slices.IndexFunc(curves, follows); k >= 0 {
		return curves[k]
	}
	return nil
}

func (c *curve) write(first, index string) string {
	return scaled(first, fmt.Sprintf(c.written, index))
}

// scaled writes an entry with a factor, which starts with * or /.
func scaled(entry, factor string) string {
	if strings.Contains(entry, " ") && !strings.HasPrefix(entry, "[") {
		entry = "(" + entry + ")"
	}
	return strings.TrimPrefix(entry+factor, "1*")
}

func (c *curve) sumsToOne(first string, n int) bool {
	start, ok := new(big.Rat).SetString(first)
	if !ok || c.factor == nil {
		return false
	}
	total := new(big.Rat)
	for i := 1; i <= n; i++ {
		total.Add(total, c.factor(i))
	}
	return total.Mul(total, start).Cmp(big.NewRat(1, 1)) == 0
}
