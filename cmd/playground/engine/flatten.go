package engine

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
	"skiff/flatten"
	"skiff/parser"
	"skiff/postfix"
	"skiff/rewrite"
	"skiff/term"
	"skiff/term/stream"
)

const (
	formWidth     = 600    // characters that are shown of a flat form
	maxDerivation = 40     // lines
	maxSpelt      = 10_000 // symbols of a shrunk form, which is built whole
	maxTraced     = 300    // symbols of a shrunk form whose derivation is built
	hugeLog       = 1e6    // stands for any logarithm that is too big to draw
)

// A flattener returns one form of t.
type flattener func(c *command.Call, t term.Term) (Form, error)

// flatten sends each form of a term as soon as it has it. The search comes last.
func (e *engine) flatten(r Flattening) {
	e.text = r.Text
	flatteners := []flattener{asGiven, byRules, stackCode, compactCode, binaryCode, shrunkBound}
	if r.Search {
		flatteners = append(flatteners, shrunk)
	}
	e.desk(Notebook).session.WithTerm(e.ctx, r.Text, func(c *command.Call, t term.Term) error {
		t, err := compiled(c, t)
		if err != nil {
			return err
		}
		for _, formOf := range flatteners {
			form, err := formOf(c, t)
			if err != nil {
				return err
			}
			e.send(Reply{Form: &form})
		}
		return nil
	})
}

// counted returns a form of so many symbols. Flat, which may be nil, spells it.
func counted(c *command.Call, name string, length uint64, flat term.Flat) Form {
	form := Form{Name: name, Size: report.Decimal(length), Log: math.Log10(float64(length))}
	if length == term.Huge {
		form.Size = "over 10^18"
	}
	if flat != nil {
		form.Text = stream.Brief(formWidth, func(out io.Writer) error { return c.Writer.Flat(out, flat) })
	}
	return form
}

func asGiven(c *command.Call, t term.Term) (Form, error) {
	form := counted(c, "term", c.Store.Size(t), nil)
	form.Text = brief(c.Writer, t, formWidth)
	return form, nil
}

func byRules(c *command.Call, t term.Term) (Form, error) {
	size, err := flatten.SizeWithin(c.Meter, c.Store, t)
	if err != nil {
		return Form{}, err
	}
	length, _ := size.Uint64()
	form := counted(c, "flatten", length, flatten.Stream(c.Store, t))
	form.derive(c, first(flatten.Trace(c.Meter, c.Store, t), maxDerivation+1))
	if length != term.Huge {
		return form, nil
	}
	form.Log = hugeLog
	height, top := size.Iterated()
	if height == 0 {
		form.Log = math.Log10(top)
	}
	if height == 1 && top >= 1e12 { // Approx would give every digit of the exponent
		form.Size = "10^" + strings.Replace(strconv.FormatFloat(top, 'e', 1, 64), "+", "", 1)
		return form, nil
	}
	form.Size, err = size.Approx(c.Meter)
	return form, err
}

func (f *Form) derive(c *command.Call, lines []term.Term) {
	f.Cut = len(lines) > maxDerivation
	for _, line := range lines[:min(len(lines), maxDerivation)] {
		f.Derivation = append(f.Derivation, brief(c.Writer, line, lineWidth))
	}
}

func stackCode(c *command.Call, t term.Term) (Form, error) {
	return counted(c, "postfix", postfix.Length(c.Store, t), postfix.Encode(c.Store, t)), nil
}

func compactCode(c *command.Call, t term.Term) (Form, error) {
	return counted(c, "postfix --compact", postfix.CompactLength(c.Store, t), postfix.Compact(c.Store, t)), nil
}

func binaryCode(c *command.Call, t term.Term) (Form, error) {
	const name = "postfix --binary"
	t, err := c.Env.Expand(c.Context, c.Store, t, "SK", c.Setup.Abstraction, c.Limits)
	if err != nil {
		return Form{Name: name, Note: command.Explain(err).Message()}, nil
	}
	code, err := postfix.Binary(c.Meter, c.Store, t)
	if _, isOpen := errors.AsType[*postfix.SymbolError](err); isOpen {
		return Form{Name: name, Note: "only for a term with no free symbols"}, nil
	}
	if err != nil {
		return Form{}, err
	}
	form := counted(c, name, postfix.Length(c.Store, t), nil)
	library := rewrite.NewEnv() // in which Zero and One need no prefix
	err = library.Use("binary")
	w := parser.Writer{Store: c.Store, Scope: library}
	form.Text = stream.Brief(formWidth, func(out io.Writer) error { return w.Flat(out, code) })
	return form, err
}

const shrunkName = "flatten --shrink"

func shrunkBound(c *command.Call, t term.Term) (Form, error) {
	bound, err := flatten.ShrinkBound(c.Meter, c.Store, t)
	form := counted(c, shrunkName, bound, nil)
	form.Bound = true
	return form, err
}

func shrunk(c *command.Call, t term.Term) (Form, error) {
	plan, err := flatten.Shrink(c.Meter, c.Store, t)
	if err != nil || plan.Length > maxSpelt {
		return counted(c, shrunkName, plan.Length, nil), err
	}
	flat, err := plan.Flat(c.Meter, c.Store, t)
	if err != nil {
		return Form{}, err
	}
	form := counted(c, shrunkName, plan.Length, flat)
	if plan.Shortest {
		form.Note = "the shortest possible"
	}
	if plan.Length > maxTraced {
		return form, nil
	}
	lines, err := plan.Trace(c.Meter, c.Store, t)
	form.derive(c, lines)
	return form, err
}

// biggest sends the first n values of A137181.
func (e *engine) biggest(n int) {
	var out strings.Builder
	host := e.host()
	host.Streams.Out, host.Streams.OutTerminal = &out, false
	session.New(host).RunLine(e.ctx, "biggest --json 1.."+strconv.Itoa(n))
	var records []Record
	for line := range strings.Lines(out.String()) {
		var record Record
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			e.screen.notice(err.Error())
			return
		}
		records = append(records, record)
	}
	e.send(Reply{Records: records})
}
