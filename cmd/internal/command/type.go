package command

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/types"
	"skiff/term"
)

func typeCommand() *Command {
	return &Command{
		Name:  "type",
		Short: "Give each term's principal simple type",
		Long: `Type gives each use of a definition a fresh type. A free symbol has one type
throughout, which a comment gives. For a term with no type, it shows the
application at fault, and exits with 4.`,
		Examples: []Example{{"", "S"}, {"", `\f x. f (f x)`}, {"--use std", "pair 2 true"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &typeOptions{}
			fs.Var(&o.to.flag, "to", "write this `NOTATION`: plain or latex")
			return o
		},
		Record: &typeRecord{},
	}
}

type typeOptions struct{ to target }

type typeRecord struct {
	report.Head
	Context map[string]string `json:"context,omitzero" tsv:"join=, "`
}

func (o *typeOptions) Plan(setup Setup) (Plan, error) {
	to := o.to.notation(setup)
	if to != parser.Plain && to != parser.LaTeX {
		return Plan{}, usagef("a type is written in plain or latex, and not in %s", to)
	}
	return Plan{Each: showType, To: to, Typed: true, MaxSteps: graphSteps}, nil
}

// typedRules are an Env's rules with their lambdas left in, since compiling a
// lambda can change its type.
type typedRules struct{ env *rewrite.Env }

func (r typedRules) Rule(sym term.Symbol) (term.Rule, bool)  { return r.env.Source(sym) }
func (r typedRules) Version() uint64                         { return r.env.Version() }
func (r typedRules) Redefined(since uint64) ([]string, bool) { return r.env.Redefined(since) }

// infer returns the typing of t, if that is within the output limit.
func (c *Call) infer(t term.Term) (types.Typing, error) {
	if c.checker == nil {
		c.checker = types.NewChecker(typedRules{c.Env}, c.Store)
		c.checker.Brief = c.brief
	}
	typing, err := c.checker.Infer(c.Meter, t)
	if has[*types.Error](err) {
		return typing, report.Failf(report.Refuted, "%w", err)
	}
	if err != nil {
		return typing, err
	}
	size := typing.Type.Size()
	for _, free := range typing.Context {
		size = term.AddSizes(size, free.Type.Size())
	}
	if err := c.Limits.Fits(size); err != nil {
		return typing, fmt.Errorf("the type starts %v and is %w", typing.Type, err)
	}
	return typing, nil
}

func showType(c *Call, t term.Term) error {
	typing, err := c.infer(t)
	if err != nil {
		return err
	}
	if len(typing.Context) == 0 {
		return c.Out.Result(c.typeText(typing.Type), "")
	}
	defer hint(c, t)
	context := map[string]string{}
	var given []string
	bytes := 0
	for _, free := range typing.Context {
		name, err := c.Capture(c.wholeText(c.Store.Intern(free.Symbol), c.to))
		if err != nil {
			return err
		}
		context[name], err = c.Capture(c.typeText(free.Type))
		if err != nil {
			return err
		}
		given = append(given, name+" : "+context[name])
		bytes += len(name) + len(context[name]) + 32
		if err := c.Meter.Reserve(6 * int64(bytes)); err != nil {
			return err
		}
	}
	c.Record.(*typeRecord).Context = context
	if c.to == parser.LaTeX && !c.Setup.Records { // where a comment would not show
		return c.Out.Result(concat(c.typeText(typing.Type), Literal(`\quad\text{given } `+strings.Join(given, `,\; `))), "")
	}
	return c.Out.Result(c.typeText(typing.Type), "# given "+strings.Join(given, ", "))
}

func (c *Call) typeText(t types.Type) Text {
	if c.to == parser.LaTeX {
		return Text{Symbols: t.Size(), Write: func(out io.Writer) error { return t.WriteIn(out, `\to`, parser.LaTeXName) }}
	}
	return Text{Symbols: t.Size(), Write: t.Write}
}
