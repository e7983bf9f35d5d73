package command

import (
	"fmt"
	"strings"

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
	head := c.Store.Symbol(result)
	if _, known := c.Env.Resolve(head.Name); known || head.Home != term.User {
		return
	}
	if text := advice(c, head.Name); text != "" {
		c.Out.Note("free "+head.Name, text)
	}
}

func advice(c *Call, name string) string {
	if name == "s" || name == "k" {
		return fmt.Sprintf("%s is a free symbol; write %s, or use --names lower", name, strings.ToUpper(name))
	}
	if !c.Out.Audience().ReadsNotes || len(name) <= 2 {
		return ""
	}
	if library := LibraryWith(c.Env, name); library != "" {
		return fmt.Sprintf("%s is not defined here; \":use %s\" has it", name, library)
	}
	if hint := choice.Hint(name, c.Env.Names()); hint != "" && len(name) > 3 {
		return name + " is not defined" + hint
	}
	return ""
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
