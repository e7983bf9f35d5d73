package report_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"skiff/cmd/internal/report"
)

func TestTerminalGetsOnlyItsOwnEscapes(t *testing.T) {
	text := report.Faint.Paint("λ\x1b[2m") + "\u009b\u202e\xff\r\tx\n"
	for colour, want := range map[bool]string{
		true:  "\x1b[2mλ\\x1b[2m\x1b[0m\\u009b\\u202e\ufffd\\x0d\tx\n",
		false: "λ\\x1b[2m\\u009b\\u202e\ufffd\\x0d\tx\n",
	} {
		var screen strings.Builder
		console := report.NewConsole(report.Streams{Out: &screen, OutTerminal: true, Colour: colour})
		for i := range len(text) { // a write may end within a character
			console.Write([]byte{text[i]})
		}
		if screen.String() != want {
			t.Errorf("got %q, want %q", &screen, want)
		}
	}
}

func TestCtrlCLeavesNoProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for wait, want := range map[time.Duration]string{0: "^C\n", 1100 * time.Millisecond: "\r1s  Ctrl-C stops\x1b[K^C\r\x1b[K"} {
			var screen strings.Builder
			console := report.NewConsole(report.Streams{Out: &screen, Err: &screen, OutTerminal: true, ErrTerminal: true, Escapes: true})
			console.StartProgress()
			time.Sleep(wait)
			synctest.Wait()
			screen.WriteString("^C")
			console.FreshLine()
			time.Sleep(time.Minute)
			if screen.String() != want {
				t.Errorf("after %v: got %q, want %q", wait, &screen, want)
			}
		}
	})
}

func TestJSONAndTSVComeFromTheType(t *testing.T) {
	type part struct {
		Exact string `json:"exact"`
	}
	record := &struct {
		report.Head `tsv:"result * message"`
		Steps       *int           `json:"steps,omitzero"`
		Absent      *int           `json:"absent,omitzero"`
		Counts      map[string]int `json:"counts" tsv:"join=, "`
		Part        part           `json:"part"`
		Hidden      []int          `json:"hidden" tsv:"-"`
	}{report.Head{Status: "ok", Result: `"Kx" y`, Message: "=1+1\t\x1b"}, new(0), nil, map[string]int{"S": 2, "K": 1}, part{"7"}, []int{1}}

	var out strings.Builder
	table := report.NewTable(record)
	out.WriteString(table.Heading())
	table.Write(&out, record)
	report.WriteJSON(&out, record)
	want := "result\tsteps\tabsent\tcounts\tpart.exact\tmessage\n" +
		"(\"Kx\") y\t0\t\tK 1, S 2\t7\t =1+1 \\x1b\n" +
		`{"status":"ok","result":"\"Kx\" y","message":"=1+1\t\u001b","steps":0,"counts":{"K":1,"S":2},"part":{"exact":"7"},"hidden":[1]}` + "\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
