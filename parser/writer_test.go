package parser_test

import (
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
	"skiff/term/termtest"
)

var awkward = strings.Fields(`x y z s k i a o x' c1 xy yx Kx SK KI If Foo Txy foo let succ or 100 007 3 _ a_b 2f *
	in def val const lambda where add rest xs qs acc x_ Application D *ii K S F G T Push CombinatorS CombinatorY é αβ Ωx 日本 ᄀ ᅡ`)

// A generator makes random terms over awkward names.
type generator struct {
	*rand.Rand
	*parser.Parser
	late    bool // the term is a definition's body
	lambdas bool
	words   []string
}

func (g generator) word() string { return g.words[g.IntN(len(g.words))] }

func (g generator) variable() term.Term {
	return g.Store.Intern(term.Symbol{Name: g.word(), Home: term.Bound})
}

func (g generator) term(size int, bound []term.Term) term.Term {
	s := g.Store
	switch choice := g.IntN(8); {
	case g.lambdas && choice < 2:
		v := g.variable()
		return s.Lambda(v, g.term(size, append(slices.Clip(bound), v)))
	case size > 1:
		k := 1 + g.IntN(size-1)
		return s.Apply(g.term(k, bound), g.term(size-k, bound))
	case choice < 4 && len(bound) > 0:
		return bound[g.IntN(len(bound))]
	case choice == 4:
		return []term.Term{term.S, term.K, term.I, term.F, s.Intern(term.Numeral(100)), s.Intern(term.Symbol{Name: "F", Home: "birds"})}[g.IntN(6)]
	case g.late:
		return s.Intern(term.Symbol{Name: g.word()})
	}
	sym, _ := g.Scope.Resolve(g.word())
	return s.Intern(sym)
}

// alike reports whether a and b differ only in the names of their variables.
func alike(s *term.Store, a, b term.Term, boundA, boundB []term.Term) bool {
	if s.IsSymbol(a) || s.IsSymbol(b) {
		i := slices.Index(boundA, a)
		return i == slices.Index(boundB, b) && (i >= 0 || a == b)
	}
	va, bodyA, okA := s.AsLambda(a)
	vb, bodyB, okB := s.AsLambda(b)
	if okA || okB {
		return okA && okB && alike(s, bodyA, bodyB, append([]term.Term{va}, boundA...), append([]term.Term{vb}, boundB...))
	}
	funA, argA := s.Parts(a)
	funB, argB := s.Parts(b)
	return alike(s, funA, funB, boundA, boundB) && alike(s, argA, argB, boundA, boundB)
}

// readsBack checks that st, written in a notation, reads as itself.
func readsBack(t *testing.T, p *parser.Parser, st parser.Statement, to parser.Notation) {
	t.Helper()
	if to == parser.Wolfram && !fitsWolfram(p, st) {
		return
	}
	text := write(t, p, st, to)
	got, err := parse(t, p, text, parser.Plain)
	if err == nil && to == parser.Wolfram { // which has no late names
		got.Term, st.Term = resolved(p, got.Term), resolved(p, st.Term)
	}
	sameLink := func(a, b parser.Link) bool { return a.Kind == b.Kind && alike(p.Store, a.Term, b.Term, nil, nil) }
	if err != nil || got.Name != st.Name || len(got.Params) != len(st.Params) || !alike(p.Store, got.Term, st.Term, got.Params, st.Params) ||
		!slices.EqualFunc(got.Links, st.Links, sameLink) {
		t.Fatalf("%s, written in %s under --names %s as\n%s\ndoes not read back (%v) in %v", p.Store.String(st.Term), to, p.Names, text, err, p.Scope)
	}
}

func resolved(p *parser.Parser, t term.Term) term.Term {
	return p.Store.Replace(t, func(leaf term.Term) term.Term {
		sym := p.Store.Symbol(leaf)
		if sym.Home == term.User {
			sym, _ = p.Scope.Resolve(sym.Name)
		}
		return p.Store.Intern(sym)
	})
}

