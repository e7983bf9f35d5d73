//go:build unix

package repl

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

const (
	historyVar = "REPL_TEST_HISTORY" // makes the test binary a REPL
	patience   = time.Minute         // only a failing test waits so long
)

func TestMain(m *testing.M) {
	path, ok := os.LookupEnv(historyVar)
	if !ok {
		os.Exit(m.Run())
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	t, err := Open(os.Stdin, os.Stdout, path, func(err error) { fmt.Println("warning:", err) })
	if err != nil {
		panic(err)
	}
	err = t.Run(ctx, fakeShell{t})
	fmt.Println("run:", err != nil, "close:", t.Close())
}

// A fakeShell quotes its input, after it has obeyed a few words.
type fakeShell struct{ *Terminal }

func (sh fakeShell) Exec(ctx context.Context, text string) bool {
	switch text {
	case "spin":
		fmt.Println("spinning")
		<-ctx.Done()
	case "ask":
		answer, err := sh.Ask("sure? ")
		fmt.Printf("answer %q %v\n", answer, err)
	case "read":
		fmt.Println("reading")
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		fmt.Printf("read %q\n", line)
	case "hold":
		resume := make(chan os.Signal, 1)
		signal.Notify(resume, syscall.SIGUSR1)
		fmt.Println("holding")
		<-resume
	case "close":
		go sh.Close()
	case "crash":
		go panic("in a worker")
		select {}
	}
	fmt.Printf("exec %.80q %d %v\n", text, len(text), ctx.Err())
	return text == "quit"
}

func (fakeShell) Interrupted() { fmt.Println() }

func (fakeShell) Incomplete(text string) bool {
	return strings.Count(text, "(") > strings.Count(text, ")")
}

func (fakeShell) Complete(line string) (string, []string) {
	if line == "crash" {
		panic("in completion")
	}
	return completeWord(line)
}

// A console is a program on a pseudo-terminal.
type console struct {
	*testing.T
	cmd      *exec.Cmd
	master   *os.File
	tty      *os.File
	settings term.State // before the program started
	output   chan string
	seen     string // all the output so far
	matched  int    // how much of it expect has used up
}

// start runs a REPL, and waits for its prompt.
func start(t *testing.T, history string, env ...string) *console {
	c := launch(t, exec.Command(os.Args[0]), append([]string{historyVar + "=" + history}, env...))
	c.expect("skiff>")
	return c
}

func launch(t *testing.T, cmd *exec.Cmd, env []string) *console {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	c := &console{T: t, cmd: cmd, master: master, tty: tty, output: make(chan string)}
	c.resize(80)
	c.settings = c.state()
	cmd.Env = append(append(os.Environ(), "NO_COLOR=1", "TERM=xterm"), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cmd.Process.Kill()
		master.Close()
		tty.Close()
		cmd.Wait()
	})
	go func() {
		for buf := make([]byte, 4096); ; {
			n, err := master.Read(buf)
			if err != nil {
				return
			}
			select {
			case c.output <- string(buf[:n]):
			case <-t.Context().Done():
			}
		}
	}()
	return c
}

func (c *console) resize(width uint16) {
	if err := pty.Setsize(c.master, &pty.Winsize{Rows: 24, Cols: width}); err != nil {
		c.Fatal(err)
	}
}

func (c *console) state() term.State {
	state, err := term.GetState(int(c.master.Fd()))
	if err != nil {
		c.Fatal(err)
	}
	return *state
}

// expect waits for each text in turn.
func (c *console) expect(texts ...string) {
	c.Helper()
	timeout := time.After(patience)
	for _, text := range texts {
		for !strings.Contains(c.seen[c.matched:], text) {
			select {
			case more := <-c.output:
				c.seen += more
			case <-timeout:
				c.Fatalf("no %q in %q", text, c.seen[c.matched:])
			}
		}
		c.matched += strings.Index(c.seen[c.matched:], text) + len(text)
	}
}

// send types keys, and expects texts.
func (c *console) send(keys string, texts ...string) {
	c.Helper()
	go io.WriteString(c.master, keys) // may block until the output is read
	c.expect(texts...)
}

// enter types keys, and expects Exec to get text and a new prompt to follow.
func (c *console) enter(keys, text string) {
	c.Helper()
	c.send(keys, fmt.Sprintf("exec %.80q %d <nil>", text, len(text)), "skiff>")
}

// more types a line, and expects the continuation prompt.
func (c *console) more(line string) {
	c.Helper()
	c.send(line+"\r", pasteOff, pasteOn, "  ...> ")
}

func (c *console) sane() {
	c.Helper()
	if c.state() != c.settings {
		c.Errorf("the settings are %v, and were %v", c.state(), c.settings)
	}
	if strings.LastIndex(c.seen, pasteOn) > strings.LastIndex(c.seen, pasteOff) {
		c.Error("bracketed paste is on")
	}
}

func TestEveryExitRestoresTheTerminal(t *testing.T) {
	const done, stopped = "run: false close: <nil>", "run: true close: <nil>"
	for name, c := range map[string]struct {
		keys, shown string
		signal      os.Signal
	}{
		"Ctrl-D":              {keyEOF, done, nil},
		"quit":                {"quit\r", done, nil},
		"Close":               {"close\r", "close: <nil>", nil},
		"panic in a worker":   {"crash\r", "panic: in a worker", nil},
		"panic in completion": {"crash\t", "panic: in completion", nil},
		"SIGTERM":             {"half", "half", syscall.SIGTERM},
		"SIGHUP":              {"(\r", "  ...> ", syscall.SIGHUP},
		"SIGTERM in a paste":  {"a" + pasteStart + "b", "> a", syscall.SIGTERM},
		"SIGTERM in Exec":     {"spin\r", "spinning", syscall.SIGTERM},
		"SIGTERM in Ask":      {"ask\r", "sure? ", syscall.SIGTERM},
	} {
		t.Run(name, func(t *testing.T) {
			repl := start(t, "")
			if repl.state() == repl.settings {
				t.Error("the terminal is not raw at the prompt")
			}
			repl.send(c.keys, c.shown)
			if c.signal != nil {
				repl.cmd.Process.Signal(c.signal)
				repl.expect(stopped)
			}
			repl.sane()
		})
	}
}

