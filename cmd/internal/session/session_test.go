package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

func newHost(streams report.Streams) Host {
	return Host{Commands: command.All(), Streams: streams, In: strings.NewReader(""), Files: files.OS{}}
}

// start runs a command line, without its first word, on host.
func start(ctx context.Context, t *testing.T, host Host, words ...string) report.Status {
	s := New(host)
	to, _ := s.targetNamed(words[0])
	flags := Flags(to.command)
	flags.AddFlagSet(SharedFlags())
	if err := flags.Parse(words[1:]); err != nil {
		t.Fatal(err)
	}
	return s.Run(ctx, to.command, flags, flags.Args())
}

// A screen is a session at a terminal, whose user gives these answers.
type screen struct {
	*Session
	text    strings.Builder
	answers []string
}

func newScreen(t *testing.T, colour bool) *screen {
	sc := &screen{}
	sc.Session = New(newHost(report.Streams{Out: &sc.text, Err: &sc.text, OutTerminal: true, ErrTerminal: true, Colour: colour}))
	sc.Ask = func(prompt string) (answer string, err error) {
		if len(sc.answers) == 0 {
			return "", io.EOF
		}
		answer, sc.answers = sc.answers[0], sc.answers[1:]
		fmt.Fprintln(&sc.text, prompt+answer)
		return answer, nil
	}
	sc.Open(t.Context(), SharedFlags())
	return sc
}

func (sc *screen) enter(t *testing.T, text, want string, answers ...string) {
	t.Helper()
	sc.text.Reset()
	sc.answers = answers
	if sc.Exec(t.Context(), text); sc.text.String() != want {
		t.Errorf("%s\ngot:\n%s\nwant:\n%s", text, &sc.text, want)
	}
}

func TestStep(t *testing.T) {
	sc := newScreen(t, false)
	sc.enter(t, ":step a (S K K (I (I x)))", `a ([S K K (I (I x))])  # next: S x y z = x z (y z)
Enter steps, r picks a redex, b goes back, q stops> 
a ([K (I (I x)) (K (I (I x)))])  # next: K x y = x
step> what
# Enter or N steps on; r lists the redexes, and r N takes one; b or b N goes back; q stops
step> 2
a ([I (I x)])  # next: I x = x
a ([I x])  # next: I x = x
step> q
`, "", "what", "2", "q")
	sc.enter(t, ":step", "a ([I x])  # next: I x = x\nEnter steps, r picks a redex, b goes back, q stops> \na x  # no redex is left, after 1 step\n", "")
}

func TestStepPicksAndGoesBack(t *testing.T) {
	sc := newScreen(t, false)
	sc.enter(t, ":step K (I a) (I b)", `[K (I a) (I b)]  # next: K x y = x
Enter steps, r picks a redex, b goes back, q stops> b
# this is the first term
step> r
  1  [K (I a) (I b)]  # K x y = x
  2  K ([I a]) (I b)  # I x = x
  3  K (I a) ([I b])  # I x = x
redex> 3
[K (I a) b]  # next: K x y = x
step> r 3
# there is no such redex: the term has 2
step> r2
[K a b]  # next: K x y = x
step> back 5
[K (I a) (I b)]  # next: K x y = x
step> 1
[I a]  # next: I x = x
step> q
`, "b", "r", "3", "r 3", "r2", "back 5", "1", "q")
	sc.enter(t, ":convert _", "I a\n")
	sc.enter(t, `:step --beta (\x y. y x) a`, `[(λx y. y x) a]  # next: β
Enter steps, r picks a redex, b goes back, q stops> 
λy. y a  # no redex is left, after 1 step
`, "")
	sc.enter(t, "_ f", "f a\n")
}

func TestColour(t *testing.T) {
	newScreen(t, true).enter(t, ":trace I a b", "\x1b[1;4;32mI a\x1b[0m b\na b  \x1b[2m# 1 I\x1b[0m\n")
}

func TestLongResultIsCut(t *testing.T) {
	newScreen(t, false).enter(t, "R^2 X; 5000 f x", "R R X\n"+
		"f"+strings.Repeat(" (f", 132)+" … 5001 symbols in all; :eval -o FILE _ writes it whole … "+strings.Repeat(")", 400)+"\n")
}

func TestHints(t *testing.T) {
	sc := newScreen(t, false)
	sc.enter(t, "succ 2", "succ 2\nnote: succ is not defined here; \":use std\" has it\n")
	sc.enter(t, "help", "commands start with a colon: try :help or :quit\n")
	sc.enter(t, "succ 3", "succ 3\n")
	sc.enter(t, "T a b", "T a b\nnote: T is not defined here; \":use birds\" has it\n")
	sc.enter(t, "trace (S K K x)", "trace x\nnote: trace is not defined; the command is :trace, with a colon\n")
	sc.enter(t, "swap x = y x", "note: y is a free symbol in swap: it is no parameter, and is not defined yet\n")
	sc.enter(t, "lark x = B x M", "note: M is not defined here; \":use birds\" has it\n")
	sc.enter(t, "thrush x y = y x; thrash a b", "thrash a b\nnote: thrash is not defined; did you mean thrush?\n")
	sc.enter(t, ":biggest 11", "11 2^65569 + 131139  # about 1.7210191055309123083e19738, ends in 17032155083636342851\n")
}

