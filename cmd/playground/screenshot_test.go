package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "write a picture of each view into this `folder`")

// TestViews takes each view through a typical use, and checks that it fits the
// screen and that each control has a name.
func TestViews(t *testing.T) {
	for _, device := range []string{"desktop", "phone"} {
		t.Run(device, func(t *testing.T) {
			p := blank(t)
			if device == "phone" {
				p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
			}
			look := func(view string) { p.look(device + "-" + view) }
			p.open("")
			look("welcome")

			p.run(":trace S (K f) g x", "f (g x)")
			p.run(":use std\nmul 6 7", "42")
			p.run("S (K x)) y", "")
			p.run(":terms 4", "Show more")
			p.run(":draw S (K a) I b", "b")
			p.fill("#notebook-form", ":f")
			p.see("#notebook .words", ":flatten")
			look("notebook")

			p.click("#show-files")
			p.upload("#file-picker", "terms.ski", "a (b c)\n")
			p.see("#file-list", "terms.ski")
			look("files")
			p.press(kb.Escape)
			p.click("#show-share")
			p.see("#link", "#notebook1=")
			look("share")
			link := p.text("#link")
			p.press(kb.Escape)

			p.click("#step-tab")
			p.see("#step-status", "Step 0")
			p.click("#forward")
			p.see("#step-status", "Step 1")
			look("step")
			p.click("#step [data-beta]")
			p.see("#step-term", "λ")
			look("beta")

			p.click("#flatten-tab")
			p.see("#derivations [data-form$=shrink] li", "R")
			look("flatten")

			p.click("#learn-tab")
			p.see("#exercise-title", "idiot")
			look("learn")
			p.answer("idiot = S K K", "#praise", "Right")
			p.answer("kite = K", "#attempts", "Not yet")
			p.click("#hints button")
			look("answer")

			p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
			p.see(lastCell, "━┻━")
			p.start(endless)
			p.see("#busy:not([hidden])", "Working")
			look("link")
		})
	}
}

func (p *tab) look(name string) {
	p.t.Helper()
	value[bool](p, "!scrollTo(0, 0)")
	if over := value[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"); over > 0 {
		p.t.Errorf("%s is %d pixels too wide", name, over)
	}
	nameless := value[[]string](p, `[...document.querySelectorAll("button, input, select, textarea")]
		.filter((e) => e.checkVisibility() && !e.ariaLabel && !e.labels.length && !(e.matches("button") && /\p{L}/u.test(e.textContent)))
		.map((e) => e.outerHTML)`)
	if len(nameless) > 0 {
		p.t.Errorf("%s has controls with no name: %q", name, nameless)
	}
	if *screenshots == "" {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}}
		if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media); err != nil {
			p.t.Fatal(err)
		}
		png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, name+"-"+theme+".png"), png, 0o666)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}
