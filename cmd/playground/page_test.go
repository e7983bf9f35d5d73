package main

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// endless takes no memory, and more steps than there is time for.
const endless = ":eval --max-steps 0 9 9 9 I x"

const progressFile = ".skiff/progress.json"

func TestSize(t *testing.T) {
	html, err := shared.page()
	if err != nil {
		t.Fatal(err)
	}
	if len(html) > 4_500_000 {
		t.Errorf("the page has %d bytes, which is over 4.5 MB", len(html))
	}
}

func TestNotebook(t *testing.T) {
	p := blank(t)
	var (
		mu      sync.Mutex
		fetched []string
	)
	err := chromedp.Listen(p.ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			fetched = append(fetched, sent.Request.URL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	p.open("")
	p.click("#notebook-form .primary")
	p.seeJust(lastCell+" .output", "x")

	p.run("swap x y = y x\nswap a b", "b a")
	p.run("K (a b)) c", "closes nothing")
	p.seeJust(lastCell+" .fault", ")")
	p.click(lastCell + " header button")
	if caret := value[int](p, "document.activeElement.selectionStart"); caret != 7 {
		t.Errorf("Edit puts the caret at %d", caret)
	}

	const field = "#notebook-form textarea"
	p.fill("#notebook-form", "sw")
	p.see("#notebook .words", "swap")
	p.press(kb.Tab + "c d")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierShift)))
	p.press("I e" + kb.Enter)
	p.seeJust(lastCell+" .output", "d c\ne")
	p.press("draft" + kb.ArrowUp + kb.ArrowUp)
	p.seeJust(field, "K (a b)) c")
	p.press(kb.ArrowDown + kb.ArrowDown)
	p.seeJust(field, "draft")

	p.run(":terms 4", "65 lines folded")
	p.click(lastCell + " .fold")
	if lines := strings.Count(p.text(lastCell+" .output"), "\n") + 1; lines != 80 {
		t.Errorf("unfolded, there are %d lines", lines)
	}

	p.start(":step S K K y")
	p.see(".ask", "Enter steps")
	value[bool](p, `!document.querySelector(".ask").classList.add("answered")`)
	p.press(kb.Enter)
	p.see(lastCell, "K y (K y)")
	p.see(".ask:not(.answered)", "") // the next question takes the focus as it comes
	p.run("I done", "done")          // which ends the question

	for i := range p.count("#notebook [data-example]") {
		p.click("#notebook [data-example]:nth-child(" + strconv.Itoa(i+1) + ")")
		result := p.result()
		if failed := p.count(lastCell+" .alarm") > 0; failed != strings.Contains(result, "diverges") {
			t.Errorf("example %d gives %s", i+1, result)
		}
	}
	p.until("the picture", func() bool { return value[int](p, `document.querySelector(".written img")?.naturalWidth ?? 0`) > 0 })

	mu.Lock()
	defer mu.Unlock()
	if len(fetched) == 0 {
		t.Error("not even the page's own request was heard")
	}
	for _, url := range fetched {
		if url != address() && !strings.HasPrefix(url, "blob:") && !strings.HasPrefix(url, "data:") {
			t.Errorf("the page asked for %s", url)
		}
	}
}

func TestOnAStaticHost(t *testing.T) {
	p := blank(t)
	html, _ := shared.page() // which blank has built
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1") // as an old server might
		w.Write(html)
	}))
	defer server.Close()
	p.do(chromedp.Navigate(server.URL))
	p.run("λx y. x", "K")
}

// saved clicks a button, and returns the text of the file that it hands to the browser.
func (p *tab) saved(selector string) string {
	p.t.Helper()
	value[bool](p, `(URL.createObjectURL = (blob) => (window.saved = blob, "#"), HTMLAnchorElement.prototype.click = () => {}, true)`)
	p.click(selector)
	return value[string](p, "window.saved.text()")
}

