package course

import (
	"fmt"
	"strings"
	"testing"

	"skiff/term/limit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func limits() limit.Set { return limit.Set{Steps: 10_000, Input: 1e6, Output: 1e6, Memory: 1 << 28} }

func sheetOf(t *testing.T, text string) *Sheet {
	t.Helper()
	sheet, err := ReadSheet(t.Context(), "sheet", strings.NewReader(text), limits())
	must(t, err)
	return sheet
}

func answersOf(t *testing.T, sheet *Sheet, text string) *Answers {
	t.Helper()
	answers := sheet.NewAnswers()
	must(t, answers.Read(t.Context(), "answers", strings.NewReader(text), limits()))
	return answers
}

// lastMark returns the verdict on the sheet's last exercise, and its reason.
func lastMark(t *testing.T, sheetText, answersText string) string {
	t.Helper()
	sheet := sheetOf(t, sheetText)
	answers, marker := answersOf(t, sheet, answersText), sheet.NewMarker()
	var mark Mark
	for _, ex := range sheet.Exercises {
		mark = marker.Mark(t.Context(), ex, answers, limits())
	}
	if mark.Reason == nil {
		return string(mark.Verdict)
	}
	return string(mark.Verdict) + ": " + mark.Reason.Error()
}

func TestMark(t *testing.T) {
	const (
		warbler = ":exercise w\nw x y == x y y"
		not     = "true x y = x\nfalse x y = y\n:exercise not --basis C,K,true,false\nnot true == false\nnot false == true"
		built   = ":exercise i\ni x == x\n:exercise m --basis S,i --max-size 3\nm x == x x"
		tested  = ":exercise i\ni x == x\n:exercise k\nk x y == i x"
	)
	for _, c := range [][3]string{
		{warbler, "w = S S (S K)", "pass"},
		{warbler, "w = SS(SK)  # tight", "pass"},
		{warbler, "w = @S S (S K)", "pass"},
		{warbler, "w = S S drop\ndrop = S K", "pass"},
		{warbler, "w = K\nw = S S (S K)", "pass"},
		{warbler, "I = S K K\nw = S S (K I)", "pass"},
		{warbler, warbler + "\nw = S S (S K)\nS I I (S I I)\n:quit", "pass"},
		{warbler, "oops = (K\nw = S S (S K)", "pass"},
		{warbler, "", "unanswered: w is not defined"},
		{warbler, "w x y == x y y", "unanswered"},
		{warbler, "W = S S (S K)", "unanswered"},
		{warbler, "w = S S (S K", "fail: answers:1:9"},
		{warbler, "def w = S S (S K", "fail: answers:1:13"},
		{warbler, "w = S S (S K) == W", "fail: answers:1:15"},
		{warbler, "\nw = W\n  = S S (S K)", "unanswered: w is not defined: line 2 starts a derivation"},
		{warbler, "w = S S (S K)\nw x y = S x (S K x) y\n  = x y y", "pass"},
		{":exercise i\ni\n  → S K K\n  → S K K", "i = S K S", "fail: link 1 of i → S K K → S K K does not hold: the left does not reduce"},
		{warbler, "w = S", "fail: w x y == x y y does not hold"},
		{warbler, "w = S (S K K) (S K K) (S (S K K) (S K K))", "fail: w x y == x y y is unknown"},

		// A rule, a lambda, or a name outside the basis.
		{warbler, "w x y = x y y", "fail: w is a rule"},
		{warbler, "w = S S h\nh x y = y", "fail: h is a rule"},
		{warbler, `w = \x y. x y y`, "fail: w holds a lambda"},
		{warbler, "w = S S h\nh = λx y. y", "fail: h holds a lambda"},
		{warbler, "w = W", "fail: w uses W, which is not in the basis S,K"},
		{warbler, "w = @W", "fail: w uses @W"},
		{warbler, "w = birds@warbler", "fail: w uses birds@warbler"},
		{warbler, "w = S S 0", "fail: w uses"},
		{warbler, "w = K (K (x y y))", "fail: w uses x"},
		{warbler, "w = K (S S (S K)) W", "fail: w uses W"},
		{warbler, "w = K (S S (S K)) w", "fail: w is defined by way of itself"},
		{warbler, "w = a\na = b\nb = a", "fail: a is defined by way of itself"},
		{":exercise W\nW x y == x y y", "W f x = f x x", "fail: W is a rule"},
		{":exercise W\nW x y == x y y", "W = W", "fail: W is defined by way of itself"},
		{":exercise W\nW x y == x y y", "W = @W", "fail: W uses @W"},
		{":exercise W\nW x y == x y y", "", "unanswered"},
		{":exercise W\nW x y == x y y", "W = SS(SK)", "pass"},

		// Redefining what the sheet uses.
		{warbler, "K x y = x y y\nw = K", "fail: w x y == x y y does not hold"},
		{warbler, "K = W\nw = K", "fail: w x y == x y y does not hold"},
		{warbler, "x = K K\ny = K\nw = K (K K)", "fail"},
		{not, "not = C", "pass"},
		{not, "false = true\nnot = K true", "fail: not true == false does not hold"},
		{not, "true = K\nfalse = K\nnot = K K", "fail"},

		// A command.
		{warbler, ":use birds\nw = warbler", "fail: w uses warbler"},
		{warbler, ":load model.ski", "unanswered"},
		{warbler, ":exercise w --basis W\nw = W", "fail: w uses W"},
		{warbler, ":set names lower\nw = s s (s k)", "fail: w uses s"},

		// A model answer is no help, and does not stand in for the student's.
		{":exercise w\nw = W\nw x y == x y y", "", "unanswered"},
		{":exercise w\nw = W\nw x y == x y y", "w = K", "fail"},
		{":exercise w\nw = W\nsquare f = w f\nsquare x y == x y y", "w = K", "fail"},
		{":exercise W\nsquare f = W f\nsquare x y == x y y", "W = K", "fail"},
		{"square f = w f\n:exercise w\nsquare x y == x y y", "w = SS(SK)", "pass"},
		{":exercise w\nw = W\nw x y == x y y\n:exercise v\nv == w", "w = K\nv = K", "fail"},

		// The sheet's later lines leave an exercise as it was.
		{":use birds\nf = R\n:exercise r --basis B,T\nr == f\nf = K", "r = B B T", "pass"},

		// Earlier answers.
		{built, "i = S K K\nm = S i i", "pass"},
		{built, "i x = x\nm = S i i", "fail: i is a rule"},
		{built, "i = S S\nm = S i i", "fail: m has 5 symbols, and 3 is the most"},
		{tested, "i = S K K\nk = K", "pass"},
		{tested, "i = K S\nk = K (K S)", "fail: its checks build on i"},

		{":exercise f --basis R,a,b,c --flat\nf == a (b c)", "f = R b a c", "pass"},
		{":exercise f --basis R,a,b,c --flat\nf == a (b c)", "f = a g\ng = b c", "fail: f needs parentheses"},
		{":exercise w --max-size 4\nw == W", "h = S K K\nw = S S (K h)", "fail: w has 6 symbols"},
	} {
		if got := lastMark(t, c[0], c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("sheet %q, answers %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestHugeAnswers(t *testing.T) {
	var doubling, chain strings.Builder
	for i := range 200 {
		fmt.Fprintf(&doubling, "h%d = h%d h%[2]d\n", i+1, i)
	}
	for i := range 20_000 {
		fmt.Fprintf(&chain, "h%d = h%d\n", i+1, i)
	}
	const sheet = ":exercise k\nk x y == x"
	if got := lastMark(t, sheet, doubling.String()+"h0 = K\nk = h200"); !strings.HasPrefix(got, "fail: k is over the limit") {
		t.Error(got)
	}
	if got := lastMark(t, sheet, chain.String()+"h0 = K\nk = h20000"); got != "pass" {
		t.Error(got)
	}
}

func TestFaultySheets(t *testing.T) {
	for _, c := range [][2]string{
		{"S K K", "sheet is no sheet"},
		{":exercise", "sheet:1:1: this should read"},
		{":exercise w --size 3", "this should read"},
		{":exercise w --max-size 0", "no answer has 0 symbols"},
		{":exercise w\nw x → \\y. x y y", "sheet:2:5: an answer takes no beta steps"},
		{":exercise (w", "no name that an answer could define"},
		{":exercise w\n:exercise v\nv == K", "sheet:1:1: no check follows that depends on w"},
		{":exercise w\nW x y == x y y", "no check follows"},
		{":exercise w\nw == K\n:exercise w\nw == S", "sheet:3:1: there is an exercise w already"},
		{":exercise K\nK x y == x", "the basis of K holds K itself"},
		{":exercise w --basis S,v\nv = w\nw == W", "the basis of w holds w itself"},
		{":exercise w --basis (S\nw == W", "--basis needs letters"},
		{":exercise w\nw == (W", "sheet:2:6"},
		{":exercise w\nw == W\n:excercise v", "sheet:3:1: a sheet has to stand alone"},
		{":use bird", "no library"},
		{":exercise w\nv = W\nw == v\nv = K\nw == v", "sheet:5:1: v has changed its meaning"},
	} {
		_, err := ReadSheet(t.Context(), "sheet", strings.NewReader(c[0]), limits())
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestComments(t *testing.T) {
	sheet := sheetOf(t, `# Week 1

:exercise w --basis S, K  # The warbler.
# It copies.
#
#     w x y
# Hint: Start
#   with S.
# HINT 2: Go on.
w == W

# hint: Late.

// Part two
:exercise b
b == B`)
	w, b := sheet.Exercises[0], sheet.Exercises[1]
	got := fmt.Sprintf("%q %q %q %q %q", w.Intro, w.Text, w.Hints, b.Intro, b.Text)
	want := `["Week 1"] ["The warbler." "It copies." "" "    w x y"] ["Start with S." "Go on." "Late."] ["Part two"] []`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
