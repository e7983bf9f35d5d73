package rewrite_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"skiff/rewrite"
	"skiff/term"
)

func TestLoad(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"main.ski":          ":use birds\n:load \"lib/my pairs.ski\"  # a comment\nlate = \\x y. y x\nSSS(SS)SS\nT == K\n:trace K\n:undef spare\n:quit\nnever = K",
		"lib/my pairs.ski":  ":set abstraction turner\n:set steps 3\nswap = \\x y. y x\n:set names=lower\n:load ../lib/spare.ski",
		"lib/spare.ski":     `"spare" = S; "id" = s k k`,
		"twice.lam":         "let id = \\x.x\nin \\fn\\arg. fn (fn (id arg))",
		"loop.ski":          "\n:load loop.ski",
		"missing.ski":       ":load nothing.ski",
		"bad.ski":           ":load lib/bad.ski",
		"lib/bad.ski":       "a = K\nb = (",
		"wrong-library.ski": ":use bird",
		"short.ski":         ":us std\n:se names lower\n:lo lib/spare.ski\n:und id\n:q\nnever = K",
		"absolute.ski":      ":load /main.ski",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	d := newDesk(t, "")
	if err := d.Load(t.Context(), files, "main.ski"); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(d.Used(), d.Defined(), " ", d.meaning("swap"), "; ", d.meaning("late"), "; ", d.meaning("id"))
	if want := "[birds] [swap id late] swap = @C @I; late = @S (@K (@S @I)) @K; id = @S @K @K"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if err := d.Load(t.Context(), files, "twice.lam"); err != nil {
		t.Fatal(err)
	}
	d.agree(d.term("twice"), d.term("2"))
	short := rewrite.NewEnv()
	err := short.Load(t.Context(), files, "short.ski")
	if got := fmt.Sprint(short.Used(), short.Defined(), err); got != "[std] [spare] <nil>" {
		t.Errorf("with shortened commands, got %s", got)
	}
	for name, want := range map[string]string{
		"loop.ski":          "loop.ski:2: loop.ski loads itself",
		"missing.ski":       "missing.ski:1: open nothing.ski: file does not exist",
		"absolute.ski":      "absolute.ski:1: /main.ski is outside",
		"bad.ski":           "lib/bad.ski:2:5: ",
		"wrong-library.ski": `wrong-library.ski:1: no library "bird"`,
	} {
		if err := rewrite.NewEnv().Load(t.Context(), files, name); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestReadThenEval(t *testing.T) {
	for text, want := range map[string]string{
		"T x y = y x":            "there is no term to reduce",
		`(\x. x) a`:              "a",
		":use birds\nT a b":      "b a",
		"a; b":                   "text:1:4: only definitions, and then one term, can be read here",
		"a == b":                 "text:1:1: only definitions, and then one term, can be read here",
		":load somewhere.ski\nK": "text:1:1: only definitions, and then one term, can be read here",
	} {
		s, env := term.NewStore(), rewrite.NewEnv()
		var result rewrite.Result
		start, err := env.Read(t.Context(), s, text)
		if err == nil {
			result, err = rewrite.NewReducer(env, s).Eval(t.Context(), start)
		}
		if err == nil {
			err = fmt.Errorf("%s", s.String(result.Term))
		}
		if got, _, _ := strings.Cut(err.Error(), "\n"); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
