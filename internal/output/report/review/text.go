package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text is a run of words. Its strings are plain text, which each format must escape.
type Text []Span

// Span is some words in one style. One with an Anchor stands for a claim or a part.
type Span struct {
	Text   string
	Style  Style
	Anchor string
}

// Style says how words are set. On the web page it is a class of the style sheet.
type Style string

const (
	Plain  Style = ""
	Strong Style = "strong"
	Code   Style = "code"
	// Formula is a condition in the claim language.
	Formula Style = "condition"
	// Aside is less prominent, and takes a line of its own where it can.
	Aside Style = "aside"

	// The styles of a verdict are Strong, with a colour that only repeats what the words say.
	Holds  Style = "holds"
	Likely Style = "likely"
	Fails  Style = "fails"
	Unsure Style = "unsure"
)

// IsStrong reports whether the style is set in bold.
func (s Style) IsStrong() bool {
	return slices.Contains([]Style{Strong, Holds, Likely, Fails, Unsure}, s)
}

// IsCode reports whether the style is for the claim language.
func (s Style) IsCode() bool { return s == Code || s == Formula }

func styled(style Style, text string) Text {
	if text == "" {
		return nil
	}
	return Text{{Text: text, Style: style}}
}

func plain(text string) Text { return styled(Plain, text) }
func code(text string) Text  { return styled(Code, text) }

func plainf(format string, args ...any) Text { return plain(fmt.Sprintf(format, args...)) }

// fill puts each of the parts in the place of a {} in the pattern.
func fill(pattern string, parts ...Text) (t Text) {
	for i, words := range strings.Split(pattern, "{}") {
		if t = append(t, plain(words)...); i < len(parts) {
			t = append(t, parts[i]...)
		}
	}
	return t
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...Text) (t Text) {
	for _, part := range parts {
		if len(t) > 0 && len(part) > 0 {
			t = append(t, Span{Text: separator})
		}
		t = append(t, part...)
	}
	return t
}

// listed joins the first few parts with commas and an "and", and counts the rest.
func listed(parts []Text) Text {
	const most = 6
	if len(parts) > most {
		parts = append(slices.Clip(parts[:most-1]), plainf("%d more", len(parts)-most+1))
	}
	if len(parts) == 0 {
		return nil
	}
	return joined(" and ", joined(", ", parts[:len(parts)-1]...), parts[len(parts)-1])
}

// closed gives a user's sentence its full stop, so that another can follow.
func closed(sentence string) string {
	sentence = strings.TrimSpace(sentence)
	if last, _ := utf8.DecodeLastRuneInString(sentence); sentence == "" || unicode.Is(unicode.Sentence_Terminal, last) {
		return sentence
	}
	return sentence + "."
}

func (t Text) String() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Block is a heading, a paragraph, a table or a list: one of its fields is set.
type Block struct {
	Heading   *Heading
	Paragraph Text
	// Remark is a paragraph that helps to read the others.
	Remark Text
	Table  *Table
	List   *List
}

// Heading has the Level 1 if it starts a part.
type Heading struct {
	Level        int
	Text, Anchor string
}

func heading(level int, text string) Block { return Block{Heading: &Heading{Level: level, Text: text}} }

// Table has a cell in each row for each column.
type Table struct {
	Columns []Column
	Rows    [][]Text
}

// Column takes Percent of a line.
type Column struct {
	Heading string
	Percent int
}

// List is numbered from First on, unless that is 0.
type List struct {
	First int
	Items []Item
}

// Item belongs to the nearest item above it with a smaller Depth.
type Item struct {
	Depth int
	Text  Text
}
