package flatten

import (
	"skiff/term"
	"skiff/term/limit"
)

// Ambiguous reports whether t holds an R or an F with all its arguments.
// Reducing the flat form by those two rules fires that one too, and so gives a
// term that is equal to t but not identical.
func Ambiguous(m *limit.Meter, s *term.Store, t term.Term) (bool, error) {
	found := false
	_, err := term.FoldWithin(m, s, t,
		func(sym term.Term) (missing int8) {
			switch sym {
			case term.R:
				return 3
			case term.F:
				return 4
			}
			return 0
		},
		func(_ term.Term, missing, _ int8) int8 {
			found = found || missing == 1
			return max(missing-1, 0)
		})
	return found, err
}
