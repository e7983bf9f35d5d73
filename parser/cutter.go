package parser

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A cutter follows one statement from line to line, to find where it ends.
//
// It cannot leave that to the grammar: a batch is cut on one core and parsed on
// all, a faulty statement must end somewhere too, and in the REPL the next line
// has not been typed. So it counts brackets and lets, and asks the grammar only
// about the phrase in hand. weights and endsAsLet let most lines skip even that.
// TestCutterAgreesWithGrammar holds all this to the grammar.
type cutter struct {
	dialect dialect
	command bool
	depth   int // of brackets
	lets    int // that have no in yet
	// maybeDefinition is set while the let that starts the statement needs no
	// in, since let f x = x is a definition too.
	maybeDefinition bool
	inComment       int     // the depth of (* *)
	prefix          balance // of a nameless notation

	signs      bool // it may hold "=" or the like
	lambda     bool // it is a command that holds a lambda
	wolfram    bool // it is in Wolfram notation, where // starts no comment
	semicolon  bool // a ";" has come between the bindings of a let
	afterIn    bool // its last word is the in of a let
	derivation bool // a line of it starts with = or an arrow, so its first may be indented to match
	ended      bool // by ";"
	open       bool // it is not complete
}

// weights lets one sum over a line give the brackets that it leaves open,
// and whether it holds anything else that the cutter must look at.
var weights = [256]int64{
	'(': 1, '[': 1, ')': -1, ']': -1,
	'#': special, '/': special, '-': special, ';': special, '"': special, '=': special, '.': special, '*': special, '>': special, '\\': special,
	0xE2: special, // starts ≡ and the arrows
}

const special = 1 << 32

func weigh(text string) (sum int64) {
	for ; len(text) >= 8; text = text[8:] {
		sum += weights[text[0]] + weights[text[1]] + weights[text[2]] + weights[text[3]] +
			weights[text[4]] + weights[text[5]] + weights[text[6]] + weights[text[7]]
	}
	for i := range len(text) {
		sum += weights[text[i]]
	}
	return sum
}

func (c *cutter) nameless() bool { return c.dialect.from.Nameless() && !c.command }

// cut divides a line into the statement's code, the text of any (* *) in that,
// and the rest. Only a whole line is worth a quick look first: the rest of one
// may hold many statements.
func (c *cutter) cut(text string, whole bool) (code, inner, rest string) {
	if c.nameless() {
		code, _, _ = strings.Cut(text, "#")
		c.open = c.prefix.add(code, c.dialect.from)
		return trimEnd(code), "", text[len(code):]
	}
	if whole && !c.command && !c.signs && c.dialect.from != Lam {
		sum := weigh(text)
		code = trimEnd(text)
		if sum < special/2 && !endsAsLet(code) {
			c.depth += int(sum)
			c.open = c.depth > 0
			c.wolfram = c.wolfram || c.open && isWolfram(code)
			return code, "", ""
		}
	}
	code, inner, rest = c.divide(text)
	code = trimEnd(code)
	c.signs, c.ended = true, strings.HasPrefix(rest, ";")
	if code == "" && !c.ended && c.inComment == 0 && inner == "" {
		return code, inner, rest
	}
	c.afterIn = c.afterIn && endsIn(code, tokenTable[inToken].spellings)
	needsIn := c.lets > 1 || c.lets == 1 && !c.maybeDefinition
	c.open = !c.ended && (c.depth > 0 || c.inComment > 0 || needsIn || c.afterIn || c.dangles(code))
	c.wolfram = c.wolfram || c.open && isWolfram(code)
	return code, inner, rest
}

// endsAsLet reports whether code may end in let, letrec or let rec.
func endsAsLet(code string) bool {
	return strings.HasSuffix(code, "let") || strings.HasSuffix(code, "rec")
}

// dangles reports whether code ends in a sign that needs something after it.
func (c *cutter) dangles(code string) bool {
	dangles := endsInSign(code)
	if !c.command {
		return dangles
	}
	c.lambda = c.lambda || slices.ContainsFunc(tokenTable[lambdaToken].spellings, func(lambda string) bool { return strings.Contains(code, lambda) })
	return dangles && (c.lambda || strings.HasSuffix(code, "==")) // a path may end in a dot
}

// endsInSign reports whether code ends in a sign, or in a lambda's dot or arrow.
func endsInSign(code string) bool {
	if code == "" || byteClass[code[len(code)-1]] != 0 {
		return false
	}
	for i := range signs {
		if endsIn(code, signs[i].spellings) {
			return true
		}
	}
	return endsIn(code, tokenTable[dotToken].spellings) || endsIn(code, tokenTable[toToken].spellings)
}

