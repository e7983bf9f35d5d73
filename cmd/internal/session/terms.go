package session

import (
	"iter"
	"strings"

	"github.com/spf13/pflag"

	"skiff/parser"
	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
)

func termsCommand() *Command {
	return &Command{
		Name:  "terms",
		Args:  "N",
		Short: "List every term of N symbols, or a random sample",
		Long: `Terms streams its list in a fixed order, for a survey to read. The shards of a list
or sample, in order, are the whole of it, and each starts at its own share.`,
		Examples: []Example{{"", "3"}, {"--basis SKI --random 5 --seed 7", "12"}, {"--shard 2/8", "4"}},
		Bind: func(o *Options, fs *pflag.FlagSet) {
			fs.StringVar(&o.Basis, "basis", o.Basis, "use these `LETTERS`, or names with commas between (default SK)")
			fs.Var(&o.Random, "random", "draw `COUNT` terms, each uniformly")
			fs.Uint64Var(&o.Seed, "seed", o.Seed, "draw the sample that has this `NUMBER`")
			fs.Var(&o.Shard, "shard", "write only share `I/N`, from 1/N to N/N")
		},
		whole:   (*job).terms,
		columns: "result",
	}
}

func (j *job) terms(args []string) error {
	var n count
	if len(args) != 1 || n.Set(args[0]) != nil || n == 0 {
		return failf(BadUsage, "terms needs a number of symbols, such as 5")
	}
	w := j.own
	w.attend(j.page)
	if err := w.limits.Fits(uint64(n)); err != nil {
		return err
	}
	w.ctx = j.ctx
	if err := w.reserveNodes(uint64(n)); err != nil {
		return err
	}
	meter := w.meter()
	list, err := w.census(meter, int(n))
	if err != nil {
		return failf(BadUsage, "%v", err)
	}
	next, stop := iter.Pull(list)
	for s, more := w.store, true; more && j.ctx.Err() == nil; {
		if w.store != s { // a large term has cost the worker the census's store
			w.equip(s)
			w.attend(j.page)
		}
		w.attempt(parser.Source{}, func() (err error) {
			more = false
			meter.Restart(w.ctx, w.limits, s.Bytes)
			t, _ := next()
			if more = t != term.None; !more {
				return meter.Err()
			}
			return w.result(w.markedForm(t, term.Place{}), "")
		})
	}
	stop()
	return nil
}

func (w *worker) census(meter *limit.Meter, n int) (iter.Seq[term.Term], error) {
	text, names := strings.ReplaceAll(w.opt.Basis, ",", " "), parser.Words
	if text == "" {
		text = "SK"
	}
	if !strings.Contains(text, " ") {
		names = parser.Letters
	}
	flat, err := w.parseText(w.job.ctx, text, names)
	var basis []term.Symbol
	if err == nil && flat != term.None {
		head, args := w.store.Spine(flat, nil)
		for _, t := range append([]term.Term{head}, args...) {
			if w.store.IsSymbol(t) {
				basis = append(basis, w.store.Symbol(t))
			}
		}
	}
	if len(basis) == 0 || uint64(len(basis)) != w.store.Size(flat) {
		return nil, failf(BadUsage, "--basis needs letters, such as SKI, or names with commas between")
	}
	c, err := census.New(n, basis)
	if err != nil {
		return nil, err
	}
	if o := w.opt; o.Random.set {
		return c.Random(meter, w.store, o.Seed, uint64(o.Random.n), o.Shard.i, o.Shard.n)
	}
	return c.Shard(meter, w.store, w.opt.Shard.i, w.opt.Shard.n)
}
