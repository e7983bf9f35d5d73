package command

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/report"
	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/parser"
)

func biggestCommand() *Command {
	return &Command{
		Name:  "biggest",
		Takes: Words,
		Args:  "N|A..B",
		Short: "Derive the biggest flat form for N symbols (OEIS A137181)",
		Long: `Biggest derives each value as a maximum over the ways to split a term in two. A
value of over 1,000 digits is written as an exact expression.`,
		Examples: []Example{{"", "1..13"}, {"--witness", "7"}, {"--bfile", "1..10"}},
		Options: func(fs *pflag.FlagSet) Options {
			o := &biggestOptions{}
			fs.BoolVar(&o.witness, "witness", false, "show a term that reaches each value")
			fs.BoolVar(&o.bFile, "bfile", false, "write an OEIS b-file, which stops where decimal does")
			fs.BoolVar(&o.full, "full", false, "write values of up to ten million digits in decimal")
			return o
		},
		Record: &biggestRecord{},
		Plots:  "the sequence",
	}
}

type biggestOptions struct{ witness, bFile, full bool }

type biggestRecord struct {
	report.Head `tsv:"* status message"`
	N           int `json:"n,omitzero"`
	number
	Witness string `json:"witness,omitzero" tsv:"term"`
}

func (o *biggestOptions) Plan(setup Setup) (Plan, error) {
	if o.bFile && (o.witness || setup.Records) {
		return Plan{}, usagef("a b-file holds rows of n and value alone, so it has no --witness, --json or --tsv")
	}
	return Plan{Run: o.run}, nil
}

func (o *biggestOptions) run(j Job, args []string) error {
	first, last, ok := parseRange(args)
	if !ok {
		return usagef("biggest needs a number of symbols, such as 7, or a rising range, such as 1..10")
	}
	var records flatten.Records
	going := j.Do(func(c *Call) (err error) {
		if last > flatten.MaxBiggest {
			return noAnswerf("biggest derives values up to N = %d", flatten.MaxBiggest)
		}
		records, err = flatten.BiggestWithin(c.Meter, last)
		return err
	})
	for n := first; n <= last && going; n++ {
		more := true
		going = j.Do(func(c *Call) (err error) {
			more, err = o.row(c, records, n)
			return err
		}) && more
	}
	return nil
}

// maxFull is the most digits that --full prints.
const maxFull = 10_000_000

// row writes the row for n, and reports whether the next one is wanted.
func (o *biggestOptions) row(c *Call, records flatten.Records, n int) (more bool, err error) {
	r := c.Record.(*biggestRecord)
	r.N = n
	size := records.At(n).Size
	digits := tower.MaxDigits
	if o.full {
		digits = maxFull
	}
	exact, isDecimal := size.Decimal(digits)
	switch {
	case isDecimal:
	case o.bFile || o.full:
		return false, o.stop(c, n, size, digits)
	default:
		expression, err := size.Append(c.Meter, nil)
		if err != nil {
			return false, err
		}
		exact = string(expression)
	}
	if c.Setup.Plot {
		y := towerValue(size)
		c.Out.Plot(func(p *Plot) {
			p.label("The biggest flat form (OEIS A137181)", "symbols in the term", "symbols in its flat form")
			p.add("", float64(n), y)
		})
	}
	if o.witness || c.Setup.Records {
		t := records.Witness(c.Store, n)
		c.Out.Remember(t, nil)
		r.Witness, err = c.Capture(c.wholeText(t, parser.Plain))
		if err != nil {
			return false, err
		}
	}
	if !c.Setup.Records {
		return true, o.writeLine(c, r, exact, size)
	}
	r.number, err = describe(c, size, exact)
	if err != nil {
		return false, err
	}
	return true, c.Out.Result(Literal(exact), "")
}

// writeLine writes a row whole, even to a terminal, since its digits are the point.
func (o *biggestOptions) writeLine(c *Call, r *biggestRecord, exact string, size tower.Number) error {
	line := strconv.Itoa(r.N) + " " + exact
	if o.witness {
		line = r.Witness + "  " + c.paint(report.Faint, "# "+line)
	}
	comment, err := magnitude(c, size)
	if err != nil {
		return err
	}
	if comment != "" && !o.bFile {
		line += "  " + c.paint(report.Faint, comment)
	}
	_, err = io.WriteString(c.Out, line+"\n")
	return err
}

// stop ends the rows at a value of more than so many digits. For a b-file that is no failure.
func (o *biggestOptions) stop(c *Call, n int, size tower.Number, most int) error {
	d, err := describe(c, size, "")
	if err != nil {
		return err
	}
	value := fmt.Sprintf("Biggest(%d), which is about %s", n, d.Approx)
	if d.Digits != "" {
		value = fmt.Sprintf("Biggest(%d), which has %s digits, over %d", n, d.Digits, most)
	}
	if !o.bFile {
		return noAnswerf("--full cannot write %s", value)
	}
	c.Out.Note("b-file", "the b-file stops before "+value)
	return nil
}
