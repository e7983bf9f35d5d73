package command

import (
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/rewrite"
	"skiff/term"
)

// stepCommand is trace at the pace of the person at the REPL.
func stepCommand() *Command {
	return &Command{
		Name:  "step",
		Short: "Reduce a term, one step for each Enter",
		Long: `Step marks the next redex and shows its rule. Press Enter to contract it, type a
number to take that many steps, or type q to stop. Then _ is the term reached.`,
		Examples: []Example{{"", "S K K x"}, {"--strategy inner", "K a (I b)"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &stepOptions{}
			bindStrategy(fs, &o.strategy)
			return o
		},
		REPLOnly: true,
	}
}

type stepOptions struct{ strategy rewrite.Strategy }

func (o *stepOptions) Plan(setup Setup) (Plan, error) {
	if setup.ToFile {
		return Plan{}, usagef("step is for the screen; trace writes files")
	}
	return Plan{Each: o.step, MaxSteps: treeSteps}, nil
}

func (o *stepOptions) step(c *Call, t term.Term) error {
	if !c.Out.Audience().Answers {
		return (&traceOptions{strategy: o.strategy}).trace(c, t)
	}
	c.Reducer.Limits.Steps = 0 // the user sets the pace
	stepper := c.Reducer.Trace(c.Context, t, o.strategy)
	stepper.DisableProofs()
	defer func() { c.Out.Remember(stepper.Term(), nil) }()
	prompt := "Enter steps, q stops> "
	for ahead := Count(0); ; ahead-- {
		mark, rule, more := stepper.Next()
		comment := "# no redex is left, after " + report.Count(stepper.Steps(), "step")
		if more {
			comment = "# next: " + ruleText(c, rule)
		}
		if err := c.fits(stepper.Term()); err != nil {
			return err
		}
		if err := c.Out.Line(c.markedText(stepper.Term(), mark), comment); err != nil || !more {
			return err
		}
		for ahead == 0 {
			answer, err := c.Out.Ask(prompt)
			answer = strings.TrimSpace(answer)
			switch {
			case err != nil || answer == "q" || answer == ":q" || answer == "quit":
				return nil
			case answer == "":
				ahead, prompt = 1, "step> "
			case ahead.Set(answer) != nil:
				prompt = "Enter, a number of steps, or q> "
			}
		}
		if _, _, err := stepper.Step(); err != nil {
			return err
		}
	}
}

// ruleText returns the rule for sym, or its name if the rule is long.
func ruleText(c *Call, sym term.Symbol) string {
	if entry, ok := c.Env.Describe(sym.Qualified()); ok && len(entry.Rule) <= 60 {
		return entry.Rule
	}
	return c.Writer.Spell(sym, false)
}
