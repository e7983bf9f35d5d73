package flatten_test

import (
	"slices"
	"strconv"
	"strings"

	"skiff/flatten"
	"skiff/term"
)

// A tree is a term outside the store, for the model: a symbol if fun is nil.
type tree struct {
	fun, arg *tree
	sym      term.Term
}

func treeOf(s *term.Store, t term.Term) *tree {
	return term.Fold(s, t,
		func(c term.Term) *tree { return &tree{sym: c} },
		func(_ term.Term, fun, arg *tree) *tree { return apply(fun, arg) })
}

func apply(fun *tree, args ...*tree) *tree {
	for _, arg := range args {
		fun = &tree{fun: fun, arg: arg}
	}
	return fun
}

func (t *tree) symbol() bool   { return t.fun == nil }
func (t *tree) endsFlat() bool { return !t.symbol() && t.arg.symbol() }

// literal is the five rules, word for word.
func literal(t *tree) *tree {
	switch {
	case t.symbol():
		return t
	case t.arg.symbol():
		if fun := literal(t.fun); fun != t.fun {
			return apply(fun, t.arg)
		}
		return t
	case t.fun.symbol() && t.arg.endsFlat():
		return literal(apply(&tree{sym: term.R}, t.arg.fun, t.fun, t.arg.arg))
	case t.fun.endsFlat() && t.arg.endsFlat():
		return literal(apply(&tree{sym: term.F}, t.fun.fun, t.arg.fun, t.fun.arg, t.arg.arg))
	}
	return literal(apply(literal(t.fun), literal(t.arg)))
}

// model returns the symbols of the flat form of t, by the literal rules.
func model(s *term.Store, t term.Term) []term.Term {
	var row []term.Term
	flat := literal(treeOf(s, t))
	for ; !flat.symbol(); flat = flat.fun {
		row = append(row, flat.arg.sym)
	}
	row = append(row, flat.sym)
	slices.Reverse(row)
	return row
}

// distinct returns t with a new symbol at each leaf.
func distinct(s *term.Store, t term.Term) term.Term {
	leaves := 0
	var rename func(term.Term) term.Term
	rename = func(t term.Term) term.Term {
		if fun, arg := s.Parts(t); fun != term.None {
			return s.Apply(rename(fun), rename(arg))
		}
		leaves++
		return s.Intern(term.Symbol{Name: "c" + strconv.Itoa(leaves)})
	}
	return rename(t)
}

// read builds a spaced term, in which R, F and X are the built-in ones.
func read(s *term.Store, text string) term.Term {
	stack := []term.Term{term.None}
	for word := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text)) {
		t := s.Intern(term.Symbol{Name: word})
		switch word {
		case "(":
			stack = append(stack, term.None)
			continue
		case ")":
			t, stack = stack[len(stack)-1], stack[:len(stack)-1]
		case "R", "F", "X":
			t = s.Intern(term.Symbol{Name: word, Home: term.Builtin})
		}
		if top := stack[len(stack)-1]; top != term.None {
			t = s.Apply(top, t)
		}
		stack[len(stack)-1] = t
	}
	return stack[0]
}

func runsText(s *term.Store, t term.Term) string {
	var words []string
	for sym, count := range flatten.Runs(nil, s, t) {
		word := s.String(sym)
		if !count.Is(1) {
			word += "^" + count.String()
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// nest returns n copies of the text before, round the symbol z, each closed by
// the text after.
func nest(s *term.Store, before, after string, n int) term.Term {
	return read(s, strings.Repeat(before, n)+"z"+strings.Repeat(after, n))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
