package rewrite

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skiff/parser"
	"skiff/term"
)

// SaveMark is the first line of every file that Save writes. In format 1, which
// has no lambdas and no :set lines, it lacks the words "in format 2".
const SaveMark = savedPrefix + " in format 2. A later :save may replace this file."

const savedPrefix = "# A skiff session, written by :save"

// maxSaved bounds a saved definition. One that names a result can be a small
// graph, and yet a tree that would fill any disk.
const maxSaved = 100_000_000

// IsSaved reports whether r starts as a file that Save wrote, in any format.
func IsSaved(r io.Reader) bool {
	start := make([]byte, len(savedPrefix))
	_, err := io.ReadFull(r, start)
	return err == nil && string(start) == savedPrefix
}

// Save writes the statements that make a new Env into e, whatever the settings
// of the session that loads them.
//
// They come in the order in which they took effect. Each definition thus finds
// the libraries that it did then and no more names, and so pins nothing anew.
func (e *Env) Save(w io.Writer) error {
	sv := saver{out: bufio.NewWriter(w), env: e, replay: NewEnv(), store: term.NewStore(), uses: e.uses}
	sv.readers = []*parser.Parser{
		{Store: sv.store, Scope: sv.replay, Names: parser.Words},
		{Store: sv.store, Scope: sv.replay},
		{Store: sv.store, Scope: wary{e}},
	}
	fmt.Fprintln(sv.out, SaveMark)
	fmt.Fprintln(sv.out, ":set names", parser.Auto)
	for _, d := range e.inOrder() {
		sv.useUntil(d.time)
		if err := sv.define(d); err != nil {
			return err
		}
	}
	sv.useUntil(e.version)
	return sv.out.Flush()
}

// A saver writes one session.
type saver struct {
	out         *bufio.Writer // keeps the first error for Flush
	env         *Env
	replay      *Env // what the lines so far will make
	store       *term.Store
	readers     []*parser.Parser // each way in which a line might be read
	uses        []libraryUse     // yet to write
	abstraction string           // as the lines so far have set it, if they have
}

func (sv *saver) useUntil(time uint64) {
	for ; len(sv.uses) > 0 && sv.uses[0].time <= time; sv.uses = sv.uses[1:] {
		fmt.Fprintln(sv.out, ":use", sv.uses[0].lib.home)
		sv.replay.open(sv.uses[0].lib)
	}
}

func (sv *saver) define(d *definition) error {
	if d.lambdas && sv.abstraction != d.how.String() {
		sv.abstraction = d.how.String()
		fmt.Fprintln(sv.out, ":set abstraction", sv.abstraction)
	}
	// A built-in's rule was no restatement if a name in it was taken at
	// the time. Taking that name for a moment has the same effect.
	decoy := ""
	if sv.replay.restates(d) {
		for decoy = range lateNames(d.rule) {
			fmt.Fprintf(sv.out, "%s = @X @X\n", decoy)
			break
		}
	}
	if err := sv.rule(d); err != nil {
		return err
	}
	if d.doc != "" {
		fmt.Fprint(sv.out, "  # ", d.doc)
	}
	fmt.Fprintln(sv.out)
	if decoy != "" {
		fmt.Fprintln(sv.out, ":undef", decoy)
	}
	sv.replay.insert(d)
	return nil
}

// rule writes d as it was typed if that has only one reading: no word in it
// splits, or would in a session that knows more names. Else it spells d anew.
func (sv *saver) rule(d *definition) error {
	s := sv.store
	s.Reset()
	misreads := func(p *parser.Parser) bool { return !d.readsBack(p) }
	if !slices.ContainsFunc(sv.readers, misreads) {
		_, err := sv.out.WriteString(d.text)
		return err
	}
	if _, body := thawRule(s, d.source); s.Size(body) > maxSaved {
		return fmt.Errorf("%s has more than %d symbols, which is too many to save", d.name, maxSaved)
	}
	return d.write(sv.out, &parser.Writer{Store: s, Scope: wary{sv.replay}})
}

// A wary scope takes every capital to be known, so that a writer quotes each
// word that might split in a session that knows more names.
type wary struct{ *Env }

func (w wary) Resolve(name string) (term.Symbol, bool) {
	sym, known := w.Env.Resolve(name)
	first, size := utf8.DecodeRuneInString(name)
	return sym, known || unicode.IsUpper(first) && !strings.ContainsFunc(name[size:], unicode.IsLetter)
}
