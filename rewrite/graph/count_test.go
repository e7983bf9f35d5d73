package graph

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

const arithmetic = `succ n f x = f (n f x); add m n f x = m f (n f x); mul m n f = m (n f)
	pred n f x = n (B (C I) (C I f)) (K x) I; Y f = f (Y f); pair a b f = f a b;`

// countSlowly takes each p off the top by a head reduction of its own.
func countSlowly(m *Machine, p term.Term) (n int64, rest Spine, err error) {
	for ; n < 1000; n++ {
		rest, err = m.Head()
		if err != nil || rest != (Spine{Head: p, Args: 1}) {
			return n, rest, err
		}
		m.Split()
	}
	return n, rest, ErrPaused
}

func TestCountAgreesWithHeadReduction(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(builtins+arithmetic), rand.New(rand.NewPCG(5, 5))
	slow, roomy, cramped, long := New(rules), New(rules), tiny(rules), 0
	for i := range 8000 {
		s.Reset()
		p, q := parse(s, "p"), parse(s, "q")
		_, basis := s.Spine(parse(s, "_ succ add mul pred 0 1 2 2 3 3 20 (S B) (S B I) (K I) B I S K W C Y p q"), nil)
		input := s.ApplyAll(termtest.Random(s, r, 1+i%9, basis[:8+r.IntN(len(basis)-7)]...), p, q)
		want, wantRest, wantErr := countSlowly(started(t, slow, s, input), p)
		if want > 20 {
			long++
		}
		for _, m := range []*Machine{roomy, cramped} {
			m.heap.release()
			m.Start(s, limit.Set{Steps: 1e4, Memory: 64 << 20}.Meter(t.Context(), m.Bytes))
			got := new(big.Int)
			if err := m.Push(input); err != nil {
				t.Fatal(err)
			}
			err := m.Count(Counting{Symbol: p, Loose: i%2 == 0}, got)
			if wantErr != nil {
				if m.collectAll() != nil || slices.ContainsFunc(m.heap.cells.data[:m.free], func(c cell) bool { return c.fun == opMark }) {
					t.Fatalf("%s: a mark is left after %v", s.String(input), err)
				}
				continue
			}
			if err != nil {
				t.Fatalf("%s: %v, want %d", s.String(input), err, want)
			}
			rest := must(m.Head())
			if got.Cmp(big.NewInt(want)) != 0 || rest.Partial != wantRest.Partial || !rest.Partial && rest != wantRest {
				t.Fatalf("%s: %v and then %v, want %d and %v", s.String(input), got, rest, want, wantRest)
			}
		}
	}
	if long < 200 {
		t.Errorf("only %d chains were long", long)
	}
}

func TestCountBigNumerals(t *testing.T) {
	power := func(a, b int64) *big.Int { return new(big.Int).Exp(big.NewInt(a), big.NewInt(b), nil) }
	for text, want := range map[string]*big.Int{
		"factorial (30 succ no)":                  new(big.Int).MulRange(1, 30),
		"1000 succ no double":                     power(2, 1000),
		"succ double (succ double) (succ double)": power(3, 27),
		"12 double (succ double)":                 power(3, 4096),
	} {
		s, rules := term.NewStore(), newTable(builtins)
		input := compile(s, text+" p q")
		for _, m := range []*Machine{New(rules), tiny(rules)} {
			m.Start(s, limit.Set{Steps: 5e6}.Meter(t.Context(), m.Bytes))
			got := new(big.Int)
			err := m.Push(input)
			if err == nil {
				err = m.Count(Counting{Symbol: parse(s, "p")}, got)
			}
			if err != nil || got.Cmp(want) != 0 {
				t.Errorf("%s: %d bits after %d steps, %v", text, got.BitLen(), m.Steps(), err)
			}
		}
	}
}
