package command

import (
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

func evalCommand() *Command {
	return &Command{
		Name:  "eval",
		Alias: "e",
		Short: "Reduce each term to its normal form",
		Long: `Eval reduces in normal order, with sharing. Definitions unfold, and a rule or
numeral that lacks arguments stays as written. A check, A == B, is answered with
equal, extensionally equal, different or unknown. Checks may be chained, and
A → B claims that A reduces to B.`,
		Examples: []Example{
			{"", "S K K x"},
			{"--stats", `(\x y. y x) a b`},
			{"--use std --as nat", "mul 6 7"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &evalOptions{}
			fs.BoolVar(&o.head, "head", false, "stop once the head is no redex")
			fs.BoolVar(&o.fold, "fold", false, "name the parts of the result that equal a definition")
			fs.Var(&o.as, "as", "show the result as this `KIND` of value: nat, bool or list")
			fs.BoolVar(&o.stats, "stats", false, "add the number of graph steps and the size")
			bindProof(fs, &o.proof)
			o.to.bind(fs)
			return o
		},
		Record: &evalRecord{},
		Plots:  "the graph steps of each term",
	}
}

type evalOptions struct {
	head, fold, stats, proof bool
	as                       rewrite.Shape
	to                       target
}

type evalRecord struct {
	report.Head
	Steps *uint64 `json:"steps,omitzero"`
	Size  string  `json:"size,omitzero"`
}

func (o *evalOptions) Plan(setup Setup) (Plan, error) {
	to := o.to.notation(setup)
	plan := Plan{Each: o.decode, MaxSteps: graphSteps, Proof: o.proof}
	switch {
	case o.fold && (to.Machine() || isLambdas(to)):
		return Plan{}, usagef("--fold puts names in, and %s would spell them out again", to)
	case o.stats && to == parser.BLC8:
		return Plan{}, clash("--stats", "--to blc8")
	case o.as == 0:
		plan.Each = o.eval
	case o.head:
		return Plan{}, clash("--head", "--as")
	case to != parser.Plain && to != parser.LaTeX:
		return Plan{}, clash("--as", "--to "+to.String())
	}
	if o.head && to == parser.Lambda {
		return Plan{}, usagef("--to lambda reduces the whole term, which --head does not; --to lam reduces nothing")
	}
	return plan.in(to, setup)
}

func (o *evalOptions) eval(c *Call, t term.Term) error {
	reduce := c.Reducer.Eval
	if o.head {
		reduce = c.Reducer.EvalHead
	}
	result, err := reduce(c.Context, t)
	countSteps(c, t, result.Steps, err)
	if err == nil && o.fold {
		result.Term, err = c.Reducer.Fold(c.Context, result.Term, c.Env)
	}
	if err != nil {
		return err
	}
	c.Out.Remember(result.Term, nil)
	if c.Setup.Records {
		c.Record.(*evalRecord).Size, err = c.exactSize(result.Term)
		if err != nil {
			return err
		}
	}
	write := c.resultText
	if c.to == parser.Lambda {
		write = func(t term.Term) (Text, error) { return lambdaText(c, t) }
	}
	text, err := write(result.Term)
	if err != nil {
		return err
	}
	defer hint(c, result.Term)
	return c.Out.Result(text, o.comment(c, t, result))
}

// comment says what the result of t acts as, to a person, and what it cost, if
// that is asked for.
func (o *evalOptions) comment(c *Call, t term.Term, result rewrite.Result) string {
	var parts []string
	if c.Out.Audience().Person && !c.Setup.Records {
		if reading := c.Reducer.Recognize(c.Context, result.Term, t, c.Env, c.writePlain); reading != "" {
			parts = append(parts, reading)
		}
	}
	if o.stats {
		parts = append(parts, report.Count(result.Steps, "graph step")+", "+report.Count(c.Store.Size(result.Term), "symbol"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "# " + strings.Join(parts, "; ")
}

func (o *evalOptions) decode(c *Call, t term.Term) error {
	value, steps, err := c.Reducer.Decode(c.Context, t, o.as, c.writePlain)
	countSteps(c, t, steps, err)
	if err != nil {
		return err
	}
	c.Out.Remember(t, nil)
	comment := ""
	if o.stats {
		comment = "# " + report.Count(steps, "graph step")
	}
	return c.Out.Result(Literal(value), comment)
}

// countSteps records the steps that t took, and plots them if t has a result.
func countSteps(c *Call, t term.Term, steps uint64, err error) {
	if c.Setup.Records {
		c.Record.(*evalRecord).Steps = new(steps)
	}
	if c.Setup.Plot && err == nil {
		plotSteps(c, t, steps)
	}
}

// plotSteps adds a point to the curve of t's head. Terms such as "count 7" are
// placed by their numeral, and others by their order.
func plotSteps(c *Call, t term.Term, steps uint64) {
	name, axis, x := "", "term", float64(c.Ordinal)
	if fun, arg := c.Store.Parts(t); fun != term.None && c.Store.IsSymbol(arg) {
		if n, ok := c.Store.Symbol(arg).Numeral(); ok {
			name, axis, x = c.Store.Brief(fun)+" n", "n", float64(n)
		}
	}
	c.Out.Plot(func(p *Plot) {
		p.label("Cost of evaluation", axis, "graph steps")
		p.add(name, x, chart.Value{Top: float64(steps)})
	})
}