// fitsWolfram reports whether each symbol of st is S, K, I, B, C or W, or what its plain name means.
func fitsWolfram(p *parser.Parser, st parser.Statement) bool {
	if _, taken := p.Scope.Resolve("CombinatorS"); taken || st.Name == "CombinatorS" {
		return false
	}
	all := st.Term
	for _, link := range st.Links {
		all = p.Store.Apply(all, link.Term)
	}
	for t := range p.Store.Nodes(all) {
		if !p.Store.IsSymbol(t) || t <= term.W {
			continue
		}
		sym := p.Store.Symbol(t)
		if meaning, _ := p.Scope.Resolve(sym.Name); sym != meaning && sym.Home != term.User && sym.Home != term.Bound {
			return false
		}
	}
	return true
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	p := newParser()
	p.Last = func() (term.Term, error) { return term.X, nil }
	r := rand.New(rand.NewPCG(3, 4))
	for range 40_000 {
		p.Store.Reset()
		to := []parser.Notation{parser.Plain, parser.Tight, parser.Tight, parser.Wolfram, parser.Lambda}[r.IntN(5)]
		g := generator{Rand: r, Parser: p, words: awkward, late: r.IntN(2) == 0, lambdas: to == parser.Lambda}
		g.words = []string{g.word(), g.word(), g.word(), g.word(), "x", "y"}
		p.Scope, p.Names = newScope(g.word(), g.word()), parser.Names(r.IntN(8)%4*r.IntN(2))
		var st parser.Statement
		if g.late {
			st.Name = g.word()
			for range r.IntN(4) {
				if v := g.variable(); !slices.Contains(st.Params, v) {
					st.Params = append(st.Params, v)
				}
			}
		}
		st.Term = g.term(1+r.IntN(7), st.Params)
		if !g.late && r.IntN(4) == 0 {
			st.Links = []parser.Link{{Term: g.term(1+r.IntN(3), nil)}}
		}
		readsBack(t, p, st, to)
	}
}

