package engine

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"skiff/cmd/internal/session"
)

// A client stands for the page.
type client struct {
	t        *testing.T
	requests chan Request
	replies  chan Reply
	stop     context.CancelFunc
	states   map[Desk]session.State
	files    map[string][]byte
}

func start(t *testing.T) *client {
	ctx, stop := context.WithCancel(t.Context())
	c := &client{t, make(chan Request, 1), make(chan Reply), stop, map[Desk]session.State{}, map[string][]byte{}}
	go Serve(ctx, c.requests, func(reply Reply) {
		if _, err := json.Marshal(reply); err != nil {
			t.Error(err)
		}
		select {
		case c.replies <- reply:
		case <-ctx.Done():
		}
	})
	t.Cleanup(func() { close(c.requests) })
	return c
}

// successor stops c, and returns a new engine that has what c has been told.
func (c *client) successor() *client {
	c.stop()
	next := start(c.t)
	for desk, state := range c.states {
		next.states[desk] = state
		next.do(Request{Restore: &Restore{Desk: desk, State: state}})
	}
	for name, data := range c.files {
		next.files[name] = data
		next.do(Request{Put: name, Data: data})
	}
	return next
}

// until returns the replies up to one that satisfies last.
func (c *client) until(last func(Reply) bool) (replies []Reply) {
	for {
		var reply Reply
		select {
		case reply = <-c.replies:
		case <-time.After(2 * time.Minute):
			c.t.Fatalf("no more replies come after %q", outputOf(replies))
		}
		replies = append(replies, reply)
		if reply.State != nil {
			c.states[reply.State.Desk] = reply.State.State
		}
		if reply.Wrote != "" {
			c.files[reply.Wrote] = reply.Data
		}
		if last(reply) || reply.Done {
			return replies
		}
	}
}

func (c *client) do(r Request) []Reply {
	c.requests <- r
	return c.until(func(Reply) bool { return false })
}

func typed(text string) Request { return Request{Run: &Input{Desk: Notebook, Text: text}} }

func (c *client) run(text, want string) {
	c.t.Helper()
	if got := outputOf(c.do(typed(text))); !strings.Contains(got, want) || want == "" && got != "" {
		c.t.Errorf("%s gives %q, want %q", text, got, want)
	}
}

