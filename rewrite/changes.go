package rewrite

import (
	"iter"
	"slices"
)

// A userList holds the definitions that have one plain name in their bodies.
// Those that have been replaced stay in it until they are the greater part.
type userList struct {
	defs []*definition
	live int
}

func (e *Env) addUser(name string, d *definition) {
	list := e.users[name]
	e.users[name] = userList{defs: append(list.defs, d), live: list.live + 1}
}

// dropUser notes that a definition which held name is gone.
func (e *Env) dropUser(name string) {
	list := e.users[name]
	list.live--
	if list.live == 0 {
		delete(e.users, name)
		return
	}
	if len(list.defs) > 2*list.live {
		list.defs = slices.DeleteFunc(list.defs, func(d *definition) bool { return e.defs[d.name] != d })
	}
	e.users[name] = list
}

// usersOf yields the definitions that hold name, bound late.
func (e *Env) usersOf(name string) iter.Seq[*definition] {
	return func(yield func(*definition) bool) {
		for _, d := range e.users[name].defs {
			if e.defs[d.name] == d && !yield(d) {
				return
			}
		}
	}
}

// rebind has the definitions that hold name resolve it anew.
func (e *Env) rebind(name string) {
	for d := range e.usersOf(name) {
		d.bound.Store(nil)
		d.beta.Store(nil)
	}
}

// A change is a name that may have a new meaning.
type change struct {
	name     string
	replaced bool // it had another before, and so was no free symbol
}

// record notes that name may have a new meaning. Once there are many more
// changes than names, the older ones are dropped, as it is then quicker to
// look at every name.
func (e *Env) record(name string, replaced bool) {
	if keep := len(e.defs) + 1024; len(e.changes) > 2*keep {
		e.changes = slices.Delete(e.changes, 0, len(e.changes)-keep)
	}
	if name != e.pinMemo.name && e.users[name].live > 0 {
		e.pinMemo = pinMemo{}
	}
	e.version++
	e.changes = append(e.changes, change{name, replaced})
}

// Affected returns the plain names that may not mean what they did at an
// earlier Version: those that have changed, and those whose definitions need
// them. If that version is too long ago to tell, it returns false.
func (e *Env) Affected(since uint64) (names []string, ok bool) {
	return e.affected(since, func(change) bool { return true })
}

// Outdated is Affected, less the changes that only gave a free symbol a
// meaning. So it has the names whose spelt-out forms of that time may be wrong now.
func (e *Env) Outdated(since uint64) (names []string, ok bool) {
	return e.affected(since, func(c change) bool { return c.replaced })
}

// Redefined is Outdated, less the names that only need a changed one. It takes
// time for the changes alone, and may give a name twice.
func (e *Env) Redefined(since uint64) (names []string, ok bool) {
	changes, ok := e.changesSince(since)
	for _, c := range changes {
		if c.replaced {
			names = append(names, c.name)
		}
	}
	return names, ok
}

func (e *Env) changesSince(version uint64) (changes []change, ok bool) {
	if e.version-version > uint64(len(e.changes)) {
		return nil, false
	}
	return e.changes[len(e.changes)-int(e.version-version):], true
}

func (e *Env) affected(since uint64, counts func(change) bool) (names []string, ok bool) {
	changes, ok := e.changesSince(since)
	if !ok {
		return nil, false
	}
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, c := range changes {
		if counts(c) {
			add(c.name)
		}
	}
	for i := 0; i < len(names); i++ {
		for d := range e.usersOf(names[i]) {
			add(d.name)
		}
	}
	return names, true
}