func TestFiles(t *testing.T) {
	p := visit(t)
	p.click("#show-files")
	p.upload("#file-picker", "my terms.ski", "\uFEFFown = K\r\nown (b c)\r\n")
	p.see("#file-list", "my terms.ski")
	p.choose("#file-list select", "flatten")
	p.click("#file-list [aria-label^=Go]")
	if got := p.saved(".written button"); got != "own = K\nR b own c\n" {
		t.Errorf("the flattened file is %q", got)
	}
	p.awaitKept("my terms.ski", "own")
	p.awaitKept("my terms.flat.ski", "own")
	p.reload()
	p.run(`:load "my terms.ski"`, "K (b c)")
	p.click("#show-files")
	p.see("#file-list", "my terms.flat.ski")
	if got := p.saved("#save-definitions"); !strings.Contains(got, "own = K\n") {
		t.Errorf("the definitions are %q", got)
	}
	if got := p.saved("#save-notebook"); !strings.HasSuffix(got, "\n:load \"my terms.ski\"\n") {
		t.Errorf("the notebook is %q", got)
	}
	p.click(`[aria-label="Remove my terms.ski"]`)
	p.reload()
	p.run(`:load "my terms.ski"`, "cannot read")
}

func TestStepping(t *testing.T) {
	p := visit(t)
	p.run("swap x y = y x", "")
	p.click("#step-tab")
	p.fill("#step-form", "K (I a) (swap b c)")
	p.seeJust("#redexes button", "K (I a) (swap b c)\nI a\nswap b c")

	p.click(`#step-term [data-redex="2"]`)
	p.seeJust("#step-term", "K (I a) (c b)")
	p.click(`#tree [data-redex="1"]`)
	p.seeJust("#step-term", "K a (c b)")
	p.click("#back")
	p.seeJust("#step-term", "K (I a) (c b)")
	p.press(kb.ArrowRight)
	p.seeJust("#step-term", "I a")

	p.click("#restart")
	p.choose("#strategy", "right-inner")
	p.see("#step-status", "swap x y = y x")
	p.click("#play")
	p.see("#step-status", "Normal form")
	p.seeJust("#step-lines code", "K (I a) (swap b c)\nK (I a) (c b)\nK a (c b)\na")
	p.seeJust("#play", "Play")

	p.click("#step [data-beta]")
	p.see("#tree", "λz")
	value[bool](p, `!document.querySelector('#redexes [data-redex="1"]').focus()`)
	p.press(kb.Enter)
	p.seeJust("#step-term", "(λx y. y x) a f")

	p.fill("#step-form", "a (b")
	p.seeJust("#step-fault .fault", "(")
}

func TestFlattening(t *testing.T) {
	p := visit(t)
	p.click("#flatten-tab")
	p.fill("#flatten-form", "a (b (c d))")
	p.seeJust("#forms .size", "4\n8\n7\n13\n8\n—")
	p.see("#forms", "R R F b c a d")
	p.seeJust("#derivations [data-form=flatten] li", "a (b (c d))\na (R c b d)\nR (R c b) a d\nR (R c) R b a d\nR R R c R b a d")
	p.see("#records tr:nth-child(9)", "4294967361")
	p.click("#records tr:nth-child(10) button")
	p.seeJust("#forms [data-form=flatten] .size sup", "82")
	p.seeJust("#forms [data-form$=shrink] .size", "98")
}

// answer enters a text in the course, and waits for what should come of it.
func (p *tab) answer(text, selector, want string) {
	p.t.Helper()
	p.fill("#course-form", text)
	p.press(kb.Enter)
	p.see(selector, want)
}

func TestCourse(t *testing.T) {
	p := visit(t)
	p.click("#learn-tab")
	p.see("#exercise-title", "1. idiot")
	p.click("#hints button")
	p.see(".hint", "comes to x")
	p.answer("idiot = K", "#attempts", "Not yet")
	p.answer("idiot = S K K", "#praise", "Right, in 3 symbols")
	p.see("#exercise-title", "2. kite")
	p.seeJust("#task p code", "I x = x\nkite = …")

	p.awaitKept(progressFile, "idiot = S K K")
	p.reload()
	p.see("#solved", "1 of")
	p.see("#exercise-title", "2. kite")

	p.upload("#sheet-picker", "broken.ski", ":exercise twin\ntwin x == (\n")
	p.see("#attempts", "broken.ski:2")
	p.upload("#sheet-picker", "week 1.ski", ":exercise twin --basis S,I\n# <b>Copy</b> it.\ntwin x == x x\n")
	p.see("#task", "<b>Copy</b> it.")
	p.answer("twin = S I I", "#solved", "week 1.ski · 1 of 1")
	p.awaitKept(progressFile, "twin = S I I")
	p.reload()
	p.see("#solved", "week 1.ski · 1 of 1")
	p.click("#builtin")
	p.see("#exercise-title", "2. kite")
}

