package mathml

import (
	"html"
	"strings"
)

// markup is a sequence of MathML elements. Text enters it only through token.
type markup string

func token(name, attributes, text string) markup {
	return markup("<" + name + attributes + ">" + html.EscapeString(text) + "</" + name + ">")
}

func mi(text string) markup      { return token("mi", "", text) }
func mn(text string) markup      { return token("mn", "", text) }
func mo(text string) markup      { return token("mo", "", text) }
func upright(text string) markup { return token("mi", ` mathvariant="normal"`, text) }

// infix is an operator that keeps its spacing at the end of a piece.
func infix(text string) markup { return token("mo", ` form="infix"`, text) }

// tight is an operator with no space around it.
func tight(text string) markup { return token("mo", ` lspace="0" rspace="0" stretchy="false"`, text) }

func words(text string) markup { return token("mtext", "", strings.ReplaceAll(text, " ", "\u00a0")) }

const thinSpace markup = `<mspace width="0.17em"></mspace>`

func row(m markup) markup { return "<mrow>" + m + "</mrow>" }

// tag makes each child one row.
func tag(name markup, children ...markup) markup {
	m := "<" + name + ">"
	for _, child := range children {
		m += row(child)
	}
	return m + "</" + name + ">"
}

func (m markup) has(parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(string(m), part) {
			return true
		}
	}
	return false
}

func (m markup) isTall() bool { return m.has("<mfrac", "<mtable", "<munder", "∫") }

// fence stretches its brackets only around something tall, as a typesetter would.
func fence(open string, inside markup, closing string) markup {
	attributes := ` stretchy="false"`
	if inside.isTall() {
		attributes = ` stretchy="true"`
	}
	return row(token("mo", attributes, open) + row(inside) + token("mo", attributes, closing))
}

func join[T any](items []T, separator markup, set func(T) markup) (m markup) {
	for i, item := range items {
		if i > 0 {
			m += separator
		}
		m += set(item)
	}
	return m
}
