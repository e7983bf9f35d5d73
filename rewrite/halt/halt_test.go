package halt_test

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/halt"
	"skiff/rewrite/halt/check"
	"skiff/rewrite/memo"
	"skiff/rewrite/step"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// table is a set of rules over the built-in ones.
type table struct {
	term.Rules
	own map[term.Symbol]term.Rule
}

func (t table) Rule(sym term.Symbol) (term.Rule, bool) {
	if rule, ok := t.own[sym]; ok {
		return rule, true
	}
	return t.Rules.Rule(sym)
}

// read returns the last of the statements in text, under the rules before it.
// A rule is written with its spaces, and may use any of them.
func read(tb testing.TB, s *term.Store, text string) (term.Rules, term.Term) {
	tb.Helper()
	env := rewrite.NewEnv()
	rules := table{env, map[term.Symbol]term.Rule{}}
	parse := func(text string) term.Term {
		t, err := env.Read(tb.Context(), s, text)
		if err != nil {
			tb.Fatal(err)
		}
		return t
	}
	statements := strings.Split(text, ";")
	for _, definition := range statements[:len(statements)-1] {
		left, right, _ := strings.Cut(definition, "=")
		head, params := s.Spine(parse(left), nil)
		rules.own[s.Symbol(head)] = term.Rule{Arity: len(params), Body: s.Freeze(parse(right), params...)}
	}
	return rules, parse(statements[len(statements)-1])
}