func TestSaveAsks(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my notes.ski", []byte("mine\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const question = "my notes.ski was not written by :save, or has been edited since. Replace it? [y/N] "
	sc := newScreen(t, false)
	sc.enter(t, `f = K; :save "my notes.ski"`, question+"\n", "")
	if text, _ := os.ReadFile("my notes.ski"); string(text) != "mine\n" {
		t.Errorf("it holds %q", text)
	}
	sc.enter(t, `:save "my notes.ski"`, question+"y\nsaved 1 definition in my notes.ski\n", "y")
	newScreen(t, false).enter(t, `:load "my notes.ski"; f a b`, "a\n")
}

func TestRunReadsTypedLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cat.lazy")
	if err := os.WriteFile(path, []byte("I"), 0o666); err != nil {
		t.Fatal(err)
	}
	newScreen(t, false).enter(t, `:run "`+path+`"`, "one\none\ntwo\ntwo\n", "one", "two")
}

func TestInterruptKeepsDefinitions(t *testing.T) {
	sc := newScreen(t, false)
	sc.enter(t, "T x y = y x; :set max-steps 0", "")
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	if sc.Exec(ctx, "1000000000 1000000000 I x; T = K"); sc.text.String() != "skiff: interrupted\n" {
		t.Errorf("got %q", &sc.text)
	}
	sc.enter(t, "T a b", "b a\n")
}

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("lib", 0o777), os.WriteFile("lib/a.ski", nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	sc := newScreen(t, false)
	sc.enter(t, "twice = W B; twin = W", "")
	for line, want := range map[string]string{
		":s":                   ":s [:save :set :size :step :survey]",
		"a; :fl":               ":fl [:flatten]",
		":flatten --r":         "--r [--runs]",
		":trace --strategy ":   " [head inner outer parallel right-inner right-outer]",
		":trace (λx.tw":        "tw [twice twin]",
		":use bir":             "bir [birds]",
		":load l":              "l [lib/]",
		":eval -o lib/":        "lib/ [lib/a.ski]",
		":set abstraction t":   "t [tromp turner]",
		":set max-o":           "max-o [max-output]",
		":undef ":              " [twice twin]",
		":help sy":             "sy [syntax]",
		":biggest 1":           "1 []",
		":convert --to la":     "la [lam lambda latex lazyk]",
		":eval --max-steps de": "de []",
	} {
		if prefix, words := sc.Complete(line); fmt.Sprint(prefix, " ", words) != want {
			t.Errorf("%q: got %q %v, want %s", line, prefix, words, want)
		}
	}
}

