package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/term/choice"
)

// settingFlags returns each flag that :set can change, once.
func (s *Session) settingFlags() *pflag.FlagSet {
	all := sharedSettings()
	for _, cmd := range s.host.Commands {
		all.AddFlagSet(optionFlags(cmd))
	}
	return all
}

// optionFlags returns the flags of cmd's own options.
func optionFlags(cmd *command.Command) *pflag.FlagSet {
	fs := newFlagSet()
	cmd.Options(fs)
	return fs
}

// splitSetting parts the words after :set, in which a flag may be spelt as on the command line.
func splitSetting(args []string) (name, value string) {
	line := strings.TrimLeft(strings.Join(args, " "), "-")
	if i := strings.IndexAny(line, " ="); i >= 0 {
		return line[:i], strings.TrimLeft(line[i:], " =")
	}
	return line, ""
}

func (j *job) set(in *input, args []string) error {
	rewriting := j.inv.plan.Rewrite != nil
	if len(args) == 0 {
		if in.quiet || rewriting {
			return nil
		}
		return j.listSettings()
	}
	name, value := splitSetting(args)
	changed, err := j.session.change(j.inv.settings, setting{flag: name, value: value, author: in.author()})
	if err != nil {
		return err
	}
	// A file says how it is to be read and run, but not what the user's command writes.
	if (in.origin == fromFile || rewriting) && (name == "json" || name == "tsv" || name == "from") {
		return fmt.Errorf("a file cannot set %s; give --%[1]s to the command", name)
	}
	if rewriting && !decidesReading(name) {
		return nil // the line is copied, for whoever runs the output
	}
	inv, err := j.session.invoke(j.inv.command, changed, j.inv.request)
	if err != nil {
		return err
	}
	j.setInvocation(inv.collecting(j.inv.collect))
	if in.origin == typed && j.parent == nil {
		j.session.prompt = inv
	}
	if !in.quiet {
		j.copier.restate(name, inv)
	}
	return nil
}

// change returns set with a flag as :set leaves it. Commands may give one name
// to flags that take different values, so each has it only if it can use it.
func (s *Session) change(set settings, to setting) (settings, error) {
	all := s.settingFlags()
	flag := all.Lookup(to.flag)
	switch {
	case flag == nil:
		return nil, errors.New("there is no setting " + to.flag + choice.Hint(to.flag, slices.Values(flagNames(all))))
	case to.value == "default":
		to.value = ""
	case flag.NoOptDefVal != "" && (to.value == "" || to.value == "on" || to.value == "off"):
		to.value = strconv.FormatBool(to.value != "off")
	case to.value == "":
		return nil, fmt.Errorf(`:set %s needs a value, or "default": %s`, to.flag, strings.ReplaceAll(flag.Usage, "`", ""))
	}
	if isShared(to.flag) {
		_, err := s.invoke(s.host.Commands[0], settings{}.with(to), request{})
		return set.with(to), err
	}
	var refusal error
	accepted := false
	for _, cmd := range s.host.Commands {
		if optionFlags(cmd).Lookup(to.flag) == nil {
			continue
		}
		to.command = cmd
		if _, err := s.invoke(cmd, settings{}.with(to), request{}); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		set, accepted = set.with(to), true
	}
	if !accepted {
		return nil, refusal
	}
	return set, nil
}

// listSettings shows the shared settings, and any other that has been changed.
func (j *job) listSettings() error {
	var (
		o     options
		setup command.Setup
		lines []string
	)
	shared := newFlagSet()
	bindShared(shared, &o, &setup)
	o, setup = j.inv.options, j.inv.setup
	setup.From.Given = true // its default has a name
	shared.VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%-12s %s", f.Name, cmp.Or(f.Value.String(), "default")))
	})
	for _, one := range j.inv.settings {
		if one.command != nil {
			lines = append(lines, fmt.Sprintf("%-12s %s  # for :%s", one.flag, one.value, one.command.Name))
		}
	}
	slices.Sort(lines)
	return j.show(append(lines, "# a command's own flags can be set too, as in  :set strategy inner")...)
}
