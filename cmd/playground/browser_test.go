package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience bounds each wait. It is for a test that has failed, and says nothing of speed.
const patience = 2 * time.Minute

// The tests share one page and one browser, and make each only if it is needed.
var shared struct {
	dir     string
	page    func() ([]byte, error)
	browser func() (context.Context, error)
	close   func()
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "skiff-playground-test")
	if err != nil {
		panic(err)
	}
	shared.dir, shared.close = dir, func() {}
	shared.page = sync.OnceValues(buildPage)
	shared.browser = sync.OnceValues(startBrowser)
	m.Run()
	shared.close()
	os.RemoveAll(dir)
}

func buildPage() ([]byte, error) {
	// The go command's cache knows only of the files that a test itself has looked at.
	sources, _ := filepath.Glob("*/*.go")
	for _, source := range sources {
		_, _ = os.Stat(source)
	}
	return build()
}

func findBrowser() string {
	// Chrome comes first, since Ubuntu lets it have its sandbox, and may not let a Chromium beside it.
	for _, name := range []string{"google-chrome", "chromium", "chromium-browser"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// workerMemory is the most that the browser gives a worker, so that running out takes little time.
const workerMemory = 1 << 30

func startBrowser() (context.Context, error) {
	html, err := shared.page()
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(shared.dir, "skiff.html"), html, 0o666); err != nil {
		return nil, err
	}
	// As root, and only then, chromedp adds --no-sandbox.
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(findBrowser()), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("js-flags", fmt.Sprint("--wasm-max-mem-pages=", workerMemory>>16)))
	allocator, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, closeBrowser := chromedp.NewContext(allocator)
	shared.close = func() {
		closeBrowser()
		closeAllocator()
	}
	return browser, chromedp.Do(browser)
}

// A tab has the page open, and fails its test if anything goes wrong there.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func address() string {
	path := filepath.ToSlash(filepath.Join(shared.dir, "skiff.html"))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

// blank returns an empty tab in a browser profile of its own.
func blank(t testing.TB) *tab {
	t.Helper()
	if findBrowser() == "" {
		if os.Getenv("SKIFF_BROWSER_TESTS") == "required" {
			t.Fatal("there is no chromium on PATH")
		}
		t.Skip("the browser tests need chromium on PATH")
	}
	browser, err := shared.browser()
	if err != nil {
		t.Fatal(err)
	}
	return newTab(t, browser, chromedp.WithNewBrowserContext())
}

// visit opens the page for the first time.
func visit(t testing.TB) *tab {
	t.Helper()
	return blank(t).open("")
}

// another returns an empty tab that shares the storage of p.
func (p *tab) another() *tab { return newTab(p.t, p.ctx) }

func newTab(t testing.TB, parent context.Context, options ...chromedp.ContextOption) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(parent, options...)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	p := &tab{t, ctx}
	p.beforeLoad(`window.faults = [];
		addEventListener("error", (e) => faults.push(e.message));
		addEventListener("unhandledrejection", (e) => faults.push(String(e.reason)));
		addEventListener("securitypolicyviolation", (e) => faults.push(e.violatedDirective));`)
	p.do(chromedp.EmulateViewport(1100, 800))
	t.Cleanup(func() {
		if faults := value[[]string](p, "window.faults ?? []"); len(faults) > 0 {
			t.Errorf("the page had errors: %q", faults)
		}
	})
	return p
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// beforeLoad has a script run in each document, before the page's own.
func (p *tab) beforeLoad(script string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) open(fragment string) *tab {
	p.t.Helper()
	p.do(chromedp.Navigate(address() + fragment))
	return p
}

func (p *tab) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
}