// divide finds the ";" or comment that ends the code in text, and counts the
// brackets and lets before it. In the code, spaces stand for each (* *).
func (c *cutter) divide(text string) (code, inner, rest string) {
	var blanked, comments strings.Builder
	copied := 0 // the part of text that blanked stands for
	blank := func(start int) (end int) {
		opens := c.inComment == 0
		end = c.commentEnd(text, start)
		blanked.WriteString(text[copied:start])
		blanked.WriteString(strings.Repeat(" ", utf8.RuneCountInString(text[start:end])))
		comment := text[start:end]
		if opens {
			comment = comment[len("(*"):]
		}
		if c.inComment == 0 {
			comment = strings.TrimSuffix(comment, "*)")
		}
		comments.WriteString(" " + strings.TrimSpace(comment))
		copied = end
		return end
	}
	i := 0
	if c.inComment > 0 {
		i = blank(0)
	}
	for ; i < len(text); i++ {
		if !landmarks[text[i]] {
			continue
		}
		if c.endsCode(text, i) {
			break
		}
		switch text[i] {
		case '(':
			if c.opensComment(text[i:]) {
				i = blank(i) - 1
			} else {
				c.depth++
			}
		case '[', ']', ')':
			c.depth += int(weights[text[i]])
		case '"':
			i += strings.IndexByte(text[i+1:], '"') + 1
		case '\\':
			if strings.HasPrefix(text[i:], `\;`) { // a space in LaTeX
				i++
			}
		default:
			c.keyword(text, i)
		}
	}
	if copied == 0 {
		return text[:i], "", text[i:]
	}
	return blanked.String() + text[copied:i], "#" + comments.String(), text[i:]
}

// endsCode reports whether text[i] is a ";" that ends the statement, or starts a comment.
func (c *cutter) endsCode(text string, i int) bool {
	switch text[i] {
	case ';':
		if c.lets == 0 || c.lets == 1 && c.maybeDefinition {
			return true
		}
		c.semicolon = true
		return c.dialect.from != Lam && !c.isBlank(text[i+1:]) && c.dialect.phraseAt(text, i, true).broken
	case '/':
		if strings.HasPrefix(text[i:], "//") && !c.command && !c.wolfram {
			c.wolfram = isWolfram(text[:i]) || strings.HasPrefix(text, "Combinator")
		}
	case '#', '-':
	default:
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	return c.startsComment(text[i:]) && (!c.command || i == 0 || unicode.IsSpace(before))
}

// keyword counts the let or the in at text[i], if that is one.
func (c *cutter) keyword(text string, i int) {
	if !inWord(text[i]) || !startsWord(text, i) {
		return
	}
	change := c.dialect.phraseAt(text, i, c.lets > 0).role.lets()
	if change == 0 && !c.command && c.endsInLet(text, i) {
		change = 1
	}
	c.lets += change
	if change < 0 {
		c.afterIn = true
		c.maybeDefinition = c.maybeDefinition && c.lets > 0
	}
}

// endsInLet reports whether text[i:] is a let whose bindings start on the next line.
func (c *cutter) endsInLet(text string, i int) bool {
	n := spelt(letToken, text, i) + spelt(letrecToken, text, i)
	if n == 0 || c.dialect.session1 {
		return false
	}
	i = skipSpace(text, i+n)
	return c.isBlank(text[i+spelt(recToken, text, i):])
}

// isBlank reports whether text holds no code.
func (c *cutter) isBlank(text string) bool {
	text = text[skipSpace(text, 0):]
	return text == "" || c.startsComment(text)
}

// startsComment reports whether text starts with a comment that ends with its line.
func (c *cutter) startsComment(text string) bool {
	if text[0] == '#' || c.nameless() {
		return text[0] == '#'
	}
	if rest, ok := strings.CutPrefix(text, "--"); ok {
		return rest == "" || skipSpace(rest, 0) > 0 || c.dialect.from == Lam
	}
	rest, ok := strings.CutPrefix(text, "//")
	operator := strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "..") || strings.HasPrefix(rest, "@")
	return ok && !operator && !c.wolfram && c.dialect.from != Wolfram
}

// opensComment tells (* a comment *) from (* a b), which applies the symbol *.
func (c *cutter) opensComment(text string) bool {
	if !strings.HasPrefix(text, "(*") || strings.HasPrefix(text, "(*)") || c.dialect.session1 {
		return false
	}
	const farthest = 1 << 10 // so that a line of many takes linear time
	text = text[:min(len(text), farthest)]
	depth := 0
	for i := range len(text) {
		if text[i] == '(' {
			depth++
		} else if text[i] == ')' {
			depth--
		}
		if depth == 0 {
			return text[i-1] == '*' || c.dialect.from == Wolfram || strings.Contains(text, " *)")
		}
	}
	return true
}

// commentEnd returns the end of the (* *) that is open at text[i], or of the line.
func (c *cutter) commentEnd(text string, i int) int {
	for i < len(text) {
		switch {
		case strings.HasPrefix(text[i:], "(*"):
			c.inComment++
			i += 2
		case strings.HasPrefix(text[i:], "*)"):
			c.inComment--
			i += 2
			if c.inComment == 0 {
				return i
			}
		default:
			i++
		}
	}
	return i
}

// continuesOn reports whether the statement goes on with a line that starts
// with code, and is or is not indented further than the statement's first.
func (c *cutter) continuesOn(code string, indented bool) bool {
	switch {
	case c.inComment > 0:
		return true
	case c.nameless():
		return c.open && code[0] != ':'
	case c.lets > 0 && (indented || spelt(inToken, code, 0) > 0):
		return true
	case c.open && (c.afterIn || c.dialect.from == Lam):
		return code[0] != ':'
	case c.open:
		return indented || code[0] == ')' || code[0] == ']'
	}
	return !c.command && startsStep(code)
}

func trimEnd(text string) string {
	if n := len(text); n == 0 || isGraphic(text[n-1]) {
		return text
	}
	return strings.TrimRightFunc(text, unicode.IsSpace)
}

func indentOf(text string) (width int) {
	for _, r := range text[:skipSpace(text, 0)] {
		width++
		if r == '\t' {
			width = (width + 7) &^ 7
		}
	}
	return width
}
