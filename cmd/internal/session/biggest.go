package session

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/parser"
	"skiff/term"
)

func biggestCommand() *Command {
	return &Command{
		Name:  "biggest",
		Args:  "N|A..B",
		Short: "Derive the biggest flat form for N symbols (OEIS A137181)",
		Long: `Biggest derives each value as a maximum over the ways to split a term in two. A
value of over 1,000 digits is written as an exact expression.`,
		Examples: []Example{{"", "1..13"}, {"--witness", "7"}, {"--bfile", "1..10"}},
		Bind: func(o *Options, fs *pflag.FlagSet) {
			fs.BoolVar(&o.Witness, "witness", o.Witness, "show a term that reaches each value")
			fs.BoolVar(&o.BFile, "bfile", o.BFile, "write an OEIS b-file, which stops where decimal does")
			fs.BoolVar(&o.Full, "full", o.Full, "write values of up to ten million digits in decimal")
			o.bindPlot(fs, "the sequence")
		},
		whole: (*job).biggest,
		check: func(o *Options) error {
			if o.BFile && (o.Witness || o.structured()) {
				return failf(BadUsage, "a b-file holds rows of n and value alone, so it has no --witness, --json or --tsv")
			}
			return nil
		},
		columns: "n exact approx digits last witness status message",
	}
}

// maxFull is the most digits that --full prints.
const maxFull = 10_000_000

func (j *job) biggest(args []string) error {
	first, last, err := parseRange(args)
	if err != nil {
		return err
	}
	var records flatten.Records
	w := j.own
	w.attend(j.page)
	w.attempt(parser.Source{}, func() (err error) {
		if last > flatten.MaxBiggest {
			return failf(NoAnswer, "biggest derives values up to N = %d", flatten.MaxBiggest)
		}
		records, err = flatten.BiggestWithin(w.meter(), last)
		return err
	})
	j.admit(0) // each row is longer than the last
	digits := tower.MaxDigits
	if j.opt.Full {
		digits = maxFull
	}
	for n := first; n <= last && !j.failed && j.ctx.Err() == nil; n++ {
		size := records.At(n).Size
		exact, ok := size.Decimal(digits)
		if !ok && j.opt.BFile {
			j.page.later(func() { j.note("b-file", "skiff: the b-file stops before "+tooLong(n, size, digits)) })
			break
		}
		w.attempt(parser.Source{}, func() error {
			if w.record.N = n; !ok && j.opt.Full {
				return failf(NoAnswer, "--full cannot write %s", tooLong(n, size, digits))
			} else if !ok {
				exact = size.String()
			}
			return w.biggestRow(records, n, exact)
		})
	}
	return nil
}

func tooLong(n int, size tower.Number, most int) string {
	d := describe(size, "")
	if digits := d.Digits; digits != "" {
		return fmt.Sprintf("Biggest(%d), which has %s digits, over %d", n, digits, most)
	}
	return fmt.Sprintf("Biggest(%d), which is about %s", n, d.Approx)
}

func (w *worker) biggestRow(records flatten.Records, n int, exact string) error {
	size, row, witness := records.At(n).Size, strconv.Itoa(n)+" "+exact, ""
	if w.opt.Plot != "" {
		w.plotBiggest(n, size)
	}
	if w.opt.Witness || w.opt.structured() {
		t := records.Witness(w.store, n)
		w.remember(t)
		var err error
		if witness, err = w.capture(w.markedForm(t, term.Place{})); err != nil {
			return err
		}
	}
	if w.opt.structured() {
		w.record.Result, w.record.number, w.record.Witness = exact, describe(size, exact), witness
		return nil
	}
	if w.opt.Witness {
		row = witness + "  " + w.paint(faint, "# "+row)
	}
	if w.out.terminal && !w.opt.BFile && magnitude(size) != "" {
		row += "  " + w.paint(faint, magnitude(size))
	}
	_, err := w.WriteString(row + "\n")
	return err
}

func parseRange(args []string) (first, last int, err error) {
	if len(args) == 1 {
		from, to, isRange := strings.Cut(args[0], "..")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst == nil && errLast == nil && 1 <= first && first <= last {
			return first, last, nil
		}
	}
	return 0, 0, failf(BadUsage, "biggest needs a number of symbols, such as 7, or a rising range, such as 1..10")
}