// prove returns the certificate that t never meets the goal, once the checker
// has accepted it, or "" if there is no proof.
func prove(tb testing.TB, p *halt.Prover, t term.Term, goal halt.Goal, effort int) string {
	tb.Helper()
	proof, err := p.Prove(t, goal, effort, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if proof == nil {
		return ""
	}
	text := proof.Certificate()
	if err := check.Verify(text); err != nil {
		tb.Fatalf("%v, in:\n%s", err, text)
	}
	return text
}

func TestGoals(t *testing.T) {
	const (
		halts = iota
		headOnly
		headless
	)
	for text, want := range map[string]int{
		"S S S (S S) S S":                  headOnly,
		"S I I (S I I)":                    headless,
		"W W W":                            headless,
		"S (S I I) I (S (S I I) I)":        headless,
		"K (W W W)":                        headOnly,
		"f a (W W W) b":                    headOnly,
		"K I (W W W)":                      halts,
		"S K (W W W) a":                    halts,
		"0 (W W W) a":                      halts,
		"3 (K a) (W W W)":                  halts,
		"2 W W W":                          headless,
		"W 2 (W 2) a":                      headless,
		"9 9 9 I a":                        halts,
		"1000000000000 I a":                halts,
		"K (W W W) 1000000000000":          headless,
		"x = x; x":                         headless,
		"g = g a; g":                       headless,
		"g = a g; g":                       headOnly,
		"g = K a g; g":                     halts,
		"M = C K (M a); M":                 halts,
		"Y f = f (Y f); Y f":               headOnly,
		"Y f = f (Y f); Y (K a)":           halts,
		"g n = c n (g (s n)); g z":         headOnly,
		"g n = g (s n); g z":               headless,
		"g n = g (n a); g z":               headless,
		"g n = n (g (K n)) (g n); g (K I)": headless,
		"S x y z = x; S S S (S S) S S":     halts,
	} {
		s := term.NewStore()
		rules, subject := read(t, s, text)
		p := halt.NewProver(rules, s)
		got := halts
		for _, goal := range []halt.Goal{halt.NormalForm, halt.HeadForm} {
			if prove(t, p, subject, goal, 100_000) != "" {
				got++
			}
		}
		if got != want {
			t.Errorf("%s: %d goals were ruled out, and not %d", text, got, want)
		}
	}
}

func TestUnsolvableTerms(t *testing.T) {
	for text, want := range map[string]bool{
		"S S K (K (S S K))":  true,
		"S (S S) K (S S K)":  true,
		"K (K (W W W))":      true,
		"g x = g; g":         true,
		"S I (K (W W W))":    false,
		"X (W W W)":          false,
		"100 K I":            false,
		"g x y z = z g; K g": false,
	} {
		s := term.NewStore()
		rules, subject := read(t, s, text)
		if got := prove(t, halt.NewProver(rules, s), subject, halt.InertHead, 100_000) != ""; got != want {
			t.Errorf("%s: unsolvable is %v", text, got)
		}
	}
}

// A user's S is another symbol, which the automaton knows nothing of.
func TestAUsersOwnS(t *testing.T) {
	s := term.NewStore()
	own := term.Symbol{Name: "S"}
	rules, subject := read(t, s, "S S S (S S) S S")
	rules.(table).own[own], _ = rules.Rule(s.Symbol(term.K))
	p := halt.NewProver(rules, s)
	if text := prove(t, p, s.Replace(subject, func(term.Term) term.Term { return s.Intern(own) }), halt.NormalForm, 100_000); text != "" {
		t.Errorf("a false proof:\n%s", text)
	}
	text := prove(t, p, s.ApplyAll(s.Intern(own), subject, term.S), halt.NormalForm, 100_000)
	if !strings.Contains(text, "term S (S' S' S' (S' S') S' S') S'\n") {
		t.Errorf("the two are not told apart:\n%s", text)
	}
}

func TestTermsOfSAlone(t *testing.T) {
	s := term.NewStore()
	rules := rewrite.NewEnv()
	p := halt.NewProver(rules, s)
	scratch := term.NewStore()
	counter := memo.New(rules, scratch)
	for n, want := range []int{1: 0, 7: 2, 8: 41, 9: 276, 10: 1481, 11: 6829, 12: 29288} {
		endless := 0
		for _, subject := range termtest.All(s, max(n, 1), term.S) {
			proof, decided := p.Decide(subject)
			if !decided {
				t.Fatalf("%s is undecided", s.String(subject))
			}
			if proof != nil {
				endless++
				continue
			}
			scratch.Reset()
			if _, ok, _ := counter.Count(scratch.Thaw(s.Freeze(subject)), 10_000, nil); !ok {
				t.Fatalf("%s does not halt", s.String(subject))
			}
		}
		if endless != want {
			t.Errorf("%d terms of %d symbols are endless, and not %d", endless, n, want)
		}
	}
}

func TestADeepTerm(t *testing.T) {
	s := term.NewStore()
	rules, deep := read(t, s, "S S S (S S) S S")
	for range 1_000_000 {
		deep = s.Apply(term.S, deep)
	}
	if proof, _ := halt.NewProver(rules, s).Decide(deep); proof == nil {
		t.Error("no proof")
	}
}

// The text of a certificate is linear in the graph, however big the tree.
func TestAHugeTree(t *testing.T) {
	s := term.NewStore()
	rules, tree := read(t, s, "W W W")
	for range 100 {
		tree = s.ApplyAll(term.X, tree, tree)
	}
	text := prove(t, halt.NewProver(rules, s), tree, halt.NormalForm, 1_000_000)
	if text == "" || len(text) > 100_000 {
		t.Errorf("the certificate has %d bytes", len(text))
	}
}

func TestOddNamesStayText(t *testing.T) {
	s := term.NewStore()
	rules, subject := read(t, s, "W W W")
	for _, name := range []string{"#1", "$1", "%1", "a b", "(", "a:", "\x1b[2J", "x\nendless #1", `"`, "W'"} {
		subject = s.ApplyAll(s.Intern(term.Symbol{Name: name}), subject)
	}
	text := prove(t, halt.NewProver(rules, s), subject, halt.NormalForm, 100_000)
	if text == "" || strings.Contains(text, "\x1b") {
		t.Errorf("%q", text)
	}
}

// randomRules returns four rules of arity 0 to 3, and the symbols to use them with.
func randomRules(s *term.Store, r *rand.Rand) (term.Rules, []term.Term) {
	rules := table{rewrite.NewEnv(), map[term.Symbol]term.Rule{}}
	names := termtest.Free(s, "p q r S")
	symbols := slices.Concat(names, names, []term.Term{term.S, term.K, term.X, s.Intern(term.Numeral(r.Uint64N(4)))})
	for _, name := range names {
		params := termtest.Free(s, "x y z")[:r.IntN(4)]
		body := termtest.Random(s, r, 1+r.IntN(5), slices.Concat(symbols, params, params, params, params, params)...)
		rules.own[s.Symbol(name)] = term.Rule{Arity: len(params), Body: s.Freeze(body, params...)}
	}
	return rules, symbols
}

// reaches reports whether plain tree steps soon take t to the goal.
func reaches(rules term.Rules, s *term.Store, t term.Term, goal halt.Goal) bool {
	st := step.New(rules, s)
	strategy := step.Head
	switch goal {
	case halt.NormalForm:
		strategy = step.Outer
	case halt.InertHead:
		t = s.ApplyAll(t, slices.Repeat([]term.Term{term.X}, 50)...)
	}
	st.Start(context.Background(), t, strategy, limit.Set{Steps: 2000})
	_, more, err := st.Step()
	for more {
		_, more, err = st.Step()
	}
	if err != nil || goal != halt.InertHead {
		return err == nil
	}
	head, _ := s.Spine(st.Term(), nil)
	return head == term.X
}

func TestNoFalseProof(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 1))
	s := term.NewStore()
	var halting, proved, unknown int
	for i := range 3000 {
		s.Reset()
		rules, symbols := randomRules(s, r)
		if i%3 == 0 {
			symbols = []term.Term{term.S, term.S, term.K, term.I, term.B, term.C, term.W, term.X, s.Intern(term.Numeral(2))}
		}
		subject := termtest.Random(s, r, 2+r.IntN(16), symbols...)
		p := halt.NewProver(rules, s)
		for _, goal := range []halt.Goal{halt.NormalForm, halt.HeadForm, halt.InertHead} {
			text := prove(t, p, subject, goal, 20_000)
			halts := reaches(rules, s, subject, goal)
			switch {
			case halts && text != "":
				t.Fatalf("%s has a %v, in spite of:\n%s", s.String(subject), goal, text)
			case halts:
				halting++
			case text != "":
				proved++
			default:
				unknown++
			}
		}
	}
	if halting < 1000 || proved < 700 || unknown > proved/10 {
		t.Errorf("%d halt, %d are proved not to, and %d are unknown", halting, proved, unknown)
	}
}

