package parser_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"skiff/parser"
	"skiff/term"
)

// The model is the plain recursive grammar, for words of one piece.
type (
	modelStatement struct {
		Left  []string    `parser:"( (?= Word+ '=') @Word+ '=' )?"`
		Term  *modelTerm  `parser:"@@"`
		Links []modelTerm `parser:"( '==' @@ )*"`
	}
	modelTerm struct {
		Atoms []modelAtom `parser:"@@+"`
	}
	modelAtom struct {
		Word      string     `parser:"  @Word"`
		Group     *modelTerm `parser:"| '(' @@ ')'"`
		Variables []string   `parser:"| 'λ' ( (?= Word 'λ') @Word | @Word+ '.' )"`
		Body      *modelTerm `parser:"  @@"`
	}
)

func (m *modelTerm) build(p *parser.Parser, bound []string, late bool) (t term.Term) {
	s := p.Store
	for _, atom := range m.Atoms {
		var arg term.Term
		switch sym, _ := p.Scope.Resolve(atom.Word); {
		case atom.Group != nil:
			arg = atom.Group.build(p, bound, late)
		case atom.Body != nil:
			arg = atom.Body.build(p, slices.Concat(bound, atom.Variables), late)
			for _, v := range slices.Backward(atom.Variables) {
				arg = s.Lambda(s.Intern(term.Symbol{Name: v, Home: term.Bound}), arg)
			}
		case slices.Contains(bound, atom.Word):
			arg = s.Intern(term.Symbol{Name: atom.Word, Home: term.Bound})
		case late:
			arg = s.Intern(term.Symbol{Name: atom.Word})
		default:
			arg = s.Intern(sym)
		}
		if t == term.None {
			t = arg
		} else {
			t = s.Apply(t, arg)
		}
	}
	return t
}

func TestAgainstRecursiveGrammar(t *testing.T) {
	model := participle.MustBuild[modelStatement](participle.UseLookahead(participle.MaxLookahead), participle.Elide("Space"),
		participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
			{Name: "Word", Pattern: `[a-zA-Z]\d*`}, {Name: "Sign", Pattern: `==|[=().λ]`}, {Name: "Space", Pattern: ` +`},
		})))
	tokens := strings.Fields("S K x y c12 x y ( ( ) ) (x y) λx. (λy λ . = ==")
	r, p, accepted := rand.New(rand.NewPCG(5, 6)), newParser(), 0
	sameSide := func(link parser.Link, side modelTerm) bool { return link.Term == side.build(p, nil, false) }
	for range 15_000 {
		text := ""
		for range 1 + r.IntN(8) {
			text += tokens[r.IntN(len(tokens))] + " "
		}
		p.Store.Reset()
		got, err := p.Parse(context.Background(), cut(t, text, parser.Plain)[0])
		want, modelErr := model.ParseString("", text)
		valid := modelErr == nil
		if valid && want.Left != nil {
			distinct := len(slices.Compact(slices.Sorted(slices.Values(want.Left)))) == len(want.Left)
			valid = want.Links == nil && distinct && !strings.ContainsAny(strings.Join(want.Left[1:], ""), "SK")
		}
		if valid != (err == nil) {
			t.Fatalf("%s: got %v, and the model %v", text, err, modelErr)
		}
		if !valid {
			continue
		}
		accepted++
		params := want.Left[min(1, len(want.Left)):]
		if got.Term != want.Term.build(p, params, want.Left != nil) || len(got.Params) != len(params) ||
			!slices.EqualFunc(got.Links, want.Links, sameSide) {
			t.Fatalf("%s: got %s", text, write(t, p, got, parser.Lambda))
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d statements were valid", accepted)
	}
}
