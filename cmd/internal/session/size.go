package session

import (
	"io"
	"math/big"
	"strconv"

	"github.com/spf13/pflag"

	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/postfix"
	"skiff/term"
	"skiff/term/limit"
)

func sizeCommand() *Command {
	return &Command{
		Name:  "size",
		Short: "Count each term's symbols, and those of its flat forms",
		Long: `Size gives a term's symbols, its distinct subterms (nodes), its bits in binary
combinatory logic if it is of S and K alone, and its symbols under each flattener.
It builds no flat form, so it answers at once, and exactly, for any term.`,
		Examples: []Example{{"", "S (K S) K"}, {"", "X (X X) (X (X X) (X (X (X X))))"}},
		Bind: func(o *Options, fs *pflag.FlagSet) {
			o.bindExpand(fs)
			o.bindPlot(fs, "the three flatteners side by side")
		},
		each:     (*worker).size,
		columns:  "file line input status symbols nodes bits postfix compact flatten.exact flatten.approx flatten.digits flatten.last message",
		maxSteps: evalSteps,
	}
}

// A tally is what size has to walk a term for.
type tally struct {
	nodes int
	pure  bool // of S and K alone
	flat  tower.Number
	text  []byte // flat, written out
}

func tallyOf(m *limit.Meter, s *term.Store, t term.Term, spare []byte) (tally, error) {
	flat, err := flatten.SizeWithin(m, s, t)
	if err != nil {
		return tally{}, err
	}
	c := tally{pure: true, flat: flat}
	for node := range s.Nodes(t) {
		c.nodes++
		c.pure = c.pure && (node == term.S || node == term.K || !s.IsSymbol(node))
	}
	c.text, err = c.flat.Append(m, spare)
	return c, err
}

func (w *worker) size(t term.Term) error {
	t, err := w.subject(t)
	if err != nil {
		return err
	}
	spare := w.text[:0]
	w.text = nil // until it comes back
	c, err := tallyOf(w.meter(), w.store, t, spare)
	if err != nil {
		return err
	}
	s, compact := w.store, postfix.CompactLength(w.store, t)
	if cap(c.text) < flushSize {
		w.text = c.text
	}
	if w.opt.Plot != "" {
		w.plotFlatteners(t, c.flat, postfix.Length(s, t), compact)
	}

	r := &w.record
	r.Symbols, r.Nodes, r.Postfix, r.Compact = w.exactSize(t), strconv.Itoa(c.nodes), w.thrice(t, 1), decimal(compact)
	if compact == term.Huge {
		length, err := postfix.ExactCompactLength(w.meter(), s, t)
		if err != nil {
			return err
		}
		r.Compact = length.String()
	}
	bits := "-"
	if c.pure {
		bits = w.thrice(t, -1) // two for each symbol, and one for each application
	}
	comment := ""
	if w.opt.structured() {
		if r.Flatten, r.Bits = describe(c.flat, string(c.text)), []byte("null"); c.pure {
			r.Bits = strconv.AppendQuote(nil, bits)
		}
	} else if w.out.terminal {
		comment = magnitude(c.flat)
	}
	return w.result(form{write: func(out io.Writer) error {
		w.scratch = appendAll(w.scratch[:0], "symbols ", r.Symbols, "  nodes ", r.Nodes, "  bits ", bits, "  flatten ")
		middle := len(w.scratch)
		w.scratch = appendAll(w.scratch, "  postfix ", r.Postfix, "  compact ", r.Compact)
		for _, part := range [...][]byte{w.scratch[:middle], c.text, w.scratch[middle:]} {
			if _, err := out.Write(part); err != nil {
				return err
			}
		}
		return nil
	}}, comment)
}

func appendAll(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(b, text...)
	}
	return b
}

// thrice returns 3n + offset, where t has n symbols.
func (w *worker) thrice(t term.Term, offset int64) string {
	if n := w.store.Size(t); n < 1<<60 {
		return strconv.FormatInt(3*int64(n)+offset, 10)
	}
	n := w.store.ExactSize(t)
	return n.Add(n.Mul(n, big.NewInt(3)), big.NewInt(offset)).String()
}

// magnitude returns a comment that gives a feel for a number too big for decimal.
func magnitude(n tower.Number) string {
	if _, ok := n.Decimal(tower.MaxDigits); ok {
		return ""
	}
	d := describe(n, "")
	return "# about " + d.Approx + ", ends in " + d.Last
}
