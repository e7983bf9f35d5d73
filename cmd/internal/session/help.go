package session

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/choice"
)

//go:embed topics
var topics embed.FS

const setHelp = `
  :set max-steps 1e6      a flag, without its dashes
  :set stats on           a command's own flag holds for each command that can use it
  :set stats default      puts it back`

const learnHelp = `
  :learn          takes up the course, or shows the exercise again
  :learn FILE     opens a sheet, and  :learn course  the course again
  :learn hint     gives the next hint
  :learn next     goes to another exercise, as does its number or name
  :learn list     lists the exercises, with the size of each answer so far
  :learn stop     stops marking definitions
  :learn reset    forgets the answers to the sheet that is open

An answer is a definition, such as  idiot = S K K`

const exerciseHelp = `
  :exercise w --max-size 6
  # The comments are its text, and the checks are what w must pass.
  # Hint: Take y out of x y y first.
  w x y == x y y

  --basis NAMES   the symbols that an answer may hold (default SK)
  --max-size N    the most symbols that it may have
  --flat          it may have no parentheses`

// Banner greets the person at the REPL.
const Banner = `Try  SKKx  or  :step S K K x  or  :flatten a (b c)  or  :biggest 1..10
:help explains more, :learn starts a course, and Ctrl-D leaves.`

func topicNames() []string {
	entries, _ := topics.ReadDir("topics")
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".txt"))
	}
	return append(names, rewrite.Libraries()...)
}

// helpSubjects returns all that :help knows of.
func (s *Session) helpSubjects([]string, string) []string {
	return slices.AppendSeq(append(s.targetNames(), topicNames()...), s.env.Names())
}

func (j *job) help(_ *input, args []string) error {
	if len(args) == 0 {
		return j.showText(j.session.overview())
	}
	return each(args, func(subject string) error {
		text, err := j.session.explain(subject)
		if err != nil {
			return err
		}
		return j.showText(text)
	})
}

func (j *job) showText(text string) error {
	return j.show(strings.Split(strings.TrimRight(text, "\n"), "\n")...)
}

// explain returns the help for a name, a command or a topic. A name may be a
// command too, as size may, and then it gives both.
func (s *Session) explain(subject string) (string, error) {
	var parts []string
	if entry, ok := s.env.Describe(subject); ok {
		parts = append(parts, entryText(entry))
	}
	if to, ok := s.targetNamed(strings.TrimPrefix(subject, ":")); ok {
		parts = append(parts, to.help())
	} else if text := topic(subject); text != "" {
		parts = append(parts, text)
	}
	if len(parts) > 0 {
		return strings.Join(parts, "\n"), nil
	}
	if library := command.LibraryWith(s.env, subject); library != "" {
		env := rewrite.NewEnv()
		_ = env.Use(library) // it exists
		entry, _ := env.Describe(subject)
		return entryText(entry) + "  It needs  :use " + library, nil
	}
	return "", errors.New("there is no command, topic or name " + subject + choice.Hint(subject, slices.Values(s.helpSubjects(nil, ""))))
}

func (s *Session) overview() string {
	var text strings.Builder
	text.WriteString("Type a term to evaluate it, or a rule such as  T x y = y x  to define it.\n\n")
	for _, cmd := range s.host.Commands {
		fmt.Fprintf(&text, "  %-18s %s\n", target{command: cmd}.usage(), cmd.Short)
	}
	text.WriteString("\n")
	for _, d := range directives() {
		fmt.Fprintf(&text, "  %-18s %s\n", target{directive: d}.usage(), d.short)
	}
	return text.String() + "\nWith no term, a command works on _, the last result. Tab completes.\n:help takes a command, a name, or: " +
		strings.Join(topicNames(), ", ") + "."
}

func (t target) usage() string {
	switch {
	case t.directive != nil:
		return strings.TrimSpace(":" + t.directive.name + " " + t.directive.args)
	case t.command.Takes == command.Terms:
		return ":" + t.command.Name + " TERM"
	}
	return strings.TrimSpace(":" + t.command.Name + " " + t.command.Args)
}

func (t target) help() string {
	if t.directive != nil {
		return t.usage() + "\n  " + t.directive.short + ".\n" + t.directive.more
	}
	text := t.usage() + "\n\n" + t.command.Long + "\n\n"
	for _, e := range t.command.Examples {
		text += "  " + t.command.Line(e) + "\n"
	}
	// No flag has a short form, so the column for those goes.
	return text + strings.ReplaceAll("\n"+ownFlags(t.command).FlagUsagesWrapped(83), "\n    ", "\n")
}

// topic returns the help for a library or a topic, or "".
func topic(subject string) string {
	if env := rewrite.NewEnv(); env.Use(subject) == nil {
		text := ":use " + subject + " defines these names, and :help NAME shows a rule.\n\n"
		for _, name := range slices.Sorted(env.Names()) {
			if entry, _ := env.Describe(name); entry.Symbol.Home == term.Home(subject) {
				text += fmt.Sprintf("  %-12s %s\n", name, entry.Doc)
			}
		}
		return text
	}
	if slices.Contains([]string{"_", "==", "=", `\`, "λ", "lambda"}, subject) {
		subject = "syntax"
	}
	text, _ := topics.ReadFile("topics/" + subject + ".txt")
	return string(text)
}

func entryText(entry rewrite.Entry) string {
	if entry.Doc == "" {
		return entry.Rule + "\n"
	}
	return entry.Rule + "\n  " + entry.Doc + "\n"
}
