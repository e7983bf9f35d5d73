package main

import "github.com/chromedp/chromedp/kb"

// endless takes no memory, and more steps than there is time for.
const endless = ":eval --max-steps 0 9 9 9 I x"

// answer enters a text in the course, and waits for what should come of it.
func (p *tab) answer(text, selector, want string) {
	p.t.Helper()
	p.fill("#course-form", text)
	p.press(kb.Enter)
	p.see(selector, want)
}