func TestLongSessionStaysFlat(t *testing.T) {
	s := New(newHost(report.Streams{Out: io.Discard, Err: io.Discard}))
	s.Open(t.Context(), SharedFlags())
	heapAfter := func(from, to int) uint64 {
		for i := from; i < to; i++ {
			s.Exec(t.Context(), fmt.Sprintf("last = name_%d; S K K (last Gx%d)", i, i))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	if before, after := heapAfter(0, 2000), heapAfter(2000, 100_000); after > before+300<<10 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
	runtime.KeepAlive(s)
}

// run runs a command line on text, and returns its messages.
func run(t *testing.T, line string, out io.Writer, text string) (report.Status, string) {
	var messages strings.Builder
	host := newHost(report.Streams{Out: out, Err: &messages})
	host.In, host.Files = strings.NewReader(text), &files.Memory{}
	status := start(t.Context(), t, host, strings.Fields(line)...)
	return status, messages.String()
}

type failingWriter struct {
	err   error
	tried bool
}

func (f *failingWriter) Write([]byte) (int, error) {
	f.tried = true
	return 0, &os.PathError{Op: "write", Err: f.err}
}

func TestFailedWrites(t *testing.T) {
	for _, text := range []string{"a", strings.Repeat("a (b c)\n", 100_000), "R^3000000 x"} {
		status, messages := run(t, "postfix", &failingWriter{err: syscall.ENOSPC}, text)
		if want := "skiff: cannot write the output: " + syscall.ENOSPC.Error() + "\n"; status != report.BadInput || messages != want {
			t.Errorf("a full disk: exit %d: %s", status, messages)
		}
		if status, messages = run(t, "postfix", &failingWriter{err: syscall.EPIPE}, text); status != report.OK || messages != "" {
			t.Errorf("a closed pipe: exit %d: %s", status, messages)
		}
	}
}

// An ending keeps the size and the last write of its output.
type ending struct {
	size int
	last string
}

func (e *ending) Write(b []byte) (int, error) {
	e.size, e.last = e.size+len(b), string(b[:min(len(b), 100)])
	return len(b), nil
}

func TestBatchOutputIsBounded(t *testing.T) {
	var out ending
	status, messages := run(t, "flatten", &out, strings.Repeat("a b c d (a b c d e f g h i j k l m n o p q r s t u v)\n", 1000))
	if status != report.NoAnswer || !strings.Contains(messages, "--max-output") || out.size>>20 != 1023 || !strings.HasPrefix(out.last, "…\n# error: ") {
		t.Errorf("exit %d after %d bytes, ending %q: %s", status, out.size, out.last, messages)
	}
}

func TestValues(t *testing.T) {
	for _, c := range [][3]string{
		{"max-steps", "1e9", "1000000000"}, {"max-steps", "10^4", "10000"}, {"max-steps", "18446744073709551615", "18446744073709551615"},
		{"max-steps", "1.5", ""}, {"max-steps", "-1", ""}, {"max-steps", "1e20", ""}, {"max-steps", "NaN", ""},
		{"max-memory", "1.5GiB", "1.5GiB"}, {"max-memory", "500mb", "500MiB"}, {"max-memory", "33554433", "33554433"}, {"max-memory", "500", ""}, {"max-memory", "NaN", ""},
		{"timeout", "2", "2s"}, {"timeout", "50ms", "50ms"}, {"timeout", "-1s", ""},
		{"shard", "2/3", "2/3"}, {"shard", "0/3", ""}, {"shard", "4/3", ""},
	} {
		got := ""
		if value := New(newHost(report.Streams{})).settingFlags().Lookup(c[0]).Value; value.Set(c[1]) == nil {
			got = value.String()
		}
		if got != c[2] {
			t.Errorf("--%s %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// Each file of -w starts from fresh definitions, and the messages keep the order of the files.
func TestRewritingManyFiles(t *testing.T) {
	var messages, want strings.Builder
	disk := &files.Memory{}
	line := []string{"flatten", "-w"}
	for i := range 300 {
		name := fmt.Sprint(i, ".ski")
		line = append(line, name)
		disk.Put(name, []byte([]string{"a b (c d)\n", "F = K\n", "a (b c)\n)\n"}[i%3]))
		if i%3 == 2 {
			fmt.Fprintf(&want, "%s:2:1: this \")\" closes nothing\n    )\n    ^\nskiff: %[1]s is left as it was\n", name)
		}
	}
	host := newHost(report.Streams{Out: io.Discard, Err: &messages})
	host.Files = disk
	if status := start(t.Context(), t, host, line...); status != report.BadInput || messages.String() != want.String() {
		t.Errorf("exit %d: %.500s", status, &messages)
	}
	for i, name := range line[2:] {
		text, _ := fs.ReadFile(disk, name)
		if want := []string{"F a c b d\n", "F = K\n", "a (b c)\n)\n"}[i%3]; string(text) != want {
			t.Errorf("%s holds %q, want %q", name, text, want)
		}
	}
}

func TestAnInterruptedRewritingSaysSoOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var messages strings.Builder
	disk := &files.Memory{Written: func(string, []byte) { cancel() }}
	line := []string{"flatten", "-w", "--max-memory=32M"}
	for _, name := range []string{"a", "b", "c"} {
		disk.Put(name, []byte(strings.Repeat("a (b c)\n", 20_000))) // so big that each runs alone
		line = append(line, name)
	}
	host := newHost(report.Streams{Out: io.Discard, Err: &messages})
	host.Files = disk
	status := start(ctx, t, host, line...)
	if want := "skiff: interrupted; it had finished 1 of 3 files\n"; status != report.Interrupted || messages.String() != want {
		t.Errorf("exit %d: %s", status, &messages)
	}
}

func TestAPersonIsToldEachTimeThatAFormIsShortest(t *testing.T) {
	sc := newScreen(t, false)
	for range 2 {
		sc.Exec(t.Context(), ":flatten --shrink a (b c)")
	}
	if want := strings.Repeat("R b a c  # 4 symbols is the shortest possible\n", 2); sc.text.String() != want {
		t.Errorf("got %q", &sc.text)
	}
}

// Definitions, errors and notes among the terms of a batch give the same on any number of cores.
func TestCoresChangeNothing(t *testing.T) {
	var input strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&input, []string{"f (S K K a)", "Sab", "(", "W W W", "K a == b", "I b"}[i%6])
		if i%500 == 0 {
			fmt.Fprintf(&input, "f = x%d\n:size f\n", i)
		}
	}
	outputOn := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		var out strings.Builder
		_, messages := run(t, "eval --tsv --max-steps 100", &out, input.String())
		return out.String() + messages
	}
	if one := outputOn(1); outputOn(5) != one || strings.Count(one, "\n") < 3000 {
		t.Error("five cores give something else than one")
	}
}
