package command

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
	"skiff/rewrite/step"
	"skiff/term"
)

func traceCommand() *Command {
	return &Command{
		Name:  "trace",
		Short: "Show each step of a reduction, with its rule",
		Long: `Trace counts tree steps, as textbooks do: a shared redex is contracted once for
each copy. On a terminal and in LaTeX, each line marks the redex that the next
step contracts. With --beta it reduces the lambda term as it was typed.`,
		Examples: []Example{
			{"", "S K K x"},
			{"--strategy inner", "K a (I b)"},
			{"--beta", `(\x y. y x) a I`},
			{"--to latex", "S K K x"},
			{"--summary", "S(S(SS))SSS"},
			{"--sizes --steps 10", "SSS(SS)SS"},
		},
		Options: func(fs *pflag.FlagSet) Options {
			o := &traceOptions{}
			fs.Var(&o.steps, "steps", "stop after `N` steps, which is no failure")
			bindStrategy(fs, &o.strategy)
			o.beta.bind(fs)
			o.to.bind(fs)
			fs.BoolVar(&o.sizes, "sizes", false, "show the size of each term in place of the term")
			fs.BoolVar(&o.summary, "summary", false, "show only the last term, with its steps by rule and the peak size")
			bindProof(fs, &o.proof)
			return o
		},
		Record: &traceRecord{},
		Plots:  "size against step",
	}
}

func bindStrategy(fs *pflag.FlagSet, strategy *step.Strategy) {
	fs.Var(strategy, "strategy", "pick each redex in this `ORDER`: outer, inner, head, right-outer, right-inner or parallel")
}

// A calculus is the value of --beta: whether steps are those of the lambda
// calculus, or of the combinators that lambdas compile to.
type calculus bool

func (beta *calculus) bind(fs *pflag.FlagSet) {
	fs.BoolVar((*bool)(beta), "beta", false, "take beta steps on the lambda term, and compile nothing")
}

func (beta calculus) system(c *Call) step.System {
	if beta {
		return c.Env.BetaSystem(c.Store)
	}
	return step.Combinators(c.Env, c.Store)
}

// remember makes t the last result.
func (beta calculus) remember(c *Call, t term.Term) {
	if beta {
		c.Out.Remember(t, compileLater)
	} else {
		c.Out.Remember(t, nil)
	}
}

type traceOptions struct {
	steps          OptionalCount
	strategy       step.Strategy
	beta           calculus
	to             target
	sizes, summary bool
	proof          bool
}

type traceRecord struct {
	report.Head
	Steps   *uint64           `json:"steps,omitzero"`
	Size    string            `json:"size,omitzero"`
	Peak    string            `json:"peak,omitzero"`
	Counts  map[string]uint64 `json:"counts,omitzero" tsv:"join=, "`
	Sizes   []string          `json:"sizes,omitzero"`
	Trace   []string          `json:"trace,omitzero" tsv:"join=; "`
	Redexes [][]place         `json:"redexes,omitzero" tsv:"-"`
}

func (o *traceOptions) Plan(setup Setup) (Plan, error) {
	to := o.to.notation(setup)
	if o.beta && to == parser.Lambda {
		to = parser.Plain // which has lambdas, and leaves the names as they are
	}
	switch {
	case o.proof && o.steps.Given:
		return Plan{}, usagef("--steps looks for no proof, so it cannot be used with --proof")
	case o.proof && bool(o.beta):
		return Plan{}, usagef("a certificate is about combinators, so --proof cannot be used with --beta")
	case o.sizes && to != parser.Plain && to != parser.LaTeX && !setup.Records:
		return Plan{}, clash("--sizes", "--to "+to.String())
	case bool(o.beta) && (to == parser.Tight || to == parser.Wolfram || to.Machine()):
		return Plan{}, usagef("--beta needs a notation with lambdas, and %s has none", to)
	case !o.summary && holdsOneTerm(to, setup):
		return Plan{}, usagef("%s holds one term here, and a trace has many; --summary gives the last", to)
	}
	plan := Plan{Each: o.trace, Typed: bool(o.beta), MaxSteps: treeSteps, Proof: o.proof}
	if o.steps.Given {
		plan.MaxSteps = 0 // the user has said how many to take
	}
	return plan.in(to, setup)
}

// A tracer shows one reduction.
type tracer struct {
	call      *Call
	options   *traceOptions
	reduction step.Reduction
	record    *traceRecord
	lines     listing
	curve     *curve // nil without --plot
}

