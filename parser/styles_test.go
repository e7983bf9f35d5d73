package parser_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
)

// A tree is a variable, a lambda (name and arg) or an application (fun and arg).
type tree struct {
	name     string
	fun, arg *tree
}

func (t *tree) isLambda() bool { return t.fun == nil && t.arg != nil }

var (
	shortNames = strings.Fields("a b c d e f g h k m n p q r s t u v w x y z")
	longNames  = strings.Fields(`acc rest top yes no xs ys qs ps fn fs num list head tail val key next prev cont body env arg
		step zero succ pair left right item elem lhs rhs fst snd on ok id it go res cur base x y z f g n p s`)
)

// randomLambda returns a term with size variables, over the bound names and the free ones.
func randomLambda(r *rand.Rand, size int, names, bound, free []string) *tree {
	switch {
	case len(bound) == 0 && (size == 1 || r.IntN(4) > 0) || r.IntN(4) == 0:
		name := names[r.IntN(len(names))]
		if !slices.Contains(bound, name) {
			return &tree{name: name, arg: randomLambda(r, size, names, append(slices.Clip(bound), name), free)}
		}
		return randomLambda(r, size, names, bound, free)
	case size > 1:
		k := 1 + r.IntN(size-1)
		return &tree{fun: randomLambda(r, k, names, bound, free), arg: randomLambda(r, size-k, names, bound, free)}
	case len(free) > 0 && r.IntN(5) == 0:
		return &tree{name: free[r.IntN(len(free))]}
	}
	return &tree{name: bound[r.IntN(len(bound))]}
}

func (t *tree) build(s *term.Store, bound []string) term.Term {
	variable := term.Symbol{Name: t.name, Home: term.Bound}
	switch {
	case t.isLambda():
		return s.Lambda(s.Intern(variable), t.arg.build(s, append(slices.Clip(bound), t.name)))
	case t.fun != nil:
		return s.Apply(t.fun.build(s, bound), t.arg.build(s, bound))
	case slices.Contains(bound, t.name):
		return s.Intern(variable)
	}
	return s.Intern(term.Symbol{Name: t.name})
}

// A style is one way in which people write lambdas.
type style struct {
	sign, between, dot string // between is what parts two variables of one binder
	space              string
	bracketed          bool // every application and lambda has parentheses
	lettersOnly        bool
}

var styles = map[string]style{
	`\x. \y. x y`:            {sign: `\`, between: `. \`, dot: ". ", space: " "},
	`λx.λy.x y`:              {sign: "λ", between: ".λ", dot: ".", space: " "},
	`\x y. x y`:              {sign: `\`, between: " ", dot: ". ", space: " "},
	`\x y -> x y`:            {sign: `\`, between: " ", dot: " -> ", space: " "},
	`\x -> \y -> x y`:        {sign: `\`, between: ` -> \`, dot: " -> ", space: " "},
	`\x\y.x y`:               {sign: `\`, between: `\`, dot: ".", space: " "},
	`(λx. (λy. (x y)))`:      {sign: "λ", dot: ". ", space: " ", bracketed: true},
	`\lambda x\,y.\,x\,y`:    {sign: `\lambda `, between: `\,`, dot: `.\,`, space: `\,`},
	`[x,y].x y`:              {sign: "[", between: ",", dot: "].", space: " "},
	`λx.λy.xy`:               {sign: "λ", between: ".λ", dot: ".", lettersOnly: true},
	`λxy.xy`:                 {sign: "λ", dot: ".", lettersOnly: true},
	`λxy. xy`:                {sign: "λ", dot: ". ", lettersOnly: true},
	`λxy. x y`:               {sign: "λ", dot: ". ", space: " ", lettersOnly: true},
	`λ*x.λ*y.xy`:             {sign: "λ*", between: ".λ*", dot: ".", lettersOnly: true},
	`\lambda x.\lambda y.xy`: {sign: `\lambda `, between: `.\lambda `, dot: ".", lettersOnly: true},
}

func (st style) print(t *tree, parentheses bool) string {
	var text string
	switch {
	case t.isLambda():
		text = st.sign + t.name
		for ; t.arg.isLambda() && !st.bracketed; t = t.arg {
			text += st.between + t.arg.name
		}
		text += st.dot + st.print(t.arg, false)
	case t.fun != nil:
		text = st.print(t.fun, t.fun.isLambda()) + st.space + st.print(t.arg, true)
	default:
		return t.name
	}
	if parentheses || st.bracketed {
		return "(" + text + ")"
	}
	return text
}

// tally reads random terms in a style, and returns the share that is refused.
func tally(t *testing.T, st style, names, free []string) float64 {
	const terms = 600
	r, p, refused := rand.New(rand.NewPCG(9, 10)), newParser(), 0
	for range terms {
		p.Store.Reset()
		tree := randomLambda(r, 2+r.IntN(10), names, nil, free)
		text, want := st.print(tree, false), tree.build(p.Store, nil)
		if r.IntN(2) == 0 {
			text, want = "("+text+") S K", p.Store.ApplyAll(want, term.S, term.K)
		}
		got, err := parse(t, p, text, parser.Plain)
		if err != nil {
			refused++
		} else if got.Term != want {
			t.Errorf("%s is misread as %s", text, got)
		}
	}
	return float64(refused) / terms
}

func TestStylesAreNeverMisread(t *testing.T) {
	var refused, runs float64
	for example, st := range styles {
		for kind, names := range map[string][]string{"short": shortNames, "long": longNames} {
			if kind == "long" && st.lettersOnly {
				continue
			}
			free := []string{"a", "b", "c"}
			if kind == "long" {
				free = []string{"a", "b", "cons", "nil", "foo", "add"}
			}
			closed, open := tally(t, st, names, nil), tally(t, st, names, free)
			t.Logf("%-24s %-5s refused: %.1f%% of closed terms, %.1f%% of open ones", example, kind, 100*closed, 100*open)
			refused, runs = refused+closed+open, runs+2
		}
	}
	t.Logf("refused in all: %.1f%%", 100*refused/runs)
	if refused/runs >= 0.03 {
		t.Error("too many terms are refused")
	}
}
