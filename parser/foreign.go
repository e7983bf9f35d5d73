package parser

import (
	"errors"
	"regexp"
	"strings"
	"sync"
)

// isKeyword reports whether word has a meaning of its own in skiff, or in a
// language that a user may take skiff for. Where it is defined or bound, and
// starts no phrase, it is a name like any other.
func isKeyword(word string) bool {
	switch word {
	case "let", "letrec", "in", "then", "def", "define", "defun", "lambda":
		return true
	}
	return false
}

// strayKeyword refuses the keyword text[start:end], which starts no phrase,
// unless it is likely to be a name. It is a function if nothing comes before it.
func (r *reader) strayKeyword(word string, start, end int, isFunction bool) error {
	if r.words.isBound(word) || r.words.defined(word) {
		return nil
	}
	at := r.st.dialect.surroundingsOf(r.text, start, end, false, len(r.lets.open) > 0)
	want := ""
	switch {
	case word == "in":
		want = `this "in" follows no let: ` + letForm
	case word == "then" && r.st.dialect.from != Lam:
		want = "skiff has no if … then … else: a boolean chooses by itself, as in p a b"
	case word == "let" || word == "letrec":
		want = letForm
	case !isFunction || !at.spaceAfter && !at.touches || r.st.dialect.from == Lam:
		return nil
	case word == "lambda":
		want = `a lambda is written \x. x x or λx. x x`
	default:
		want = "a definition is written dup x = x x"
	}
	return r.st.Errorf(start, "%s; for a name, write %s", want, quote(word))
}

// A foreignForm is how another language writes a lambda or a definition.
type foreignForm struct {
	pattern *regexp.Regexp // its group is the place to point at
	advice  string
}

const wolframFunction = `a function in the Wolfram Language: skiff writes Function[x, f[x]] and f[#]& as \x. f x`

var foreignForms = sync.OnceValue(func() []foreignForm {
	const (
		start = `(?:^|[^\\λ\w"])` // no binder's variable
		word  = `[\w']+`
	)
	return []foreignForm{
		{regexp.MustCompile(start + `(lambda)\b[\w\s,*]*:`), `a lambda in Python: skiff writes lambda x: f(x) as \x. f x`},
		{regexp.MustCompile(`^(def)\s+\w+\s*\([\w\s,]*\)\s*:`), `a definition in Python: skiff writes def dup(x): return x(x) as dup x = x x`},
		{regexp.MustCompile(`\(\s*((?:lambda|λ)\s*\(|fn\s*\[)`), `a lambda in Lisp: skiff writes (lambda (x) (f x)) as (\x. f x)`},
		{regexp.MustCompile(`^\(?\s*(define|defun)\s+[^=]*$`), `a definition in Lisp: skiff writes (define (dup x) (x x)) as dup x = x x`},
		{regexp.MustCompile(start + `(fun|fn|function)(?:\s+` + word + `)+\s*(?:->|=>|→)`), `a lambda in ML: skiff writes fun x -> f x and fn x => f x as \x. f x`},
		{regexp.MustCompile(start + `(function)\s*\w*\s*\([\w\s,]*\)\s*\{`), `a function in JavaScript: skiff writes function (x) { return f(x) } as \x. f x`},
		{regexp.MustCompile(`(?:^|[(=>]\s*)(?:\w+|\([\w\s,]*\))\s*(=>)`), `a lambda in JavaScript: skiff writes x => f(x) as \x. f x`},
		{regexp.MustCompile(`[λ\\][\w\s,']*(=>|⇒|↦)`), `a lambda with another arrow: skiff writes \x. f x or \x -> f x`},
		{regexp.MustCompile(`([𝜆𝛌𝝀𝝺𝞴Λ])[\pL\s]+\.`), `a lambda with another letter for its sign: skiff takes only λ (U+03BB) and \`},
		{regexp.MustCompile(`=.*\s(where)\s+[\w\s']+=`), `Haskell's where: skiff writes let x = a in M`},
		{regexp.MustCompile(start + `(case)\s.*\sof\s`), `Haskell's case: skiff has none, and a value chooses by itself, as in p a b`},
		{regexp.MustCompile(`(\bFunction\[|\|->|\\\[Function\])`), wolframFunction},
		{regexp.MustCompile(`^((?:In|Out)\[\d+\])\s*:?=`), `the label of a cell in a Wolfram notebook: leave it out`},
		{regexp.MustCompile(`([λ\\])(?:[\s.(]*[λ\\])*[\s.(]*\d+(?:$|\s*\)|[\s(]+(?:$|[\d()λ\\]))`), `De Bruijn notation: skiff names its variables, and writes λλ2 1 as \x y. x y`},
	}
})

// blame returns err, unless the statement is in another language. What stopped
// the reading is then a side effect, and the language is the cause.
func (r *reader) blame(err error) error {
	e, ok := errors.AsType[*Error](err)
	from := r.st.dialect.from
	if !ok || e.cause != nil || from.Nameless() || from == Lam {
		return err
	}
	const most = 1 << 12 // bytes, in which any lambda that was typed by hand shows
	text := r.st.Text[:min(len(r.st.Text), most)]
	if strings.HasPrefix(r.st.Comment, "#") && strings.Contains(r.st.Comment, "&") && strings.TrimRight(text, "([") != text {
		return r.st.Errorf(len(text)-1, "this looks like %s", wolframFunction) // whose # started a comment
	}
	for _, form := range foreignForms() {
		if match := form.pattern.FindStringSubmatchIndex(text); match != nil {
			return r.st.Errorf(match[2], "this looks like %s", form.advice)
		}
	}
	return err
}
