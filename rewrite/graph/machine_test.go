package graph

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"skiff/term"
	"skiff/term/limit"
	"skiff/term/termtest"
)

// tiny returns a machine whose collector fires all the time.
func tiny(rules term.Rules) *Machine {
	m := New(rules)
	m.nursery = 0
	return m
}

func eval(ctx context.Context, m *Machine, s *term.Store, t term.Term, lim limit.Set) (term.Term, error) {
	if m.nursery == 0 {
		m.heap.release()
		m.spare.release()
		m.spine.release()
	}
	m.Start(s, lim.Meter(ctx, m.Bytes))
	if err := m.Push(t); err != nil {
		return term.None, err
	}
	if err := m.Normalize(); err != nil {
		return term.None, err
	}
	return m.Read()
}

func isLimit(err error, kind limit.Kind) bool {
	e, ok := errors.AsType[*limit.Error](err)
	return ok && e.Kind == kind
}

// agree holds machines to the model's normal form and steps, and to a step
// limit on either side of those.
func agree(t *testing.T, s *term.Store, rules term.Rules, input term.Term, machines ...*Machine) {
	const most = 300
	want, steps := modelEval(s, rules, input, most)
	for _, m := range machines {
		if want == term.None {
			if _, err := eval(t.Context(), m, s, input, limit.Set{Steps: most}); err != ErrBlackHole && err != ErrCyclic && (!isLimit(err, limit.Steps) || m.Steps() != most) {
				t.Fatalf("%s: %v after %d steps, but the model finds no normal form", s.Brief(input), err, m.Steps())
			}
			continue
		}
		if got, err := eval(t.Context(), m, s, input, limit.Set{Steps: steps}); got != want || m.Steps() != steps {
			t.Fatalf("%s: term %d in %d steps (%v), want %s in %d", s.Brief(input), got, m.Steps(), err, s.Brief(want), steps)
		}
		if steps > 1 {
			if _, err := eval(t.Context(), m, s, input, limit.Set{Steps: steps - 1}); !isLimit(err, limit.Steps) || m.Steps() != steps-1 {
				t.Fatalf("%s: a limit of %d gave %v after %d steps", s.Brief(input), steps-1, err, m.Steps())
			}
		}
	}
}

func TestEverySmallTerm(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins)
	roomy, cramped := New(rules), tiny(rules)
	for n := 1; n <= 8; n++ {
		for _, input := range termtest.All(s, n, term.S, term.K) {
			agree(t, s, rules, input, roomy, cramped)
		}
	}
}

// birds has a rule of each native shape but Y's, some twice, and every kind of template.
const birds = `T x y = y x; thrush x y = y x; M x = x x; V a b f = f a b; false x y = y; true x y = x; id x = x
	S' k f g x = k (f x) (g x); B* k f g x = k (f (g x)); C' k f g x = k (f x) g; starling x y z = x z (y z)
	bt x y z = y x z; robin x y z = y z x; finch x y z = z y x; next x y z = z x
	q1 x y z = x (z y); q2 x y z = y (z x); q3 x y z = z (x y); q4 x y z = z (y x); long f x = x f (f x x) x (f x)
	third x y z = z; const x = K; twice f x = f (f x); both f x = f (x a) (x a); wide a b c d e = e (d c) (b a) 2
	two = S B I; alias = two; slow = I I K; atom = a; ones = V a ones; even = V a odd; odd = V b even
	hole = I hole; again x = x (again a);`

func TestRandomTerms(t *testing.T) {
	s, rules, r := term.NewStore(), newTable(builtins+birds), rand.New(rand.NewPCG(1, 1))
	roomy, cramped := New(rules), tiny(rules)
	for i := range 20000 {
		s.Reset()
		head, basis := s.Spine(parse(s, `S S S K K I B C W R F X a b 0 1 2 3 17 40 T thrush M V false true id S' B* C'
			bt robin finch next q1 q2 q3 q4 long starling third const twice both wide two alias slow atom ones even hole again`), nil)
		r.Shuffle(len(basis), func(i, j int) { basis[i], basis[j] = basis[j], basis[i] })
		agree(t, s, rules, termtest.Random(s, r, 1+i%30, append(basis[:2+r.IntN(12)], head)...), roomy, cramped)
	}
}

