package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manPage describes root and all its commands on one page.
func manPage(root *cobra.Command, version, date string) string {
	var p page
	name := root.Name()
	p.request(`TH %s 1 %s "%s %s" "User Commands"`, strings.ToUpper(name), date, name, escape(version))
	p.request("nh") // a hyphenated flag or term could not be copied
	p.request("ad l")
	p.request("SH NAME")
	p.text(name + " - " + root.Short)
	p.request("SH SYNOPSIS")
	p.verbatim(root.UseLine() + "\n" + name + " COMMAND [flags]")
	p.request("SH DESCRIPTION")
	p.prose(root.Long)
	p.request("SH OPTIONS")
	p.flags(root.LocalFlags())
	p.request("SH COMMANDS")
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			p.command(cmd)
		}
	}
	p.request("SH ENVIRONMENT")
	p.item("NO_COLOR", "if not empty, turns colour off")
	p.item("XDG_STATE_HOME", "holds skiff/history, the REPL's history (default ~/.local/state; on macOS, ~/Library/Application Support)")
	p.request("SH EXAMPLES")
	p.verbatim(root.Example)
	return p.String()
}

// A page is roff source, for the man macros.
type page struct{ strings.Builder }

func (p *page) command(cmd *cobra.Command) {
	own := cmd.LocalFlags() // first, since it settles the flags that UseLine mentions
	p.request("SS")
	p.text(cmd.UseLine())
	if cmd.Long == "" {
		p.prose(cmd.Short)
	}
	p.prose(cmd.Long)
	p.flags(own)
	if cmd.Example != "" {
		p.request("PP")
		p.verbatim(cmd.Example)
	}
}

func (p *page) flags(set *pflag.FlagSet) {
	set.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		// Only a whole set's usage tells which defaults are worth stating.
		var one pflag.FlagSet
		one.AddFlag(f)
		spelling, usage, _ := strings.Cut(strings.TrimSpace(one.FlagUsages()), "  ")
		p.item(spelling, strings.Join(strings.Fields(usage), " "))
	})
}

func (p *page) item(name, meaning string) {
	p.request("TP")
	p.request("B")
	p.text(name)
	p.text(meaning)
}

// prose fills paragraphs, but keeps the layout of those with indented lines.
func (p *page) prose(text string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if paragraph = strings.Trim(paragraph, "\n"); paragraph == "" {
			continue
		}
		p.request("PP")
		if lines := "\n" + paragraph; strings.Contains(lines, "\n ") || strings.Contains(lines, "\n\t") {
			p.verbatim(paragraph)
		} else {
			p.text(paragraph)
		}
	}
}

func (p *page) verbatim(text string) {
	p.request("nf")
	p.text(text)
	p.request("fi")
}

func (p *page) request(format string, args ...any) {
	fmt.Fprintf(p, "."+format+"\n", args...)
}

func (p *page) text(text string) {
	for line := range strings.Lines(text) {
		if line[0] == '.' { // would start a request
			p.WriteString(`\&`)
		}
		p.WriteString(escape(strings.TrimSuffix(line, "\n")) + "\n")
	}
}

// escape keeps roff from obeying or beautifying text, so that an example can
// be copied into a shell.
func escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if i := strings.IndexRune("\\-'`\"^~", r); i >= 0 {
			b.WriteString([]string{`\e`, `\-`, `\(aq`, `\(ga`, `\(dq`, `\(ha`, `\(ti`}[i])
		} else if r > '~' {
			fmt.Fprintf(&b, `\[u%04X]`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
