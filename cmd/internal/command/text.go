package command

import (
	"fmt"
	"io"
	"strings"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
)

// A Text is a line of output that is ready to be written. It may be far too
// long to hold, so it is a function.
type Text struct {
	Symbols uint64 // 0 if it is no term
	Write   func(io.Writer) error
	// term is the term that it spells, if that has been built.
	term term.Term
	// Block says that it is several lines, which are neither cut nor framed.
	Block bool
	// Comment is for the line of a result from Plan.Rewrite, before the statement's own.
	Comment string
}

// Literal returns a Text that is just text.
func Literal(text string) Text {
	return Text{Write: func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	}}
}

// concat returns the texts as one.
func concat(texts ...Text) Text {
	var symbols uint64
	for _, text := range texts {
		symbols = term.AddSizes(symbols, text.Symbols)
	}
	return Text{Symbols: symbols, Write: func(out io.Writer) error {
		for _, text := range texts {
			if err := text.Write(out); err != nil {
				return err
			}
		}
		return nil
	}}
}

// termText returns t in a notation, or refuses it if it is over the output limit.
func (c *Call) termText(t term.Term, to parser.Notation) (Text, error) {
	if err := c.fits(t); err != nil {
		return Text{}, err
	}
	return c.wholeText(t, to), nil
}

// fits says whether t is within the output limit, and if not, how big it is.
func (c *Call) fits(t term.Term) error {
	over := c.Limits.Fits(c.Store.Size(t))
	if over == nil {
		return nil
	}
	size, err := c.Store.BriefSize(c.Meter, t)
	if err != nil {
		return err
	}
	return fmt.Errorf("the result has %s symbols, which is %w", size, over)
}

// wholeText returns t in a notation, whatever its size.
func (c *Call) wholeText(t term.Term, to parser.Notation) Text {
	return Text{Symbols: c.Store.Size(t), term: t, Write: func(out io.Writer) error { return c.Writer.Term(out, t, to) }}
}

// exactSize returns the symbols in t, in decimal.
func (c *Call) exactSize(t term.Term) (string, error) {
	if size := c.Store.Size(t); size != term.Huge {
		return report.Decimal(size), nil
	}
	size, err := c.Store.ExactSizeWithin(c.Meter, t)
	if err != nil {
		return "", err
	}
	return size.String(), nil
}

// Capture returns text as a string, for a record, within the limit on memory.
func (c *Call) Capture(text Text) (string, error) {
	captor := captor{call: c}
	err := text.Write(&captor)
	return captor.text.String(), err
}

type captor struct {
	call *Call
	text strings.Builder
}

func (c *captor) Write(b []byte) (int, error) {
	const worthChecking = 32 << 10
	if len(b) >= worthChecking {
		// It is copied as it grows, and again to be quoted.
		if err := c.call.Meter.Reserve(6 * int64(c.text.Len()+len(b))); err != nil {
			return 0, err
		}
	}
	return c.text.Write(b)
}