func TestStop(t *testing.T) {
	p := visit(t)
	p.run("mine = K\n:set max-steps 0\n:save mine.ski\nI kept", "kept")
	p.start("later = S\n9 9 9 I x")
	p.see("#busy:not([hidden])", "million steps")
	p.press("still typing")
	p.seeJust("#notebook-form textarea", "still typing")
	p.click("#stop")
	p.seeJust(lastCell+" .output", "Stopped.")
	p.runJust("later mine mine _", "kept")
	p.run(":load mine.ski\n:set", "max-steps    0")

	for range 2 { // the second time, there may be no spare yet
		p.start(endless)
		p.see("#busy:not([hidden])", "Working")
		p.press(kb.Escape)
		p.seeJust(lastCell+" .output", "Stopped.")
	}

	p.start("latest = I\n" + endless)
	p.see("#busy:not([hidden])", "million steps")
	p.reload()
	p.see(lastCell, "did not finish")
	p.see("#cells .cell:first-child .output", "kept")
	p.runJust("latest (mine a b)", "a")
	p.press(kb.ArrowUp + kb.ArrowUp + kb.ArrowUp)
	p.seeJust("#notebook-form textarea", endless)
}

func TestOutOfMemory(t *testing.T) {
	const growing = "9 9 9 (C I a) x"
	p := visit(t)
	p.run("mine = K", "")
	p.run(":eval --max-memory 64MiB "+growing, "--max-memory")
	p.run(":eval --max-memory 0 "+growing, "skiff had to start again: out of memory")
	p.runJust("mine a b", "a")
}

func (p *tab) stored() map[string]string { return value[map[string]string](p, "({...localStorage})") }

