package syntax

import (
	"strings"
	"unicode"
)

// foreign lists notation from papers and from other languages, with what to type here.
// A longer symbol comes before its prefix.
var foreign = []struct{ symbols, cause, hint string }{
	{"|| ‖ ∥", "double bars are not part of the language", "write norm(x) for a norm, kl(P, Q) for a divergence, and or between conditions"},
	{"| ∣", "bars are not part of the language", "write abs(x) for |x|, and norm(x) for the length of a vector"},
	{"&& &", "& is not an operator", "write and"},
	{"==> => -> → <=> ⇔", "this arrow is not an operator", "write implies between conditions, and >= for at least"},
	{"=<", "=< is not an operator", "write <="},
	{"<> ~= /=", "this is not an operator", "write != for unequal"},
	{":= ≔ ≜", "a definition uses a plain =", "write let name = ..."},
	{"... …", "an ellipsis is not part of the language", "write a range as 1..n, and a sum as sum(f(i) for i in 1..n)"},
	{"//", "// is neither a comment nor an operator", "start a comment with #, and write floor(a/b) for a whole quotient"},
	{"%", "% is neither a comment nor an operator", "start a comment with #, and write a - b*floor(a/b) for a remainder"},
	{"!", "! is not an operator", "write factorial(n) for n!, and not before a condition"},
	{"$", "$ is LaTeX, and is not needed", "remove it"},
	{";", "a semicolon has no meaning here", "put one statement on each line, and commas between arguments"},
	{":", "a colon has no meaning here", "remove it; a slice is written v[a..b]"},
	{"' ‘ ’ `", "a single quote can only end a name, as in x'", `put text in "double quotes"; write diff(f, x) for a derivative and transpose(A) for a transpose`},
	{"√", "√ is not an operator", "write sqrt(x)"},
	{"∑", "∑ is not an operator", "write sum(f(i) for i in 1..n)"},
	{"∏", "∏ is not an operator", "write prod(f(i) for i in 1..n)"},
	{"∫", "∫ is not an operator", "write integral(f(x) for x in [a, b])"},
	{"∇ ∂", "this sign is not an operator", "write diff(f, x)"},
	{"⟨ ⟩", "angle brackets are not part of the language", "write dot(x, y)"},
	{"⌊ ⌋ ⌈ ⌉", "these brackets are not part of the language", "write floor(x) or ceil(x)"},
	{"ᵀ ⊤", "this sign is not an operator", "write transpose(A), or dot(x, y) for two vectors"},
	{"⪯ ⪰ ≼ ≽", "the semidefinite order has no sign here", "write is_psd(B - A)"},
	{"≈ ≲ ≪", "an approximate relation cannot be checked", "state the error, as in abs(a - b) <= 1e-6"},
	{"½ ¼ ¾ ⅓", "a fraction is written with /", "write (1/2) for ½"},
}

var foreignSymbols = func() (symbols [][]string) {
	for _, entry := range foreign {
		symbols = append(symbols, strings.Fields(entry.symbols))
	}
	return symbols
}()

var latexHints = map[string]string{
	"frac": "(a)/(b)", "dfrac": "(a)/(b)", "tfrac": "(a)/(b)", "sqrt": "sqrt(x)", "binom": "choose(n, k)",
	"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "ne": "!=", "neq": "!=", "cdot": "*", "times": "*",
	"infty": "inf", "sum": "sum(f(i) for i in 1..n)", "prod": "prod(f(i) for i in 1..n)",
	"int": "integral(f(x) for x in [a, b])", "left": "a plain bracket", "right": "a plain bracket",
	"mathbb": "reals, or E(f(x) for x ~ P)", "langle": "dot(x, y)", "lVert": "norm(x)", "lvert": "abs(x)",
	"forall": "for", "sim": "~", "nabla": "diff(f, x)",
}

// foreignSymbol explains the notation at pos if it is foreign, and returns its length.
func foreignSymbol(pos Pos) (int, *Error) {
	rest := pos.Source.Text[pos.Offset:]
	if strings.ContainsRune("+*^()[]{},", rune(rest[0])) || strings.HasPrefix(rest, "!=") {
		return 0, nil
	}
	if after, ok := strings.CutPrefix(rest, `\`); ok {
		command := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLetter))]
		if command == "" {
			return 1, Errorf(pos, "a backslash has no meaning here").
				WithHint("write norm(x) for a norm; to go on to the next line, end this one with an operator")
		}
		plain, known := latexHints[command]
		if !known {
			plain = command + ", without the backslash"
		}
		return 1 + len(command), Errorf(pos, `\%s is LaTeX, which is not read here`, command).WithHint("write %s", plain)
	}
	for i, symbols := range foreignSymbols {
		for _, symbol := range symbols {
			if strings.HasPrefix(rest, symbol) {
				return len(symbol), &Error{Pos: pos, Cause: foreign[i].cause, Hint: foreign[i].hint}
			}
		}
	}
	return 0, nil
}
