package command

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
)

func findCommand() *Command {
	return &Command{
		Name:  "find",
		Short: "Find a shortest term that does what a rule or a term does",
		Long: `Find tries every term over the basis, size by size, for one that passes == with the
term. A rule that ends the input is a question too: its name is the unknown, and may recur.
If it is stopped, find says how far it came, and gives the best answer that it knows.`,
		Examples: []Example{{"", "w x y = x y y"}, {"--all", "2"}, {"--use birds --basis B,T", "c x y z = x z y"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &findOptions{}
			fs.StringVar(&o.basis, "basis", "", "use these `LETTERS`, or names with commas between (default SK)")
			fs.Var(&o.maxSize, "max-size", "try terms of at most `N` symbols")
			fs.BoolVar(&o.all, "all", false, "list every answer of the least size")
			fs.BoolVar(&o.thorough, "thorough", false, "try to decide every term, which may take a hundred times as long")
			return o
		},
		Record: &findRecord{},
	}
}

type findOptions struct {
	basis    string
	maxSize  Count
	all      bool
	thorough bool
}

type findRecord struct {
	report.Head
	Size      string   `json:"size,omitzero"`
	Shortest  bool     `json:"shortest"`
	Searched  int      `json:"searched"`
	RuledOut  int      `json:"ruled_out"`
	Undecided uint64   `json:"undecided"`
	Answers   []string `json:"answers,omitzero" tsv:"join=; "`
}

func (o *findOptions) Plan(Setup) (Plan, error) {
	if o.maxSize > search.MaxSize {
		return Plan{}, usagef("--max-size is %d at most", search.MaxSize)
	}
	return Plan{Each: o.find, Searches: true, MaxSteps: graphSteps}, nil
}

func (o *findOptions) find(c *Call, goal term.Term) error {
	basis, err := c.basis(o.basis)
	if err != nil {
		return err
	}
	st := c.Statement
	st.Term = goal
	problem := search.For(c.Env, c.Store, st)
	for _, sym := range basis {
		problem.Basis = append(problem.Basis, c.Store.Intern(sym))
	}
	problem.MaxSize = int(o.maxSize)
	problem.OneAnswer = !o.all
	if o.thorough {
		problem.Care = search.Thorough
	}
	problem.Progress = showSearch(c.Out.Progress())

	// This comes first, since there is no time for it once the search is stopped.
	known := search.Known(c.Context, c.Env, c.Store, problem, c.Limits)
	if known != term.None && problem.MaxSize == 0 {
		problem.MaxSize = int(min(c.Store.Size(known), search.MaxSize))
	}
	found, stop := search.Find(c.Context, c.Env, c.Store, problem, c.Limits)
	if record, ok := c.Record.(*findRecord); ok {
		record.Searched, record.RuledOut, record.Undecided = found.Searched, found.RuledOut, found.Undecided
		record.Shortest = stop == nil && found.Undecided == 0
	}
	if found.Undecided > 0 && !o.thorough && c.Out.Audience().ReadsNotes {
		defer c.Out.Note("undecided", "--thorough tries to decide the rest, and takes far longer")
	}
	if stop == nil {
		return o.show(c, found)
	}
	if has[*search.Impossible](stop) || found.Searched == 0 {
		return stop
	}
	if len(found.Answers) > 0 {
		known = found.Answers[0]
	}
	why := o.shortfall(found, stop)
	c.Context = context.WithoutCancel(c.Context)
	c.Meter.Restart(c.Context, limit.Set{}, nil)
	if known == term.None || c.fits(known) != nil {
		return &CutShort{why}
	}
	if err := showAnswer(c, known, "the best known"); err != nil {
		return err
	}
	return &Answered{&CutShort{why}}
}

// showSearch returns a search.Problem's Progress, which moves p.
func showSearch(p *report.Progress) func(size int, tried, likely uint64) {
	var shownSize int
	var shownLikely uint64
	return func(size int, tried, likely uint64) {
		if size != shownSize || likely != shownLikely {
			shownSize, shownLikely = size, likely
			p.Stage("size "+strconv.Itoa(size), int64(likely))
		}
		p.Done.Store(int64(tried))
	}
}

// show writes the answers, with just the claim that the search has earned.
func (o *findOptions) show(c *Call, found search.Result) error {
	claim := "the shortest" + found.Caveat()
	if o.all && found.Rivals > 0 {
		claim += fmt.Sprintf("; of this size, %s undecided", report.Count(found.Rivals, "term"))
	}
	if err := showAnswer(c, found.Answers[0], claim); err != nil || !o.all {
		return err
	}
	answers := found.Answers[1:]
	list := listing{call: c}
	if c.Setup.Records {
		answers, list.lines = found.Answers, &c.Record.(*findRecord).Answers
	}
	for _, answer := range answers {
		text, err := c.termText(answer, parser.Plain)
		if err == nil {
			err = list.fits(text.Symbols)
		}
		if err == nil {
			err = list.add(row{text: text})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func showAnswer(c *Call, answer term.Term, claim string) error {
	text, err := c.termText(answer, parser.Plain)
	if err != nil {
		return err
	}
	if record, ok := c.Record.(*findRecord); ok {
		record.Size = report.Decimal(text.Symbols)
	}
	c.Out.Remember(answer, nil)
	return c.Out.Result(text, "# "+report.Count(text.Symbols, "symbol")+", "+claim)
}

// shortfall returns the error for a search that was stopped with no answer.
func (o *findOptions) shortfall(found search.Result, stop error) error {
	none := fmt.Sprintf("no term of up to %s is an answer%s", report.Count(found.Searched, "symbol"), found.Caveat())
	switch {
	case errors.Is(stop, search.ErrMaxSize) && found.Searched == int(o.maxSize):
		return noAnswerf("%s (--max-size)", none)
	case errors.Is(stop, search.ErrMaxSize):
		return noAnswerf("%s", none)
	case errors.Is(stop, context.Canceled):
		return noAnswerf("interrupted; %s", none)
	}
	return report.Advise(stop, none)
}