func TestTextbookTerms(t *testing.T) {
	s, m := term.NewStore(), New(newTable(builtins+birds))
	for _, c := range []struct {
		input, want string
		steps       uint64
	}{
		{"S K K x", "x", 2},
		{"S (S (S S)) S S S", "", 10},
		{"K I (S I I (S I I))", "I", 1},
		{"f (true a) (starling a b) (thrush a) (T a) (K a)", "f (true a) (starling a b) (thrush a) (T a) (K a)", 0},
		{"f slow slow", "f K K", 3}, // slow unfolds once
		{"f 3 (1000000000000000000 g)", "f 3 (1000000000000000000 g)", 0},
		{"1000000000000000000 (K a) b", "a", 2},
		{"100000 I a", "a", 100001},
		{"K a hole", "a", 1},
	} {
		got, err := eval(t.Context(), m, s, parse(s, c.input), limit.Set{})
		if err != nil || c.want != "" && got != parse(s, c.want) || m.Steps() != c.steps {
			t.Errorf("%s: %s in %d steps (%v), want %s in %d", c.input, s.Brief(got), m.Steps(), err, c.want, c.steps)
		}
	}
}

func TestEveryShapeIsNative(t *testing.T) {
	rules, found := newTable(builtins+birds+"Y f = f (Y f)"), map[ref]bool{}
	s, m := term.NewStore(), New(rules)
	for sym, rule := range rules.rules {
		op := opcodeFor(sym, rule)
		if op == 0 {
			continue
		}
		found[op] = true
		call := s.Intern(sym)
		for args := range rule.Arity + 1 {
			m.Start(s, limit.Set{}.Meter(t.Context(), m.Bytes))
			if err := m.Push(call); err != nil {
				t.Fatal(err)
			}
			spine, steps := must(m.Head()), uint64(args/rule.Arity)
			if m.Steps() != steps || spine.Partial != (args < rule.Arity) {
				t.Errorf("%s: %d steps to %+v, want %d", s.Brief(call), m.Steps(), spine, steps)
			}
			call = s.Apply(call, term.X)
		}
	}
	for op := opS; op < firstCell; op++ {
		if !found[op] {
			t.Errorf("no rule has the shape %s", shapes[op])
		}
	}
}

func TestSelectingFromAPairTakesTwoSteps(t *testing.T) {
	s := term.NewStore()
	m := New(newTable(builtins + "pair x y f = f x y; swapped x y f = f y x; second x y = y"))
	for text, want := range map[string]string{"pair a b K": "a", "pair a b second": "b", "swapped a b K": "b", "swapped a b second": "a"} {
		if got, err := eval(t.Context(), m, s, parse(s, text), limit.Set{Steps: 2}); got != parse(s, want) || m.Steps() != 2 {
			t.Errorf("%s: %s in %d steps (%v), want %s in 2", text, s.Brief(got), m.Steps(), err, want)
		}
		if _, err := eval(t.Context(), m, s, parse(s, text), limit.Set{Steps: 1}); !isLimit(err, limit.Steps) {
			t.Errorf("%s in one step: %v, want the limit", text, err)
		}
	}
}

func TestRulesComeFromTheTable(t *testing.T) {
	s, rules := term.NewStore(), newTable("R f g x = g (f x)")
	m := New(rules)
	for _, c := range []struct{ define, want string }{
		{"", "K (S a) b"},
		{"K x y = y", "b"},
		{"K x y = x; S x = x x", "a a"},
	} {
		rules.define(c.define)
		if got, err := eval(t.Context(), m, s, parse(s, "R S K a b"), limit.Set{}); got != parse(s, c.want) {
			t.Errorf("after %q: %s (%v), want %s", c.define, s.Brief(got), err, c.want)
		}
	}
}

