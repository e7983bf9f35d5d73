package search_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/search"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// literally holds every term to ==, size by size, and returns the first that pass.
func (p puzzle) literally(maxSize int) (answers []term.Term) {
	for size := 1; size <= maxSize && len(answers) == 0; size++ {
		for _, t := range termtest.All(p.store, size, p.problem.Basis...) {
			if p.passes(t, 200) {
				answers = append(answers, t)
			}
		}
	}
	return answers
}

func sameTerms(a, b []term.Term) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// randomRule returns a rule for name, whose body may drop, copy and reorder.
func randomRule(r *rand.Rand, name string) string {
	s := term.NewStore()
	params := strings.Join([]string{"x", "y", "z"}[:1+r.IntN(3)], " ")
	return fmt.Sprintf("%s %s = %s", name, params, s.String(termtest.Random(s, r, 1+r.IntN(4), termtest.Free(s, params)...)))
}

// Each goal is a term of the basis, so that there is an answer to miss.
func TestAgainstLiteralSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 1))
	bases := []string{"S,K", "B,C", "K,W", "B,T", "S,I", "2,B", "K,kestrel", "one,other", "one,K", "one,other", "C,a"}
	for i := range 110 {
		basis := bases[i%len(bases)]
		rules := randomRule(r, "one") + ";" + randomRule(r, "other")
		p := pose(t, basis, rules+";I")
		goal := termtest.Random(p.store, r, 2+r.IntN(4), p.problem.Basis...)
		p.problem.Equations[0].Right = goal
		p.problem.MaxSize = 5
		got, err := p.find()
		want := p.literally(5)
		// Only a goal with no normal form excuses a miss, which has to be owned up to.
		ownsUp := got.Undecided+got.Rivals > 0 || err != nil && got.Searched == 0
		if !sameTerms(got.Answers, want) && (!ownsUp || p.hasForm(goal)) {
			t.Errorf("%s over %s with %s: got %q, %v; want %q", p.store.String(goal), basis, rules, p.show(got.Answers), err, p.show(want))
		}
	}
}

// Short of memory the library has the basis alone, and holes do all the work.
// The two ways of ruling terms out have to agree, on goals too big for the
// literal search.
func TestHolesAgainstLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 3))
	bases := []string{"S,K", "B,T", "K,W", "B,M", "one,other"}
	for i := range 40 {
		basis := bases[i%len(bases)]
		p := pose(t, basis, randomRule(r, "one")+";"+randomRule(r, "other")+";I")
		goal := termtest.Random(p.store, r, 8, p.problem.Basis...)
		if !p.hasForm(goal) {
			continue
		}
		p.problem.Equations[0].Right = goal
		p.problem.MaxSize = 8
		want, err := p.find()
		must(t, err)
		got, err := search.Find(context.Background(), p.env, p.store, p.problem, limit.Set{Memory: 3 << 20})
		if !slices.Equal(got.Answers, want.Answers) {
			t.Errorf("%s over %s: got %q, %v; want %q", p.store.String(goal), basis, p.show(got.Answers), err, p.show(want.Answers))
		}
	}
}

// hasForm reports whether t soon comes to a β-normal form.
func (p puzzle) hasForm(t term.Term) bool {
	reducer := rewrite.NewReducer(p.env, p.store)
	reducer.Limits.Steps = 200
	_, err := reducer.Beta(context.Background(), t, func(string) bool { return false })
	return err == nil
}

// With no answer to stop it, the search has to rule out all that the literal
// one does.
func TestRulesAgainstLiteralSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(14, 2))
	bases := []string{"S,K", "B,C,W", "B,T,M", "S,K,I"}
	for i := range 24 {
		basis, rule := bases[i%len(bases)], randomRule(r, "f")
		p := pose(t, basis, rule)
		p.problem.MaxSize = 7 - len(p.problem.Basis)
		got, err := p.find()
		if want := p.literally(p.problem.MaxSize); !sameTerms(got.Answers, want) {
			t.Errorf("%s over %s: got %q, %v; want %q", rule, basis, p.show(got.Answers), err, p.show(want))
		}
	}
}
