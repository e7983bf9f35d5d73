package parser_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"skiff/parser"
	"skiff/term"
)

// readings checks how each text is read, or how its error starts after the file's name.
func readings(t *testing.T, from parser.Notation, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		got, want := show(t, newParser("succ", "n"), c[0], from), c[1]
		message, failed := strings.CutPrefix(got, "f:")
		if failed && !strings.HasPrefix(message, want) || !failed && got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", c[0], got, want)
		}
	}
}

func TestLongBinders(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		// By the binder's own body.
		{`\acc. a acc`, `λ"acc". a acc`},
		{`\xs. f x xs`, `λ"xs". f x xs`},
		{`\fn. fn a`, `λfn. fn a`},
		{`\num. n num`, `λ"num". n num`},
		{`\xy. x`, `λx y. x`},
		{`\pt. t p`, `λp t. t p`},
		{`λfx. f (fx)`, `λf x. f (f x)`},
		{`λx.λyz.xz(yz)`, `λx y z. x z (y z)`},
		{`λxy.xyz`, `λx y. x y z`},
		{`(\acc x. acc) (λxy.x)`, `(λacc x. acc) (λx y. x)`},
		// By the rest of the statement.
		{`\p. \qs. p`, `λp qs. p`},
		{`(λp. (λqs. p))`, `λp qs. p`},
		{`(\x y. x) (\no. a)`, `(λx y. x) (λ"no". a)`},
		{`(λxy.x) (λkt.a)`, `(λx y. x) (λk t. a)`},
		{`λx.xx(λkt.x)`, `λx. x x (λk t. x)`},
		{`\no. a == \x y. x`, `λ"no". a == λx y. x`},
		{`λxy.xy(xy) == \a b. a`, `λx y. x y (x y) == λa b. a`},
		{`f acc = \no. acc`, `f acc = λ"no". acc`},
		{`\xs -> xs`, `λ"xs". xs`},
		{`\go -> go`, `λ"go". go`},
		// By its spelling.
		{`λxy.z`, `λx y. z`},
		{`\rest. a`, `λrest. a`},
		{`\num. num`, `λ"num". num`},
		{`\succ. succ`, `λsucc. succ`},
		// By nothing.
		{`\no. a`, `1:2: this may bind one variable or 2: write \"no". or \n o.`},
		{`\xs. xs`, `1:2: this may bind one variable or 2`},
		{`\rest. e`, `1:2: this may bind one variable or 4`},
		{`\tail. a`, `1:2: this may bind one variable or 4`},
		{`\xs. xs x`, `1:2: this may bind one variable or 2`},
		{`\p. \qs. q`, `1:6: this may bind one variable or 2`},
		{`λf.λxy.f`, `1:5: this may bind one variable or 2`},
		{`let xy = a in λxy.xy`, `1:16: this may bind one variable or 2`},
		{`λx.λxf.x`, `1:5: this may bind one variable or 2`},
		{`\ab -> ab`, `1:2: this may bind one variable or 2`},
		{`λself. self (λcar. self acc)`, `1:15: this may bind one variable or 3`},
		{`λvoice.ecoiv`, `1:2: this may bind one variable or 5`},
		{`\p q. (\head. add) p`, `1:9: this may bind one variable or 4`},
	})
}

func TestWordsThatHoldVariables(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`(λx.xyx) a`, `(λx. x y x) a`},
		{`(\x. xy) a`, `(λx. x y) a`},
		{`(λx.x(yz)) a`, `(λx. x (y z)) a`},
		{`\x. f (xy)`, `λx. f (x y)`},
		{`\x. cons x xs`, `λx. cons x xs`},
		{`\a b. add a b`, `λa b. add a b`},
		{`\t. true`, `λt. true`},
		{`f x = xy`, `f x = x y`},
		{`\x. xy z`, `1:5: this may be the name "xy" or the term x y`},
		{`f x = gx x`, `1:7: this may be the name "gx"`},
		{`\x s. cons x xs`, `1:14: this may be the name "xs"`},
		{`\a d. add a d`, `1:7: this may be the name "add"`},
		{`λt.true`, `1:4: this may be the name "true"`},
		{`\i. id`, `1:5: this may be the name "id"`},
		{`\c t f. If c t f`, `1:9: this may be the name "If" or the term I f`},
		{`λs.λu.λc.s(succ)`, `1:12: this may be the name "succ" or the term s u c c`},
		{`\s u c. succ s (succ)`, `1:17: this may be the name "succ"`},
		{`\s u c. succ s`, `λs u c. "succ" s`},
		{`\b -> baz`, `1:7: this may be the name "baz"`},
		{`\a c. f acc`, `1:9: this may be the name "acc"`},
		{`\num x. num (\y. xb)`, `1:18: this may be the name "xb"`},
	})
}

