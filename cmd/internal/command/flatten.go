package command

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/parser"
	"skiff/postfix"
	"skiff/term"
)

func flattenCommand() *Command {
	return &Command{
		Name:  "flatten",
		Alias: "f",
		Short: "Remove all parentheses, with Okasaki's R and F",
		Long: `Flatten writes a term with no parentheses that reduces to the original, by the
rules R f g x = g (f x) and F f g x y = f x (g y). The result can be vast: size
counts it without building it, --shrink cuts it down, and postfix is linear.`,
		Examples: []Example{
			{"", "x (y z)"},
			{"--trace", "c1 c2 c3 (d1 d2 d3)"},
			{"--runs", "X (X X) (X (X (X X)))"},
			{"--shrink", "X (X X) (X (X X) (X (X (X X))))"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &flattenOptions{}
			fs.BoolVar(&o.shrink, "shrink", false, "search for a short form, with the same R and F")
			fs.BoolVar(&o.runs, "runs", false, "write each run of R or F as R^count")
			fs.BoolVar(&o.trace, "trace", false, "show each use of a flattening rule")
			bindCheck(fs, &o.check)
			o.expand.bind(fs)
			o.to.bindFlat(fs)
			return o
		},
		Record:         &flattenRecord{},
		SourceToSource: true,
	}
}

type flattenOptions struct {
	shrink, runs, trace, check bool
	expand                     expansion
	to                         target

	shrinker flatten.Shrinker
}

type flattenRecord struct {
	report.Head `tsv:"file line input status result trace message shortest"`
	Trace       []string `json:"trace,omitzero" tsv:"join=; "`
	Shortest    bool     `json:"shortest,omitzero"`
}

func (o *flattenOptions) Plan(setup Setup) (Plan, error) {
	if o.runs && o.trace {
		return Plan{}, clash("--runs", "--trace")
	}
	if o.runs && o.shrink {
		return Plan{}, clash("--runs", "--shrink")
	}
	to := o.to.notation(setup)
	if o.runs && to != parser.Plain && to != parser.LaTeX {
		return Plan{}, usagef("--runs writes plain or latex, since %s has no counts", to)
	}
	if o.trace && holdsOneTerm(to, setup) {
		return Plan{}, usagef("%s holds one term here, and a trace has many", to)
	}
	return o.to.flatPlan(Plan{Rewrite: o.flatten, MaxSteps: graphSteps, Lossy: o.trace, SpellsOut: bool(o.expand)}, setup)
}

func (o *flattenOptions) flatten(c *Call, t term.Term) (Text, error) {
	t, err := o.expand.apply(c, t)
	if err != nil {
		return Text{}, err
	}
	size, err := flatSize(c, t)
	if err != nil {
		return Text{}, err
	}
	if err := noteAmbiguity(c, t); err != nil {
		return Text{}, err
	}
	length, _ := size.Uint64()
	if length == c.Store.Size(t) && postfix.IsCode(c.Store, t) {
		c.Out.Note("code", "this flat form starts as postfix code does, so unflatten will take it for that")
	}
	if o.shrink {
		return o.shrunk(c, t)
	}

	rules := flattener{flatten.Length, flatten.Stream}
	if o.runs && !o.check {
		text, err := runsText(c, t, length)
		if err == nil {
			rules.remember(c, t)
		}
		return text, err
	}
	if length == term.Huge || c.Limits.Fits(length) != nil {
		return Text{}, o.refuse(c, t, size)
	}
	text, err := rules.text(c, t, length, o.check)
	switch {
	case err != nil:
		return Text{}, err
	case o.runs:
		return runsText(c, t, length)
	case o.trace && c.Statement.Kind == parser.Term:
		return derive(c, flatten.Trace(c.Meter, c.Store, t))
	}
	return text, nil
}

// flatSize returns the number of symbols in the R/F flat form of t.
func flatSize(c *Call, t term.Term) (tower.Number, error) {
	if err := c.reserveFold(); err != nil {
		return tower.Number{}, err
	}
	return flatten.SizeWithin(c.Meter, c.Store, t)
}

// refuse says how big a flat form is, and what to use instead.
func (o *flattenOptions) refuse(c *Call, t term.Term, size tower.Number) error {
	symbols, err := size.Brief(c.Meter)
	if err != nil {
		return err
	}
	runs, err := flatten.CountRuns(c.Meter, c.Store, t)
	if err != nil {
		return err
	}
	shrunk, err := flatten.ShrinkBound(c.Meter, c.Store, t)
	if err != nil {
		return err
	}
	advice := "postfix is linear"
	if shrunk != term.Huge && c.Limits.Fits(shrunk) == nil {
		advice = fmt.Sprintf("--shrink needs at most %d symbols; %s", shrunk, advice)
	}
	if runs != term.Huge && c.Limits.Fits(runs) == nil && !o.check {
		advice += ", and --runs writes this form in " + report.Count(runs, "run")
	}
	length, _ := size.Uint64()
	if length == term.Huge {
		return report.Advise(noAnswerf("the flat form has %s symbols, too many for any --max-output", symbols), advice)
	}
	return report.Advise(fmt.Errorf("the flat form has %s symbols, which is %w", symbols, c.Limits.Fits(length)), advice)
}

// derive shows the terms of a derivation, the last of which is the result.
func derive(c *Call, derivation iter.Seq[term.Term]) (Text, error) {
	lines := listing{call: c, relation: "=", lines: &c.Record.(*flattenRecord).Trace}
	var last row
	for t := range derivation {
		text, err := lines.termText(t, nil)
		if isOverOutput(err) {
			return Text{}, fmt.Errorf("the trace is %w", err)
		}
		if err == nil && last.text.Write != nil {
			err = lines.add(last)
		}
		if err != nil {
			return Text{}, err
		}
		last = row{text: text}
	}
	if err := c.Meter.Err(); err != nil {
		return Text{}, err
	}
	return lines.end(last)
}

// runsText returns the flat form of t, which has so many symbols, with a count on each run.
func runsText(c *Call, t term.Term, length uint64) (Text, error) {
	runs, err := flatten.CountRuns(c.Meter, c.Store, t)
	switch {
	case err != nil:
		return Text{}, err
	case runs == term.Huge:
		return Text{}, report.Advise(noAnswerf("the flat form has over 10^19 runs, too many for any --max-output"), "postfix is linear")
	case c.Limits.Fits(runs) != nil:
		return Text{}, report.Advise(fmt.Errorf("the flat form has %d runs, which is %w", runs, c.Limits.Fits(runs)), "postfix is linear")
	case c.Out.Audience().InPlace && c.Limits.Input != 0 && length > c.Limits.Input:
		return Text{}, noAnswerf("this form is too big to read back under --max-input, so it cannot replace its input")
	case length == 1:
		return c.resultText(t)
	case c.to == parser.LaTeX:
		return Text{Symbols: runs, Write: func(out io.Writer) error { return writeLaTeXRuns(c, out, t) }}, nil
	}
	return Text{Write: func(out io.Writer) error {
		buf := bufio.NewWriterSize(out, int(min(runs*8, 64<<10)))
		space := ""
		for sym, n := range flatten.Runs(c.Meter, c.Store, t) {
			run := append(buf.AvailableBuffer(), space...)
			run = append(run, c.Writer.Spell(c.Store.Symbol(sym), false)...)
			run, err := appendCount(c, run, n)
			if err == nil {
				_, err = buf.Write(run)
			}
			if err != nil {
				return err
			}
			space = " "
		}
		if err := c.Meter.Err(); err != nil {
			return err
		}
		return buf.Flush()
	}}, nil
}

// writeLaTeXRuns writes the flat form of t with each count as a superscript.
func writeLaTeXRuns(c *Call, out io.Writer, t term.Term) error {
	buf := bufio.NewWriter(out) // which keeps the first error for Flush
	space := ""
	for sym, n := range flatten.Runs(c.Meter, c.Store, t) {
		_, _ = buf.WriteString(space)
		if err := c.Writer.Term(buf, sym, parser.LaTeX); err != nil {
			return err
		}
		count, err := appendCount(c, nil, n)
		if err != nil {
			return err
		}
		_, _ = buf.WriteString(superscripts(string(count)))
		space = `\,`
	}
	if err := c.Meter.Err(); err != nil {
		return err
	}
	return buf.Flush()
}

// superscripts turns each ^12 and ^(…) of a count into LaTeX's ^{…}.
func superscripts(count string) string {
	var out []byte
	var closers []byte // for the brackets that are open
	for i := 0; i < len(count); i++ {
		switch {
		case strings.HasPrefix(count[i:], "^("):
			out, closers = append(out, "^{"...), append(closers, '}')
			i++
		case count[i] == '^':
			digits := len(count[i+1:]) - len(strings.TrimLeft(count[i+1:], "0123456789"))
			out = append(out, "^{"+count[i+1:][:digits]+"}"...)
			i += digits
		case count[i] == '(':
			out, closers = append(out, '('), append(closers, ')')
		case count[i] == ')':
			out, closers = append(out, closers[len(closers)-1]), closers[:len(closers)-1]
		default:
			out = append(out, count[i])
		}
	}
	return string(out)
}

// appendCount appends the ^n of a run, unless n is 1.
func appendCount(c *Call, run []byte, n tower.Number) ([]byte, error) {
	if small, ok := n.Uint64(); ok && small == 1 {
		return run, nil
	}
	if digits, ok := n.Decimal(tower.MaxDigits); ok {
		return append(append(run, '^'), digits...), nil
	}
	run, err := n.Append(c.Meter, append(run, "^("...))
	return append(run, ')'), err
}