func outputOf(replies []Reply) string {
	var text strings.Builder
	for _, reply := range replies {
		for _, span := range reply.Output {
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

// last returns the last value that some field has in the replies.
func last[T any](t *testing.T, replies []Reply, field func(Reply) *T) T {
	t.Helper()
	for _, reply := range slices.Backward(replies) {
		if value := field(reply); value != nil {
			return *value
		}
	}
	t.Fatalf("no reply has it: %s", outputOf(replies))
	return *new(T)
}

func TestStylesBecomeSpans(t *testing.T) {
	var got []Span
	for _, reply := range start(t).do(typed(":trace f (I x)")) {
		got = append(got, reply.Output...)
	}
	if !slices.Contains(got, Span{"I x", "marked"}) || !slices.Contains(got, Span{"# 1 I", "faint"}) {
		t.Errorf("got %q", got)
	}
}

func TestAProgramsBytesStayText(t *testing.T) {
	var got []Reply
	s := &screen{send: func(r Reply) { got = append(got, r) }}
	for _, b := range []byte("λ\x1b[2J\xff\u202e") { // as a program writes, and with a flush within a character
		s.Write([]byte{b})
		s.flush()
	}
	if text, want := outputOf(got), `λ\x1b[2J`+"\uFFFD"+`\u202e`; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestOutputIsBounded(t *testing.T) {
	got := outputOf(start(t).do(typed(":terms 12")))
	if len(got) > maxShown+1000 || !strings.Contains(got, errScreenFull.Error()) {
		t.Errorf("%d bytes, which end in %q", len(got), got[len(got)-100:])
	}
}

func TestFaultsArePointedAt(t *testing.T) {
	c := start(t)
	for text, want := range map[string]int{"S K)": 3, "a\nλx. x)": 7, `"𝐒" )`: 5, ":size  a )": 9} {
		if got := last(t, c.do(typed(text)), func(r Reply) *int { return r.Point }); got != want {
			t.Errorf("the fault in %q is at %d, want %d", text, got, want)
		}
	}
	c.run(strings.Repeat("a ", maxPointed)+")", "^")
}

func TestStateCarriesOver(t *testing.T) {
	c := start(t)
	c.do(typed(":use birds\ntwice = \\f x. f (f x)\nswap x y = y x\n:set strategy inner\n:set max-input 9\n:set stats on\n:flatten a (b c)"))
	before := outputOf(c.do(typed(":defs\n:set")))
	c = c.successor()
	if after := outputOf(c.do(typed(":defs\n:set"))); after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
	c.run("_", "a (b c)  # 1 graph step")
	c.run("twice f a", "f (f a)")
}

func TestAVastResultIsLeftOutOfTheState(t *testing.T) {
	c := start(t)
	c.do(typed(":flatten --runs X (X X) (X (X (X (X (X X)))))"))
	c.successor().run("_", "there is none yet")
}

// Stop ends the engine without warning, so the page must already have what came before the long work.
func TestLongWorkFirstSendsTheState(t *testing.T) {
	for _, long := range []string{
		":set max-steps 0\n9 9 9 I x",
		":find v x y z w u = u w z y x",
	} {
		c := start(t)
		c.requests <- typed("mine = K\n:set names words\nmine a b\n" + long)
		c.until(func(r Reply) bool { return r.State != nil && r.State.State.Last != "" })
		c = c.successor()
		c.run("mine (_ _) SK", "a a\n")
		c.run(":set", "words")
	}
}

func TestDefinitionsThatWillNotLoadAreRescued(t *testing.T) {
	const kept = "good = K\nbad = (\n"
	c := start(t)
	c.states[Notebook] = session.State{Definitions: kept}
	c = c.successor()
	c.run("good a b c", "a c\n")
	if len(c.files) != 1 {
		t.Fatalf("the files are %q", c.files)
	}
	for _, data := range c.files {
		if string(data) != kept {
			t.Errorf("got %q", data)
		}
	}
}

func TestQuitLeavesTheSessionUsable(t *testing.T) {
	c := start(t)
	c.run("mine = K\n:quit", "close the page")
	c.run("mine a b\nmine c d", "a\nc")
}

func TestQuestions(t *testing.T) {
	c := start(t)
	asks := func(r Reply) bool { return r.Ask != nil }
	c.requests <- typed(":step S K K x")
	c.until(asks)
	c.requests <- Request{Answer: &Answer{}}
	if got := outputOf(c.until(asks)); !strings.HasPrefix(got, "K x (K x)") {
		t.Errorf("got %q", got)
	}
	c.do(Request{Answer: &Answer{End: true}})
	c.run(":size _", "symbols 4")
}

func TestCommandLines(t *testing.T) {
	c := start(t)
	c.do(Request{Put: "my terms.ski", Data: []byte("own = K\na (b c)\n")})
	c.run(`$ skiff flatten "my terms.ski" -o flat.ski`, "")
	if got := string(c.files["flat.ski"]); got != "own = K\nR b a c\n" {
		t.Errorf("got %q", got)
	}
	c.run(":defs", "nothing is defined")
	c.run("$ skiff flatten --shrnk flat.ski", "--shrink")
	c.run("$ skiff flatten --help", "--shrink")
	c.do(Request{Remove: "flat.ski"})
	c.run("$ skiff size flat.ski", "cannot read flat.ski")
}

func (c *client) frame(r Stepping) Frame {
	c.t.Helper()
	return last(c.t, c.do(Request{Step: &r}), func(r Reply) *Frame { return r.Frame })
}

// bracketed returns a frame's text, with each redex in square brackets.
func bracketed(f Frame) (text string) {
	for _, piece := range f.Pieces {
		switch {
		case piece.Open != nil:
			text += "["
		case piece.Close:
			text += "]"
		}
		text += piece.Text
	}
	return text
}

func TestStepping(t *testing.T) {
	outer := Move{Strategy: "outer"}
	c := start(t)
	for _, test := range []struct {
		text  string
		beta  bool
		moves []Move
		steps int
		want  string
	}{
		{"K (I a) (I b)", false, nil, 0, "[K ([I a]) ([I b])]"},
		{"K (I a) (I b)", false, []Move{{Redex: 2}}, 1, "[K ([I a]) b]"},
		{"K (I a) (I b)", false, []Move{{Redex: 2}, outer}, 2, "[I a]"},
		{"K (I a) (I b)", false, []Move{{Strategy: "inner"}}, 1, "[K a ([I b])]"},
		{"K (I a) (I b)", false, []Move{outer, outer, outer, outer}, 2, "a"},
		{"K (I a) (I b)", false, []Move{outer, {Redex: 7}}, 1, "[I a]"},
		{`(\x y. x) a`, false, nil, 0, "K a"},
		{`(\x y. x) a`, true, []Move{outer}, 1, "λy. a"},
	} {
		request := Stepping{Text: test.text, Beta: test.beta, Strategy: "outer", Moves: test.moves}
		got := c.frame(request)
		if bracketed(got) != test.want || got.Steps != test.steps {
			t.Errorf("%v: got %s after %d steps", test, bracketed(got), got.Steps)
		}
		if fresh := start(t).frame(request); !reflect.DeepEqual(fresh, got) {
			t.Errorf("%v: a new engine gives %v, and not %v", test, fresh, got)
		}
	}
}

func TestAFrameOfAVastTermIsSmall(t *testing.T) {
	c := start(t)
	c.do(typed("grow x = grow (I x x)"))
	frame := c.frame(Stepping{Text: "grow a", Strategy: "outer", Moves: slices.Repeat([]Move{{Strategy: "outer"}}, 60)})
	if text, _ := json.Marshal(frame); frame.Steps != 60 || !frame.More || len(text) > 200_000 {
		t.Errorf("%d steps, in %d bytes", frame.Steps, len(text))
	}
}

func TestViewsTakeOneTerm(t *testing.T) {
	c := start(t)
	for _, text := range []string{"", "mine = K", ":use std", "a; mine = K", "a == a", "a )", "\"\x01\""} {
		for _, r := range []Request{{Step: &Stepping{Text: text, Strategy: "outer"}}, {Flatten: &Flattening{Text: text}}} {
			replies := c.do(r)
			if outputOf(replies) == "" || slices.ContainsFunc(replies, func(r Reply) bool { return r.Frame != nil || r.Form != nil }) {
				t.Errorf("%q is not refused", text)
			}
		}
	}
	c.run(":defs", "nothing is defined")
}

func TestTheTreeIsXMLAndHasBinders(t *testing.T) {
	tree := start(t).frame(Stepping{Text: `(\x'. x') é`, Beta: true, Strategy: "outer"}).Tree
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(tree)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		}
		if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && strings.TrimSpace(string(text)) != "" {
			texts = append(texts, string(text))
		}
	}
	slices.Sort(texts)
	if want := []string{"x'", "é", "λx'"}; !slices.Equal(texts, want) {
		t.Errorf("the labels are %q, want %q", texts, want)
	}
}

func (c *client) forms(text string) map[string]Form {
	forms := map[string]Form{}
	for _, reply := range c.do(Request{Flatten: &Flattening{Text: text, Search: true}}) {
		if reply.Form != nil {
			forms[reply.Form.Name] = *reply.Form
		}
	}
	return forms
}

func TestFormsAreThoseOfTheCommands(t *testing.T) {
	c := start(t)
	c.run(":use binary", "")
	for _, text := range []string{"S", "S K K", "S (K S) (K (S K))", `\f x. f (f x)`} {
		forms := c.forms(text)
		delete(forms, "term")
		if len(forms) != 5 {
			t.Fatalf("%s has the forms %v", text, forms)
		}
		for name, form := range forms {
			var record struct{ Result string }
			line, _, _ := strings.Cut(outputOf(c.do(typed(":"+name+" --json "+text))), "\n")
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				t.Fatal(err)
			}
			size, _ := json.Marshal(len(strings.Fields(record.Result)))
			if form.Text != record.Result || form.Size != string(size) {
				t.Errorf("%s of %s is %s symbols, %s; want %s", name, text, form.Size, form.Text, record.Result)
			}
			if n := len(form.Derivation); n > 0 && !form.Cut && form.Derivation[n-1] != form.Text {
				t.Errorf("the derivation of %s ends in %s", form.Text, form.Derivation[n-1])
			}
		}
	}
}

func TestFormsOfTheWitnesses(t *testing.T) {
	c := start(t)
	records := last(t, c.do(Request{Biggest: 13}), func(r Reply) *[]Record {
		if r.Records == nil {
			return nil
		}
		return &r.Records
	})
	for n, want := range map[int]string{7: "273", 9: "4294967361", 10: "1.5177100720513508366e82", 13: "10^4.6e81"} {
		form := c.forms(records[n-1].Witness)["flatten"]
		if !strings.HasPrefix(form.Size, want) || !form.Cut || !strings.HasPrefix(form.Text, "R R R") {
			t.Errorf("for %d symbols, got %v", n, form)
		}
	}
}

func TestTheCourseKeepsItsPlace(t *testing.T) {
	learn := func(c *client, text string) (Lesson, string) {
		replies := c.do(Request{Run: &Input{Desk: Course, Text: text}})
		return last(t, replies, func(r Reply) *Lesson { return r.Lesson }), outputOf(replies)
	}
	c := start(t)
	if lesson, said := learn(c, ":learn"); lesson.At != 0 || said != "" || len(lesson.Checks) == 0 {
		t.Errorf("got %v and %q", lesson, said)
	}
	learn(c, "idiot = S K K\n:learn 5")
	c = c.successor()
	if lesson, _ := learn(c, ":learn"); lesson.At != 4 || lesson.Exercises[0].Solved != 3 {
		t.Errorf("got %v", lesson)
	}
	c.run(":defs", "nothing is defined")
	c.run(":learn", "Exercise 2 of")
}