func TestFreeWordsInLambdas(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`(λx.zy) a`, `(λx. z y) a`},
		{`\x. yz`, `λx. y z`},
		{`\k -> baz`, `λk. "baz"`},
		{`\cont. cont (\ok. aux)`, `λcont. cont (λ"ok". "aux")`},
		{`\x. ff`, `1:5: this may be the name "ff"`},
		{`λx.fac`, `1:4: this may be the name "fac"`},
		{`λp top.cb`, `1:8: this may be the name "cb"`},
	})
}

func TestSubscriptsThatRunTogether(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`λx_1.λx_2.x_2 x_1`, `λx_1 x_2. x_2 x_1`},
		{`\x. left_arm x`, `λx. left_arm x`},
		{`\"x_1x_2". a`, `λ"x_1x_2". a`},
		{`λx_1x_2.x_1`, `1:2: this may be the name "x_1x_2" or several variables`},
		{`\lambda x_ix_j.x_i`, `1:9: this may be the name "x_ix_j"`},
		{`λf.λx_1.fx_1`, `1:9: this may be the name "fx_1"`},
	})
}

func TestLaTeXAddsNoSpaces(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`\mathbf{K}xy`, `K x y`},
		{`(\lambda x.\mathbf{K}x)ab`, `(λx. K x) a b`},
		{`(\lambda x_1x_{2}y.x_2x_1)ab`, `(λx1 x2 y. x2 x1) a b`},
		{`\lambda fx_1y.f\left(yx_1\right)`, `λf x1 y. f (y x1)`},
		{`\[ {\displaystyle \mathsf{S}\,x_{1}} \]`, `S x1`},
		{`\lambda f.f\,x_{n}`, `1:14: skiff does not read this LaTeX: x_{`},
		{`(\lambda{x}.x)`, `1:9: unexpected`},
	})
}

func TestSpellingsOfLambdas(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`\u\v.u`, `λu v. u`},
		{`λ*x.λ*y.yx`, `λx y. y x`},
		{`\x,y. y`, `λx y. y`},
		{`[x][y] x`, `λx y. x`},
		{`f [x].x`, `f (λx. x)`},
		{`S ([x, y] y) K`, `S (λx y. y) K`},
		{`$\lambda x_1\,x_{12}.\;\left(x_1\ x_{12}\right)~a$`, `λx1 x12. x1 x12 a`},
		{`\mathbf{SK}\,\mathit{ab} \to \mathsf{I}`, `S K ab → I`},
		{`\lambda x. \alpha`, `1:12: skiff does not read this LaTeX: \alpha`},
		{`\x y\z. z`, `1:5: a lambda is its variables, a dot and its body`},
		{`\x]. x`, `1:3: unexpected "]": a lambda is`},
		{`f = \ -> x`, `1:7: a lambda is`},
		{`[x y`, `1:5: "[" starts a lambda`},
	})
}

