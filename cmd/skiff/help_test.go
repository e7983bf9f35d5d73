package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/cli"
	commands "skiff/cmd/internal/command"
)

func TestHelpExamplesRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"program.lazy": "I", "terms.ski": "a (b c)", "sheet.ski": ":exercise k\nk x y == x", "answers.ski": "k = K",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	run := func(line, stdin string) {
		if got := finish(t, command(t, dir, "sh", "-c", line), stdin); got.exit != 0 || got.stderr != "" {
			t.Errorf("%s %s: %+v", line, stdin, got)
		}
	}
	for _, line := range lines(cli.Command().Example) {
		run(line, "")
	}
	for _, c := range commands.All() {
		for _, e := range c.Examples {
			if !c.REPLOnly {
				run(c.Shell(e), "")
			}
			run("skiff -e "+commands.ShellQuote(c.Line(e)), "")
		}
	}
	for _, topic := range []string{"syntax", "words", "names", "limits"} {
		examples := regexp.MustCompile(`(?m)^  (\S.*?)(  .*)?$`).FindAllStringSubmatch(output(t, ":help "+topic), -1)
		var script strings.Builder
		for _, example := range examples {
			script.WriteString(example[1] + "\n")
		}
		if got := skiff(t, script.String()); got.exit != 0 || len(examples) < 5 {
			t.Errorf(":help %s has %d examples: %s", topic, len(examples), got.stderr)
		}
	}
}

func TestManualHasEveryFlag(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(root, "docs", "commands.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range cli.Command().Commands() {
		check := func(f *pflag.Flag) {
			if !regexp.MustCompile("--" + f.Name + "[` ]").Match(text) {
				t.Errorf("docs/commands.md lacks %s --%s", cmd.Name(), f.Name)
			}
		}
		cmd.Flags().VisitAll(check)
		cmd.InheritedFlags().VisitAll(check)
	}
}

// The Go in the manual is an Example, which is run where it stands.
func TestManualQuotesTheExample(t *testing.T) {
	page, errPage := os.ReadFile(filepath.Join(root, "docs", "go.md"))
	source, errSource := os.ReadFile(filepath.Join(root, "rewrite", "example_test.go"))
	if err := errors.Join(errPage, errSource); err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(page)[1]
	if !strings.Contains(strings.ReplaceAll(string(source), "\n\t", "\n"), string(code)) {
		t.Errorf("rewrite/example_test.go lacks\n%s", code)
	}
}
