package command

import (
	"errors"
	"io"
	"iter"
	"strings"

	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
)

// A listing shows the lines of a trace, which the output limit bounds as a
// whole. It writes them as they come, except that it gathers them for a record
// or for LaTeX.
type listing struct {
	call *Call
	// relation goes between the lines in LaTeX, as in \to.
	relation string
	// lines and places get each line and its redexes, if there is a record.
	// Places may be nil.
	lines  *[]string
	places *[][]place

	symbols uint64
	bytes   int64 // that have been gathered
	latex   strings.Builder
}

// A place is where a redex is in a line of a record's trace.
type place struct {
	Rule string `json:"rule"`
	// Offset counts the symbols before the redex, and Size those in it.
	Offset uint64 `json:"offset"`
	Size   uint64 `json:"size"`
}

// A row is a line of a listing, with the step that led to it.
type row struct {
	text  Text
	step  uint64 // 0 for the first line
	rules []term.Symbol
}

// fits counts a line of so many symbols towards the output limit.
func (l *listing) fits(symbols uint64) error {
	l.symbols = term.AddSizes(l.symbols, max(symbols, 1))
	return l.call.Limits.Fits(l.symbols)
}

func isOverOutput(err error) bool {
	over, ok := errors.AsType[*limit.Error](err)
	return ok && over.Kind == limit.Output
}

// isLaTeX reports whether the lines are to be one aligned derivation.
func (l *listing) isLaTeX() bool { return l.call.to == parser.LaTeX && !l.call.Setup.Records }

// termText returns the line for t, counts it, and notes where its redexes are.
// They are marked for a person, and in LaTeX.
func (l *listing) termText(t term.Term, redexes iter.Seq[step.Redex]) (Text, error) {
	c := l.call
	shown, err := c.spell(t)
	if err != nil {
		return Text{}, err
	}
	if err := l.fits(c.Store.Size(shown)); err != nil {
		return Text{}, err
	}
	noted := c.Setup.Records && l.places != nil
	marked := c.to == parser.LaTeX || c.Out.Audience().Person && !c.Setup.Records
	var found []step.Redex
	if redexes != nil && (noted || marked) {
		for redex := range redexes {
			if err := c.Meter.Tick(); err != nil {
				return Text{}, err
			}
			found = append(found, redex)
		}
	}
	if noted {
		l.notePlaces(found)
	}
	if marked && shown == t {
		return c.markedText(t, found), nil
	}
	return c.termText(shown, c.notation())
}

func (l *listing) notePlaces(redexes []step.Redex) {
	c := l.call
	places := make([]place, len(redexes))
	for i, redex := range redexes {
		places[i] = place{c.Writer.Spell(redex.Rule, false), redex.Place.Offset, c.Store.Size(redex.Place.Term)}
	}
	*l.places = append(*l.places, places)
	l.bytes += 64 * int64(len(places))
}

// add adds a line that is not the result of a source-to-source command.
func (l *listing) add(r row) error {
	c := l.call
	if !c.Setup.Records && !l.isLaTeX() {
		return c.Out.Line(r.text, l.comment(r))
	}
	line, err := c.Capture(r.text)
	if err != nil {
		return err
	}
	if c.Setup.Records {
		*l.lines = append(*l.lines, line)
	} else {
		l.align(line, r.rules)
	}
	l.bytes += int64(len(line)) + 16
	return c.Meter.Reserve(4 * l.bytes)
}

// end adds the last line, and returns what a source-to-source command gives as its result.
func (l *listing) end(r row) (Text, error) {
	switch {
	case l.isLaTeX():
		err := l.add(r)
		return l.derivation(), err
	case l.call.Setup.Records:
		return r.text, l.add(r)
	}
	r.text.Comment = l.comment(r)
	return r.text, nil
}

// comment returns a comment such as "# 3 S", or "" if the row names no rule.
func (l *listing) comment(r row) string {
	if len(r.rules) == 0 {
		return ""
	}
	comment := "# " + report.Decimal(r.step)
	for _, rule := range r.rules {
		comment += " " + l.call.Writer.Spell(rule, false)
	}
	return comment
}

// These go before, between and after the lines of a derivation in LaTeX.
const (
	alignStart = "\\begin{align*}\n  & "
	alignEnd   = "\n\\end{align*}"
)

func alignNext(relation string) string { return " \\\\\n  " + relation + "{} & " }

// align adds a line of an align* environment.
func (l *listing) align(line string, rules []term.Symbol) {
	if l.latex.Len() == 0 {
		l.latex.WriteString(alignStart + line)
	} else {
		l.latex.WriteString(alignNext(l.relation) + line)
	}
	before := " && ("
	for _, rule := range rules {
		l.latex.WriteString(before)
		_ = l.call.Writer.Term(&l.latex, l.call.Store.Intern(rule), parser.LaTeX) // a Builder never fails
		before = ", "
	}
	if len(rules) > 0 {
		l.latex.WriteString(")")
	}
}

// derivation returns the lines so far as LaTeX.
func (l *listing) derivation() Text {
	text := Literal(l.latex.String() + alignEnd)
	text.Block = true
	return text
}

// flush writes what add has gathered for LaTeX.
func (l *listing) flush() error {
	if l.latex.Len() == 0 {
		return nil
	}
	return l.call.Out.Line(l.derivation(), "")
}

// markedText returns t with redexes picked out, if the notation can do that.
// The caller has made sure that t is not too big.
func (c *Call) markedText(t term.Term, redexes []step.Redex) Text {
	to := c.to
	before, after := "[", "]"
	switch {
	case to == parser.LaTeX:
		before, after = `\underline{`, "}"
	case to != parser.Plain && to != parser.Lambda && to != parser.Lam:
		return c.wholeText(t, to)
	case c.Out.Audience().Colour:
		before, after = string(report.Redex), string(report.Plain)
	}
	marks := make([]parser.Mark, len(redexes))
	for i, redex := range redexes {
		marks[i] = parser.Mark{Place: redex.Place, Before: before, After: after}
	}
	return Text{Symbols: c.Store.Size(t), Write: func(out io.Writer) error { return c.Writer.MarkedIn(out, t, to, marks) }}
}
