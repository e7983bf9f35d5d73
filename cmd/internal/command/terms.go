package command

import (
	"io"
	"iter"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
	"skiff/term/census"
)

func termsCommand() *Command {
	return &Command{
		Name:  "terms",
		Takes: Words,
		Args:  "N",
		Short: "List every term of N symbols, or a random sample",
		Long: `Terms streams its list in a fixed order, for another command to read. The shards
of a list or sample, joined in order, are the whole of it.`,
		Examples: []Example{{"", "3"}, {"--basis SKI --random 5 --seed 7", "12"}, {"--shard 2/8", "4"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &termsOptions{shard: shard{1, 1}}
			fs.StringVar(&o.basis, "basis", "", "use these `LETTERS`, or names with commas between (default SK)")
			fs.Var(&o.random, "random", "draw `COUNT` terms, each uniformly")
			fs.Uint64Var(&o.seed, "seed", 1, "draw the sample that has this `NUMBER`")
			fs.Var(&o.shard, "shard", "write only share `I/N`, from 1/N to N/N")
			return o
		},
		Record: &termsRecord{},
	}
}

type termsOptions struct {
	basis  string
	random OptionalCount
	seed   uint64
	shard  shard
}

type termsRecord struct {
	report.Head `tsv:"result"`
}

func (o *termsOptions) Plan(Setup) (Plan, error) { return Plan{Run: o.run}, nil }

const symbolsPerCall = 256

func (o *termsOptions) run(j Job, args []string) error {
	var n Count
	if len(args) != 1 || n.Set(args[0]) != nil || n == 0 {
		return usagef("terms needs a number of symbols, such as 5")
	}
	var (
		next func() (term.Term, bool)
		stop = func() {}
	)
	defer func() { stop() }()
	more := j.Do(func(c *Call) error {
		list, err := o.list(c, uint64(n))
		if err == nil {
			next, stop = iter.Pull(list)
		}
		return err
	})
	// A call costs as much as a small term does, so one writes many, unless each needs a record.
	rows := func(c *Call) error {
		var t term.Term
		text := Text{Symbols: uint64(n), Write: func(out io.Writer) error { return c.Writer.Term(out, t, parser.Plain) }}
		for symbols := Count(0); symbols < symbolsPerCall; symbols += n {
			t, more = next()
			if !more {
				return c.Meter.Err()
			}
			err := c.Out.Result(text, "")
			if err != nil || c.Setup.Records {
				return err
			}
		}
		return nil
	}
	for more && j.Do(rows) {
	}
	return nil
}

// list returns the terms of n symbols that the flags ask for.
func (o *termsOptions) list(c *Call, n uint64) (iter.Seq[term.Term], error) {
	if err := c.Limits.Fits(n); err != nil {
		return nil, err
	}
	if err := c.ReserveNodes(n); err != nil {
		return nil, err
	}
	basis, err := c.basis(o.basis)
	if err != nil {
		return nil, err
	}
	all, err := census.New(int(n), basis)
	if err != nil {
		return nil, usagef("%w", err)
	}
	var list iter.Seq[term.Term]
	if o.random.Given {
		list, err = all.Random(c.Meter, c.Store, o.seed, uint64(o.random.Value), o.shard.i, o.shard.n)
	} else {
		list, err = all.Shard(c.Meter, c.Store, o.shard.i, o.shard.n)
	}
	if err != nil && c.Meter.Err() == nil {
		return nil, usagef("%w", err)
	}
	return list, err
}
