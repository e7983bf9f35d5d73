package lambda_test

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"testing"

	"skiff/rewrite/lambda"
	"skiff/term"
	"skiff/term/limit"
)

// A model is a lambda term with names, for literal substitution.
type model struct {
	name     string // of a symbol, or of a lambda's variable
	body     *model
	fun, arg *model
}

func toModel(s *term.Store, t term.Term) *model {
	if v, body, ok := s.AsLambda(t); ok {
		return &model{name: s.Symbol(v).Name, body: toModel(s, body)}
	}
	if fun, arg := s.Parts(t); fun != term.None {
		return &model{fun: toModel(s, fun), arg: toModel(s, arg)}
	}
	return &model{name: s.Symbol(t).Name}
}

func (m *model) hasFree(name string) bool {
	switch {
	case m.body != nil:
		return m.name != name && m.body.hasFree(name)
	case m.fun != nil:
		return m.fun.hasFree(name) || m.arg.hasFree(name)
	}
	return m.name == name
}

// substitute is Curry's definition. No random term has a prime in it.
func (m *model) substitute(name string, value *model) *model {
	switch {
	case !m.hasFree(name):
		return m
	case m.fun != nil:
		return &model{fun: m.fun.substitute(name, value), arg: m.arg.substitute(name, value)}
	case m.body == nil:
		return value
	case value.hasFree(m.name):
		body := m.body.substitute(m.name, &model{name: m.name + "'"})
		return &model{name: m.name + "'", body: body.substitute(name, value)}
	}
	return &model{name: m.name, body: m.body.substitute(name, value)}
}

func (m *model) String() string {
	switch {
	case m.body != nil:
		return "(λ" + m.name + ". " + m.body.String() + ")"
	case m.fun != nil:
		return "(" + m.fun.String() + " " + m.arg.String() + ")"
	}
	return m.name
}

// randomTerm draws its variables from few names, so that they hide each other
// and occur unbound. Parts of it come from earlier, if that has any.
func randomTerm(s *term.Store, r *rand.Rand, size int, earlier ...term.Term) term.Term {
	v := lambda.Variable(s, []string{"x", "y", "z"}[r.IntN(3)])
	switch {
	case size == 1 && len(earlier) > 0 && r.IntN(2) == 0:
		return earlier[r.IntN(len(earlier))]
	case size == 1 && r.IntN(3) == 0:
		return []term.Term{term.S, term.K, term.I, s.Apply(term.S, term.K)}[r.IntN(4)]
	case size == 1:
		return v
	case r.IntN(3) == 0:
		return s.Lambda(v, randomTerm(s, r, size-1, earlier...))
	}
	k := 1 + r.IntN(size-1)
	return s.Apply(randomTerm(s, r, k, earlier...), randomTerm(s, r, size-k, earlier...))
}

func closedOver(s *term.Store, t term.Term) term.Term {
	return lambda.Over(s, []term.Term{lambda.Variable(s, "x"), lambda.Variable(s, "y"), lambda.Variable(s, "z")}, t)
}

func TestSubstituteAgreesWithTheModel(t *testing.T) {
	r, s, renamed := rand.New(rand.NewPCG(1, 1)), term.NewStore(), 0
	for range 5000 {
		s.Reset()
		x, body, arg := lambda.Variable(s, "x"), randomTerm(s, r, 1+r.IntN(16)), randomTerm(s, r, 1+r.IntN(5))
		got, err := lambda.Substitute(nil, s, body, x, arg)
		want := toModel(s, body).substitute("x", toModel(s, arg))
		if err != nil || toModel(s, got).String() != want.String() {
			t.Fatalf("%v with %v for x is %v, %v; want %v", toModel(s, body), toModel(s, arg), toModel(s, got), err, want)
		}
		if lambda.Unused(s, "y'", got) != lambda.Variable(s, "y'") {
			renamed++
		}
	}
	if renamed < 200 {
		t.Errorf("only %d terms needed a new name", renamed)
	}
}

func TestSubstituteAvoidsAFreeSymbolsName(t *testing.T) {
	s := term.NewStore()
	x, y := lambda.Variable(s, "x"), lambda.Variable(s, "y")
	got, _ := lambda.Substitute(nil, s, s.Lambda(y, s.Apply(x, y)), x, s.Intern(term.Symbol{Name: "y"}))
	if text := toModel(s, got).String(); text != "(λy'. (y y'))" {
		t.Errorf("got %s", text)
	}
}

var schemes = map[string]lambda.Scheme{
	"curry":  {},
	"eta":    {Eta: true},
	"turner": {Eta: true, B: term.B, C: term.C},
	"tromp":  {Eta: true, Tromp: true},
}

// byClauses compiles t one clause at a time, as a tree.
func byClauses(s *term.Store, clauses *lambda.Clauses, t term.Term) term.Term {
	if v, body, ok := s.AsLambda(t); ok {
		t = s.Lambda(v, byClauses(s, clauses, body))
	} else if fun, arg := s.Parts(t); fun != term.None {
		t = s.Apply(byClauses(s, clauses, fun), byClauses(s, clauses, arg))
	}
	if _, ok := clauses.Rule(t); !ok {
		return t
	}
	t, _ = clauses.Contract(nil, t)
	return byClauses(s, clauses, t)
}

