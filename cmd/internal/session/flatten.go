package session

import (
	"bufio"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"skiff/flatten"
	"skiff/flatten/tower"
	"skiff/parser"
	"skiff/postfix"
	"skiff/term"
	"skiff/term/limit"
)

func flattenCommand() *Command {
	return &Command{
		Name:  "flatten",
		Short: "Remove all parentheses, with Okasaki's R and F",
		Long: `Flatten writes a term with no parentheses that reduces to the original, by the
rules R f g x = g (f x) and F f g x y = f x (g y). The result can be vast: size
counts it without building it, and postfix is linear.`,
		Examples: []Example{
			{"", "x (y z)"},
			{"--trace", "c1 c2 c3 (d1 d2 d3)"},
			{"--runs", "X (X X) (X (X (X X)))"},
		},
		Bind: func(o *Options, fs *pflag.FlagSet) {
			fs.BoolVar(&o.Runs, "runs", o.Runs, "write each run of R or F as R^count")
			fs.BoolVar(&o.Trace, "trace", o.Trace, "show each use of a flattening rule")
			o.bindCheck(fs)
			o.bindExpand(fs)
		},
		form: (*worker).flatten,
		check: func(o *Options) error {
			if o.Runs && o.Trace {
				return clash("--runs", "--trace")
			}
			return nil
		},
		columns:  statementColumns("trace"),
		maxSteps: evalSteps,
	}
}

func (w *worker) flatten(t term.Term, kind parser.Kind) (form, error) {
	t, err := w.subject(t)
	if err != nil {
		return form{}, err
	}
	m, err := measureFlat(w.meter(), w.store, t, w.opt.Runs)
	if err != nil {
		return form{}, err
	}
	if m.ambiguous {
		w.noteRedex()
	}
	if m.length == w.store.Size(t) && postfix.IsCode(w.store, t) {
		w.note("Begin or Start", "this flat form starts with Begin or Start, so unflatten will take it for postfix code")
	}
	by := flattener{flatten.Length, flatten.Stream}
	if w.opt.Runs && !w.opt.Check {
		f, err := w.runsForm(t, m)
		if err == nil {
			w.rememberFlat(t, &by)
		}
		return f, err
	}
	if m.size != "" {
		return form{}, w.refuseFlat(m)
	}
	f, err := w.flatForm(t, by, m.length)
	switch {
	case err != nil:
		return f, err
	case w.opt.Runs:
		return w.runsForm(t, m)
	case w.opt.Trace && kind == parser.Term:
		return f, w.derive(t)
	}
	return f, nil
}

// A measure is what has to be known of an R/F flat form before it is written.
type measure struct {
	length    uint64
	size      string // for a message, if it is over the limit
	runs      uint64 // if they are wanted, or it is over the limit
	ambiguous bool
}

func (w *worker) meter() *limit.Meter { return w.limits.Meter(w.ctx, w.store.Bytes) }

func measureFlat(meter *limit.Meter, s *term.Store, t term.Term, runs bool) (m measure, err error) {
	size, err := flatten.SizeWithin(meter, s, t)
	if err != nil {
		return m, err
	}
	m.length, _ = size.Uint64()
	if m.length == term.Huge || meter.Limits().Fits(m.length) != nil {
		m.size, err = size.Brief(meter)
	}
	if err == nil && (runs || m.size != "") {
		m.runs, err = flatten.CountRuns(meter, s, t)
	}
	if err == nil {
		m.ambiguous, err = flatten.Ambiguous(meter, s, t)
	}
	return m, err
}

func (w *worker) noteRedex() {
	w.note("R or F", "this term has an R or F with all its arguments, so unflatten will give an equal term and not the same one")
}

// refuseFlat says how big a flat form is, and what to use instead.
func (w *worker) refuseFlat(m measure) error {
	advice := "postfix is linear"
	if m.runs != term.Huge && w.limits.Fits(m.runs) == nil && !w.opt.Check {
		advice += ", and --runs writes this form in " + plural(decimal(m.runs), "run")
	}
	if m.length == term.Huge {
		return failf(NoAnswer, "the flat form has %s symbols, too many for any --max-output; %s", m.size, advice)
	}
	return fmt.Errorf("the flat form has %s symbols, which is %w; %s", m.size, w.limits.Fits(m.length), advice)
}

// derive shows the literal rules at work, up to the line that is the result.
func (w *worker) derive(t term.Term) error {
	var (
		shown uint64
		held  int64
		last  form
	)
	meter := w.meter()
	for t := range flatten.Trace(meter, w.store, t) {
		shown += w.store.Size(t)
		err := w.limits.Fits(shown)
		if err != nil {
			return fmt.Errorf("the trace is %w", err)
		}
		f := w.markedForm(t, term.Place{})
		if w.opt.structured() {
			err = w.collect(&w.record.Trace, &held, f)
		} else if last.write != nil {
			err = w.line(last, "")
		}
		if last = f; err == nil {
			err = w.reserve(w.store.Bytes())
		}
		if err != nil {
			return err
		}
	}
	return meter.Err()
}

func (w *worker) runsForm(t term.Term, m measure) (form, error) {
	runs, length := m.runs, m.length
	if runs == term.Huge {
		return form{}, failf(NoAnswer, "the flat form has over 10^19 runs, too many for any --max-output; postfix is linear")
	}
	if err := w.limits.Fits(runs); err != nil {
		return form{}, fmt.Errorf("the flat form has %d runs, which is %w; postfix is linear", runs, err)
	}
	if w.inPlace && w.limits.Input != 0 && length > w.limits.Input {
		return form{}, failf(NoAnswer, "this form is too big to read back under --max-input, so it cannot replace its input")
	}
	if length == 1 {
		return w.termForm(t, parser.Plain)
	}
	return form{write: func(out io.Writer) error {
		buf, space := bufio.NewWriterSize(out, int(min(runs*8, flushSize))), ""
		meter := w.meter()
		for sym, n := range flatten.Runs(meter, w.store, t) {
			text := append(append(buf.AvailableBuffer(), space...), w.writer.Spell(w.store.Symbol(sym), false)...)
			if small, ok := n.Uint64(); !ok || small > 1 {
				if digits, ok := n.Decimal(tower.MaxDigits); ok {
					text = append(append(text, '^'), digits...)
				} else {
					text = append(append(append(text, "^("...), n.String()...), ')')
				}
			}
			if _, err := buf.Write(text); err != nil {
				return err
			}
			space = " "
		}
		if meter.Err() != nil {
			return meter.Err()
		}
		return buf.Flush()
	}}, nil
}
