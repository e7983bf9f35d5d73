package parser

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"skiff/term"
)

// latexSymbol spells sym for math mode: upright if it is built in or a
// library's, and else in italics.
func (w *Writer) latexSymbol(sym term.Symbol) string {
	if sym.Home == term.Bound {
		return LaTeXName(w.binding.nameOf(sym.Name))
	}
	x := w.rules()
	meaning, _ := x.scope.Resolve(sym.Name)
	if sym.Home == term.User && x.head != "" {
		sym = meaning
	}
	switch {
	case sym.Home == term.User || sym.Home == term.Fresh:
		return LaTeXName(sym.Name)
	case sym != meaning:
		return latexWord(sym.Qualified(), "sf")
	case allDigits(sym.Name):
		return sym.Name
	}
	return latexWord(sym.Name, "sf")
}

// LaTeXName spells any name in italics, for math mode. It needs no package.
func LaTeXName(name string) string {
	letter, size := utf8.DecodeRuneInString(name)
	primes := strings.TrimLeft(name[size:], "0123456789")
	text := mathSymbol(letter)
	if letter < utf8.RuneSelf && isLetter(letter) {
		text = string(letter)
	}
	if text == "" || !unicode.IsLetter(letter) || strings.Trim(primes, "'") != "" {
		return latexWord(name, "it")
	}
	if digits := name[size : len(name)-len(primes)]; digits != "" {
		text += "_{" + digits + "}"
	}
	return text + primes
}

// latexWord spells word for math mode, in the font "it" or "sf".
func latexWord(word, font string) string {
	plain := func(r rune) bool { return r < utf8.RuneSelf && inWord(byte(r)) && r != '_' }
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return `\math` + font + "{" + word + "}"
	}
	return `\text` + font + "{" + LaTeXText(word) + "}"
}

// LaTeXText spells any text for text mode, on one line. It needs no package. A
// character that LaTeX's own fonts lack is given by its code point.
func LaTeXText(text string) string {
	var out strings.Builder
	for _, r := range norm.NFC.String(text) {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case strings.ContainsRune("#$%&_{}", r):
			out.WriteString(`\` + string(r))
		case strings.ContainsRune("\\^~\"`<>|", r):
			fmt.Fprintf(&out, `\texttt{\symbol{%d}}`, r)
		case r == '-' || r == '[' || r == '*':
			out.WriteString("{" + string(r) + "}") // or it might join the character or the command before it
		case ' ' < r && r <= '~':
			out.WriteRune(r)
		case mathSymbol(r) != "":
			out.WriteString(`\ensuremath{` + mathSymbol(r) + "}")
		default:
			out.WriteString(accented(r))
		}
	}
	return out.String()
}

// accented spells a Latin letter with one accent, or else gives the code point of r.
func accented(r rune) string {
	const (
		marks    = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327"
		commands = "`'^~=u.\"rHvc"
	)
	parts := norm.NFD.String(string(r))
	if i := strings.Index(marks, parts[1:]); len(parts) == 3 && parts[0] < utf8.RuneSelf && i >= 0 {
		return `\` + commands[i/2:i/2+1] + "{" + parts[:1] + "}"
	}
	return fmt.Sprintf("{[%U]}", r)
}

// mathSymbol returns the spelling of a Greek letter or a sign in math mode, or "".
func mathSymbol(r rune) string {
	const (
		small   = `\alpha \beta \gamma \delta \epsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \phi \chi \psi \omega`
		capital = `A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega`
	)
	switch {
	case 'α' <= r && r <= 'ω':
		return strings.Fields(small)[r-'α']
	case 'Α' <= r && r <= 'Ω':
		return strings.Fields(capital)[r-'Α']
	}
	switch r {
	case '→':
		return `\to`
	case '▷':
		return `\triangleright`
	case '≈':
		return `\approx`
	case '≡':
		return `\equiv`
	case '…':
		return `\ldots`
	}
	return ""
}
