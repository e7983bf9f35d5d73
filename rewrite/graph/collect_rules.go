package graph

import "slices"

// A rule keeps alive the graphs of the names in its body, but only while the
// graph can reach it. Otherwise a name for an endless list would hold on to
// every item that was ever used.

// moveRecent is for a collection of the young cells, in which all rules count
// as live.
func (l *library) moveRecent(c *copier) {
	for _, r := range l.recent {
		if r.reached {
			continue
		}
		r.reached = true
		r.self = c.move(r.self)
		if l.isReady(r) {
			l.moveConstants(c, r)
		}
	}
	for _, r := range l.recent {
		r.reached = false
	}
}

func (l *library) moveConstants(c *copier, r *rule) {
	changed := false
	for i, constant := range r.constants {
		r.constants[i] = c.move(constant)
		changed = changed || r.constants[i] != constant
	}
	if changed {
		l.compile(r)
	}
}

// moveReached moves what is needed by each rule whose box has been copied. It
// adds those rules to reached.
func (l *library) moveReached(c *copier, reached []*rule) []*rule {
	for len(c.rules) > 0 {
		r := l.table[c.rules[len(c.rules)-1]]
		c.rules = c.rules[:len(c.rules)-1]
		if r.reached {
			continue
		}
		r.reached = true
		reached = append(reached, r)
		if l.isReady(r) {
			l.moveConstants(c, r)
			continue
		}
		for _, used := range l.usesOf(r) {
			switch {
			case used == nil:
			case used.self != 0:
				c.move(used.self)
			default:
				c.rules = append(c.rules, used.index)
			}
		}
	}
	return reached
}

// unlinkDead ends a collection of all the cells.
func (l *library) unlinkDead(c *copier, reached []*rule) {
	l.linked = slices.DeleteFunc(l.linked, func(r *rule) bool {
		if !r.reached {
			l.unready(r)
		}
		r.self = c.survivor(r.self)
		return r.self == gone
	})
	for _, r := range reached {
		r.reached = false
	}
	l.recent = l.recent[:0]
}
