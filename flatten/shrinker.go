package flatten

import (
	"sync"

	"skiff/term"
	"skiff/term/limit"
)

// maxRemembered is the most symbols for which a Shrinker keeps a plan. Terms up
// to that size have 6,918 shapes, which are few enough to keep them all.
const maxRemembered = 10

// A Shrinker is Shrink for a batch: it searches only once for each small shape.
// Goroutines may share it. Its zero value is ready to use.
type Shrinker struct {
	mu    sync.Mutex
	plans map[outline]Plan
}

// Shrink returns the plan that the function Shrink would.
func (sh *Shrinker) Shrink(m *limit.Meter, s *term.Store, t term.Term) (Plan, error) {
	if s.Size(t) > maxRemembered {
		return Shrink(m, s, t)
	}
	key := outlineOf(s, t)
	sh.mu.Lock()
	plan, known := sh.plans[key]
	sh.mu.Unlock()
	if known {
		return plan, nil
	}
	plan, err := Shrink(m, s, t)
	if err != nil {
		return plan, err
	}
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.plans == nil {
		sh.plans = map[outline]Plan{}
	}
	sh.plans[key] = plan
	return plan, nil
}

// An outline spells the shape of a small term in postfix order, from the lowest
// bit up: 0 for a symbol, and 1 for an application.
type outline uint32

func outlineOf(s *term.Store, t term.Term) outline {
	return term.Fold(s, t,
		func(term.Term) outline { return 0 },
		func(node term.Term, fun, arg outline) outline {
			f, _ := s.Parts(node)
			return fun | arg<<(2*s.Size(f)-1) | 1<<(2*s.Size(node)-2)
		})
}