func TestLet(t *testing.T) {
	const y = `(λf. (λx. x x) (λx. f (x x)))`
	readings(t, parser.Plain, [][2]string{
		{`let x = a in x x`, `(λx. x x) a`},
		{`f (let x = a in x) x`, `f ((λx. x) a) x`},
		{`let g x y = y; h = g in h`, `(λg. (λh. h) g) (λx y. y)`},
		{"let u = a\n    v = u\nin v", `(λu. (λv. v) u) a`},
		{`let u = let v = a in v; in u`, `(λu. u) ((λv. v) a)`},
		{`let u = \u. u in u`, `(λu. u) (λu. u)`},
		{`let g = K g in g`, `(λg. g) (` + y + ` (λg. K g))`},
		{`let rec g = K g in g`, `(λg. g) (` + y + ` (λg. K g))`},
		{"let rec\n  g = K g\nin g", `(λg. g) (` + y + ` (λg. K g))`},
		{`let 2 = a in 2`, `(λ"2". 2) a`},
		{`let rec = a in rec`, `(λ"rec". rec) a`},
		{`let g = \xs. K xs in g`, `(λg. g) (λxs. K xs)`},
		{`let g x = let y = x in y`, `g x = (λy. y) x`},
		{`def g x = x`, `g x = x`},
		{`def = K`, `"def" = K`},
		{`\x. let rec x = K x in x`, `λx. (λx. x) (` + y + ` (λx. K x))`},
		{`\x. let x = K x in x`, `1:9: the value of this x may use itself or the x that it hides`},
		{`let x = a; x = K x in x`, `1:12: the value of this x may use itself`},
		{`let val x = a in x`, `1:5: this may define x or val`},
		{`let val = a in val`, `(λ"val". val) a`},
		{`let u = v; v = a in u`, `1:9: this let binds v only further on`},
		{`f (let x = a) b`, `1:4: this let has no "in"`},
		{`f let x = a`, `1:3: this let has no "in"`},
		{`let x = (a in x)`, `1:9: this "(" is never closed`},
		{`let x = in x`, `1:9: a term is missing here`},
		{`let x = a in`, `1:13: the let's body is missing here`},
		{`x = a in x`, `1:7: this "in" follows no let`},
		{"let f x\n  = x", `1:8: a definition has its = on the line of its name`},
	})
}

func TestLetsNestToAnyDepth(t *testing.T) {
	const depth = 100_000
	for _, text := range []string{
		strings.Repeat("let x = a in ", depth) + "x",
		strings.Repeat("let x = ", depth) + "a" + strings.Repeat(" in x", depth),
		"let " + strings.Repeat("x = a; ", depth) + "in x",
	} {
		p := newParser()
		st, err := parse(t, p, text, parser.Plain)
		if err != nil || p.Store.Size(st.Term) != 3*depth+1 {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func TestLam(t *testing.T) {
	readings(t, parser.Lam, [][2]string{
		{`\f\x f x`, `λf x. f x`},
		{`\x y\z.z`, `λx. y (λz. z)`},
		{`\xy z. xy`, `λxy z. xy`},
		{`\0\1 1 --0`, `λ"0" "1". 1`},
		{"let\nid = \\x x;\n\n-- two\n2\n= id\nin\n2\nid", `(λid. (λ"2". 2 id) id) (λx. x)`},
		{"id = \\x.x\ntwice = \\f\\x.\nf (f x)", `twice = λf x. f (f x)`},
		{"a (* b\n  ", `1:2: a comment starts with "(*" after this`},
		{"id = \\x.x\nid\nid", `id id`},
	})
	for file, want := range map[string]string{"a/fac.lam": "fac", "thue-morse.LAM": "thue_morse", "3.lam": "_3", "fac.ski": ""} {
		from, _ := parser.NotationOf(file)
		src, _ := parser.NewScanner(file, strings.NewReader(`\x.x`), from, 0).Next()
		st, err := newParser().Parse(context.Background(), src.Loaded())
		if err != nil || st.Name != want {
			t.Errorf("%s defines %q (%v), want %q", file, st.Name, err, want)
		}
	}
}

func TestOtherLanguagesAreNamed(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`((lambda (u) (u u)) a)`, `1:3: this looks like a lambda in Lisp`},
		{`(λ (u) u)`, `1:2: this looks like a lambda in Lisp`},
		{`(define (f x) x)`, `1:2: this looks like a definition in Lisp`},
		{`lambda u, v: u(v)`, `1:1: this looks like a lambda in Python`},
		{`def f(x): return x`, `1:1: this looks like a definition in Python`},
		{`(u => u)(a)`, `1:4: this looks like a lambda in JavaScript`},
		{`const k = (u, v) => u`, `1:18: this looks like a lambda in JavaScript`},
		{`function(u) { return u }`, `1:1: this looks like a function in JavaScript`},
		{`fun u -> u u`, `1:1: this looks like a lambda in ML`},
		{`(fn u => u) a`, `1:2: this looks like a lambda in ML`},
		{`λλ2 1`, `1:1: this looks like De Bruijn`},
		{`λ.λ.1 0`, `1:1: this looks like De Bruijn`},
		{`(λ1) a`, `1:2: this looks like De Bruijn`},
		{`(lambda x. x) a`, `1:2: a lambda is written`},
		{`\x => x`, `1:4: this looks like a lambda with another arrow`},
		{`(𝜆x.x) a`, `1:2: this looks like a lambda with another letter`},
		{`\p -> if p then a else b`, `1:12: skiff has no if`},
		{`f x = y where y = x`, `1:9: this looks like Haskell's where`},
		{`f = \x -> case x of y -> y`, `1:11: this looks like Haskell's case`},
		{`Function[x, x][a]`, `1:1: this looks like a function in the Wolfram Language`},
		{`(#[#] &)[a]`, `1:1: this looks like a function in the Wolfram Language`},
		{`In[1]:= s[k][k]`, `1:1: this looks like the label of a cell`},
		{`val dup = \u. u u`, `1:1: this may define dup or val`},
		{`fun f x = x`, `1:1: this may define f or fun`},
		{`def dup S I I`, `1:1: a definition is written`},
		{`g y where f = K`, `1:5: skiff has no where`},
		{`f (x = y)`, `1:6: "=" cannot stand inside a term`},
		{`const x y = x`, `const x y = x`},
		{`f lambda`, `f "lambda"`},
	})
}

