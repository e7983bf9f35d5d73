package session

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skiff/cmd/internal/chart"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// A trial is a command on a host of its own, with its input in a file.
type trial struct {
	t        *testing.T
	command  *command.Command
	host     Host
	disk     *files.Memory
	messages strings.Builder
}

func newTrial(t *testing.T, cmd *command.Command) *trial {
	tr := &trial{t: t, command: cmd, disk: &files.Memory{}}
	tr.host = newHost(report.Streams{Out: io.Discard, Err: &tr.messages})
	tr.host.Files = tr.disk
	tr.host.Plot = func(w io.Writer, _ chart.Chart, _ string) error {
		_, err := io.WriteString(w, "a plot")
		return err
	}
	return tr
}

// run gives the command its operand: in the file of that name, or else as words.
func (tr *trial) run(ctx context.Context, file, operand string, flags ...string) report.Status {
	operands := strings.Fields(operand)
	if tr.command.Takes != command.Words {
		tr.disk.Put(file, []byte(operand))
		operands = []string{file}
	}
	if tr.command.Takes == command.Files {
		operands = append(operands, file)
	}
	tr.messages.Reset()
	return start(ctx, tr.t, tr.host, slices.Concat([]string{tr.command.Name}, flags, operands)...)
}

func (tr *trial) text(path string) string {
	file, err := tr.disk.Open(path)
	if err != nil {
		return fs.ErrNotExist.Error()
	}
	text, _ := io.ReadAll(file)
	return string(text)
}

// easy returns an operand that the command answers at once.
func easy(cmd *command.Command) string {
	switch cmd.Takes {
	case command.Terms:
		return "keep = S K\n" + cmd.Examples[0].Operand + "\n"
	case command.Programs:
		return "SI(K(KI))"
	case command.Files:
		return ":exercise i\ni x == x\n"
	}
	return cmd.Examples[0].Operand
}

// hard returns operands of which at least one is far too much work for the command.
func hard(cmd *command.Command) []string {
	const endless = "1000000000 1000000000 f x"
	switch cmd.Takes {
	case command.Terms:
		return []string{endless, "R^9999999 x"}
	case command.Programs:
		return []string{"SSS(SS)SS", "SII(SII(SII(S(S(KS)K)I)))(SII)(SII)"}
	case command.Files:
		return []string{":exercise i\ni x == " + endless + "\ni = I\n", "i = R^9999999 x"}
	}
	return []string{"1000000", "12"}
}

// stoppedBy checks that some hard operand ends with that status and a message that holds want.
func (tr *trial) stoppedBy(ctx func() context.Context, status report.Status, want string, flags ...string) {
	for _, operand := range hard(tr.command) {
		got := tr.run(ctx(), "in", operand, append(flags, "--max-steps=0", "--max-output=0")...)
		if got == status && strings.Contains(tr.messages.String(), want) {
			return
		}
	}
	tr.t.Errorf("nothing stopped with exit %d and %q; the last said: %s", status, want, &tr.messages)
}

// Every command in the table meets every guard. One that a limit fails to stop hangs here.
func TestGuards(t *testing.T) {
	guards := map[string]func(*trial){
		"output onto its input": outputOntoInput,
		"escapes":               escapes,
		"a closed pipe":         closedPipe,
		"Ctrl-C": func(tr *trial) {
			soon := func() context.Context {
				ctx, cancel := context.WithCancel(tr.t.Context())
				time.AfterFunc(2*time.Millisecond, cancel)
				return ctx
			}
			tr.stoppedBy(soon, report.Interrupted, "interrupted")
		},
		"--timeout": func(tr *trial) {
			tr.stoppedBy(tr.t.Context, report.NoAnswer, "(--timeout)", "--timeout=2ms")
		},
		"--max-memory": func(tr *trial) {
			tr.stoppedBy(tr.t.Context, report.NoAnswer, "(--max-memory)", "--max-memory=32M")
		},
	}
	for _, cmd := range command.All() {
		for name, guard := range guards {
			if !cmd.REPLOnly {
				t.Run(cmd.Name+"/"+name, func(t *testing.T) { guard(newTrial(t, cmd)) })
			}
		}
	}
}

func outputOntoInput(tr *trial) {
	ctx, cmd, operand := tr.t.Context(), tr.command, easy(tr.command)
	outputs := []string{"-o"}
	if cmd.Plots != "" {
		outputs = append(outputs, "--plot")
	}
	for _, flag := range outputs {
		name := map[string]string{"-o": "x", "--plot": "x.svg"}[flag]
		tr.disk.Put("lib"+name, []byte("T x y = y x\n"))
		if tr.run(ctx, "in", operand, "--load", "lib"+name, flag, "./lib"+name) == report.OK || tr.text("lib"+name) != "T x y = y x\n" {
			tr.t.Errorf("%s onto a loaded file left %q", flag, tr.text("lib"+name))
		}
		if cmd.Takes == command.Words {
			continue
		}
		status := tr.run(ctx, name, operand, flag, name)
		switch left := tr.text(name); {
		case cmd.SourceToSource && (status != report.OK || !strings.HasPrefix(left, "keep = ")):
			tr.t.Errorf("in place: exit %d, and it left %q: %s", status, left, &tr.messages)
		case !cmd.SourceToSource && (status == report.OK || left != operand):
			tr.t.Errorf("%s onto the input: exit %d, and it left %q", flag, status, left)
		}
	}
}

func escapes(tr *trial) {
	const title = "\x1b]0;x\a\u009b2J\r"
	var screen strings.Builder
	tr.host.Streams = report.Streams{Out: &screen, Err: &screen, OutTerminal: true, ErrTerminal: true}
	for _, flags := range [][]string{nil, {"--tsv"}, {"--json"}, {"--load", title}, {"--use", title}} {
		for _, operand := range []string{easy(tr.command), easy(tr.command) + " # " + title + "\n:help " + title + "\n# " + title} {
			tr.run(tr.t.Context(), "in"+title, operand, flags...)
		}
	}
	if !strings.Contains(screen.String(), `\x1b]0;x\x07\u009b`) || strings.ContainsAny(screen.String(), "\x1b\a\u009b\r") {
		tr.t.Errorf("the terminal got %q", &screen)
	}
}

func closedPipe(tr *trial) {
	pipe := &failingWriter{err: syscall.EPIPE}
	tr.host.Streams.Out, tr.host.In = pipe, strings.NewReader("some text")
	status := tr.run(tr.t.Context(), "in", easy(tr.command))
	if !pipe.tried || status != report.OK && tr.command.Takes != command.Files || strings.Contains(tr.messages.String(), "pipe") {
		tr.t.Errorf("exit %d: %s", status, &tr.messages)
	}
}
