package parser

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// phrasesFrom lists the ways from s to a term, with "…" if more follows that term.
func phrasesFrom(s *state, before string) (all []string) {
	for _, next := range s.next() {
		switch {
		case next.kind != termToken:
			all = append(all, phrasesFrom(next, before+tokenTable[next.kind].name+" ")...)
		case next.complete:
			all = append(all, before+"Term")
		default:
			all = append(all, before+"Term …")
		}
	}
	return all
}

// The states come from where participle says that a fault is, which is only its
// best guess. So this spells out all that they must allow.
func TestStatesHoldTheGrammar(t *testing.T) {
	afterAnyValue := []string{"Semicolon In Term", "Semicolon Head Define Term …", "In Term", "NewLine Head Define Term …"}
	afterSecond := afterValue().after(semicolonToken).after(headToken).after(defineToken).after(termToken)
	for s, want := range map[*state][]string{
		inTerm(): {
			"Lambda Variables Dot Term", "Lambda Variables To Term", "Lambda Name BeforeLambda Term", "Lambda Name InLamFile Term",
			"Open Variables Close Dot Term", "Open Variables Close To Term", "Open Variables Close Term",
			"Let Rec Head Define Term …", "Let Head Define Term …", "Letrec Rec Head Define Term …", "Letrec Head Define Term …",
		},
		afterValue(): afterAnyValue,
		afterSecond:  afterAnyValue,
		inBinding():  {"Head Define Term"},
	} {
		if got := phrasesFrom(s, ""); !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
	for _, first := range inTerm().next() {
		for _, spelling := range tokenTable[first.kind].spellings {
			if !opensPhrase[spelling[0]] {
				t.Errorf("opensPhrase lacks %s", spelling)
			}
		}
	}
}

// mayBreak marks where a generated statement may go on on an indented line.
const mayBreak = "¶"

// A generator writes random statements from the grammar and its tables alone.
type generator struct{ r *rand.Rand }

func (g generator) oneOf(all ...string) string { return all[g.r.IntN(len(all))] }

func (g generator) sign(kinds ...tokenKind) string {
	var all []string
	for _, row := range signs {
		if slices.Contains(kinds, row.kind) {
			all = append(all, row.spellings...)
		}
	}
	return g.oneOf(all...) + mayBreak
}

func (g generator) token(kind tokenKind, depth int) string {
	switch kind {
	case termToken:
		return g.term(depth - 1)
	case defineToken:
		return g.sign(kind)
	case variablesToken:
		return g.oneOf("x", "x y", "x, y")
	case headToken:
		return fmt.Sprintf("f%d", g.r.Int32()) + g.oneOf("", " x") // so that none hides another
	case newLineToken:
		return "\n "
	case dotToken, toToken, letToken, letrecToken, recToken, inToken:
		return g.oneOf(tokenTable[kind].spellings...) + mayBreak
	}
	return g.oneOf(tokenTable[kind].spellings...)
}

func (g generator) term(depth int) string {
	if depth == 0 {
		return g.oneOf("a", "a (b"+mayBreak+" c)")
	}
	var tokens []string
	for s := inTerm(); !s.complete; {
		next := s.next()[g.r.IntN(len(s.next()))]
		if next.kind != nameToken { // a binder with no dot needs more than itself
			tokens, s = append(tokens, g.token(next.kind, depth)), next
		}
	}
	text := strings.Join(tokens, " ")
	if text[0] == '[' { // which after a name would be Wolfram notation
		return "(" + text + ")"
	}
	return text
}

func (g generator) statement() (string, Kind) {
	term := g.term(g.r.IntN(3))
	switch g.r.IntN(3) {
	case 0:
		return g.oneOf("", "def ") + "h z " + g.sign(defineToken) + " " + term, Definition
	case 1:
		return "(K) " + g.sign(equalsToken, arrowToken) + " " + term, Check
	}
	return "K " + term, Term
}

// The cutter must end each statement of the grammar where it ends, and no sooner.
func TestCutterAgreesWithGrammar(t *testing.T) {
	g, p := generator{rand.New(rand.NewPCG(13, 14))}, new(Parser)
	for range 2000 {
		marked, kind := g.statement()
		text := ""
		for part := range strings.SplitSeq(marked, mayBreak) {
			if text != "" && g.r.IntN(3) == 0 {
				if !Incomplete(text) {
					t.Fatalf("%q is taken to be complete", text)
				}
				text += "\n "
			}
			text += part
		}
		sc := NewScanner("f", strings.NewReader(text+g.oneOf("\n", "; ")+"next\n"), Plain, 0)
		src, _ := sc.Next()
		next, _ := sc.Next()
		if !slices.Equal(strings.Fields(src.Text), strings.Fields(text)) || src.Kind != kind || next.Text != "next" {
			t.Fatalf("%q is cut into %q, of kind %d, and %q", text, src.Text, src.Kind, next.Text)
		}
		if _, err := p.Parse(t.Context(), src); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
	}
}
