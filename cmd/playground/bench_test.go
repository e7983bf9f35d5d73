package main

import (
	"io"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
)

// stopwatch lets a script in the page enter a text and wait for its result,
// so that no time is spent between the test and the browser.
const stopwatch = `
	window.enter = (text) => new Promise((done) => {
		const form = document.querySelector("#notebook-form");
		form.querySelector("textarea").value = text;
		form.requestSubmit();
		const cell = document.querySelector("#cells .cell:last-child");
		new MutationObserver(() => done(performance.now())).observe(cell, {attributeFilter: ["aria-busy"]});
	});
	window.sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
	addEventListener("DOMContentLoaded", () => window.first = document.title && enter("S K K x"));`

func timed(b *testing.B) *tab {
	p := blank(b)
	p.beforeLoad(stopwatch)
	value[float64](p.open(""), "first")
	return p
}

// least reports the least of each figure, in milliseconds, that measure gives.
func least(b *testing.B, measure func() map[string]float64) {
	best := map[string]float64{}
	for b.Loop() {
		for name, ms := range measure() {
			if old, ok := best[name]; !ok || ms < old {
				best[name] = ms
			}
		}
	}
	for name, ms := range best {
		b.ReportMetric(ms, name+"-ms")
	}
}

// Each time is a first visit, with nothing compiled.
func BenchmarkOpening(b *testing.B) {
	least(b, func() map[string]float64 {
		p := timed(b)
		defer p.do(chromedp.Navigate("about:blank"))
		return value[map[string]float64](p, `(async () => ({
			result: await first,
			paint: performance.getEntriesByName("first-contentful-paint")[0].startTime,
		}))()`)
	})
}

func BenchmarkChurch(b *testing.B) {
	const numerals = "two = S (S (K S) K) I; next = S (S (K S) K); times = S (K S) K; three = next two; four = two two"
	for name, text := range map[string]string{
		"3^16":      "two four three I x",
		"2^24":      "times three (three two) two I x",
		"print2^20": "times four (next four) two f x",
	} {
		b.Run(name, func(b *testing.B) {
			p := timed(b)
			value[float64](p, "enter(%s)", numerals)
			streams := report.Streams{Out: io.Discard, Err: io.Discard, OutTerminal: true}
			native := session.New(session.Host{Commands: command.All(), Streams: streams, Files: &files.Memory{}})
			native.Open(b.Context(), &pflag.FlagSet{})
			native.Exec(b.Context(), numerals)
			least(b, func() map[string]float64 {
				start := time.Now()
				native.Exec(b.Context(), text)
				return map[string]float64{
					"native": time.Since(start).Seconds() * 1000,
					"page":   value[float64](p, "(async () => -performance.now() + await enter(%s))()", text),
				}
			})
			if p.count(".alarm") > 0 {
				b.Fatal(p.text(".alarm"))
			}
		})
	}
}

func BenchmarkStop(b *testing.B) {
	p := timed(b)
	value[float64](p, "enter(%s)", ":use std\nmine = K")
	least(b, func() map[string]float64 {
		return value[map[string]float64](p, `(async () => {
			await sleep(2500); // Chromium takes two seconds to be rid of the last worker
			const stopping = enter(%s);
			await sleep(500);
			const start = performance.now();
			document.querySelector("#stop").click();
			return {stopped: await stopping - start, next: await enter("mine a b") - start};
		})()`, endless)
	})
}

// BenchmarkStall gives the longest time between two frames while the engine works.
func BenchmarkStall(b *testing.B) {
	for name, text := range map[string]string{
		"steps":  ":eval --timeout 2s 9 9 9 I x",
		"memory": "9 9 9 (C I a) x",
		"lines":  ":terms 12",
		"trace":  ":trace 9 9 9 f x",
	} {
		b.Run(name, func(b *testing.B) {
			p := timed(b)
			worst := 0.0
			for b.Loop() {
				worst = max(worst, value[float64](p, `(async () => {
					let gap = 0, working = true;
					enter(%s).then(() => sleep(100)).then(() => working = false);
					for (let last = performance.now(); working; last = performance.now()) {
						await new Promise(requestAnimationFrame);
						gap = Math.max(gap, performance.now() - last);
					}
					return gap;
				})()`, text))
			}
			b.ReportMetric(worst, "gap-ms")
		})
	}
}
