package parser

import "strings"

// withoutLaTeX returns text with its LaTeX in skiff's own spelling, if it
// shows that it is LaTeX. Everything keeps its offset. The token is the first
// command that has no such spelling, if it is not empty.
func (d dialect) withoutLaTeX(text string) (plain string, unknown token) {
	if strings.IndexByte(text, '\\') < 0 || d.from == Lam || !showsLaTeX(text) {
		return text, token{}
	}
	out := []byte(text)
	blank := func(start, end int) {
		for i := start; i < end; i++ {
			out[i] = ' '
		}
	}
	for i := 0; i < len(text); {
		end := i + 1
		switch text[i] {
		case '$', '~', '&':
			blank(i, end)
		case '{':
			out[i] = '('
		case '}':
			out[i] = ')'
		case '_':
			// x_1 and x_{12} are x1 and x12.
			digits, length := subscript(text[i:])
			if digits != "" {
				end = i + length
				blank(i, end)
				copy(out[i:], digits)
			}
		case '\\':
			end = commandEnd(text, i)
			spelling, known := latexSpelling(text[i+1 : end])
			if name, length := styledName(text[i+1:end], text[end:]); name != "" {
				spelling, known, end = name, true, end+length
			}
			if !known {
				return text, token{otherToken, i, end}
			}
			blank(i, end)
			copy(out[i:], spelling)
			if text[i:end] == `\left` && strings.HasPrefix(text[end:], "(") { // which may touch its function
				out[i], out[end] = '(', ' '
			}
		}
		i = end
	}
	return string(out), token{}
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
	case ",", ";", ":", "!", " ", "\n", `\`, "quad", "qquad", "enspace", "thinspace", "left", "right", "big", "Big", "bigl", "bigr", "(", ")":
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
