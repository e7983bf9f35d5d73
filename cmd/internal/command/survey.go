package command

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite/survey"
	"skiff/term"
)

func surveyCommand() *Command {
	return &Command{
		Name:  "survey",
		Takes: Words,
		Args:  "N|A..B",
		Short: "Decide which terms halt, and find the busy beavers",
		Long: `Survey tries every term of each size. It counts those that halt, those that
provably diverge and those that stay undecided, and names the terms with the most
leftmost-outermost tree steps and the biggest normal form. These are proved to be
the champions only if nothing is undecided. --max-steps bounds the effort on each
term, and --timeout the time for each size.`,
		Examples: []Example{{"", "1..7"}, {"--basis BCKW", "5"}, {"--shard 2/8 --json", "7"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &surveyOptions{}
			fs.StringVar(&o.basis, "basis", "", "use these `LETTERS`, or names with commas between (default SK)")
			fs.BoolVar(&o.undecided, "undecided", false, "list the undecided terms, with the rows as comments")
			fs.Var(&o.shard, "shard", "try only share `I/N` of the terms, from 1/N to N/N")
			fs.BoolVar(&o.merge, "merge", false, "join the --json output of shards, from the files named in place of N or from standard input")
			return o
		},
		Record: &surveyRecord{},
		Plots:  "the distribution of halting times",
	}
}

type surveyOptions struct {
	basis            string
	undecided, merge bool
	shard            shard // zero unless it is given
}

func (o *surveyOptions) Plan(Setup) (Plan, error) {
	switch {
	case !o.merge:
		return Plan{Run: o.run, MaxSteps: survey.DefaultEffort}, nil
	case o.basis != "":
		return Plan{}, clash("--merge", "--basis")
	case o.shard.n != 0:
		return Plan{}, clash("--merge", "--shard")
	}
	return Plan{Run: o.runMerge}, nil
}

func (o *surveyOptions) run(j Job, args []string) error {
	first, last, ok := parseRange(args)
	if !ok {
		return usagef("survey needs a number of symbols, such as 8, or a rising range, such as 1..8")
	}
	table := surveyTable{options: o}
	var sv survey.Survey
	going := j.Do(func(c *Call) (err error) {
		sv, err = o.survey(c)
		if err != nil {
			return err
		}
		table.basis = basisText(c, sv.Basis)
		table.rules = fmt.Sprintf("%016x", sv.Digest())
		table.mostTerms, err = sv.Terms(last)
		if err != nil {
			return usagef("%w", err)
		}
		return nil
	})
	sv.Progress = func(done, _ uint64) { j.Progress().Done.Store(int64(done)) }
	for n := first; n <= last && going; n++ {
		going = j.Do(func(c *Call) error {
			terms, _ := sv.Terms(n) // the last size has been checked
			j.Progress().Stage(fmt.Sprint("size ", n), int64(min(terms, math.MaxInt64)))
			sv.Limits = c.Limits
			row, err := sv.Run(c.Context, n)
			if err != nil {
				c.Record.(*surveyRecord).N = n
				return fmt.Errorf("at size %d: %w", n, err)
			}
			return table.write(c, row)
		})
	}
	return nil
}

// survey returns the survey that the flags ask for.
func (o *surveyOptions) survey(c *Call) (survey.Survey, error) {
	basis, err := c.basis(o.basis)
	return survey.Survey{
		Rules:  c.Env,
		Basis:  basis,
		Shard:  survey.Shard{Index: o.shard.i, Count: o.shard.n},
		Effort: int(min(cmp.Or(c.Limits.Steps, math.MaxInt), math.MaxInt)),
		Spell:  func(s *term.Store, t term.Term) string { return spell(c, s, t) },
	}, err
}

// spell returns a short term of any store as text that reads back.
func spell(c *Call, s *term.Store, t term.Term) string {
	var text strings.Builder
	writer := parser.Writer{Store: s, Scope: c.Env, Names: c.Setup.Names}
	_ = writer.Term(&text, t, parser.Plain) // a Builder takes every write
	return text.String()
}

func basisText(c *Call, basis []term.Symbol) string {
	var names []string
	for _, sym := range basis {
		names = append(names, spell(c, c.Store, c.Store.Intern(sym)))
	}
	return strings.Join(names, ",")
}

// A surveyTable shows the rows of a survey as they come.
type surveyTable struct {
	options   *surveyOptions
	basis     string
	rules     string // their digest
	mostTerms uint64 // in any row, for the width of the columns
	begun     bool
}

func (t *surveyTable) write(c *Call, row survey.Row) error {
	if c.Setup.Plot {
		c.Out.Plot(func(p *Plot) { plotTimes(p, row) })
	}
	r := c.Record.(*surveyRecord)
	r.fill(row, t.basis)
	if t.options.undecided {
		r.UndecidedTerms = row.Undecided
	}
	if t.options.shard.n != 0 {
		r.fillShard(row, t.rules)
	}
	if c.Setup.Records {
		return c.Out.Result(Literal(""), "")
	}
	var text strings.Builder
	if !t.begun {
		t.begun = true
		text.WriteString(c.paint(report.Faint, t.line("n", "terms", "halt", "diverge", "undecided", "proved", "steps", "size", "slowest; biggest")) + "\n")
	}
	proved, champions := "no", ""
	if r.Proved {
		proved = "yes"
	}
	if r.Halt > 0 {
		champions = r.StepsTerm + "; " + r.SizeTerm
	}
	text.WriteString(t.line(r.N, r.Terms, r.Halt, r.Diverge, r.Undecided, proved, cmp.Or(r.Steps, "-"), cmp.Or(r.Size, "-"), champions) + "\n")
	if t.options.undecided {
		for _, undecided := range row.Undecided {
			text.WriteString(undecided + "\n")
		}
	}
	_, err := io.WriteString(c.Out, text.String())
	return err
}

// line sets the cells of a row in their columns.
func (t *surveyTable) line(cells ...any) string {
	digits := len(report.Decimal(t.mostTerms))
	line := ""
	if t.options.undecided {
		line = "#"
	}
	for i, width := range []int{2, max(digits, 5) + 2, max(digits, 4) + 2, max(digits-2, 7) + 2, 11, 8, max(digits+2, 5) + 2, max(digits-2, 4) + 2} {
		line += fmt.Sprintf("%*s", width, " "+fmt.Sprint(cells[i]))
	}
	return strings.TrimRight(fmt.Sprint(line, "  ", cells[len(cells)-1]), " ")
}

// plotTimes adds the row's histogram, with a point for each doubling of the steps.
func plotTimes(p *Plot, row survey.Row) {
	p.label("Halting times", "binary digits in the number of tree steps", "terms")
	for bits, terms := range row.Times {
		if terms > 0 {
			p.add(report.Count(row.N, "symbol"), float64(bits), chart.Value{Top: float64(terms)})
		}
	}
}
