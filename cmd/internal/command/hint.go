package command

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skiff/rewrite"
	"skiff/term"
	"skiff/term/choice"
)

// maxHinted is how many terms of a batch get a hint, since each reads every name.
const maxHinted = 100

// hint says why a result may be stuck on a free symbol at its head.
func hint(c *Call, result term.Term) {
	if c.Ordinal > maxHinted {
		return
	}
	for !c.Store.IsSymbol(result) {
		result, _ = c.Store.Parts(result)
	}
	hintAtFree(c, c.Store.Symbol(result))
}

// hintAtFree says what may have been meant by sym, if it is a free symbol.
func hintAtFree(c *Call, sym term.Symbol) {
	if _, known := c.Env.Resolve(sym.Name); known || sym.Home != term.User {
		return
	}
	if text := advice(c, sym.Name); text != "" {
		c.Out.Note("free "+sym.Name, text)
	}
}

func advice(c *Call, name string) string {
	if name == "s" || name == "k" {
		return fmt.Sprintf("%s is a free symbol; write %s, or use --names lower", name, strings.ToUpper(name))
	}
	if !c.Out.Audience().ReadsNotes {
		return ""
	}
	if text := libraryAdvice(c, name); text != "" {
		return text
	}
	if c.IsColonWord(name) {
		return fmt.Sprintf("%s is not defined; the command is :%[1]s, with a colon", name)
	}
	if len(name) > 3 {
		if hint := choice.Hint(name, c.Env.Names()); hint != "" {
			return name + " is not defined" + hint
		}
	}
	return ""
}

func libraryAdvice(c *Call, name string) string {
	library := LibraryWith(c.Env, name)
	if library == "" {
		return ""
	}
	return fmt.Sprintf("%s is not defined here; \":use %s\" has it", name, library)
}

// hintAtBody points out a free letter in the body of a rule or of a defined
// lambda, which is most often a slip for a variable.
func hintAtBody(c *Call) {
	st := &c.Statement
	if len(st.Params) == 0 && !st.Lambdas || !c.Out.Audience().ReadsNotes {
		return
	}
	for part := range c.Store.Nodes(st.Term) {
		if !c.Store.IsSymbol(part) {
			continue
		}
		sym := c.Store.Symbol(part)
		if _, known := c.Env.Resolve(sym.Name); known || sym.Home != term.User || utf8.RuneCountInString(sym.Name) > 1 {
			continue
		}
		text := libraryAdvice(c, sym.Name)
		if text == "" {
			text = fmt.Sprintf("%s is a free symbol in %s: it is no parameter, and is not defined yet", sym.Name, st.Name)
		}
		c.Out.Note("free "+sym.Name, text)
		return
	}
}

// LibraryWith returns the first library that defines name, or "" if none does.
func LibraryWith(env *rewrite.Env, name string) string {
	for _, library := range rewrite.Libraries() {
		if env.Has(term.Symbol{Name: name, Home: term.Home(library)}) {
			return library
		}
	}
	return ""
}
