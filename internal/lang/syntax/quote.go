package syntax

import (
	"fmt"
	"strings"
)

// Quote is a piece of the user's text, short enough for a message.
func Quote(at Node) string {
	return strings.Join(strings.Fields(Shorten(at.Extent().Verbatim(), 60)), " ")
}

// OneLine is e as it was typed, unless that takes several lines.
func OneLine(e Expr) string {
	if typed := e.Extent().Verbatim(); !strings.Contains(typed, "\n") {
		return typed
	}
	return e.String()
}

// Count writes "1 argument" or "2 arguments".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
