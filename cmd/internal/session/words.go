package session

import (
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"skiff/parser"
)

// A word is a part of a command's line: text between spaces, or in "quotes".
type word struct {
	text       string
	start, end int // in the line
}

// nextWord returns the first word of line[from:]. If there is none, it starts at the end.
func nextWord(line string, from int) word {
	start, quoted := len(line)-len(strings.TrimLeftFunc(line[from:], unicode.IsSpace)), false
	end := strings.IndexFunc(line[start:], func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	if end < 0 {
		end = len(line) - start
	}
	end += start
	return word{strings.ReplaceAll(line[start:end], `"`, ""), start, end}
}

func splitWords(line string) []string {
	var words []string
	for w := nextWord(line, 0); w.start < len(line); w = nextWord(line, w.end) {
		words = append(words, w.text)
	}
	return words
}

// sortWords parts a command's flags, which may stand at either end of its line,
// from the operand between them, which keeps its quotes.
func sortWords(fs *pflag.FlagSet, src parser.Source, from int) (flags []string, operand word, err error) {
	line, lastDash := src.Text, strings.LastIndexByte(src.Text, '-')
	for w := nextWord(line, from); w.start < len(line); w = nextWord(line, w.end) {
		switch rest := line[w.start:]; {
		case rest[0] == '-' && !strings.HasPrefix(rest, "->"):
			flags = append(flags, w.text)
			if needsValue(fs, w.text) && w.end < len(line) {
				w = nextWord(line, w.end)
				flags = append(flags, w.text)
			}
		case operand.text != "" && strings.TrimSpace(line[operand.end:w.start]) != "":
			return nil, operand, src.Errorf(w.start, "flags go before the term or after it, and not inside it")
		default:
			if operand.text == "" {
				operand.start = w.start
			}
			if w.start > lastDash { // so a long term is not read word by word
				w.end = len(line)
			}
			operand.text, operand.end = line[operand.start:w.end], w.end
		}
	}
	return flags, operand, nil
}

// needsValue reports whether text is a flag that takes the next word.
func needsValue(fs *pflag.FlagSet, text string) bool {
	flag := fs.Lookup(strings.TrimPrefix(text, "--"))
	if len(text) == 2 && text[0] == '-' {
		flag = fs.ShorthandLookup(text[1:])
	}
	return flag != nil && flag.NoOptDefVal == "" && strings.HasPrefix(text, "-")
}
