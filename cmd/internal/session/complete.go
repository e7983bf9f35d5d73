package session

import (
	"slices"
	"strings"
	"unicode"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// Complete returns the end of a REPL line that Tab would complete, and the
// commands, flags, values, names or paths that start with it.
func (s *Session) Complete(line string) (prefix string, words []string) {
	line = line[strings.LastIndexAny(line, ";\n")+1:]
	before := splitWords(line)
	if len(before) > 0 && strings.TrimRightFunc(line, unicode.IsSpace) == line {
		prefix, before = before[len(before)-1], before[:len(before)-1]
	}
	if len(before) == 0 && strings.HasPrefix(prefix, ":") {
		return prefix, withPrefix(prefix, prefixed(":", s.targetNames()))
	}
	if len(before) > 0 && strings.HasPrefix(before[0], ":") {
		if candidates, ok := s.arguments(before, prefix); ok {
			return prefix, withPrefix(prefix, candidates)
		}
	}
	prefix = prefix[len(strings.TrimRightFunc(prefix, func(r rune) bool {
		return r != 'λ' && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_'*", r))
	})):]
	return prefix, withPrefix(prefix, slices.Collect(s.env.Names()))
}

// arguments returns what may follow the words of a colon line, unless that is a term.
func (s *Session) arguments(before []string, prefix string) ([]string, bool) {
	to, err := s.find(before[0][1:])
	switch {
	case err != nil, to.directive != nil && to.directive.complete == nil:
		return nil, true
	case to.directive != nil:
		return to.directive.complete(s, before[1:], prefix), true
	}
	flags, previous := colonFlags(to.command), before[len(before)-1]
	switch takes := to.command.Takes; {
	case needsValue(flags, previous):
		flag := flags.Lookup(strings.TrimPrefix(previous, "--"))
		if flag != nil && !strings.Contains(flag.Usage, "`FILE`") {
			return Choices(flag), true
		}
	case strings.HasPrefix(prefix, "-"):
		return prefixed("--", flagNames(flags)), true
	case takes == command.Terms || takes == command.Words:
		return nil, takes == command.Words
	}
	return files.Complete(s.host.Files, prefix), true
}

// withPrefix returns the words that start with prefix, in order. A file's name
// may hold anything, so it drops those that could act on a terminal.
func withPrefix(prefix string, words []string) []string {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return !strings.HasPrefix(word, prefix) || report.Safe(word) != word
	})
	slices.Sort(words)
	return slices.Compact(words)
}
