package parser

import "strings"

// withoutLaTeX returns text with its LaTeX in skiff's own spelling, if it
// shows that it is LaTeX. Everything keeps its offset. The token is the first
// command that has no such spelling, if it is not empty.
func (d dialect) withoutLaTeX(text string) (plain string, unknown token) {
	if strings.IndexByte(text, '\\') < 0 || d.from == Lam || !showsLaTeX(text) {
		return text, token{}
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		spelling, end, known := latexAt(text, i)
		if !known {
			return text, token{noToken, i, end}
		}
		out = append(out, spelling...)
		for i = end; len(out) < end; {
			out = append(out, filler)
		}
	}
	return string(out), token{}
}

// filler makes up the length of a spelling. It is white space, but the word
// rules do not count it as a space that the writer put.
const filler = '\f'

// isGap reports whether white space holds more than filler.
func isGap(space string) bool { return strings.TrimLeft(space, string(filler)) != "" }

// latexAt returns skiff's spelling of text[i:end], which is no longer than that.
func latexAt(text string, i int) (spelling string, end int, known bool) {
	switch text[i] {
	case '$', '~', '&':
		return " ", i + 1, true
	case '{':
		return "(", i + 1, true
	case '}':
		return ")", i + 1, true
	case '"':
		end = max(i+1, nameEnd(text, i))
		return text[i:end], end, true
	case '\\':
		end = commandEnd(text, i)
		if name, length := styledName(text[i+1:end], text[end:]); name != "" {
			return name, end + length, true
		}
		spelling, known = latexSpelling(text[i+1 : end])
		return spelling, end, known
	}
	if wordEnd(text, i) == i {
		return text[i : i+1], i + 1, true
	}
	return subscriptedWord(text, i)
}

// subscriptedWord is latexAt for a word, in which x_1 and x_{12} are x1 and x12.
func subscriptedWord(text string, i int) (spelling string, end int, known bool) {
	var word strings.Builder
	for end = wordEnd(text, i); i < end; {
		digits, length := subscript(text[i:])
		switch {
		case digits != "":
			word.WriteString(digits)
			i += length
			if i > end {
				end = wordEnd(text, i)
			}
		case strings.HasPrefix(text[i:], "_{"):
			return "", i + len("_{"), false
		default:
			word.WriteByte(text[i])
			i++
		}
	}
	return word.String(), end, true
}

// showsLaTeX reports whether text has a command that is no lambda of skiff's.
func showsLaTeX(text string) bool {
	for i := range len(text) {
		if text[i] != '\\' {
			continue
		}
		end := commandEnd(text, i)
		switch command := text[i+1 : end]; command {
		case "lambda", ",", ";", ":", "!":
			return true
		default:
			if name, _ := styledName(command, text[end:]); name != "" {
				return true
			}
		}
	}
	return false
}

// commandEnd returns the end of the command at text[i]: its letters, or one other byte.
func commandEnd(text string, i int) int {
	end := i + 1
	for end < len(text) && (isLower(text[end]) || isUpper(text[end])) {
		end++
	}
	return min(max(end, i+2), len(text))
}

// latexSpelling returns skiff's spelling of a command, which is no longer than the command.
func latexSpelling(command string) (spelling string, known bool) {
	switch command {
	case "lambda":
		return "λ", true
	case "to", "rightarrow", "twoheadrightarrow", "triangleright", "rhd", "mapsto":
		return "→", true
	case "equiv":
		return "≡", true
	case ",", ";", ":", "!", " ", "\n", `\`, "quad", "qquad", "enspace", "thinspace", "(", ")", "[", "]":
		return " ", true
	case "left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "textstyle":
		return "", true
	}
	return "", false
}

// styledName reads the {name} that starts text, if command sets a font. It
// returns the name, in quotes if it is long, and the length with the braces.
func styledName(command, text string) (name string, length int) {
	switch command {
	case "mathit", "mathrm", "mathbf", "mathsf", "mathtt", "text", "textit", "textbf", "textsf", "texttt", "operatorname":
	default:
		return "", 0
	}
	if !strings.HasPrefix(text, "{") {
		return "", 0
	}
	end := wordEnd(text, 1)
	if end == 1 || !strings.HasPrefix(text[end:], "}") {
		return "", 0
	}
	name = text[1:end]
	if splittable(name) && strings.Trim(name, "SKIBCW") != "" {
		name = quote(name)
	}
	return name, end + 1
}

// subscript reads the _1 or _{12} that starts text, and returns its digits and its length.
func subscript(text string) (digits string, length int) {
	if text[0] != '_' {
		return "", 0
	}
	if len(text) > 1 && isDigit(text[1]) {
		return text[1:2], 2
	}
	inner, braced := strings.CutPrefix(text, "_{")
	rest := strings.TrimLeft(inner, "0123456789")
	if !braced || !strings.HasPrefix(rest, "}") {
		return "", 0
	}
	return inner[:len(inner)-len(rest)], len(text) - len(rest) + 1
}