// These look endless for longer than the prover takes exact steps.
func TestNoFalseProofOfSlowTerms(t *testing.T) {
	texts := []string{"2 2 2 2 (K I) (W W W) a", "g n = n (K I) g; 5 5 I g 3 a", "3 3 3 (B I) I a", "2 2 2 2 2 (C K) K a b"}
	for _, row := range termtest.Cases(t, "survey") {
		texts = append(texts, row[4], row[6])
	}
	for _, text := range texts {
		s := term.NewStore()
		rules, subject := read(t, s, text)
		if text := prove(t, halt.NewProver(rules, s), subject, halt.NormalForm, 500_000); text != "" {
			t.Errorf("a false proof:\n%s", text)
		}
	}
}

func TestDamagedCertificates(t *testing.T) {
	const automaton, shapes, headless = "S S S (S S) S S", "S (S S S (S S) S (S K))", "g n = g (s n); W I (K (g z))"
	for _, c := range []struct{ text, damage, with, want string }{
		{automaton, `term .*`, "term S S S (S S) S", "does not follow"},
		{automaton, `no normal`, "no head normal", "does not follow"},
		{automaton, `\(\$2 \$3\)`, "($$3 $$2)", "can change the shape"},
		{automaton, `(?s)#0 #0(.*?)#0 #1\b`, "#0 #1${1}#0 #0", "can change the shape|does not follow"},
		{automaton, `, #38 #38`, "", "can change the shape"},
		{automaton, `#0: S`, "#0: S, K", "K has no rule"},
		{automaton, `(?s)term [^\n]*(.*)#27\nend`, "term S S${1}#1", "a normal form has the shape #1"},
		{shapes, `no normal`, "no head normal", "does not follow"},
		{shapes, `no normal form`, "no term with an inert head", "does not follow"},
		{shapes, `term .*`, "term S", "does not follow"},
		{shapes, `term .*`, "term Q", "no shape"},
		{shapes, `\$1 \$3 \(\$2 \$3\)`, "$$2", "lack|not listed"},
		{shapes, `term .*`, "$0, K", "badly formed"},
		{shapes, `term .*`, "term #1", "no shape"},
		{shapes, `shape #1: S`, "$0, #1", "badly formed"},
		{shapes, `shape #1: S`, "$0\nshape #0: S", "repeated"},
		{shapes, `rule S .*`, "", "no redex|not listed"},
		{shapes, `rule S .*`, "rule S $$1 $$1 $$3: $$1", "badly formed"},
		{shapes, `rule S`, "inert S\nrule S", "repeated"},
		{shapes, `values #1: S\n`, "values #1:\n", "lack S"},
		{shapes, `values #1: S\n`, "values #1: S\nendless #1\n", "#1 may halt"},
		{shapes, `values #1: S\n`, "values #1: (S\n", "bracket is open"},
		{headless, `rule g .*`, "rule g $$1: $$1", "lack|not listed"},
		{headless, `(?m)^values g .*`, "", "not listed"},
		{headless, `(?m)^(values K .*):.*`, "$1: K", "lack"},
	} {
		s := term.NewStore()
		rules, subject := read(t, s, c.text)
		goal := halt.NormalForm
		if c.text == headless {
			goal = halt.HeadForm
		}
		proof, _ := halt.NewProver(rules, s).Prove(subject, goal, 100_000, nil)
		err := check.Verify(regexp.MustCompile(c.damage).ReplaceAllString(proof.Certificate(), c.with))
		if err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%s, with %q for %q: %v", c.text, c.with, c.damage, err)
		}
	}
}

