package rewrite

import (
	"fmt"
	"iter"
	"slices"

	"skiff/term"
)

// pin writes outer, the meaning that d takes from its name, into each
// definition that d needs and that holds the name. It returns notes that say so.
func (e *Env) pin(d *definition, outer term.Symbol) (notes []string) {
	const mostNotes = 5
	holders := e.neededHolders(d)
	for i, holder := range holders {
		e.replaceIn(holder, term.Symbol{Name: d.name}, outer)
		if i < mostNotes {
			notes = append(notes, fmt.Sprintf("%s keeps %s, since the new %s needs %[1]s", holder.name, describeSymbol(outer), d.name))
		}
	}
	if len(holders) > mostNotes {
		notes = append(notes, fmt.Sprintf("so do %d more", len(holders)-mostNotes))
	}
	return notes
}

// neededHolders returns the definitions that d needs, and that hold its name.
//
// It searches from both ends in turn, with ever more patience. So a long chain
// below d costs nothing if little needs the name, and the other way round.
func (e *Env) neededHolders(d *definition) []*definition {
	if e.users[d.name].live == 0 {
		return nil
	}
	needers := func(d *definition) iter.Seq[*definition] { return e.usersOf(d.name) }
	for patience := 16; ; patience *= 4 {
		needed, done := reach(d, e.needs, patience)
		if !done {
			above, done := reach(d, needers, patience)
			if !done {
				continue
			}
			needed = e.needsAmong(d, above)
		}
		return slices.DeleteFunc(needed, func(other *definition) bool {
			return !slices.Contains(other.source.Body.Symbols, term.Symbol{Name: d.name})
		})
	}
}

// needs yields the definition of each plain name in d, or nil where it has none.
func (e *Env) needs(d *definition) iter.Seq[*definition] {
	return func(yield func(*definition) bool) {
		for name := range lateNames(d.source) {
			if !yield(e.defs[name]) {
				return
			}
		}
	}
}

// needsAmong returns those of the given definitions that d needs, by way of them alone.
func (e *Env) needsAmong(d *definition, among []*definition) []*definition {
	allowed := make(map[*definition]bool, len(among))
	for _, other := range among {
		allowed[other] = true
	}
	needed, _ := reach(d, func(from *definition) iter.Seq[*definition] {
		return slices.Values(slices.DeleteFunc(slices.Collect(e.needs(from)), func(to *definition) bool { return !allowed[to] }))
	}, -1)
	return needed
}

// reach returns the definitions that edges lead to from start, nearest first.
// It gives up after so many edges, unless patience is negative.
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
	d := &definition{name: old.name, doc: old.doc, lambdas: old.lambdas, how: old.how, time: old.time, file: old.file, splits: old.splits}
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
	e.record(d.name)
}
