package parser_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"skiff/parser"
	"skiff/term/termtest"
)

// exercise reads text. Each statement must give an error that is fit to
// print, or else read back when it is written.
func exercise(t *testing.T, text string, from parser.Notation, names parser.Names) {
	p := newParser("succ", "KI", "or")
	p.Names, p.Limits.Input = names, 1000
	for sc := parser.NewScanner("f", strings.NewReader(text), from, 2000); ; {
		src, err := sc.Next()
		if err != nil {
			return
		}
		st, err := p.Parse(context.Background(), src)
		if err != nil {
			e, ok := errors.AsType[*parser.Error](err)
			if !ok || e.Line < src.Line || strings.ContainsFunc(e.Message+strings.Replace(e.Excerpt(), "\n", "", 1), unicode.IsControl) {
				t.Fatalf("%q", err)
			}
		} else if st.Kind != parser.Blank && st.Kind != parser.Command {
			if len(st.Links) == 1 {
				st.Links[0].Kind = parser.Equals // on one line, f x → y is refused if f has no rule
			}
			readsBack(t, p, st, parser.Lambda)
			if !st.Lambdas {
				readsBack(t, p, st, parser.Tight)
				readsBack(t, p, st, parser.Wolfram)
			}
		}
	}
}

func FuzzLanguage(f *testing.F) {
	for i, row := range termtest.Cases(f, "read") {
		f.Add(row[0], uint8(i))
	}
	f.Add("f \"x\" = (@R^2 birds@F # a\r\n  \\acc -> acc); :a \"b\" -- c\n# error: d", uint8(0))
	for _, row := range termtest.Cases(f, "lambdas") {
		f.Add(row[1], uint8(0))
	}
	f.Add("a b\n= c\n→ \\lambda x_1.\\mathit{ab}\\left(x_1\\right)", uint8(0))
	f.Fuzz(func(t *testing.T, text string, names uint8) { exercise(t, text, parser.Plain, parser.Names(names%4)) })
}

func FuzzNotations(f *testing.F) {
	for from, text := range map[parser.Notation]string{
		parser.Wolfram: "s[k][CombinatorI[x]]", parser.Unlambda: "``s # a\nki", parser.Iota: "*i*ι\ni\n011",
		parser.Jot: "11111110001110011100\n10", parser.BCL: "11010\n000", parser.LazyK: "S(`k*ii)()11100",
		parser.Lam: "let 2 = \\f\\x f (f x);\nin 2 --a", parser.BLC: "0001\n1010", parser.BLC8: "\x0c",
	} {
		f.Add(text, uint8(from))
	}
	f.Fuzz(func(t *testing.T, text string, from uint8) {
		exercise(t, text, parser.Notation(from)%parser.LaTeX, parser.Auto)
	})
}

// Random bytes seldom spell a let or a rule, so this strings together whole tokens.
func TestRandomTokens(t *testing.T) {
	tokens := strings.Split(`x|y|x|y|xy|xs|acc|no|rest|K|SK|s|k|2|_|x_|"xy"|@K|R|^2| | | | | | |(|)|(|)|[|]|,|;|.|.|\|\|λ|λx.|λxy.|\xs. |[x]|`+
		`let |let x = |rec | in | in |def |lambda|val |=| = |==|:=|:>|→|->|▷|\lambda |\,|\left|{|}|\mathit{xs}|_1|$|(*|*)|#|//|--|`+
		"\n|\n  |\n= |`|Application[|\\[Application]|CombinatorS|é|\xce", "|")
	r := rand.New(rand.NewPCG(11, 12))
	for range 10_000 {
		text := ""
		for range 1 + r.IntN(10) {
			text += tokens[r.IntN(len(tokens))]
		}
		from := []parser.Notation{parser.Plain, parser.Plain, parser.Plain, parser.Lam, parser.Wolfram}[r.IntN(5)]
		exercise(t, text, from, parser.Names(r.IntN(4)*r.IntN(2)))
	}
}