const loops = `Y f = f (Y f); self = self; spine = spine a; ping = I pong; pong = K ping b; knotted = M knotted;`

func TestDivergence(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins+birds+loops)
	for input, want := range map[string]error{
		"self": ErrBlackHole, "hole": ErrBlackHole, "spine": ErrBlackHole, "ping": ErrBlackHole, "knotted": ErrBlackHole,
		"Y I": ErrBlackHole, "Y M": ErrBlackHole, "f a (g hole)": ErrBlackHole,
		"Y f": ErrCyclic, "Y K": ErrCyclic, "ones": ErrCyclic, "g even": ErrCyclic, "Y (B f (40 (T a) g))": ErrCyclic,
	} {
		for _, m := range []*Machine{New(rules), tiny(rules)} {
			_, err := eval(t.Context(), m, s, parse(s, input), limit.Set{Steps: 100})
			// The collector and Read cope with what is left, and it fails again.
			again := errors.Join(m.collectAll(), m.Normalize())
			if _, read := m.Read(); err != want || !errors.Is(again, want) || read != nil {
				t.Errorf("%s: %v, then %v and %v; want %v", input, err, again, read, want)
			}
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func started(t testing.TB, m *Machine, s *term.Store, terms ...term.Term) *Machine {
	m.Start(s, limit.Set{Steps: 1e4}.Meter(t.Context(), m.Bytes))
	for _, each := range terms {
		if err := m.Push(each); err != nil {
			t.Fatal(err)
		}
	}
	return m
}

func TestHead(t *testing.T) {
	s, m := term.NewStore(), New(newTable(builtins+birds+loops))
	for _, c := range []struct {
		input, want string
		partial     bool
	}{
		{"S f g (I x)", "f (I x) (g (I x))", false},
		{"I S (I a)", "S (I a)", true},
		{"I wide two", "wide two", true},
		{"I 5 f", "5 f", true},
		{"3 f x", "f (f (f x))", false},
		{"ones", "V a ones", true},
		{"even", "V a odd", true},
		{"K ones (I b)", "V a ones", true},
		{"Y f", "f (Y f)", false},
		{"Y (B f g)", "f (g (Y (B f g)))", false},
		{"atom", "a", false},
	} {
		spine := must(started(t, m, s, parse(s, c.input)).Head())
		head, args := s.Spine(parse(s, c.want), nil)
		if got := must(m.Read()); got != parse(s, c.want) || spine != (Spine{head, len(args), c.partial}) {
			t.Errorf("%s: %s, %+v; want %s", c.input, s.Brief(got), spine, c.want)
		}
	}
}

// unfold pops a graph, and returns the top of its normal form, which may be infinite.
func unfold(m *Machine, depth int) string {
	spine, err := m.Head()
	if err != nil || depth == 0 {
		m.Pop()
		return "?"
	}
	text := m.store.String(spine.Head)
	m.Split()
	for range spine.Args {
		text += " (" + unfold(m, depth-1) + ")"
	}
	return text
}

// A cyclic graph, however far it is reduced, reads as a term with the same unfolding.
func TestReadCycles(t *testing.T) {
	r, knots := rand.New(rand.NewPCG(2, 2)), 0
	for _, fix := range []string{"Y f = f (Y f)", "Y f = K (f (Y f)) f"} {
		s, rules := term.NewStore(), newTable(builtins+birds+fix+`
			x = W (S (B V f) g) (x (K I)) K; pair = (S (B V I) f) (pair (K I)); nest = Y (B Y (C f))`)
		m, fresh := tiny(rules), New(rules)
		_, basis := s.Spine(parse(s, "_ Y Y f g f g S B C K W ones even pair nest (pair K)"), nil)
		for range 1500 {
			input := termtest.Random(s, r, 1+r.IntN(6), basis...)
			started(t, m, s, input).Pick(0)
			want := unfold(m, 3)
			if m.Steps() > 1000 {
				continue
			}
			if _, err := m.read(nil, 1e6); err == ErrCyclic {
				knots++
			}
			read := must(m.Read())
			if got := unfold(started(t, fresh, s, read), 3); got != want {
				t.Fatalf("%s reads as %s, which unfolds to\n%s, not\n%s", s.Brief(input), s.Brief(read), got, want)
			}
		}
	}
	if knots < 500 {
		t.Errorf("only %d graphs were cyclic", knots)
	}
}

func TestOperandsShareWork(t *testing.T) {
	s := term.NewStore()
	m := started(t, tiny(newTable(builtins)), s, parse(s, "I (I a)"), parse(s, "b"), parse(s, "f"))
	m.Pick(2)
	m.Apply()
	m.Roll(1)
	m.Apply()
	if err := m.Normalize(); err != nil || must(m.Read()) != parse(s, "f a b") {
		t.Errorf("got %s (%v)", s.Brief(must(m.Read())), err)
	}
	if m.Pop(); m.Depth() != 1 || must(m.Read()) != parse(s, "a") || m.Steps() != 2 {
		t.Errorf("%d graphs, %s on top, after %d steps", m.Depth(), s.Brief(must(m.Read())), m.Steps())
	}
}

func TestBigTerms(t *testing.T) {
	m := New(newTable(builtins))
	for _, shape := range termtest.Shapes() {
		s := term.NewStore()
		want := termtest.Shape(s, shape, 1e6)
		if got, err := eval(t.Context(), m, s, s.ApplyAll(term.S, term.K, term.K, want), limit.Set{}); got != want {
			t.Errorf("%s: term %d (%v), want %d", shape, got, err, want)
		}
		if m.Start(s, limit.Set{}.Meter(t.Context(), m.Bytes)); m.Bytes()-s.Bytes() > 6*bigBlock {
			t.Errorf("%s: %d bytes are kept", shape, m.Bytes()-s.Bytes())
		}
	}
}

// The checks that a reduction makes are a measure of its work.
func TestSmallGraphForHugeTree(t *testing.T) {
	const n = 50000
	s, m := term.NewStore(), New(newTable(builtins))
	f, a := parse(s, "f"), parse(s, "a")
	doubled, prefix, input, want := a, f, f, f
	for range n {
		doubled, prefix = s.Apply(doubled, doubled), s.Apply(prefix, a)
	}
	for i := range uint64(n) {
		arg := s.Intern(term.Numeral(i))
		input, want = s.Apply(input, s.ApplyAll(term.I, prefix, arg)), s.Apply(want, s.Apply(prefix, arg))
	}
	for input, want := range map[term.Term]term.Term{input: want, s.ApplyAll(s.Intern(term.Numeral(n)), parse(s, "S I I"), a): doubled} {
		checks := 0
		got, err := eval(t.Context(), m, s, input, limit.Set{Watch: func(uint64, int64) error { checks++; return nil }})
		if got != want || checks > 400 {
			t.Errorf("term %d (%v) after %d checks, want %d", got, err, checks, want)
		}
		if spine := must(m.Head()); spine.Args != n {
			t.Errorf("the normal form has %d arguments", spine.Args)
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	const most = 24 << 20
	for _, input := range []string{"S S S (S S) S S", "1000000000000 f x", "1000000000000 (T a) f", "again (C again)", "grow a"} {
		s, m := term.NewStore(), New(newTable(builtins+birds+"grow x = grow (f x)"))
		asked := int64(0)
		_, err := eval(t.Context(), m, s, parse(s, input), limit.Set{Memory: most, Watch: func(_ uint64, bytes int64) error {
			if m.Bytes() > max(asked, s.Bytes())+1024 {
				t.Errorf("%s: holds %d bytes, and had asked for %d", input, m.Bytes(), asked)
			}
			asked = max(asked, bytes)
			return nil
		}})
		if !isLimit(err, limit.Memory) || m.Bytes() > most || asked < most/2 {
			t.Errorf("%s: %v with %d bytes, after asking for %d", input, err, m.Bytes(), asked)
		}
	}
}

func TestAddressLimit(t *testing.T) {
	m := started(t, New(newTable("")), term.NewStore(), term.S)
	if err := m.resize(int(m.free), maxCells+1, maxCells+1); !isLimit(err, limit.Memory) {
		t.Error(err)
	}
}

// Whichever poll stops the work, the machine can start again.
func TestCancellation(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins+birds)
	input := parse(s, "13 twice (S (K f) I) a")
	want, _ := modelEval(s, rules, input, 1e6)
	m, stop := tiny(rules), errors.New("stop")
	for at, polls := 1, 1; polls >= at-1; at++ {
		polls = 0
		got, err := eval(t.Context(), m, s, input, limit.Set{Watch: func(uint64, int64) error {
			polls++
			if polls >= at {
				return stop
			}
			return nil
		}})
		if err != stop && got != want {
			t.Fatalf("stopped at poll %d: term %d, %v", at, got, err)
		}
	}
}

func TestWorkGoesOnAfterAPause(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins+birds)
	input := parse(s, "I (I 13) twice (S (K f) I) a")
	want, steps := modelEval(s, rules, input, 1e6)
	m, pauses := started(t, tiny(rules), s, input), 0
	m.meter.Restart(t.Context(), limit.Set{}, nil)
	if _, err := m.HeadWithin(5); err != ErrPaused || m.Steps() != 5 {
		t.Errorf("%v after %d steps", err, m.Steps())
	}
	m.Yield = func() error { return ErrPaused }
	for m.Normalize() == ErrPaused {
		pauses++
	}
	if got := must(m.Read()); got != want || m.Steps() != steps || pauses < 2 {
		t.Errorf("term %d in %d steps and %d pauses, want %d in %d", got, m.Steps(), pauses, want, steps)
	}
}

func TestPushRefusesWhatItCannotReduce(t *testing.T) {
	s := term.NewStore()
	x := s.Intern(term.Symbol{Name: "x", Home: term.Bound})
	for input, want := range map[term.Term]error{term.None: term.ErrNone, s.Apply(s.Lambda(x, x), term.K): term.ErrLambda} {
		if err := started(t, New(newTable(builtins)), s).Push(input); err != want {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestCancelledCollection(t *testing.T) {
	s := term.NewStore()
	m := started(t, New(newTable(builtins)), s, parse(s, "I a"))
	for range 2 * workChunk {
		m.Pick(0)
	}
	ctx, cancel := context.WithCancel(t.Context())
	m.meter.Restart(ctx, limit.Set{}, nil)
	if err := m.collectAll(); err != nil {
		t.Fatal(err)
	}
	cancel()
	err := m.collectAll()
	m.Apply()
	if _, later := m.Read(); err != context.Canceled || later != err {
		t.Errorf("%v, then %v", err, later)
	}
	if got, err := eval(t.Context(), m, s, parse(s, "I a"), limit.Set{}); got != parse(s, "a") {
		t.Errorf("after Start: term %d, %v", got, err)
	}
}

// A name for an endless list keeps no item once the graph cannot reach the name.
func TestDefinitionsDoNotLeak(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins+birds+`stream x = V x (stream x); all = stream a
		skip more list = list (K more); start n = n skip (T K) all`)
	got, err := eval(t.Context(), New(rules), s, parse(s, "start 3000000"), limit.Set{Memory: 8 << 20})
	if got != parse(s, "a") {
		t.Errorf("term %d, %v", got, err)
	}
}

// A definition is worked out once, even if only a rule that has yet to fire can reach it.
func TestDefinitionsOutlastCollections(t *testing.T) {
	s, rules := term.NewStore(), newTable(builtins+birds+`dear = 30 I K; far x = near x; near x = dear x b`)
	agree(t, s, rules, parse(s, "dear (100 I far a) b"), tiny(rules))
}
