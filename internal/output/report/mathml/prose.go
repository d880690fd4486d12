package mathml

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Phrase is some words, or else a formula with the Words that it was set from.
type Phrase struct {
	Words   string
	Formula Formula
}

var (
	ordinaryWord  = regexp.MustCompile(`^(a|\pL{2,}([-'’]\pL+)*)$`)
	joiningTokens = strings.Fields("+ - * / @ ^ < <= = == != >= > ..")
)

// Mixed typesets the expressions in a line of a proof, such as "if x <= 1/2, by convexity:". An expression
// is a run of tokens that operators or brackets hold together, and that the parser accepts. The rest stays as it is.
func (s Statement) Mixed(line string) (phrases []Phrase) {
	words := func(text string) {
		if last := len(phrases) - 1; last >= 0 && phrases[last].Formula == nil {
			phrases[last].Words += text
		} else if text != "" {
			phrases = append(phrases, Phrase{Words: text})
		}
	}
	for i, run := range runsOf(line) {
		if i > 0 {
			words(" ")
		}
		text := strings.TrimRight(run, ",:;.")
		if f := s.expression(text); f != nil && (!ordinaryWord.MatchString(text) || text != "a" && s.setter.declared[text]) {
			phrases = append(phrases, Phrase{text, f})
			words(run[len(text):])
		} else {
			words(run)
		}
	}
	return phrases
}

// Condition typesets a whole condition if it can, and otherwise its parts.
func (s Statement) Condition(text string) []Phrase {
	if f := s.expression(text); f != nil {
		return []Phrase{{text, f}}
	}
	return s.Mixed(text)
}

func (s Statement) expression(text string) Formula {
	if len(text) > longestSource || strings.Contains(text, "#") { // the parser would drop a comment
		return nil
	}
	e, err := syntax.ParseExpr("", text)
	if err != nil {
		return nil
	}
	return formula(s.setter.pieces(e)...)
}

func runsOf(line string) (runs []string) {
	tokens, start, depth := strings.Fields(line), 0, 0
	for i, token := range tokens {
		for _, r := range token {
			if strings.ContainsRune("([{", r) {
				depth++
			} else if strings.ContainsRune(")]}", r) {
				depth--
			}
		}
		if i+1 == len(tokens) || depth <= 0 && !slices.Contains(joiningTokens, token) && !slices.Contains(joiningTokens, tokens[i+1]) {
			runs, start, depth = append(runs, strings.Join(tokens[start:i+1], " ")), i+1, 0
		}
	}
	return runs
}
