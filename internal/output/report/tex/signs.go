package tex

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func table(pairs string) map[rune]string {
	commands := map[rune]string{}
	for words := strings.Fields(pairs); len(words) > 0; words = words[2:] {
		commands[[]rune(words[0])[0]] = words[1]
	}
	return commands
}

// plainSigns need no package, and amsSigns need amssymb.
var (
	plainSigns = table(`α \alpha β \beta γ \gamma δ \delta ε \varepsilon ϵ \epsilon ζ \zeta η \eta θ \theta ϑ \vartheta ι \iota κ \kappa
		λ \lambda μ \mu µ \mu ν \nu ξ \xi ο o π \pi ϖ \varpi ρ \rho ϱ \varrho σ \sigma ς \varsigma τ \tau υ \upsilon φ \varphi ϕ \phi χ \chi ψ \psi ω \omega
		Γ \Gamma Δ \Delta ∆ \Delta Θ \Theta Λ \Lambda Ξ \Xi Π \Pi Σ \Sigma Υ \Upsilon Φ \Phi Ψ \Psi Ω \Omega
		Α \mathrm{A} Β \mathrm{B} Ε \mathrm{E} Ζ \mathrm{Z} Η \mathrm{H} Ι \mathrm{I} Κ \mathrm{K} Μ \mathrm{M} Ν \mathrm{N} Ο \mathrm{O} Ρ \mathrm{P} Τ \mathrm{T} Χ \mathrm{X}
		≤ \leq ≥ \geq ⩽ \leq ⩾ \geq ≦ \leq ≧ \geq ≠ \neq ≈ \approx ≡ \equiv ≃ \simeq ≅ \cong ≍ \asymp ∼ \sim ∝ \propto ≪ \ll ≫ \gg ≔ := ≐ \doteq
		≺ \prec ≻ \succ ⪯ \preceq ⪰ \succeq ≼ \preceq ≽ \succeq ⟂ \perp ⊥ \bot ⊤ \top ∣ \mid ∥ \parallel ⊢ \vdash ⊨ \models ⫫ \mathrel{\bot\!\!\!\bot}
		∈ \in ∉ \notin ∋ \ni ⊂ \subset ⊃ \supset ⊆ \subseteq ⊇ \supseteq ∪ \cup ∩ \cap ⋃ \bigcup ⋂ \bigcap ⊔ \sqcup ∖ \setminus ∅ \emptyset
		∀ \forall ∃ \exists ¬ \neg ∧ \wedge ∨ \vee ∞ \infty ∂ \partial ∇ \nabla ℓ \ell ℏ \hbar ℵ \aleph ℜ \Re ℑ \Im
		→ \to ← \leftarrow ↔ \leftrightarrow ↦ \mapsto ↑ \uparrow ↓ \downarrow ↗ \nearrow ↘ \searrow ⟶ \longrightarrow ⇀ \rightharpoonup
		⇒ \Rightarrow ⇐ \Leftarrow ⇔ \Leftrightarrow ⟹ \Longrightarrow ⟸ \Longleftarrow ⟺ \Longleftrightarrow
		− - ± \pm ∓ \mp × \times ÷ \div ⋅ \cdot · \cdot ∙ \bullet ∘ \circ ∗ \ast ⋆ \star ⊕ \oplus ⊗ \otimes ⊙ \odot † \dagger ∕ / ⁄ /
		√ \surd ∑ \sum ∏ \prod ∫ \int ∮ \oint ‖ \Vert ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil ⟨ \langle ⟩ \rangle 〈 \langle 〉 \rangle
		… \ldots ⋯ \cdots ′ ' ″ '' △ \triangle`)
	amsSigns = table(`≲ \lesssim ≳ \gtrsim ≜ \triangleq ≰ \nleq ≱ \ngeq ≮ \nless ≯ \ngtr ⊊ \subsetneq ⊈ \nsubseteq ∄ \nexists
		∴ \therefore ∵ \because □ \square ∎ \blacksquare ⇝ \rightsquigarrow ϰ \varkappa ✓ \checkmark`)
)

// alphabets gives the font of each run of 52 letters from U+1D400 on.
var alphabets = strings.Fields("mathbf mathit mathbf mathcal mathcal mathfrak mathbb mathfrak mathsf mathsf mathsf mathsf mathtt")

// sign is a character that is not ASCII, in math mode. It reports false if TeX has no command for it.
func (d Dialect) sign(r rune) (string, bool) {
	if command, ok := plainSigns[r]; ok {
		return command, true
	}
	if command, ok := amsSigns[r]; ok && d == LaTeX {
		return fmt.Sprintf(`\lcams{%s}{%04X}`, command[1:], r), true
	} else if ok {
		return command, true
	}
	base := []rune(norm.NFKC.String(string(r)))
	if len(base) != 1 || base[0] == r {
		return "", false
	}
	inner, ok := string(base), isAlphanumeric(base[0]) || strings.ContainsRune("+=()", base[0])
	if base[0] > unicode.MaxASCII {
		inner, ok = d.sign(base[0])
	}
	var font string
	switch {
	case !ok:
		return "", false
	case '₀' <= r && r <= 'ₜ' || 'ᵢ' <= r && r <= 'ᵪ' || r == 'ⱼ':
		return "{}_{" + inner + "}", true
	case unicode.Is(unicode.Lm, r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾", r):
		return "{}^{" + inner + "}", true
	case strings.ContainsRune("ℂℍℕℙℚℝℤ", r) || '𝟘' <= r && r <= '𝟡':
		font = "mathbb"
	case strings.ContainsRune("ℬℰℱℋℐℒℳℛ", r):
		font = "mathcal"
	case '𝐀' <= r && r <= '𝚣':
		font = alphabets[(r-'𝐀')/52]
	case '𝚨' <= r && r <= '𝟿' || r == 'ℎ':
		return inner, true
	default:
		return "", false
	}
	// These two fonts have other signs in the places of small letters and digits.
	if (font == "mathbb" || font == "mathcal") && !unicode.IsUpper(base[0]) {
		font = "mathbf"
	}
	return `\` + font + "{" + inner + "}", true
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// accents are the combining marks of mathematics.
var accents = map[rune]string{'\u0302': `\hat`, '\u0303': `\tilde`, '\u0304': `\bar`, '\u0305': `\bar`, '\u0307': `\dot`, '\u20d7': `\vec`}

// accented sets the letter at the start of text under the accent that follows it.
func (d Dialect) accented(text []rune) (string, bool) {
	if len(text) < 2 || accents[text[1]] == "" {
		return "", false
	}
	base, ok := string(text[0]), isAlphanumeric(text[0])
	if unicode.IsLetter(text[0]) && !ok {
		base, ok = d.sign(text[0])
	}
	return accents[text[1]] + "{" + base + "}", ok
}
