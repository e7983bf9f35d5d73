package session

import (
	"maps"
	"slices"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/rewrite"
)

// A definition that is written with its names spelt out no longer follows them
// when they change, as it does in the input. So the output has it again before
// any line that may use it, and at its end.

// speltNames is what a job must remember to do that.
type speltNames struct {
	written map[string]bool // the definitions that the output has in spelt-out form
	stale   map[string]bool // those that must be written again
	version uint64          // of the Env, when stale was last brought up to date
}

// noteDefinition follows each definition that the job makes. A quiet one
// reaches the output only by a :load line.
func (j *job) noteDefinition(name string, pinned []string, quiet bool) {
	if !j.inv.plan.SpellsOut || !j.copies() {
		return
	}
	spelt := &j.copier.spelt
	if spelt.written == nil {
		spelt.written, spelt.stale = map[string]bool{}, map[string]bool{}
	}
	spelt.update(j.session.env)
	delete(spelt.stale, name)
	spelt.written[strings.Clone(name)] = !quiet
	// In the output, a spelt-out definition needs no other, and so pins none.
	for _, other := range pinned {
		if !spelt.written[other] {
			spelt.stale[other] = true
		}
	}
}

func (spelt *speltNames) update(env *rewrite.Env) {
	if len(spelt.written) > 0 {
		outdated, ok := env.Outdated(spelt.version)
		if !ok {
			outdated = env.Defined()
		}
		for _, name := range outdated {
			if spelt.written[name] {
				spelt.stale[name] = true
			}
		}
	}
	spelt.version = env.Version()
}

// respell writes the stale definitions again.
func (j *job) respell() {
	spelt, s := &j.copier.spelt, j.session
	spelt.update(s.env)
	for _, name := range slices.Sorted(maps.Keys(spelt.stale)) {
		st, ok := s.env.Statement(s.worker.call.Store, name)
		if !ok || j.ctx.Err() != nil {
			continue
		}
		st.Comment = "# again, since a name that it needs has changed"
		s.worker.attempt(j, j.page, statement{src: st.Source}, func(c *command.Call) error {
			c.Statement = st
			return j.inv.plan.Do(c, rewrite.Defined{})
		})
		spelt.written[name] = true
	}
	clear(spelt.stale)
}