func TestTightKeepsOnlyNeededSpaces(t *testing.T) {
	for text, want := range map[string]string{
		"S x y z": "Sxyz", "a (b c) d": "a(bc)d", "a b c": "a b c", "foo (K x) (a b)": "foo (Kx)(a b)",
		"succ (K x)": "succ(Kx)", "K s u c c": "K s u c c", "S K 3": "SK 3", "x y = K y (y y)": "x y = Ky(yy)",
	} {
		p := newParser("succ")
		st, _ := parse(t, p, text, parser.Plain)
		if got := write(t, p, st, parser.Tight); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestMarkedAndFlat(t *testing.T) {
	p := newParser("F")
	s, text := p.Store, new(strings.Builder)
	w := parser.Writer{Store: s, Scope: p.Scope}
	redex := s.Apply(term.F, s.Intern(term.Symbol{Name: "Kx"}))
	_ = w.MarkedIn(text, s.Apply(term.S, redex), parser.Plain, []parser.Mark{{Place: term.Place{Term: redex, Offset: 1}, Before: "<", After: ">"}})
	_ = w.Head(text, "; a", nil, term.R)
	_ = w.Flat(text, func(yield func(term.Term, uint64) bool) { yield(term.R, 2) })
	w.End()
	if want := `S (<@F "Kx">); a = @R @R`; text.String() != want || w.Spell(s.Symbol(term.R), true) != "R" {
		t.Errorf("got %s, want %s", text, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

// A term too big to walk shows that each writer streams, and stops at a failure.
func TestWritersStream(t *testing.T) {
	p := newParser()
	huge := term.S
	for range 60 {
		huge = p.Store.Apply(huge, huge)
	}
	w := parser.Writer{Store: p.Store, Scope: p.Scope}
	for _, to := range append([]parser.Notation{parser.Plain, parser.Tight, parser.Wolfram, parser.Lambda}, machineNotations...) {
		if err := w.Term(fullDisk{}, huge, to); err != io.ErrShortWrite {
			t.Errorf("%s: %v", to, err)
		}
	}
}

func TestAnyDepth(t *testing.T) {
	const depth = 1_000_000
	p := newParser()
	s := p.Store
	check := func(tree term.Term, to parser.Notation) {
		st, err := p.Parse(context.Background(), cut(t, write(t, p, parser.Statement{Term: tree}, to), to)[0])
		if err != nil || st.Term != tree {
			t.Errorf("%s: %v", to, err)
		}
	}
	for _, shape := range []string{"left", "right"} {
		s.Reset()
		tree := s.Replace(termtest.Shape(s, shape, depth), func(sym term.Term) term.Term { return term.S + sym%2 })
		for to := parser.Plain; to < parser.Lambda; to++ {
			check(tree, to)
		}
	}
	s.Reset()
	x := s.Intern(term.Symbol{Name: "x", Home: term.Bound})
	tree := x
	for range depth {
		tree = s.Lambda(x, s.Apply(x, tree))
	}
	check(tree, parser.Lambda)
}

func TestOtherNotations(t *testing.T) {
	for _, c := range []struct {
		to         parser.Notation
		text, want string
	}{
		{parser.Wolfram, "I", "CombinatorI"},
		{parser.Wolfram, "B' left_arm (B I) Push N R 3 s", `"B'"["left_arm"][CombinatorB[i]]["Push"]["N"][R][3]["s"]`},
		{parser.Wolfram, "T x' s = S x' s", "T[x_][s_] := CombinatorS[x][s]"},
		{parser.Wolfram, "Pair a = K a", `"Pair"[a_] :> k[a]`},
		{parser.Plain, `K (\x. x)`, "K (λx. x)"},
		{parser.Tight, `f y = \x. x y`, "f y = λx. x y"},
		{parser.Lam, `\xy z. z (\f. xy)`, `\xy\z.z (\f.xy)`},
		{parser.LaTeX, `S (\x1 y'. x1 foo) 3 Ω`, `\mathsf{S}\,(\lambda x_{1}\,y'.\,x_{1}\,\mathit{foo})\,3\,\Omega`},
		{parser.LaTeX, "left_arm C* é 日 birds@F", `\textit{left\_arm}\,\mathit{C*}\,\textit{\'{e}}\,\textit{{[U+65E5]}}\,\textsf{birds@F}`},
		{parser.LaTeX, "T x = K x", `T\,x = \mathsf{K}\,x`},
		{parser.LaTeX, "K a b → a == a", `\mathsf{K}\,a\,b \to a = a`},
	} {
		p := newParser()
		st, _ := parse(t, p, c.text, parser.Plain)
		if got := write(t, p, st, c.to); got != c.want {
			t.Errorf("%s in %s:\ngot  %s\nwant %s", c.text, c.to, got, c.want)
		}
	}
	if got, want := parser.LaTeXText(`50% {\a} $λ--`), `50\% \{\texttt{\symbol{92}}a\} \$\ensuremath{\lambda}{-}{-}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := parser.WolframComment("# (*) a *)"), "(* ( * ) a * ) *)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestVariablesAreRenamedOnlyToAvoidCapture(t *testing.T) {
	s := term.NewStore()
	free, v := s.Intern(term.Symbol{Name: "x"}), s.Intern(term.Symbol{Name: "x", Home: term.Bound})
	for tree, want := range map[term.Term]string{
		s.Apply(s.Lambda(v, v), free): "(λx. x) x",
		s.Lambda(v, s.Apply(free, v)): "λx'. x x'",
	} {
		if got := (parser.Statement{Source: parser.Source{Kind: parser.Term}, Store: s, Term: tree}).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarksNest(t *testing.T) {
	st, _ := parser.Parse(`(\x y. I y) (I y)`)
	s := st.Store
	fun, arg := s.Parts(st.Term)
	_, inner, _ := s.AsLambda(fun)
	_, body, _ := s.AsLambda(inner)
	var marks []parser.Mark
	for _, place := range []term.Place{{Term: st.Term}, {Term: inner, Offset: 2}, {Term: body, Offset: 4}, {Term: arg, Offset: 6}} {
		marks = append(marks, parser.Mark{Place: place, Before: "<", After: ">"})
	}
	var text strings.Builder
	err := (&parser.Writer{Store: s}).MarkedIn(&text, st.Term, parser.Lambda, marks)
	if want := "<(λx. <λy. <I y>>) (<I y>)>"; err != nil || text.String() != want {
		t.Errorf("got %s (%v), want %s", &text, err, want)
	}
}