// link returns the fragment that holds some JSON.
func link(text string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	w.Write([]byte(text))
	w.Close()
	return "#notebook1=" + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func TestLink(t *testing.T) {
	author := visit(t)
	author.run("early = K\n:save private.ski", "saved")
	author.click("#clear")
	author.upload("#file-picker", "lib.ski", "mine = K I\n")
	author.awaitKept("lib.ski", "mine")
	author.run(":load lib.ski\nearly (mine a theirs) c", "theirs")
	author.click("#show-share")
	author.seeJust("#link-about", "It holds 1 input, the file lib.ski, and your earlier definitions.")
	_, fragment, _ := strings.Cut(author.text("#link"), "#")

	p := visit(t)
	p.run("mine = K\n:save lib.ski\n:save own.ski\n:learn", "Exercise 1")
	p.run("idiot = S K K", "Right")
	p.awaitKept("lib.ski", "mine")
	p.awaitKept("own.ski", "mine")
	p.awaitKept(progressFile, "idiot = S K K")
	before := p.stored()
	guest := p.another().open("#" + fragment)
	guest.seeJust(lastCell+" .output", "theirs")
	guest.run(":undef mine\nmine = S\n:save own.ski\n:learn\n:learn reset", "Exercise 1")
	guest.until("a new address", func() bool { return value[string](guest, "location.hash") != "#"+fragment })
	guest.reload()
	guest.see(lastCell, "Exercise 1")
	if after := guest.stored(); !maps.Equal(after, before) {
		t.Errorf("the link has changed storage from %q to %q", before, after)
	}
	guest.do(chromedp.Navigate(address()))
	guest.runJust("mine a b", "a")
}

// A name of the language holds no markup, so that has to come in comments, mistakes and the names of files.
func TestHostileText(t *testing.T) {
	const name = `<img src=x onerror=faults.push(1)><script>&amp;`
	sheet := base64.StdEncoding.EncodeToString([]byte(":exercise constructor\n# " + name + "\nconstructor x == x\n"))
	shared, _ := json.Marshal(map[string]any{
		"start": map[string]any{"definitions": "__proto__ = K  # " + name},
		"cells": []string{":help __proto__", `:draw -o "` + name + `.svg" I a`, name},
		"files": []map[string]string{{"name": name, "data": sheet}},
	})
	p := blank(t).open(link(string(shared)))
	p.see("#cells .cell:first-child .output", name)
	p.see(".written", "Save "+name+".svg")
	p.result()
	p.seeJust(lastCell+" .echo", name)
	p.click("#step-tab")
	p.fill("#step-form", "__proto__ a b")
	p.see("#tree text", "__proto__")
	p.fill("#step-form", name)
	p.see("#step-fault", name)
	p.click("#learn-tab")
	p.answer(`:learn "`+name+`"`, "#task", name)
	p.see("#solved", name)
	p.click("#show-files")
	p.see("#file-list", name)
	if n := p.count("img:not([src^='data:']), [onerror], b:not(.size), main script"); n > 0 {
		t.Errorf("text has become %d elements", n)
	}

	for fragment, want := range map[string]string{
		link(`{"start":{},"cells":["a"],"files":[]}`)[:30]:                      "cut short",
		link(`{"start":{"last":7},"cells":[],"files":[]}`):                      "damaged",
		link(`{"start":{},"cells":[],"files":[]}` + strings.Repeat(" ", 5<<20)): "too much",
		"#notebook2=x": "later skiff",
	} {
		p.do(chromedp.Navigate("about:blank"))
		p.open(fragment).see("#notices", want)
	}
	p.run("I works", "works")
}

func TestStorageThatFails(t *testing.T) {
	for want, script := range map[string]string{
		"blocks storage":  `Object.defineProperty(window, "localStorage", {get() { throw new DOMException("", "SecurityError") }})`,
		"storage is full": `for (let n = 1 << 23, i = 0; n >= 1; ) try { localStorage.setItem(i++, "x".repeat(n)) } catch { n >>= 1 }`,
		"A later skiff":   `localStorage.setItem("skiff.version", "2")`,
		"set aside":       `localStorage.setItem("skiff.state.notebook", "{")`,
	} {
		t.Run(want, func(t *testing.T) {
			p := blank(t)
			p.beforeLoad(script)
			p.open("").runJust("mine = K\nmine a b", "a")
			p.see("#notices", want)
		})
	}
}

func TestTwoTabsLoseNothing(t *testing.T) {
	one := visit(t)
	two := one.another().open("")
	two.run("second = K", "")
	one.see("#cells", "second = K")
	one.until("all that the other tab stored", func() bool { return maps.Equal(one.stored(), two.stored()) })
	one.run("first = S", "")
	one.reload()
	one.run(":defs", "second = K\nfirst = S")
}

func TestWorkInOneTabIsListedOnce(t *testing.T) {
	one := visit(t)
	one.start(endless)
	one.see("#busy:not([hidden])", "Working")
	two := one.another().open("")
	two.see("#cells", "did not finish")
	two.run("I other", "other")
	one.seeJust("#cells .echo", "I other\n"+endless)
}

func TestALaterPageInAnotherTab(t *testing.T) {
	p := visit(t)
	p.run("mine = K", "")
	later := p.another().open("")
	later.see("#cells", "mine = K")
	value[bool](later, `!!Object.assign(localStorage, {"skiff.version": "2", "skiff.state.notebook": '{"new": 1}'})`)
	p.until("the later state", func() bool { return p.stored()["skiff.state.notebook"] == `{"new": 1}` })
	p.see("#notices", "A later skiff")
	p.runJust("more = I\nmore mine a b", "a")
	if stored := p.stored(); stored["skiff.version"] != "2" || stored["skiff.state.notebook"] != `{"new": 1}` {
		t.Errorf("what the later page stored has become %q", stored)
	}
}

// The files in testdata are as the first release of the page wrote them. They must never be changed.
func TestVersion1Opens(t *testing.T) {
	stored, err := os.ReadFile("testdata/storage-1.json")
	if err != nil {
		t.Fatal(err)
	}
	fragment, err := os.ReadFile("testdata/link-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	p := blank(t)
	p.beforeLoad("if (location.protocol === 'file:') Object.assign(localStorage, " + string(stored) + ")")
	p.open("")
	p.seeJust("#cells .fault", ")")
	p.seeJust("#cells .marked", "K a b")
	p.runJust("_", "a")
	p.runJust("twice (swap a) b", "b a a")
	p.run(":trace K a (I b)", "K a b") // by the strategy that was set
	p.run(":load lib.ski", "")
	p.runJust("fromFile a b", "b")
	p.press(strings.Repeat(kb.ArrowUp, 7))
	p.seeJust("#notebook-form textarea", "a )")
	p.click("#learn-tab")
	p.see("#solved", "1 of")

	p.do(chromedp.Navigate("about:blank"))
	p.open(strings.TrimSpace(string(fragment))).result()
	p.runJust("twice (fromFile a) (swap b c)", "c b")
	if notices := p.text("#notices"); notices != "" {
		t.Error(notices)
	}
}
