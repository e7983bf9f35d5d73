package parser

import (
	"strings"

	"skiff/term"
)

// jot reads the bits at text[i:]. If they are the standard code of a term,
// they are that term. Other bits have the meaning that Jot gives to any.
func (d *decoder) jot(i int) (next int, err error) {
	text, s := d.reader.text, d.reader.store
	for next = i; next < len(text); next = skipSpace(text, next+1) {
		if text[next]|1 != '1' {
			break
		}
	}
	var code balance
	code.add(text[i:next], Jot)
	standard, t := code.jotComplete(), term.I
	var run jotRun
	leaf := func() {
		applications, leaf := run.leaf()
		for ; applications > 0 && err == nil; applications-- {
			err = d.reader.push(frame{v: backtick})
		}
		d.add(leaf)
		run = jotRun{}
	}
	for ; i < next && err == nil; i++ {
		switch c := text[i]; {
		case c == '0' && standard:
			run.zeros++
		case c == '1' && standard:
			if run.zeros > 0 {
				leaf()
			}
			run.ones++
		case c == '0':
			t = s.ApplyAll(t, term.S, term.K)
		case c == '1':
			t = s.Apply(term.S, s.Apply(term.K, t))
		}
		if i%pollEvery == pollEvery-1 && err == nil {
			err = d.reader.meter.Poll()
		}
	}
	if standard {
		leaf()
	} else {
		d.add(t)
	}
	return next, err
}

// A jotRun is ones and then zeros. In the standard code, K is 11100, S is
// 11111000 and an application is 1, so each run is some applications and a
// leaf. Lazy K's compiler adds 11111111100000 for I.
type jotRun struct{ ones, zeros int }

// leaf returns None if the run is no part of a standard code.
func (run jotRun) leaf() (applications int, leaf term.Term) {
	switch {
	case run.zeros == 2 && run.ones >= 3:
		return run.ones - 3, term.K
	case run.zeros == 3 && run.ones >= 5:
		return run.ones - 5, term.S
	case run.zeros == 5 && run.ones >= 9:
		return run.ones - 9, term.I
	}
	return 0, term.None
}

// Any bits are a term in Jot, so only the layout tells a wrapped term from a
// term on each line. These are the least widths at which to suspect wrapping.
const (
	wrappedIfStandard = 8  // if the lines make up one standard code
	doubtfulWidth     = 16 // if they do not, they are refused
	wrappedWidth      = 32 // if the first line starts a standard code
)

const oneOrSeveral = " may be one term or several: read one with --from lazyk, or put blank lines between several"

// extendJot adds to src the lines of Jot that continue it: those of its own
// width, and then one that is shorter.
func (sc *Scanner) extendJot(src *Source, c *cutter) *Error {
	code, width := c.prefix, len(src.Text)
	if src.Line == sc.jotDoubt {
		sc.jotDoubt++
		return src.Errorf(0, "this line and the one above"+oneOrSeveral)
	}
	if code.jotComplete() || width < wrappedIfStandard || src.Line <= sc.jotLines {
		return nil
	}
	sure := !code.broken && width >= wrappedWidth
	ahead, lines := cursor{lines: &sc.lines, wait: sc.AtHand || !code.broken && width >= doubtfulWidth}, 0
	for !code.jotComplete() {
		text, ok := ahead.next()
		if !ok || sc.isErrorLine(text) {
			break
		}
		text, _, commented := strings.Cut(text, "#")
		text = strings.TrimSpace(text)
		if text == "" && (sure || commented) {
			continue
		}
		if text == "" || strings.Trim(text, "01 ") != "" || len(text) > width && !sure {
			break
		}
		code.add(text, Jot)
		lines = ahead.count
		if len(text) != width && (code.broken || !sure) {
			break
		}
	}
	wrapped := sure || code.jotComplete()
	if lines == 0 || !wrapped && width < doubtfulWidth {
		sc.jotLines = src.Line + lines
		if width >= doubtfulWidth && sc.lines.rest == "" {
			sc.jotDoubt = src.Line + 1
		}
		return nil
	}
	whole := joiner{src: src}
	sc.join(&whole, c, lines)
	whole.finish()
	switch {
	case whole.tooLong || !sc.lines.fits(ahead.offset):
		return sc.tooLong(src)
	case !wrapped:
		return src.Errorf(0, "these %d lines"+oneOrSeveral, lines+1)
	}
	return nil
}
