package optimize

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
)

// A table holds rules, which are written as in the language.
type table map[term.Symbol]term.Rule

func (tb table) Version() uint64 { return 0 }

func (tb table) Rule(sym term.Symbol) (term.Rule, bool) {
	r, ok := tb[sym]
	return r, ok
}

const letterText = "S x y z = x z (y z); K x y = x; I x = x; B x y z = x (y z); C x y z = x z y; W x y = x y y"

func newTable(tb testing.TB, text string) table {
	s, rules := term.NewStore(), table{}
	for line := range strings.SplitSeq(text, ";") {
		left, right, _ := strings.Cut(line, "=")
		name, params := s.Spine(parse(tb, s, left), nil)
		rules[s.Symbol(name)] = term.Rule{Arity: len(params), Body: s.Freeze(parse(tb, s, right), params...)}
	}
	return rules
}

func parse(tb testing.TB, s *term.Store, text string) term.Term {
	tb.Helper()
	p := parser.Parser{Store: s, Names: parser.Words}
	st, err := p.ParseText(tb.Context(), text)
	if err != nil {
		tb.Fatal(err)
	}
	return st.Term
}

// A model reduces by name, with closures and no sharing.
type model struct {
	store *term.Store
	rules term.Rules
	fuel  int
}

// A closure is a term with the values of its variables.
type closure struct {
	t   term.Term
	env *binding
}

type binding struct {
	variable term.Term
	value    closure
	outer    *binding
}

// behaviour describes what t does to inert symbols, to a few levels. It fails
// if that takes too many steps.
func behaviour(s *term.Store, rules term.Rules, t term.Term, fuel int) (string, bool) {
	m := model{s, rules, fuel}
	text := m.describe(closure{t: t}, 0)
	return text, m.fuel > 0
}

func (m *model) describe(c closure, depth int) string {
	const supplied = 16
	var args []closure // the first on top
	for i := range supplied {
		args = append(args, closure{t: m.store.Intern(term.Symbol{Name: fmt.Sprint(depth, "_", i), Home: term.Fresh})})
	}
	head, args := m.head(c, args)
	text := m.store.String(head) + "/" + strconv.Itoa(len(args))
	for i := 0; i < min(3, len(args)) && depth < 3 && m.fuel > 0; i++ {
		text += "(" + m.describe(args[len(args)-1-i], depth+1) + ")"
	}
	return text
}

// head reduces until the head is inert. To run short of arguments is to fail.
func (m *model) head(c closure, args []closure) (term.Term, []closure) {
	s := m.store
	for ; m.fuel > 0; m.fuel-- {
		if !s.IsSymbol(c.t) {
			v, body, isLambda := s.AsLambda(c.t)
			switch {
			case !isLambda:
				fun, arg := s.Parts(c.t)
				args, c.t = append(args, closure{arg, c.env}), fun
			case len(args) == 0:
				m.fuel = 0
			default:
				c, args = closure{body, &binding{v, args[len(args)-1], c.env}}, args[:len(args)-1]
			}
			continue
		}
		for c.env != nil && c.env.variable != c.t {
			c.env = c.env.outer
		}
		if c.env != nil {
			c = c.env.value
			continue
		}
		meaning := m.meaning(s.Symbol(c.t))
		if meaning == term.None {
			break
		}
		c.t = meaning
	}
	return c.t, args
}

// meaning returns a symbol's rule as a lambda term, or None.
func (m *model) meaning(sym term.Symbol) term.Term {
	s := m.store
	variable := func(i int) term.Term { return s.Intern(term.Symbol{Name: "p" + strconv.Itoa(i), Home: term.Bound}) }
	if n, ok := sym.Numeral(); ok {
		body := variable(1)
		for range n {
			body = s.Apply(variable(0), body)
		}
		return s.Lambda(variable(0), s.Lambda(variable(1), body))
	}
	r, ok := m.rules.Rule(sym)
	if !ok {
		return term.None
	}
	params := make([]term.Term, r.Arity)
	for i := range params {
		params[i] = variable(i)
	}
	t := s.Thaw(r.Body, params...)
	for i := r.Arity - 1; i >= 0; i-- {
		t = s.Lambda(params[i], t)
	}
	return t
}
