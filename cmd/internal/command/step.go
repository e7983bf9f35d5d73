package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/rewrite/step"
	"skiff/term"
)

// stepCommand is trace at the pace of the person at the REPL.
func stepCommand() *Command {
	return &Command{
		Name:  "step",
		Short: "Reduce a term, one step for each Enter",
		Long: `Step marks the next redex and shows its rule. Press Enter to contract it, or type
a number to take that many steps. Type r to pick another redex from a list, b to
go back a step, or q to stop. Then _ is the term reached.`,
		Examples: []Example{{"", "S K K x"}, {"--strategy inner", "K a (I b)"}, {"--beta", `(\x y. y x) a I`}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &stepOptions{}
			bindStrategy(fs, &o.strategy)
			o.beta.bind(fs)
			return o
		},
		REPLOnly: true,
	}
}

type stepOptions struct {
	strategy step.Strategy
	beta     calculus
}

func (o *stepOptions) Plan(setup Setup) (Plan, error) {
	if setup.ToFile {
		return Plan{}, usagef("step is for the screen; trace writes files")
	}
	return Plan{Each: o.step, MaxSteps: treeSteps, Typed: bool(o.beta)}, nil
}

// A dialogue lets a person steer a derivation.
type dialogue struct {
	call       *Call
	strategy   step.Strategy
	derivation *step.Derivation
	// listed says that the redexes have just been listed, so that a number picks one.
	listed bool
	over   bool
}

func (o *stepOptions) step(c *Call, t term.Term) error {
	if !c.Out.Audience().Answers {
		return (&traceOptions{strategy: o.strategy, beta: o.beta}).trace(c, t)
	}
	derivation, err := step.NewDerivation(c.Meter, c.Store, o.beta.system(c), t)
	if err != nil {
		return err
	}
	defer func() { o.beta.remember(c, derivation.Term()) }()
	d := dialogue{call: c, strategy: o.strategy, derivation: derivation}
	if err := d.show(); err != nil {
		return err
	}
	prompt := "Enter steps, r picks a redex, b goes back, q stops> "
	for !d.over {
		answer, err := c.Out.Ask(prompt)
		if err != nil {
			return nil // Ctrl-C and Ctrl-D stop, as q does
		}
		if err := d.obey(strings.TrimSpace(answer)); err != nil {
			return err
		}
		prompt = "step> "
		if d.listed {
			prompt = "redex> "
		}
	}
	return nil
}

// obey makes the move that the person has typed: a word, a number, or both.
func (d *dialogue) obey(answer string) error {
	answer = strings.TrimPrefix(strings.ToLower(answer), ":")
	number := strings.TrimLeftFunc(answer, func(r rune) bool { return 'a' <= r && r <= 'z' })
	word := strings.TrimSuffix(answer, number)
	if d.listed && word == "" && number != "" {
		word = "r"
	}
	d.listed = false
	n := Count(1)
	if number != "" && n.Set(strings.TrimSpace(number)) != nil {
		return d.help()
	}
	switch word {
	case "":
		return d.forward(n)
	case "b", "back":
		return d.back(n)
	case "r", "redex":
		if number == "" {
			return d.list()
		}
		return d.pick(n)
	case "q", "quit":
		d.over = true
		return nil
	}
	return d.help()
}

func (d *dialogue) help() error {
	return d.say("Enter or N steps on; r lists the redexes, and r N takes one; b or b N goes back; q stops")
}

func (d *dialogue) say(text string) error {
	return d.call.Out.Line(Literal(d.call.paint(report.Faint, "# "+text)), "")
}

// show shows the term, with what the strategy does next. If that is nothing,
// the dialogue is over.
func (d *dialogue) show() error {
	c, t := d.call, d.derivation.Term()
	if err := c.fits(t); err != nil {
		return err
	}
	next := slices.Collect(d.derivation.Next(d.strategy))
	var comment string
	switch len(next) {
	case 0:
		d.over = true
		comment = "# no redex is left, after " + report.Count(uint64(d.derivation.Steps()), "step")
	case 1:
		comment = "# next: " + c.RuleText(next[0].Rule)
	default:
		comment = fmt.Sprintf("# next: %d redexes at once", len(next))
	}
	return c.Out.Line(c.markedText(t, next), comment)
}

func (d *dialogue) forward(steps Count) error {
	for ; steps > 0 && !d.over; steps-- {
		d.call.Meter.Steps = 0 // the person sets the pace, so the step limit does not apply
		if _, err := d.derivation.Step(d.call.Meter, d.strategy); err != nil {
			return err
		}
		if err := d.show(); err != nil {
			return err
		}
	}
	return nil
}

func (d *dialogue) back(steps Count) error {
	if d.derivation.Steps() == 0 {
		return d.say("this is the first term")
	}
	for steps > 0 && d.derivation.Back() {
		steps--
	}
	return d.show()
}

// list shows the term once for each of its redexes.
func (d *dialogue) list() error {
	const most = 30
	c := d.call
	n := 0
	d.listed = true
	for redex := range d.derivation.Redexes() {
		n++
		if n > most {
			return d.say("there are more, which are numbered on from left to right")
		}
		marked := c.markedText(d.derivation.Term(), []step.Redex{redex})
		if err := c.Out.Line(concat(Literal(fmt.Sprintf("%3d  ", n)), marked), "# "+c.RuleText(redex.Rule)); err != nil {
			return err
		}
	}
	return nil
}

// pick contracts redex n of the list.
func (d *dialogue) pick(n Count) error {
	err := d.derivation.Contract(d.call.Meter, int(min(n, 1<<30))-1)
	if has[*step.NoRedexError](err) {
		return d.say(err.Error())
	}
	if err != nil {
		return err
	}
	return d.show()
}

// RuleText returns the rule for sym, or its name if the rule is long.
func (c *Call) RuleText(sym term.Symbol) string {
	if sym.Home != term.Fresh { // β is the name of no definition
		entry, ok := c.Env.Describe(sym.Qualified())
		if ok && len(entry.Rule) <= 60 {
			return entry.Rule
		}
	}
	return c.Writer.Spell(sym, false)
}
