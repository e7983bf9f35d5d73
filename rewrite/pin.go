package rewrite

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"skiff/term"
)

// pin writes outer, the meaning that d takes from its name, into each
// definition that d needs and that holds the name. It returns their names, and
// notes that say so.
func (e *Env) pin(d *definition, outer term.Symbol) (pinned, notes []string) {
	const mostNotes = 5
	holders := e.neededHolders(d)
	for i, holder := range holders {
		e.replaceIn(holder, term.Symbol{Name: d.name}, outer)
		pinned = append(pinned, holder.name)
		if i < mostNotes {
			notes = append(notes, fmt.Sprintf("%s keeps %s, since the new %s needs %[1]s", holder.name, describeSymbol(outer), d.name))
		}
	}
	if len(holders) > mostNotes {
		notes = append(notes, fmt.Sprintf("so do %d more", len(holders)-mostNotes))
	}
	return pinned, notes
}

// A pinMemo spares the search when one name is defined again and again.
type pinMemo struct {
	name  string
	clear map[*definition]bool // these neither hold the name nor need one that does
	spent int                  // the edges that searches upwards have cost
	due   int                  // the cost at which to try a search downwards that is as long
}

// credit returns the patience that the searches upwards have paid for, each time that it doubles.
func (memo *pinMemo) credit() int {
	if memo.spent < memo.due {
		return 0
	}
	memo.due = 2 * memo.spent
	return memo.spent
}

// neededHolders returns the definitions that d needs, and that hold its name.
//
// It searches down from d and up from the name in turn, with ever more
// patience. So a long chain below d costs nothing if little needs the name,
// and the other way round.
func (e *Env) neededHolders(d *definition) []*definition {
	if e.users[d.name].live == 0 {
		return nil
	}
	memo := &e.pinMemo
	if memo.name != d.name {
		*memo = pinMemo{name: d.name, clear: map[*definition]bool{}}
	}
	up := func(d *definition) iter.Seq[*definition] { return e.usersOf(d.name) }
	down := e.needs(func(other *definition) bool { return !memo.clear[other] })
	var needed []*definition
	for patience, done := 16, false; !done; patience *= 4 {
		needed, done = reach(d, down, max(patience, memo.credit()))
		if done {
			break
		}
		var above []*definition
		above, done = reach(d, up, patience)
		memo.spent += patience
		if done {
			leads := setOf(above)
			needed, _ = reach(d, e.needs(func(other *definition) bool { return leads[other] }), math.MaxInt)
		}
	}
	for _, other := range needed {
		memo.clear[other] = true // once the holders are pinned
	}
	return slices.DeleteFunc(needed, func(other *definition) bool {
		return !slices.Contains(other.source.Body.Symbols, term.Symbol{Name: d.name})
	})
}

// needs gives the edges from a definition to those of its plain names. An edge
// that is not to be followed leads to nil.
func (e *Env) needs(follow func(*definition) bool) func(*definition) iter.Seq[*definition] {
	return func(d *definition) iter.Seq[*definition] {
		return func(yield func(*definition) bool) {
			for name := range lateNames(d.source) {
				needed := e.defs[name]
				if !follow(needed) {
					needed = nil
				}
				if !yield(needed) {
					return
				}
			}
		}
	}
}

func setOf(defs []*definition) map[*definition]bool {
	set := make(map[*definition]bool, len(defs))
	for _, d := range defs {
		set[d] = true
	}
	return set
}

// reach returns the definitions that edges lead to from start, nearest first.
// It gives up after so many edges.
func reach(start *definition, edges func(*definition) iter.Seq[*definition], patience int) (found []*definition, done bool) {
	seen := map[*definition]bool{nil: true}
	found = []*definition{start}
	for i := 0; i < len(found); i++ {
		for next := range edges(found[i]) {
			if patience == 0 {
				return nil, false
			}
			patience--
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found[1:], true
}

// replaceIn changes one symbol of a definition for another.
func (e *Env) replaceIn(old *definition, from, to term.Symbol) {
	d := &definition{
		name: old.name, doc: old.doc, lambdas: old.lambdas, how: old.how,
		time: old.time, file: old.file, line: old.line, splits: old.splits,
	}
	d.source = mapSymbols(old.source, func(sym term.Symbol) term.Symbol {
		if sym == from {
			return to
		}
		return sym
	})
	d.rule = d.source
	if d.lambdas {
		d.rule = compileRule(d.source, d.how.Scheme())
	}
	e.remove(d.name)
	if e.restates(d) { // it is the built-in now, in all but its home
		e.rebind(d.name)
	} else {
		e.insert(d)
	}
	e.record(d.name, false)
}
