package flatten

import (
	"math/bits"

	"skiff/term"
	"skiff/term/limit"
)

// CountRuns returns the number of items in Runs, or term.Huge if that
// overflows, in time linear in the DAG.
func CountRuns(m *limit.Meter, s *term.Store, t term.Term) (uint64, error) {
	// A flat form is its body and two more symbols: see spell. That of a
	// symbol has no pen.
	type form struct {
		body      tally
		pen, last term.Term
	}
	f, err := term.FoldWithin(m, s, t,
		func(c term.Term) form { return form{last: c} },
		func(_ term.Term, a, b form) form {
			var body tally
			switch {
			case b.pen == term.None:
				body = a.body.add(a.pen)
			case a.pen == term.None:
				body = b.body.add(b.pen).pad(term.R, 1)
			default:
				body = a.body.pad(term.R, term.AddSizes(b.body.length, 1)).add(term.F)
				body = body.concat(b.body.pad(term.F, 1)).add(a.pen).add(b.pen)
			}
			return form{body, a.last, b.last}
		})
	return f.body.add(f.pen).add(f.last).runs, err
}

// A tally is what must be known of a row of symbols to count its runs, however
// it is padded later. Its counts stop at term.Huge.
type tally struct {
	length, runs uint64
	notR, notF   uint64 // the symbols other than R, and other than F
	first, last  term.Term
}

// add puts sym, unless it is None, at the end of w.
func (w tally) add(sym term.Term) tally {
	one := tally{length: 1, runs: 1, notR: 1, notF: 1, first: sym, last: sym}
	switch sym {
	case term.None:
		return w
	case term.R:
		one.notR = 0
	case term.F:
		one.notF = 0
	}
	return w.concat(one)
}

func (w tally) concat(v tally) tally {
	switch {
	case w.length == 0:
		return v
	case v.length == 0:
		return w
	case merges(w.last, v.first):
		v.runs--
	}
	add := term.AddSizes
	return tally{add(w.length, v.length), add(w.runs, v.runs), add(w.notR, v.notR), add(w.notF, v.notF), w.first, v.last}
}

// pad puts 2^depth − 1 of op before each symbol of w.
func (w tally) pad(op term.Term, depth uint64) tally {
	if w.length == 0 {
		return w
	}
	overflow, added := bits.Mul64(w.length, 1<<depth-1)
	if overflow != 0 {
		added = term.Huge
	}
	kept, grown := &w.notR, &w.notF
	if op == term.F {
		kept, grown = grown, kept
	}
	w.length, *grown = term.AddSizes(w.length, added), term.AddSizes(*grown, added)
	// Each symbol other than op now stands alone, after a run of op.
	w.first, w.runs = op, term.AddSizes(*kept, *kept)
	if w.last == op {
		w.runs = term.AddSizes(w.runs, 1)
	}
	return w
}
