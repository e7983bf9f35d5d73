package main

import (
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/cli"
)

func TestEveryCommandAndFlagIsThere(t *testing.T) {
	root := cli.Command()
	man := manPage(root, "v1", "2001-02-03")
	for _, cmd := range append(root.Commands(), root) {
		if !cmd.IsAvailableCommand() {
			continue
		}
		want := []string{cmd.UseLine(), cmd.Example}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden {
				want = append(want, "--"+f.Name)
			}
		})
		for _, text := range want {
			if !strings.Contains(man, escape(text)) {
				t.Errorf("%s: the page lacks %q", cmd.Name(), text)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	var p page
	p.prose("One\n.two\n\n  skiff -e '\\x. λ R^2'\n")
	want := `.PP
One
\&.two
.PP
.nf
  skiff \-e \(aq\ex. \[u03BB] R\(ha2\(aq
.fi
`
	if p.String() != want {
		t.Errorf("got\n%swant\n%s", p.String(), want)
	}
}
