package rewrite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

// Read is the short way from text to a term. It takes the definitions in text
// into e, and returns the one term that follows them, with its lambdas
// compiled. If there is no term it returns term.None, which a Reducer refuses.
// The text may have :use, :undef and :set lines. A parser.Scanner and a
// parser.Parser give control over all of that, and take limits.
func (e *Env) Read(ctx context.Context, s *term.Store, text string) (term.Term, error) {
	r, t := reading{env: e, parser: parser.Parser{Store: s, Scope: e}}, term.None
	err := r.each(ctx, "text", strings.NewReader(text), func(st parser.Statement) (err error) {
		switch {
		case t == term.None && st.Kind == parser.Term:
			t, err = r.how.Compile(ctx, s, st.Term, limit.Set{})
			return err
		case t == term.None && (st.Kind == parser.Definition || st.Kind == parser.Command):
			err = r.declare(ctx, st)
			if err != errNoDeclaration {
				return err
			}
		}
		return st.Errorf(0, "only definitions, and then one term, can be read here")
	})
	if err != nil {
		return term.None, err
	}
	return t, nil
}

// Load takes the definitions of a skiff file into e, as --load does. It obeys
// the :use, :load and :undef lines, and those that set names or abstraction.
// It evaluates nothing: terms, checks and other commands are passed over.
//
// A :load line finds its file in files too, from the folder of the file that
// has the line. After an error, e has what came before it.
func (e *Env) Load(ctx context.Context, files fs.FS, name string) error {
	r := reading{env: e, files: files, parser: parser.Parser{Store: term.NewStore(), Scope: e}}
	return r.load(ctx, name)
}

// A reading is the state of one text or file. A file that is loaded gets a
// copy, so what it sets ends with it.
type reading struct {
	env    *Env
	parser parser.Parser
	how    Abstraction
	files  fs.FS
	open   []string // the files that are being loaded, outermost first
}

var (
	errNoDeclaration = errors.New("the statement changes no meaning")
	errQuit          = errors.New("the file ends here")
)

func (r reading) load(ctx context.Context, name string) error {
	if slices.Contains(r.open, name) {
		return fmt.Errorf("%s loads itself", name)
	}
	file, err := r.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	r.open = append(r.open, name)
	return r.each(ctx, name, file, func(st parser.Statement) error {
		defer r.parser.Store.Reset()
		if err := r.declare(ctx, st); err != errNoDeclaration {
			return err
		}
		return nil
	})
}

// each calls do for each statement of in that is not blank.
func (r *reading) each(ctx context.Context, name string, in io.Reader, do func(parser.Statement) error) error {
	from, _ := parser.NotationOf(name)
	scanner := parser.NewScanner(name, in, from, 0)
	scanner.AtHand = true
	for ctx.Err() == nil {
		src, err := scanner.Next()
		if err == nil && src.Kind != parser.Blank {
			var st parser.Statement
			st, err = r.parser.Parse(ctx, src.Loaded())
			if err == nil {
				err = do(st)
			}
		}
		if err == io.EOF || err == errQuit {
			return nil
		} else if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// declare carries out a statement that changes what later ones mean.
func (r *reading) declare(ctx context.Context, st parser.Statement) error {
	switch st.Kind {
	case parser.Definition:
		_, err := r.env.Define(ctx, r.parser.Store, st, r.how, limit.Set{})
		return err
	case parser.Command:
		err := r.command(ctx, st.Text)
		if _, placed := errors.AsType[*parser.Error](err); placed || err == nil || err == errNoDeclaration || err == errQuit {
			return err
		}
		return fmt.Errorf("%s:%d: %w", st.File, st.Line, err)
	}
	return errNoDeclaration
}

func (r *reading) command(ctx context.Context, line string) error {
	line = strings.ReplaceAll(line, `"`, "")
	words := strings.Fields(line)
	name, args := spellOut(words[0]), words[1:]
	switch name {
	case ":use":
		return forEach(args, r.env.Use)
	case ":undef":
		return forEach(args, r.env.Undefine)
	case ":set":
		return r.set(strings.Join(args, " "))
	case ":quit":
		return errQuit
	case ":load":
		if r.files != nil {
			return r.loadBeside(ctx, strings.TrimSpace(line[len(words[0]):]))
		}
	}
	return errNoDeclaration
}

// spellOut returns the command that word is the start of, if that is one which
// a reading obeys. A file may shorten a command as the REPL lets one.
func spellOut(word string) string {
	for _, command := range [...]struct{ least, name string }{
		{":us", ":use"}, {":und", ":undef"}, {":se", ":set"}, {":q", ":quit"}, {":lo", ":load"},
	} {
		if strings.HasPrefix(word, command.least) && strings.HasPrefix(command.name, word) {
			return command.name
		}
	}
	return word
}

// loadBeside loads a file that the one in hand names.
func (r *reading) loadBeside(ctx context.Context, name string) error {
	if path.IsAbs(name) || strings.HasPrefix(name, "~/") {
		return fmt.Errorf("%s is outside the files that Load was given", name)
	}
	return r.load(ctx, path.Join(path.Dir(r.open[len(r.open)-1]), name))
}

// set takes a setting and its value, with a space or = between them.
func (r *reading) set(text string) error {
	words := strings.Fields(strings.Replace(strings.TrimLeft(text, "-"), "=", " ", 1))
	if len(words) == 0 {
		return errNoDeclaration
	}
	value := strings.Join(words[1:], " ")
	switch {
	case words[0] == "names" && value == "default":
		r.parser.Names = parser.Auto
	case words[0] == "names":
		return r.parser.Names.Set(value)
	case words[0] == "abstraction" && value == "default":
		r.how = Eta
	case words[0] == "abstraction":
		return r.how.Set(value)
	default:
		return errNoDeclaration
	}
	return nil
}

func forEach(args []string, do func(string) error) error {
	for _, arg := range args {
		if err := do(arg); err != nil {
			return err
		}
	}
	return nil
}