// The sets are the least closed ones, so none can spare a value.
func TestEachValueIsNeeded(t *testing.T) {
	s := term.NewStore()
	rules, subject := read(t, s, "S S S (S S) S (S K)")
	lines := strings.Split(prove(t, halt.NewProver(rules, s), subject, halt.NormalForm, 100_000), "\n")
	tried := 0
	for i, line := range lines {
		if !strings.HasPrefix(line, "values") || strings.HasSuffix(line, ":") || i%4 != 0 {
			continue
		}
		tried++
		damaged := slices.Clone(lines)
		damaged[i] = regexp.MustCompile(`: [^,]*,?`).ReplaceAllString(line, ":")
		if check.Verify(strings.Join(damaged, "\n")) == nil {
			t.Errorf("%q passes for %q", damaged[i], line)
		}
	}
	if tried < 10 {
		t.Errorf("only %d lines were tried", tried)
	}
}

func TestFindingCertificates(t *testing.T) {
	s := term.NewStore()
	rules, subject := read(t, s, "W W W")
	text := prove(t, halt.NewProver(rules, s), subject, halt.HeadForm, 1000)
	found := check.Find(strings.ReplaceAll("a result\n"+text+"# error: diverges\n"+text+"claim no normal form\n", "\n", "\r\n"))
	if len(found) != 3 || check.Verify(found[0]) != nil || check.Verify(found[1]) != nil || check.Verify(found[2]) == nil {
		t.Errorf("%q", found)
	}
}

func TestTheCheckerImportsOnlyTheStandardLibrary(t *testing.T) {
	pkg, err := build.ImportDir("check", 0)
	if err != nil || len(pkg.Imports) == 0 {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.HasPrefix(path, "skiff") || strings.Contains(path, ".") {
			t.Errorf("it imports %s", path)
		}
	}
}

func TestTheMeterStopsASearch(t *testing.T) {
	s := term.NewStore()
	rules, subject := read(t, s, "9 9 9 I a")
	p := halt.NewProver(rules, s)
	meter := limit.Set{Memory: 1 << 20}.Meter(t.Context(), p.Bytes)
	if _, err := p.Prove(subject, halt.NormalForm, 1<<30, meter); !errors.As(err, new(*limit.Error)) || p.Bytes() > 4<<20 {
		t.Errorf("with %d bytes: %v", p.Bytes(), err)
	}
}

func BenchmarkProve(b *testing.B) {
	for _, text := range []string{"S I I (S I I)", "S S S (S S) S (S K)", "9 9 9 I a"} {
		b.Run(text, func(b *testing.B) {
			s := term.NewStore()
			rules, subject := read(b, s, text)
			p := halt.NewProver(rules, s)
			for b.Loop() {
				if _, err := p.Prove(subject, halt.NormalForm, 100_000, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, n := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := term.NewStore()
			subject := termtest.Random(s, rand.New(rand.NewPCG(1, 2)), n, term.S)
			p := halt.NewProver(rewrite.NewEnv(), s)
			for b.Loop() {
				p.Decide(subject)
			}
		})
	}
}
