package course

import (
	"context"
	"errors"
	"fmt"

	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
)

// searchTries keeps a student waiting for a few tenths of a second at most. It is
// enough for twelve symbols of S and K.
const searchTries = 3_000_000

// nearness says how an answer that has passed compares with the shortest, as far
// as a brief search can tell.
func (m *Marker) nearness(ctx context.Context, ex *Exercise, mark Mark, limits limit.Set) string {
	if mark.Size == 1 {
		return ""
	}
	defer m.store.Reset()
	found, err := m.shorter(ctx, ex, mark.Size, limits)
	for _, answer := range found.Answers {
		if _, err := m.try(ctx, ex, answer, limits); err != nil { // the search knows nothing of arrows or of flat terms
			continue
		}
		size := m.store.Size(answer)
		if found.Undecided > 0 {
			return fmt.Sprintf("It can be done in %d: define %s again to try.", size, ex.Name)
		}
		return fmt.Sprintf("The shortest has %d: define %s again to try for it.", size, ex.Name)
	}
	switch {
	case !errors.Is(err, search.ErrMaxSize):
		return ""
	case uint64(found.Searched) < mark.Size-1:
		return fmt.Sprintf("A search finds no answer of up to %d.", found.Searched)
	case found.Undecided > 0:
		return "A search finds none shorter."
	}
	return "None is shorter."
}

// shorter searches for answers of under so many symbols.
func (m *Marker) shorter(ctx context.Context, ex *Exercise, size uint64, limits limit.Set) (search.Result, error) {
	table, err := m.rules(ex)
	if err != nil {
		return search.Result{}, err
	}
	s := m.store
	problem := search.Problem{Unknown: s.Intern(answerSymbol(ex.Name)), MaxSize: int(min(size-1, search.MaxSize)), MaxTries: searchTries}
	for _, sym := range m.basis(ex) {
		problem.Basis = append(problem.Basis, s.Intern(sym))
	}
	for _, check := range ex.Checks {
		left := term.None
		for _, side := range check.sides {
			right := s.Thaw(side)
			if left != term.None {
				problem.Equations = append(problem.Equations, search.Equation{Left: left, Right: right})
			}
			left = right
		}
	}
	return search.Find(ctx, table, s, problem, limits)
}
