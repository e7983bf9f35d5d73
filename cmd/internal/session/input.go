package session

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
)

// An input is a text that a job reads statements from.
type input struct {
	name   string
	origin origin
	file   fs.FileInfo // nil unless it is a regular file that has a name
	loader *input      // the input whose :load or --load this is, if any
	// quiet says that only its definitions count, and the commands that
	// change what they mean.
	quiet bool
	// last says that no other input of the job follows it.
	last bool
	// isProgram says that a command has asked for it, in the notation from.
	isProgram bool
	from      parser.Notation

	atHand     bool // it is a regular file, so reading it never waits
	ended      bool // by :quit
	statements int  // read so far, not counting blank lines
	saved      bool // it starts as a saved session does
	extras     bool // it has terms, checks or comments, which :save would not write again
}

// An origin says where an input comes from, and so what its commands may do.
type origin uint8

const (
	// A file may be someone else's. It may not write files, choose the form of
	// the output or change a limit that the user gave. Its settings end with it.
	fromFile origin = iota
	// A script is piped in place of the REPL. It may be someone else's too,
	// but the session is all its own, so its settings last.
	script
	// Typed text is the user's, from a terminal or -e. It may do anything.
	typed
)

const (
	stdinName = "<stdin>"
	replName  = "<input>"
)

var errNotTyped = errors.New("a command in a file may not write files; type it in the REPL, or give it with -e")

// skips reports whether src is of no account in this input.
func (in *input) skips(src parser.Source) bool {
	return in.quiet && (src.Kind == parser.Blank || src.Kind == parser.Term || src.Kind == parser.Check)
}

func (in *input) count(src parser.Source) {
	switch {
	case src.Kind != parser.Blank:
		in.statements++
		in.extras = in.extras || src.Kind == parser.Term || src.Kind == parser.Check
	case src.Line == 1 && in.loader != nil && rewrite.IsSaved(strings.NewReader(src.Comment)):
		in.saved = true
	case src.Comment != "":
		in.extras = true
	}
}

// resolve returns the path that a command in this input means by path.
func (j *job) resolve(in *input, path string) string {
	if in == nil {
		return path // it is from the command line, where the shell has done its part
	}
	if in.file == nil {
		return files.Resolve(j.session.host.Files, "", path)
	}
	return files.Resolve(j.session.host.Files, in.name, path)
}

// notation returns the notation that in is read in.
func (j *job) notation(in *input) parser.Notation {
	from := j.inv.setup.From.Value
	implied, _ := parser.NotationOf(in.name)
	switch {
	case in.isProgram:
		return in.from
	case in.loader != nil, from == parser.Plain:
		return implied
	case j.session.conversing && from != parser.BLC8:
		return parser.Plain // which has definitions and commands
	case from == parser.BLC && implied == parser.BLC8:
		return implied
	}
	return from
}

// prelude obeys --use and --load, and reports whether the job can go on.
func (j *job) prelude() bool {
	for _, library := range j.inv.request.use {
		if err := j.session.env.Use(library); err != nil {
			j.fail(report.Failf(report.BadUsage, "%w", err))
			return false
		}
		j.copyLine(j.page, ":use "+library)
	}
	for _, path := range j.inv.request.load {
		j.fail(j.readFile(&input{name: path, loader: &input{}, quiet: true}))
		if j.failures == 0 {
			j.fail(j.copyLoad(path))
		}
	}
	return j.failures == 0
}

// readAll reads the files, then the texts of -e; with neither, standard input.
func (j *job) readAll(paths []string) {
	texts := j.inv.request.texts
	if len(paths) == 0 && len(texts) == 0 {
		paths = []string{"-"}
	}
	for i, path := range paths {
		last := i == len(paths)-1 && len(texts) == 0
		switch {
		case j.copier.barred != nil:
			j.fail(j.copier.barred)
			return
		case path == "-":
			j.fail(j.readStdin(last))
		default:
			j.fail(j.suggestText(path, j.readFile(&input{name: path, last: last})))
		}
	}
	switch {
	case len(texts) == 0:
	case j.copier.barred != nil:
		j.fail(j.copier.barred)
	default:
		j.read(&input{name: "-e", origin: typed, last: true}, strings.NewReader(joinTexts(texts)))
	}
}

// joinTexts returns the texts of -e, each starting a line.
func joinTexts(texts []string) string {
	var all strings.Builder
	for _, text := range texts {
		if !strings.Contains(text, "\n") {
			text = strings.TrimLeft(text, " \t") // it does not continue the one before
		}
		all.WriteString(text + "\n")
	}
	return all.String()
}

func (j *job) readStdin(last bool) error {
	s := j.session
	in := &input{name: stdinName, last: last}
	switch {
	case s.host.InTerminal:
		in.origin = typed
		s.console.StopProgress() // it would draw over the typing
	case s.conversing:
		in.origin = script
	}
	opened, err := s.guard.Adopt(j.ctx, stdinName, s.host.In)
	if err != nil {
		return err
	}
	j.opened(opened)
	in.atHand = opened.Info != nil
	j.read(in, opened)
	return nil
}

func (j *job) readFile(in *input) error {
	role := files.Operand
	if in.loader != nil {
		role = files.Loaded
	}
	opened, err := j.session.guard.Open(j.ctx, in.name, role)
	if err != nil {
		return err
	}
	defer opened.Close()
	for outer := in.loader; outer != nil; outer = outer.loader {
		if j.session.guard.SameFile(outer.file, opened.Info) {
			return fmt.Errorf("%s loads itself", in.name)
		}
	}
	in.file = opened.Info
	j.opened(opened)
	in.atHand = opened.Info != nil
	failures := j.failures
	j.read(in, opened)
	switch {
	case j.failures > failures || j.ctx.Err() != nil:
		opened.Loaded(files.Failed)
	case in.saved && !in.extras && !in.ended:
		opened.Loaded(files.Whole)
	}
	return nil
}

// opened notes what the progress line and the workers need to know of an input.
func (j *job) opened(in *files.Input) {
	if in.Info != nil {
		j.session.console.Progress.Total.Add(in.Info.Size())
	}
	j.inPlace = j.file != nil && j.file.InPlace()
}

// suggestText adds advice to the error for a missing file whose name reads as a term.
func (j *job) suggestText(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) || !j.session.worker.isTerm(j, path) {
		return err
	}
	return report.Advise(err, "to give a term, use -e "+command.ShellQuote(path))
}