// value returns what a script comes to. Each %s in it stands for an argument, as JSON.
func value[T any](p *tab, script string, args ...any) T {
	p.t.Helper()
	for i, arg := range args {
		quoted, _ := json.Marshal(arg)
		args[i] = string(quoted)
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return result
}

// text returns the text of all that a selector finds, a line for each.
func (p *tab) text(selector string) string {
	p.t.Helper()
	return value[string](p, `[...document.querySelectorAll(%s)].map((e) => e.value || e.textContent.trim()).join("\n")`, selector)
}

func (p *tab) count(selector string) int {
	p.t.Helper()
	return value[int](p, `document.querySelectorAll(%s).length`, selector)
}

func (p *tab) until(what string, holds func() bool) {
	p.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			p.t.Fatalf("waited in vain for %s; the page says:\n%.3000s", what, value[string](p, "document.body.innerText"))
		}
	}
}

// see waits for a text to be in what a selector finds.
func (p *tab) see(selector, text string) {
	p.t.Helper()
	p.until(text+" in "+selector, func() bool { return p.count(selector) > 0 && strings.Contains(p.text(selector), text) })
}

// seeJust waits for a text to be all of it.
func (p *tab) seeJust(selector, text string) {
	p.t.Helper()
	p.until(text+" as "+selector, func() bool { return p.text(selector) == text })
}

// click clicks with the mouse, in the middle of the first element that a selector finds.
// A reply may move or replace that as the mouse comes, so a miss is kept from the page, and tried again.
func (p *tab) click(selector string) {
	p.t.Helper()
	p.until("a click on "+selector, func() bool {
		at := value[[]float64](p, `(() => {
			const find = () => document.querySelector(%s);
			find()?.scrollIntoView({block: "center"});
			const box = find()?.getBoundingClientRect();
			if (!box?.width) return [];
			window.aim = {hit: false, over: new AbortController()};
			addEventListener("click", (event) => {
				aim.hit = find()?.contains(event.target) ?? false;
				if (!aim.hit) {
					event.preventDefault();
					event.stopPropagation();
				}
			}, {capture: true, once: true, signal: aim.over.signal});
			return [box.x + box.width / 2, box.y + box.height / 2];
		})()`, selector)
		if len(at) == 0 {
			return false
		}
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		return value[bool](p, "(aim.over.abort(), aim.hit)")
	})
}

func (p *tab) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// fill replaces the text in a form's field, as a paste would.
func (p *tab) fill(form, text string) {
	p.t.Helper()
	value[bool](p, `(() => {
		const area = document.querySelector(%s);
		area.focus();
		area.select();
		return document.execCommand("insertText", false, %s);
	})()`, form+" textarea", text)
}

func (p *tab) choose(selector, option string) {
	p.t.Helper()
	value[bool](p, `(() => {
		const list = document.querySelector(%s);
		list.value = %s;
		return list.dispatchEvent(new Event("change"));
	})()`, selector, option)
}

const lastCell = "#cells .cell:last-child"

// start enters a text in the notebook.
func (p *tab) start(text string) {
	p.t.Helper()
	p.fill("#notebook-form", text)
	p.press(kb.Enter)
}

// result waits for the last cell to finish, and returns its output.
func (p *tab) result() string {
	p.t.Helper()
	p.see(lastCell+"[aria-busy=false]", "")
	return p.text(lastCell + " .output")
}

// run enters a text in the notebook, and checks that its output has want in it.
func (p *tab) run(text, want string) {
	p.t.Helper()
	p.start(text)
	if got := p.result(); !strings.Contains(got, want) {
		p.t.Fatalf("%s gives %q, which lacks %q", text, got, want)
	}
}

// runJust checks that want is all of the output. A name that has been lost is echoed, so a part proves little.
func (p *tab) runJust(text, want string) {
	p.t.Helper()
	p.start(text)
	if got := p.result(); got != want {
		p.t.Fatalf("%s gives %q, want %q", text, got, want)
	}
}

// awaitKept waits for storage to have a file with a text in it, which it has a moment after the page shows the file.
func (p *tab) awaitKept(name, text string) {
	p.t.Helper()
	p.until(text+" in the stored "+name, func() bool {
		return value[bool](p, `atob(JSON.parse(localStorage.getItem(%s)) ?? "").includes(%s)`, "skiff.file."+name, text)
	})
}

// upload gives a file to an input that picks files.
func (p *tab) upload(selector, name, content string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		p.t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}