func TestInterrupt(t *testing.T) {
	c := start(t, "")
	c.send("spin\r", "spinning")
	c.send(keyInterrupt, `exec "spin" 4 context canceled`, "skiff>")
	c.enter("a\r", "a")

	c.more("(a")
	c.send("b"+keyInterrupt, "b^C", "skiff>")
	c.enter("c\r", "c")
}

func TestContinuation(t *testing.T) {
	c := start(t, "")
	c.more(" f (a")
	c.more("(b)")
	c.enter("c)\r", " f (a\n   (b)\n   c)")
	for _, giveUp := range []string{keyEnter, keyEOF} {
		c.more("(a")
		c.enter(giveUp, "(a")
	}
}

func TestPaste(t *testing.T) {
	c := start(t, "")
	file := strings.Repeat("f = (a\n\tb\n  c)\n\n# d\n", 10) + "f"
	sent := strings.ReplaceAll(file, "\n", "\r")
	c.enter(marked(sent)+"\r", file)
	c.enter(sent+"\r", file)

	million := strings.Repeat("S K ", 250_000)
	c.enter(marked(million)+"x\r", million+"x")
	c.enter(million+"\r", million)
}

func TestTypingAhead(t *testing.T) {
	c := start(t, "")
	c.send("hold\r", "holding")
	c.send("one\rask\ryes\rtw", "tw")
	c.cmd.Process.Signal(syscall.SIGUSR1)
	c.expect(`exec "one"`, `answer "yes"`, "skiff> tw")
	c.enter("o\r", "two")

	c.send("hold\r", "holding")
	c.send(keyEOF+"z", "z") // the echo shows that both have arrived
	c.cmd.Process.Signal(syscall.SIGUSR1)
	c.expect("run: false")
}

func TestExecCanReadStandardInput(t *testing.T) {
	c := start(t, "")
	c.send("read\r", "reading")
	c.send("mine\r", `read "mine\n"`)
}

func TestAsk(t *testing.T) {
	c := start(t, "")
	for keys, want := range map[string]string{"yes\r": `"yes" <nil>`, keyInterrupt: `"" interrupted`, keyEOF: `"" EOF`} {
		c.send("ask\r", "sure? ")
		c.send(keys, "answer "+want, `exec "ask" 3 <nil>`, "skiff>")
		c.send(keyUp, "skiff> ask")
		c.send(keyInterrupt, "^C", "skiff>")
	}
}

func TestResize(t *testing.T) {
	c := start(t, "")
	c.resize(20)
	c.send("0123456789abcdef", "\x1b[A") // redrawing climbs a row only if it knows of the wrap
}

func TestSuspend(t *testing.T) {
	// The shell's job control is what lets the REPL stop.
	script := `"$0"; echo stopped; read line; fg`
	c := launch(t, exec.Command("sh", "-mc", script, os.Args[0]), []string{historyVar + "="})
	c.expect("skiff>")
	c.send("a"+keySuspend, "stopped")
	c.sane()
	c.send("\r", pasteOn, "skiff> a")
	c.enter("b\r", "ab")
}

func TestTwoSessionsShareHistory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "skiff", "history")
	a, b := start(t, path), start(t, path)
	a.enter("one\r", "one")
	b.more("(two")
	b.enter(")\r", "(two\n  )")
	a.enter("three\r", "three")
	for i, want := range []string{"three", "(two\n  )", "one"} {
		start(t, path).send(strings.Repeat(keyUp, i+1)+keyInterrupt, strings.ReplaceAll(want, "\n", "\r\n  ...> ")+"^C")
	}
	start(t, path).enter(keyUp+keyUp+"\r", "(two\n  )")
}

func TestUnwritableHistoryWarnsOnce(t *testing.T) {
	c := start(t, filepath.Join(os.DevNull, "history")) // not even root can write there
	c.enter("a\r", "a")
	c.enter("b\r", "b")
	c.enter(keyUp+keyUp+"\r", "a")
	if n := strings.Count(c.seen, "warning: history is not saved"); n != 1 {
		t.Errorf("%d warnings in %q", n, c.seen)
	}
}

func TestColour(t *testing.T) {
	start(t, "", "NO_COLOR=").send("a", "\x1b[1;36mskiff>\x1b[0m a")
}

func TestDumbTerminal(t *testing.T) {
	c := start(t, "", "TERM=dumb", "NO_COLOR=")
	c.send("(a\r", "...> ")
	c.send("b)\r", `exec "(a\n  b)"`, "skiff> ")
	c.send("lost\x03", "skiff> ")
	c.send("spin\r", "spinning")
	c.send("\x03", "context canceled", "skiff> ")
	c.send(strings.Repeat("a", 5000)+"\r", "it is dropped", "skiff> ")
	c.send("kept\r", `exec "kept"`, "skiff> ")
	c.send("\x04", "run: false")
	if strings.Contains(c.seen, "\x1b") {
		t.Errorf("escapes in %q", c.seen)
	}
}
