package session

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/parser"
	"skiff/term/choice"
)

// A target is what a colon line calls: a directive, or else a command.
type target struct {
	directive *directive
	command   *command.Command
}

// targetNames returns what may follow a colon.
func (s *Session) targetNames() []string {
	var names []string
	for _, d := range directives() {
		names = append(names, d.name)
	}
	for _, cmd := range s.host.Commands {
		names = append(names, cmd.Name)
	}
	return names
}

// targetNamed returns the target that has just that name.
func (s *Session) targetNamed(name string) (target, bool) {
	for _, d := range directives() {
		if name == d.name {
			return target{directive: d}, true
		}
	}
	for _, cmd := range s.host.Commands {
		if name == cmd.Name {
			return target{command: cmd}, true
		}
	}
	return target{}, false
}

// unalias returns the name for which alias stands, or else alias itself.
func (s *Session) unalias(alias string) string {
	for _, d := range directives() {
		if d.alias != "" && d.alias == alias {
			return d.name
		}
	}
	for _, cmd := range s.host.Commands {
		if cmd.Alias != "" && cmd.Alias == alias {
			return cmd.Name
		}
	}
	return alias
}

// find returns the target that a user means by its name, its alias, or the start of its name.
func (s *Session) find(name string) (target, error) {
	if t, ok := s.targetNamed(s.unalias(name)); ok {
		return t, nil
	}
	names := s.targetNames()
	switch matches := withPrefix(name, names); {
	case len(matches) == 1:
		return s.find(matches[0])
	case len(matches) > 1 && name != "":
		return target{}, errors.New(":" + name + " could be :" + strings.Join(matches, " or :"))
	}
	if hint := choice.Hint(":"+name, slices.Values(prefixed(":", names))); hint != "" {
		return target{}, errors.New("there is no command :" + name + hint)
	}
	return target{}, errors.New("there is no command :" + name + "; :help lists them")
}

// obey runs a statement that starts with a colon, and reports any error.
func (j *job) obey(in *input, src parser.Source) {
	if err := j.dispatch(in, src); err != nil {
		j.session.worker.attempt(j, j.page, statement{src: src}, func(*command.Call) error { return err })
	}
}

func (j *job) dispatch(in *input, src parser.Source) error {
	first := nextWord(src.Text, 0)
	to, err := j.session.find(first.text[1:])
	if err != nil {
		return err
	}
	// A line that only gives an answer is skipped where the output has no place for one.
	answers := !in.quiet && !in.isProgram && j.inv.plan.Rewrite == nil
	switch {
	case to.directive != nil && (answers || to.directive.changesMeaning):
		err = to.directive.run(j, in, splitWords(src.Text[first.end:]))
	case to.command != nil && answers && !j.inv.plan.Document:
		err = j.nest(to.command, in, src, first.end)
	}
	if err != nil || in.quiet {
		return err
	}
	return j.copyColonLine(in, to, src)
}

// nest runs a line such as ":flatten --runs x (y z)" as a job of its own. Its
// flags and operand start at the offset from.
func (j *job) nest(cmd *command.Command, in *input, src parser.Source, from int) error {
	recent := &j.session.recent
	if recent.command != cmd {
		*recent = colonCall{command: cmd, known: colonFlags(cmd)}
	}
	flags, operand, err := sortWords(recent.known, src, from)
	if err != nil {
		return err
	}
	inv := recent.invocation
	if recent.outer != j.inv || recent.author != in.author() || !slices.Equal(recent.flags, flags) {
		inv, err = j.invokeWith(cmd, in, flags)
	}
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return j.help(in, []string{cmd.Name})
	case err != nil:
		return err
	case inv.request.output == "" && inv.request.plot == "" && inv.request.load == nil: // a path means something else in another file
		*recent = colonCall{cmd, recent.known, flags, j.inv, in.author(), inv}
	}
	if inv.plan.Run == nil {
		src, err = j.operand(inv, src, operand)
		if err != nil {
			return err
		}
	}
	j.page.Flush()
	if j.session.host.Starting != nil {
		j.session.host.Starting()
	}
	j.session.do(j.ctx, inv, j, func(inner *job) {
		switch {
		case !inner.prelude():
		case inv.plan.Run != nil:
			inner.fail(inv.plan.Run(&services{job: inner, in: in}, splitWords(operand.text)))
		default:
			inner.out.allowFor(len(src.Text), inv.options.maxOutput)
			j.session.worker.run(inner, inner.page, statement{src: src, ordinal: 1, question: inv.plan.Searches && src.Kind == parser.Definition})
		}
	})
	return nil
}

// A colonCall is a colon line without its operand. The session keeps the
// latest, since reading the flags costs more than most terms do.
type colonCall struct {
	command *command.Command
	known   *pflag.FlagSet // all its flags, only for looking them up

	flags      []string
	outer      *invocation // whose settings it inherits
	author     author
	invocation *invocation // what those come to
}

// invokeWith returns cmd with the flags that a colon line of in gives it.
func (j *job) invokeWith(cmd *command.Command, in *input, flags []string) (*invocation, error) {
	fs := colonFlags(cmd)
	if err := fs.Parse(flags); err != nil {
		return nil, ExplainFlag(fs, err)
	}
	req := requestOf(fs)
	if in.origin != typed && (req.output != "" || req.plot != "") {
		return nil, errNotTyped
	}
	req.output, req.plot = j.resolve(in, req.output), j.resolve(in, req.plot)
	req.inLaTeX = j.writesLaTeX() && !req.toFile()
	for i, path := range req.load {
		req.load[i] = j.resolve(in, path)
	}
	return j.session.invoke(cmd, j.inv.settings.withFlags(cmd, fs, in.author()), req)
}

// writesLaTeX reports whether all of the output has to be LaTeX. In the REPL,
// each line's answer stands alone.
func (j *job) writesLaTeX() bool {
	return j.inv.plan.To == parser.LaTeX && !j.inv.setup.Records && !j.session.conversing
}

// operand returns the statement within the colon line src that a command is to work on.
func (j *job) operand(inv *invocation, src parser.Source, operand word) (parser.Source, error) {
	if operand.text == "" {
		if j.session.last == nil {
			return src, errors.New(":" + inv.command.Name + " needs a term")
		}
		return parser.NewScanner(src.File, strings.NewReader("_"), parser.Plain, 0).Next()
	}
	src.Text, src.Comment = src.Text[:operand.end], ""
	src = src.Skip(operand.start)
	switch {
	case src.Kind == parser.Command:
		return src, src.Errorf(0, "a term should be here, and not another command")
	case src.Kind == parser.Definition && inv.plan.Rewrite == nil && !inv.plan.Searches:
		return src, src.Errorf(0, "a term should be here; make the definition on a line of its own")
	}
	return src.In(inv.setup.From.Value), nil
}