func (o *traceOptions) trace(c *Call, t term.Term) error {
	reduction, err := o.start(c, t)
	if err != nil {
		return err
	}
	tr := tracer{call: c, options: o, reduction: reduction, record: &traceRecord{}}
	if c.Setup.Records {
		tr.record = c.Record.(*traceRecord)
	}
	tr.lines = listing{call: c, relation: `\to`, lines: &tr.record.Trace, places: &tr.record.Redexes}
	if o.sizes {
		tr.lines.lines = &tr.record.Sizes
	}
	if o.steps.Given {
		tr.reduction.DisableProofs() // N steps of a loop are still N steps
	}
	if c.Setup.Plot {
		tr.curve = &curve{series: chart.Series{Name: c.brief(t)}, stretch: 1}
		defer tr.plot()
	}
	err = tr.follow()
	if loop, ok := errors.AsType[*rewrite.Divergence](err); ok && o.proof {
		loop.Term, loop.Head = t, o.strategy == step.Head
	}
	if err := tr.lines.flush(); err != nil {
		return err
	}
	if c.Out.Audience().Recalls {
		tr.remember()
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

func (o *traceOptions) start(c *Call, t term.Term) (step.Reduction, error) {
	if o.beta {
		return step.NewTrace(c.Meter, c.Store, o.beta.system(c), t, o.strategy)
	}
	stepper := c.Reducer.Trace(c.Context, t, o.strategy)
	return stepper, stepper.Err()
}

// remember makes the term reached the last result, if there is memory for that.
func (tr *tracer) remember() {
	if err := tr.reduction.Room(); err != nil {
		tr.call.Out.Note("last result", "_ is as it was, since there is no memory to keep the term reached")
		return
	}
	tr.options.beta.remember(tr.call, tr.reduction.Term())
}

// follow visits each term of the reduction, and returns what cut that short.
func (tr *tracer) follow() error {
	last := tr.options.steps
	for {
		if err := tr.visit(); err != nil {
			return err
		}
		if last.Given && tr.reduction.Steps() == uint64(last.Value) {
			return nil
		}
		_, stepped, err := tr.reduction.Step()
		if !stepped {
			return err
		}
	}
}

// visit shows the present term.
func (tr *tracer) visit() error {
	steps := tr.reduction.Steps()
	if tr.curve != nil {
		tr.curve.add(steps, tr.reduction.Size())
	}
	if tr.options.summary {
		return nil
	}
	text, err := tr.text()
	if isOverOutput(err) {
		return report.Advise(fmt.Errorf("at step %d the trace is %w", steps, err), "--sizes and --summary show less")
	}
	if err != nil {
		return err
	}
	if !tr.options.steps.Given && !bool(tr.options.beta) {
		// So a growing trace ends in a proof, where it can, and not at the output limit.
		if err := tr.call.Reducer.Printed(text.Symbols); err != nil {
			return err
		}
	}
	return tr.lines.add(row{text, steps, tr.reduction.Used()})
}

// text returns what a line of the trace shows of the present term.
func (tr *tracer) text() (Text, error) {
	if tr.options.sizes {
		return Literal(tr.reduction.Size().String()), tr.lines.fits(1)
	}
	if err := tr.reduction.Room(); err != nil {
		return Text{}, err
	}
	return tr.lines.termText(tr.reduction.Term(), tr.reduction.Redexes())
}

// count fills in the record's totals.
func (tr *tracer) count() {
	r := tr.record
	r.Steps = new(tr.reduction.Steps())
	r.Size = tr.reduction.Size().String()
	r.Peak = tr.reduction.Peak().String()
	r.Counts = map[string]uint64{}
	for rule, n := range tr.reduction.Counts() {
		r.Counts[tr.call.Writer.Spell(rule, false)] = n
	}
}

// summarize gives the last term, and in text its totals.
func (tr *tracer) summarize() error {
	c, r := tr.call, tr.record
	if tr.options.sizes && !c.Setup.Records {
		return c.Out.Result(Literal(r.Size), r.totals())
	}
	text, err := Text{}, tr.reduction.Room()
	if err == nil {
		text, err = c.resultText(tr.reduction.Term())
	}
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
	if strategy := tr.options.strategy; strategy != step.Outer {
		series.Name = strategy.String() + ": " + series.Name
	}
	tr.call.Out.Plot(func(p *Plot) {
		p.label("Size at each step", "step", "symbols")
		p.addSeries(series)
	})
}
