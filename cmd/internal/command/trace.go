package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/term"
)

func traceCommand() *Command {
	return &Command{
		Name:  "trace",
		Short: "Show each step of a reduction, with its rule",
		Long: `Trace counts tree steps, as textbooks do: a shared redex is contracted once for
each copy. On a terminal, each line marks the redex that the next step contracts.`,
		Examples: []Example{
			{"", "S K K x"},
			{"--strategy inner", "K a (I b)"},
			{"--summary", "S(S(SS))SSS"},
			{"--sizes --steps 10", "SSS(SS)SS"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &traceOptions{}
			fs.Var(&o.steps, "steps", "stop after `N` steps, which is no failure")
			bindStrategy(fs, &o.strategy)
			fs.BoolVar(&o.sizes, "sizes", false, "show the size of each term in place of the term")
			fs.BoolVar(&o.summary, "summary", false, "show only the last term, with its steps by rule and the peak size")
			return o
		},
		Record: &traceRecord{},
		Plots:  "size against step",
	}
}

func bindStrategy(fs *pflag.FlagSet, strategy *rewrite.Strategy) {
	fs.Var(strategy, "strategy", "pick each redex in this `ORDER`: outer, inner or head")
}

type traceOptions struct {
	steps          OptionalCount
	strategy       rewrite.Strategy
	sizes, summary bool
}

type traceRecord struct {
	report.Head
	Steps  *uint64           `json:"steps,omitzero"`
	Size   string            `json:"size,omitzero"`
	Peak   string            `json:"peak,omitzero"`
	Counts map[string]uint64 `json:"counts,omitzero" tsv:"join=, "`
	Sizes  []string          `json:"sizes,omitzero"`
	Trace  []string          `json:"trace,omitzero" tsv:"join=; "`
}

func (o *traceOptions) Plan(Setup) (Plan, error) {
	if o.steps.Given {
		return Plan{Each: o.trace}, nil // the user has said how many to take
	}
	return Plan{Each: o.trace, MaxSteps: treeSteps}, nil
}

// A tracer shows one reduction.
type tracer struct {
	call    *Call
	options *traceOptions
	stepper *rewrite.Stepper
	record  *traceRecord
	lines   listing
	curve   *curve // nil without --plot
}

func (o *traceOptions) trace(c *Call, t term.Term) error {
	tr := tracer{call: c, options: o, stepper: c.Reducer.Trace(c.Context, t, o.strategy), record: &traceRecord{}}
	if c.Setup.Records {
		tr.record = c.Record.(*traceRecord)
	}
	tr.lines = listing{call: c, list: &tr.record.Trace}
	if o.sizes {
		tr.lines.list = &tr.record.Sizes
	}
	if o.steps.Given {
		tr.stepper.DisableProofs() // N steps of a loop are still N steps
	}
	if c.Setup.Plot {
		tr.curve = &curve{series: chart.Series{Name: c.Store.Brief(t)}, stretch: 1}
		defer tr.plot()
	}
	err := tr.follow()
	if c.Out.Audience().Recalls {
		c.Out.Remember(tr.stepper.Term(), nil)
	}
	if !c.Setup.Records && !o.summary {
		return err
	}
	tr.count()
	if err != nil {
		return err
	}
	return tr.summarize()
}

// follow visits each term of the reduction, and returns what cut that short.
func (tr *tracer) follow() error {
	var rule term.Symbol
	for {
		if err := tr.visit(rule); err != nil {
			return err
		}
		if steps := tr.options.steps; steps.Given && tr.stepper.Steps() == uint64(steps.Value) {
			return nil
		}
		next, stepped, err := tr.stepper.Step()
		if !stepped {
			return err
		}
		rule = next
	}
}

// visit shows the term that a step by rule has made.
func (tr *tracer) visit(rule term.Symbol) error {
	steps := tr.stepper.Steps()
	if tr.curve != nil {
		tr.curve.add(steps, tr.stepper.Size())
	}
	if tr.options.summary {
		return nil
	}
	text := tr.text()
	if err := tr.lines.fits(text); err != nil {
		return report.Advise(fmt.Errorf("at step %d the trace is %w", steps, err), "--sizes and --summary show less")
	}
	comment := ""
	if steps > 0 {
		comment = "# " + report.Decimal(steps) + " " + tr.call.Writer.Spell(rule, false)
	}
	return tr.lines.add(text, comment)
}

// text returns what a line of the trace shows of the present term.
func (tr *tracer) text() Text {
	if tr.options.sizes {
		return Literal(tr.stepper.Size().String())
	}
	var mark term.Place
	if tr.call.Out.Audience().Person && !tr.call.Setup.Records {
		mark, _, _ = tr.stepper.Next()
	}
	return tr.call.markedText(tr.stepper.Term(), mark)
}

// count fills in the record's totals.
func (tr *tracer) count() {
	r := tr.record
	r.Steps = new(tr.stepper.Steps())
	r.Size = tr.stepper.Size().String()
	r.Peak = tr.stepper.Peak().String()
	r.Counts = map[string]uint64{}
	for rule, n := range tr.stepper.Counts() {
		r.Counts[tr.call.Writer.Spell(rule, false)] = n
	}
}

// summarize gives the last term, and in text its totals.
func (tr *tracer) summarize() error {
	c, r := tr.call, tr.record
	if tr.options.sizes && !c.Setup.Records {
		return c.Out.Result(Literal(r.Size), r.totals())
	}
	text, err := c.termText(tr.stepper.Term(), parser.Plain)
	switch {
	case err != nil && tr.options.sizes:
		return c.Out.Result(Literal(""), "") // the sizes are what was asked for
	case err != nil:
		return report.Advise(err, "--sizes shows its size alone")
	case c.Setup.Records:
		return c.Out.Result(text, "")
	}
	return c.Out.Result(text, r.totals())
}

// totals returns a comment such as "# 2 steps, 1 symbol, peak 4; K 1, S 1".
func (r *traceRecord) totals() string {
	var counts []string
	for _, rule := range slices.Sorted(maps.Keys(r.Counts)) {
		counts = append(counts, rule+" "+report.Decimal(r.Counts[rule]))
	}
	totals := "# " + report.Count(*r.Steps, "step") + ", " + report.Plural(r.Size, "symbol") + ", peak " + r.Peak
	if len(counts) == 0 {
		return totals
	}
	return totals + "; " + strings.Join(counts, ", ")
}

func (tr *tracer) plot() {
	series := tr.curve.series
	if strategy := tr.options.strategy; strategy != rewrite.Outer {
		series.Name = strategy.String() + ": " + series.Name
	}
	tr.call.Out.Plot(func(p *Plot) {
		p.label("Size at each step", "step", "symbols")
		p.addSeries(series)
	})
}
