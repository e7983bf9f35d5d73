package session

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
)

// A setting is a flag's value, as text.
type setting struct {
	command     *command.Command // whose flag it is; nil if all share it
	flag, value string
	author      author
}

// An author is who made a setting.
type author bool

const (
	byUser author = true
	byFile author = false
)

func (in *input) author() author { return in.origin == typed }

// settings are the flags that are not at their defaults. A value is never
// changed, so to go back to earlier settings is to keep their value.
type settings []setting

// with returns s with the flag of change set to its value, or to its default
// if that is empty. A file cannot change a limit that the user has given.
func (s settings) with(change setting) settings {
	i := slices.IndexFunc(s, func(old setting) bool { return old.command == change.command && old.flag == change.flag })
	if i >= 0 {
		isLimit := change.command == nil && (change.flag == "timeout" || strings.HasPrefix(change.flag, "max-"))
		if isLimit && s[i].author == byUser && change.author == byFile {
			return s
		}
		s = slices.Delete(slices.Clone(s), i, i+1)
	}
	if change.value == "" {
		return s
	}
	return append(slices.Clip(s), change)
}

// withFlags returns s with each setting that is given among the flags of cmd.
func (s settings) withFlags(cmd *command.Command, flags *pflag.FlagSet, by author) settings {
	flags.Visit(func(f *pflag.Flag) {
		change := setting{cmd, f.Name, f.Value.String(), by}
		if isShared(f.Name) {
			change.command = nil
		}
		if !new(request).take(f) {
			s = s.with(change)
		}
	})
	return s
}

// An invocation is a command with the values of all its flags. It never changes.
type invocation struct {
	command  *command.Command
	settings settings
	request  request

	// These follow from the fields above.
	options options
	setup   command.Setup
	plan    command.Plan
	table   *report.Table // nil without --tsv
	heading string

	// collect, if set, takes the place of the command's work while it has a source interpreted.
	collect func(*command.Call, term.Term) error
}

func (inv *invocation) budget() batch.Budget { return batch.Budget(inv.options.maxMemory) }

// keepsEverything reports whether the output can take the place of the input.
func (inv *invocation) keepsEverything() bool {
	return inv.plan.KeepsSource() && !inv.plan.Lossy && !inv.setup.Records
}

// invoke returns cmd with these flags, unless they do not go together.
func (s *Session) invoke(cmd *command.Command, set settings, req request) (*invocation, error) {
	inv := &invocation{command: cmd, settings: set, request: req}
	fs := newFlagSet()
	own := cmd.Options(fs)
	bindShared(fs, &inv.options, &inv.setup)
	if s.host.Memory != 0 {
		inv.options.maxMemory = memory(max(batch.MinBudget, min(defaultMemory, s.host.Memory)))
	}
	for _, one := range set {
		if one.command != nil && one.command != cmd {
			continue
		}
		if err := fs.Lookup(one.flag).Value.Set(one.value); err != nil {
			return nil, report.Failf(report.BadInput, "%s cannot be %s: %w", one.flag, one.value, err)
		}
	}
	inv.setup.Extension = files.Extension(req.output)
	if req.inLaTeX {
		inv.setup.Extension = "tex"
	}
	if cmd.Record != nil && !inv.options.json && !inv.options.tsv {
		inv.options.json = inv.setup.Extension == "json" || inv.setup.Extension == "jsonl"
		inv.options.tsv = inv.setup.Extension == "tsv"
	}
	inv.setup.Records = inv.options.json || inv.options.tsv
	inv.setup.TSV = inv.options.tsv
	inv.setup.Plot = req.plot != ""
	inv.setup.Prelude = len(req.use)+len(req.load) > 0
	inv.setup.ToFile = req.toFile()
	if fault := s.clash(inv); fault != "" {
		return nil, report.Failf(report.BadUsage, "%s", fault)
	}
	var err error
	inv.plan, err = cmd.Plan(own, inv.setup)
	if err != nil {
		return nil, err
	}
	if inv.options.tsv {
		inv.table = report.NewTable(cmd.Record)
		inv.heading = inv.table.Heading()
	}
	return inv, nil
}

// clash says what is wrong with the shared flags, or returns "".
func (s *Session) clash(inv *invocation) string {
	plotFormat := files.Extension(inv.request.plot)
	switch {
	case inv.options.json && inv.options.tsv:
		return "--json and --tsv cannot be used together"
	case inv.setup.From.Value == parser.Lambda:
		return "lambdas need no --from: the plain notation has them"
	case inv.setup.From.Value == parser.LaTeX:
		return `LaTeX needs no --from: the plain notation reads \lambda`
	case inv.setup.Plot && s.host.Plot == nil:
		return "there is no --plot here"
	case inv.setup.Plot && inv.request.plot == inv.request.output:
		return "--plot and -o need a file each"
	case inv.setup.Plot && plotFormat != "svg" && plotFormat != "png":
		return "--plot needs a file name that ends in .svg or .png"
	}
	return ""
}

// collecting returns inv with each in place of the command's work, unless each is nil.
func (inv *invocation) collecting(each func(*command.Call, term.Term) error) *invocation {
	if each == nil {
		return inv
	}
	inner := *inv
	inner.collect = each
	inner.plan = command.Plan{Each: each, MaxSteps: inv.plan.MaxSteps, Document: true}
	return &inner
}
