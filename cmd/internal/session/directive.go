package session

import (
	"errors"
	"fmt"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/rewrite"
)

// A directive is a colon line that works on the session, and not on a term.
type directive struct {
	name, alias, args, short string
	more                     string // what :help NAME adds to short

	run func(j *job, in *input, args []string) error
	// complete returns what may follow the words so far, if anything may.
	complete func(s *Session, args []string, prefix string) []string

	// changesMeaning says that it changes what later statements mean, so even
	// a file that is only loaded or rewritten obeys it.
	changesMeaning bool
	// These say how a source-to-source command copies the line.
	readsFile    bool                     // its argument is a path, to be spelt anew
	readsText    bool                     // what it does depends on --names and --abstraction
	endsWithFile func(args []string) bool // if it holds, no other input may follow in the output
}

func directives() []*directive {
	return []*directive{
		{name: "help", alias: "?", args: "[TOPIC]", short: "Explain a command, a name, or a topic",
			run: (*job).help, complete: (*Session).helpSubjects},
		{name: "use", args: "LIB", short: "Use a library: " + either(rewrite.Libraries()),
			run: (*job).use, complete: completeLibrary, changesMeaning: true},
		{name: "load", alias: "l", args: "FILE", short: "Read a file's definitions, and run its terms",
			run: (*job).load, complete: completePath, changesMeaning: true, readsFile: true, readsText: true},
		{name: "save", args: "FILE", short: "Write the definitions to a file that :load restores",
			run: (*job).save, complete: completePath},
		{name: "defs", short: "List the definitions",
			run: (*job).defs},
		{name: "undef", args: "NAME", short: "Remove a definition",
			run: (*job).undef, complete: completeDefined, changesMeaning: true},
		{name: "set", args: "[FLAG VALUE]", short: "Set a flag for the session, or list the settings",
			more: setHelp,
			run:  (*job).set, complete: completeSetting, changesMeaning: true, endsWithFile: setsMoreThanReading},
		{name: "learn", args: "[SHEET]", short: "Work through a course of exercises, or a sheet of them",
			more: learnHelp,
			run:  (*job).learn, complete: completeLearn},
		{name: "exercise", args: "NAME", short: "Start an exercise, in a sheet",
			more: exerciseHelp,
			run:  (*job).exercise},
		{name: "quit", short: "Leave, as Ctrl-D does",
			run: (*job).quit, changesMeaning: true, endsWithFile: func([]string) bool { return true }},
	}
}

// quit ends the session, or in a file only that file. A file that is being
// rewritten goes on, since the output must keep the rest of it.
func (j *job) quit(in *input, _ []string) error {
	if j.inv.plan.Rewrite == nil || in.quiet {
		in.ended = true
		j.session.quit = in.origin != fromFile
	}
	return nil
}

func (j *job) use(_ *input, libraries []string) error {
	if len(libraries) == 0 {
		return errors.New(":use needs a library: " + either(rewrite.Libraries()))
	}
	return each(libraries, j.session.env.Use)
}

func (j *job) undef(_ *input, names []string) error {
	if len(names) == 0 {
		return errors.New(":undef needs a name")
	}
	return each(names, j.session.env.Undefine)
}

func each(args []string, do func(string) error) error {
	for _, arg := range args {
		if err := do(arg); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) load(in *input, args []string) error {
	if len(args) != 1 {
		return errors.New(`:load needs one file, in "quotes" if its name has a space`)
	}
	quiet := in.quiet || in.isProgram || !j.session.conversing
	return j.readFile(&input{name: j.resolve(in, args[0]), loader: in, quiet: quiet})
}

func (j *job) save(in *input, args []string) error {
	if len(args) != 1 {
		return errors.New(`:save needs one file, in "quotes" if its name has a space`)
	}
	if in.origin != typed {
		return errNotTyped
	}
	s, path := j.session, j.resolve(in, args[0])
	if why := s.guard.WouldLose(path); why != "" {
		if s.Ask == nil {
			return fmt.Errorf("%s %s, so it is left as it was", path, why)
		}
		answer, _ := j.ask(path + " " + why + ". Replace it? [y/N] ")
		answer = strings.ToLower(strings.TrimSpace(answer))
		if answer != "y" && answer != "yes" {
			return nil
		}
	}
	if err := s.guard.WriteSealed(j.ctx, path, s.env.Save); err != nil {
		return err
	}
	j.page.Flush()
	s.console.Tell("saved " + report.Count(len(s.env.Defined()), "definition") + " in " + path)
	return nil
}

func (j *job) defs(*input, []string) error {
	env := j.session.env
	lines := prefixed(":use ", env.Used())
	for _, name := range env.Defined() {
		entry, _ := env.Describe(name)
		lines = append(lines, entry.Rule)
	}
	if len(lines) == 0 {
		lines = []string{"# nothing is defined yet; try  T x y = y x"}
	}
	return j.show(lines...)
}

// show writes a directive's answer, which is no result.
func (j *job) show(lines ...string) error {
	if j.inv.setup.Records { // the output holds records alone
		j.page.Flush()
		j.session.console.Tell(strings.Join(lines, "\n"))
		return nil
	}
	if j.writesLaTeX() {
		lines = prefixed("% ", strings.Split(strings.Join(lines, "\n"), "\n"))
	}
	j.session.worker.attempt(j, j.page, statement{}, func(c *command.Call) error {
		return each(lines, func(line string) error { return c.Out.Line(command.Literal(line), "") })
	})
	return nil
}

func completeLibrary(*Session, []string, string) []string { return rewrite.Libraries() }

func completeDefined(s *Session, _ []string, _ string) []string { return s.env.Defined() }

func completePath(s *Session, _ []string, prefix string) []string {
	return files.Complete(s.host.Files, prefix)
}

func completeSetting(s *Session, args []string, _ string) []string {
	all := s.settingFlags()
	name, _ := splitSetting(args)
	if flag := all.Lookup(name); flag != nil {
		return append(Choices(flag), "default")
	}
	return flagNames(all)
}
