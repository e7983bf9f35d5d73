package session

import (
	"io"
	"strings"
	"testing"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
)

// FuzzCommands gives a text to every command, which must not panic. What the
// flatteners make of it must also evaluate as it does.
func FuzzCommands(f *testing.F) {
	for _, seed := range []string{
		"T x y = y x # swap\nT a (S K K)",
		":use birds; F = \\x y. y; F (@F a) 3 == B",
		":set names lower\n:trace --steps 2 skkx --sizes\n:help S; :size R^3 (a \"b\")",
		":set abstraction tromp; λxy.y(xy); s[k][a]; ``skk; :undef K",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// These commands write as much as they are asked to.
		if strings.Contains(text, ":r") || strings.Contains(text, ":te") || strings.Contains(text, ":b") {
			t.Skip()
		}
		const limits = " --max-steps 500 --max-input 2000 --max-output 2000 --timeout 1s"
		var want strings.Builder
		status, _ := run(t, "eval"+limits, &want, text)
		for _, cmd := range command.All() {
			if cmd.Takes == command.Terms {
				run(t, cmd.Name+limits, io.Discard, text)
			}
		}
		if status != report.OK || strings.Contains(text, ":") || strings.Contains(text, "==") {
			return // steps and proofs may rightly differ
		}
		for _, name := range []string{"flatten", "postfix", "convert"} {
			var flat, got strings.Builder
			if status, _ := run(t, name+limits, &flat, text); status != report.OK {
				continue
			}
			if _, messages := run(t, "eval", &got, flat.String()); got.String() != want.String() {
				t.Errorf("%s wrote\n%s\nwhich gives\n%s%s\nand not\n%s", name, &flat, &got, messages, &want)
			}
		}
	})
}