func TestWolframAsPasted(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`k[s][k] == s`, `K S K == S`},
		{`s k == s[k]`, `S K == S K`},
		{"``skk == i", `S K K == I`},
		{`CombinatorB x`, `B x`},
		{`Application[k, a, Application[i, b]]`, `K a (I b)`},
		{`k \[Application] f[a] \[Application] (i \[Application] b)`, `K (f a) (I b)`},
		{`t[x_][s_] :> s[x] (* swap *)`, `t x s = s x`},
		{`k[x_][_] -> x`, `K x __ = x`},
		{`SKK == s[k]`, `1:1: beside Wolfram notation, this may be the name "SKK"`},
		{`t[x] := x`, `1:1: a rule in Wolfram notation has a blank`},
		{`f[x_]`, `1:3: the blank x_ belongs on the left`},
		{`k[a] // f`, `1:6: skiff does not read Wolfram's //`},
		{`a //. b`, `1:3: skiff does not read Wolfram's //`},
		{`(k[a]]`, `1:6: a term in Wolfram notation holds only`},
	})
}

func TestChains(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`a == b == c`, `a == b == c`},
		{"  S K K x\n= K x (K x)  # by S\n▷ x\n-> x\n→* x", `S K K x == K x (K x) → x → x → x`},
		{"S K K x = K x (K x)\n  = x", `S K K x == K x (K x) == x`},
		{"SKKx\n= x", `S K K x == x`},
		{"f x\n= x x\n= y", `f x == x x == y`},
		{`\x → x → I`, `λx. x → I`},
		{"f x\n= x x", `2:1: this may be a definition or a check: write f x = x x on one line, or f x == x x`},
		{`T x y → y x`, `1:7: an arrow claims a reduction, and T has no rule`},
		{`a = b = c`, `1:7: a definition has only one =`},
		{"a ==\n  b\n→", `3:2: a term is missing here`},
	})
	st, _ := parse(t, newParser(), "a == b\n  → c", parser.Plain)
	if e := st.Errorf(st.Links[1].Offset, ""); e.Line != 2 || e.Column != 3 {
		t.Errorf("the second link is at %v", e)
	}
}

// An allEqual scope finds any two terms equal.
type allEqual struct{ scope }

func (allEqual) Equal(context.Context, *term.Store, term.Term, term.Term) bool { return true }

func TestWordsOfCombinatorsKeepTheirMeaning(t *testing.T) {
	readings(t, parser.Plain, [][2]string{
		{`KI = K I`, `KI = K I`},
		{`"SK" = K`, `"SK" = K`},
		{`SK = K`, `1:1: SK already means S K`},
		{`KI x y = y`, `1:1: KI already means K I`},
	})
	p := parser.Parser{Scope: allEqual{newScope()}}
	if _, err := p.ParseText(context.Background(), "KI x y = y"); err != nil {
		t.Error(err)
	}
}

func TestParseNeedsNothing(t *testing.T) {
	for text, want := range map[string]string{
		"# two\nS(KS)K 2\n": "S (K S) K 2", `T x = \y. y x`: "T x = λy. y x",
		"": "text:1:1: a term is missing here", "a; b": "text:1:4: only one statement can be read here",
		":use std": "text:1:1: a command cannot be read here",
	} {
		st, err := parser.Parse(text)
		got := st.String()
		if e, ok := errors.AsType[*parser.Error](err); ok {
			got = e.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