func TestClausesEndWhereCompileDoes(t *testing.T) {
	r, s := rand.New(rand.NewPCG(2, 2)), term.NewStore()
	for range 1000 {
		s.Reset()
		start := closedOver(s, randomTerm(s, r, 1+r.IntN(10), randomTerm(s, r, 2)))
		for name, scheme := range schemes {
			want, _ := lambda.NewCompiler(s, nil).Compile(start, scheme)
			if got := byClauses(s, lambda.NewClauses(s, scheme), start); got != want {
				t.Fatalf("%s of %v: the clauses give %s, and Compile %s", name, toModel(s, start), s.String(got), s.String(want))
			}
		}
	}
}

// unshared gives each lambda of t, as a tree, a variable of its own.
// So equal parts of the result mean the same, wherever they are.
func unshared(s *term.Store, t term.Term, scope map[term.Term]term.Term) term.Term {
	if v, body, ok := s.AsLambda(t); ok {
		outer, own := scope[v], lambda.Variable(s, "v"+strconv.Itoa(s.Len()))
		scope[v] = own
		body = unshared(s, body, scope)
		scope[v] = outer
		return s.Lambda(own, body)
	}
	if fun, arg := s.Parts(t); fun != term.None {
		return s.Apply(unshared(s, fun, scope), unshared(s, arg, scope))
	}
	return cmp.Or(scope[t], t)
}

// huge returns a constant that makes any term too big to compile as a tree.
func huge(s *term.Store) term.Term {
	t := term.X
	for range 30 {
		t = s.Apply(t, t)
	}
	return t
}

// A shared part may be met again under other lambdas, or under none.
func TestCompileOfSharedParts(t *testing.T) {
	r, s := rand.New(rand.NewPCG(3, 3)), term.NewStore()
	for range 150 {
		s.Reset()
		big := randomTerm(s, r, 64)
		bigger := randomTerm(s, r, 6, big)
		start := randomTerm(s, r, 6, big, bigger, randomTerm(s, r, 6, bigger))
		for name, scheme := range schemes {
			got, _ := lambda.NewCompiler(s, nil).Compile(s.Apply(start, huge(s)), scheme)
			want, _ := lambda.NewCompiler(s, nil).Compile(unshared(s, start, map[term.Term]term.Term{}), scheme)
			if got != s.Apply(want, huge(s)) {
				t.Fatalf("%s compiles %v differently from its tree", name, toModel(s, start))
			}
		}
	}
}

func TestCompileIsLinearInTheGraph(t *testing.T) {
	s := term.NewStore()
	x, y := lambda.Variable(s, "x"), lambda.Variable(s, "y")
	open, shut := s.Apply(x, y), term.X
	for range 1000 {
		open = s.Apply(open, open)
		shut = s.Lambda(x, s.ApplyAll(x, shut, shut))
	}
	for name, scheme := range schemes {
		for _, start := range []term.Term{s.Lambda(x, s.Lambda(y, open)), shut} {
			got, err := lambda.NewCompiler(s, nil).Compile(start, scheme)
			if err != nil || lambda.In(s, got) || s.CountNodes(got) > 20_000 {
				t.Errorf("%s: %d nodes, %v", name, s.CountNodes(got), err)
			}
		}
	}
}

func TestRecursiveSharesParts(t *testing.T) {
	s := term.NewStore()
	names, values := make([]term.Term, 2000), make([]term.Term, 2000)
	for i, shared := 0, term.X; i < len(names); i++ {
		names[i] = s.Intern(term.Symbol{Name: strconv.Itoa(i)})
		shared = s.Apply(shared, names[i])
		values[i] = shared
	}
	polls := 0
	meter := limit.Set{Watch: func(uint64, int64) error { polls++; return nil }}.Meter(t.Context(), nil)
	solutions := s.ApplyAll(term.X, lambda.Recursive(s, s.Y(), names, values)...)
	if _, err := lambda.NewCompiler(s, meter).Compile(solutions, schemes["turner"]); err != nil || polls > 200 {
		t.Errorf("%d polls, %v", polls, err)
	}
}

func TestSchemeWithEveryCombinator(t *testing.T) {
	s := term.NewStore()
	named := func(name string) term.Term { return s.Intern(term.Symbol{Name: name}) }
	scheme := lambda.Scheme{
		Eta: true, B: term.B, C: term.C, W: term.W, M: named("M"), T: named("T"), V: named("V"), KI: named("KI"),
		BStar: named("B*"), CPrime: named("C'"), SPrime: named("S'"),
	}
	x, y, z, f, g := lambda.Variable(s, "x"), lambda.Variable(s, "y"), lambda.Variable(s, "z"), named("f"), named("g")
	for want, start := range map[string]term.Term{
		"M":        s.Lambda(x, s.Apply(x, x)),
		"W f":      s.Lambda(x, s.ApplyAll(f, x, x)),
		"KI":       s.Lambda(x, s.Lambda(y, y)),
		"T":        s.Lambda(x, s.Lambda(y, s.Apply(y, x))),
		"V":        closedOver(s, s.ApplyAll(z, x, y)),
		"B* f g f": s.Lambda(x, s.Apply(f, s.Apply(g, s.Apply(f, x)))),
		"C' f g f": s.Lambda(x, s.ApplyAll(f, s.Apply(g, x), f)),
		"S' f g f": s.Lambda(x, s.ApplyAll(f, s.Apply(g, x), s.Apply(f, x))),
	} {
		if got, err := lambda.NewCompiler(s, nil).Compile(start, scheme); err != nil || s.String(got) != want {
			t.Errorf("%v: got %s, %v; want %s", toModel(s, start), s.String(got), err, want)
		}
	}
}
