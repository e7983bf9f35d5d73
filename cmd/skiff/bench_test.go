package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	commands "skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
	"skiff/flatten"
	"skiff/parser"
	"skiff/postfix"
	"skiff/rewrite"
	"skiff/rewrite/types"
	"skiff/term"
	"skiff/term/termtest"
)

// mixed returns so many bytes of terms, one a line, of 3 to 200 symbols each.
func mixed(bytes int) string {
	s, r := term.NewStore(), rand.New(rand.NewPCG(5, 6))
	sizes := []int{3, 5, 8, 12, 20, 30, 50, 100, 200}
	var text strings.Builder
	for text.Len() < bytes {
		s.Reset()
		basis := termtest.Free(s, "S K I S K x y z f g a b c1 c12 foo succ pair")
		text.WriteString(s.String(termtest.Random(s, r, sizes[r.IntN(len(sizes))], basis...)) + "\n")
	}
	return text.String()
}

// A workload is an input, made when it is first needed.
type workload struct {
	name string
	text func() string
}

func workloads() []workload {
	list := []workload{
		{"tiny", func() string { return "S K K (a b)\n" }},
		{"mixed-2MB", func() string { return mixed(2e6) }},
		{"mixed-20MB", func() string { return mixed(20e6) }},
	}
	for _, name := range termtest.Shapes() {
		for _, n := range []int{1e5, 1e6} {
			list = append(list, workload{fmt.Sprint(name, "-", n), func() string { return shape(name, n) }})
		}
	}
	return list
}

// A library is what a Go program holds to work on terms.
type library struct {
	*term.Store
	*parser.Writer
	*rewrite.Reducer
	*types.Checker
}

// A task is a command, with the calls that do the same in a Go program.
type task struct {
	line string
	from string // the command that makes its input, if any
	call func(ctx context.Context, l library, s *term.Store, t term.Term) error
}

func tasks() []task {
	return []task{
		{"eval --max-steps=1000", "", func(ctx context.Context, l library, _ *term.Store, t term.Term) error {
			result, err := l.Eval(ctx, t)
			if err != nil || l.Size(result.Term) > 1e7 {
				return nil // a random term may well meet a limit
			}
			return l.Writer.Term(io.Discard, result.Term, parser.Plain)
		}},
		{"trace --summary --steps=20", "", func(ctx context.Context, l library, _ *term.Store, t term.Term) error {
			st := l.Trace(ctx, t, rewrite.Outer)
			for more := true; more && st.Steps() < 20; _, more, _ = st.Step() {
			}
			return l.Writer.Term(io.Discard, st.Term(), parser.Plain)
		}},
		{"flatten --max-output=1000", "", func(_ context.Context, l library, s *term.Store, t term.Term) error {
			if flatten.Length(s, t) > 1000 {
				_, err := flatten.Size(s, t).Approx(nil)
				return err
			}
			return l.Flat(io.Discard, flatten.Stream(s, t))
		}},
		{"postfix", "", func(_ context.Context, l library, s *term.Store, t term.Term) error {
			return l.Flat(io.Discard, postfix.Encode(s, t))
		}},
		{"postfix --compact", "", func(_ context.Context, l library, s *term.Store, t term.Term) error {
			return l.Flat(io.Discard, postfix.Compact(s, t))
		}},
		{"postfix --check", "", func(ctx context.Context, l library, s *term.Store, t term.Term) error {
			if _, err := l.Verify(ctx, t, func(t term.Term) (term.Term, error) { return s.Collect(postfix.Encode(s, t)), nil }); err != nil {
				return err
			}
			return l.Flat(io.Discard, postfix.Encode(s, t))
		}},
		{"unflatten", "postfix", func(_ context.Context, l library, s *term.Store, t term.Term) error {
			t, err := postfix.Decode(s, t)
			if err != nil {
				return err
			}
			return l.Writer.Term(io.Discard, t, parser.Plain)
		}},
		{"size", "", func(_ context.Context, _ library, s *term.Store, t term.Term) error {
			_, err := fmt.Fprint(io.Discard, s.CountNodes(t), flatten.Size(s, t), postfix.CompactLength(s, t))
			return err
		}},
		{"convert --to=wolfram", "", func(_ context.Context, l library, _ *term.Store, t term.Term) error {
			return l.Writer.Term(io.Discard, t, parser.Wolfram)
		}},
		{"convert --to=lambda --max-steps=1000", "", func(ctx context.Context, l library, _ *term.Store, t term.Term) error {
			normal, err := l.Beta(ctx, t, nil)
			if err != nil {
				return nil // a random term may well have no normal form
			}
			return l.Writer.Term(io.Discard, normal, parser.Lambda)
		}},
		{"type", "", func(_ context.Context, l library, _ *term.Store, t term.Term) error {
			typing, err := l.Infer(nil, t)
			if err != nil || typing.Type.Size() > 1e7 {
				return nil // most random terms have no type
			}
			return typing.Type.Write(io.Discard)
		}},
		{"draw --depth=6", "", nil}, // pictures have no Go API
	}
}

// matrix times every task on every workload, through one interface.
func matrix(b *testing.B, prepare func(b *testing.B, t task, text string) (run func())) {
	for _, t := range tasks() {
		for _, w := range workloads() {
			b.Run(strings.ReplaceAll(t.line, " ", "")+"/"+w.name, func(b *testing.B) {
				text := w.text()
				if t.from != "" {
					text = output(b, text, t.from)
				}
				run := prepare(b, t, text)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					run()
				}
			})
		}
	}
}

// BenchmarkCommand times a command on a file, on every core, without the start of the process.
func BenchmarkCommand(b *testing.B) {
	matrix(b, func(b *testing.B, t task, text string) func() {
		path := filepath.Join(b.TempDir(), "terms.ski")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
		return commandRunner(b, t.line+" "+path)
	})
}

func quietSession() *session.Session {
	return session.New(session.Host{Commands: commands.All(), Files: files.OS{}, Streams: report.Streams{Out: io.Discard, Err: io.Discard}})
}

func commandRunner(b *testing.B, line string) func() {
	words := strings.Fields(line)
	for _, c := range commands.All() {
		if c.Name != words[0] {
			continue
		}
		flags := session.Flags(c)
		flags.AddFlagSet(session.SharedFlags())
		if err := flags.Parse(words[1:]); err != nil {
			b.Fatal(err)
		}
		return func() {
			if status := quietSession().Run(b.Context(), c, flags, flags.Args()); status != report.OK && status != report.NoAnswer && status != report.Refuted {
				b.Fatalf("exit %d", status)
			}
		}
	}
	b.Fatalf("no command %s", words[0])
	return nil
}

// BenchmarkREPL times the same work as lines for the REPL, which keeps each result.
func BenchmarkREPL(b *testing.B) {
	matrix(b, func(b *testing.B, t task, text string) func() {
		s := quietSession()
		s.Open(b.Context(), session.SharedFlags())
		typed := lines(text)
		for i := range typed {
			typed[i] = ":" + t.line + " " + typed[i]
		}
		return func() {
			for _, line := range typed {
				s.Exec(b.Context(), line)
			}
		}
	})
}

// BenchmarkAPI times the same work as a Go program on one core.
func BenchmarkAPI(b *testing.B) {
	matrix(b, func(b *testing.B, t task, text string) func() {
		if t.call == nil {
			b.Skip()
		}
		s, env := term.NewStore(), rewrite.NewEnv()
		p := parser.Parser{Store: s, Scope: env}
		l := library{s, &parser.Writer{Store: s, Scope: env}, rewrite.NewReducer(env, s), types.NewChecker(env, s)}
		if strings.HasSuffix(t.line, "--max-steps=1000") {
			l.Limits.Steps = 1000
		}
		return func() {
			sc := parser.NewScanner("terms.ski", strings.NewReader(text), parser.Plain, 0)
			for src, end := sc.Next(); end == nil; src, end = sc.Next() {
				st, err := p.Parse(b.Context(), src)
				if err == nil {
					err = t.call(b.Context(), l, s, st.Term)
				}
				if err != nil {
					b.Fatal(err)
				}
				s.Reset()
			}
		}
	})
}

// BenchmarkGenerate times the commands that read no terms.
func BenchmarkGenerate(b *testing.B) {
	for _, line := range []string{"biggest 1..100", "biggest 1000", "biggest 10000", "terms 8", "terms 9", "terms --random=1 100000", "terms --random=1 1000000"} {
		b.Run(strings.ReplaceAll(line, " ", "_"), func(b *testing.B) {
			for run := commandRunner(b, line); b.Loop(); {
				run()
			}
		})
	}
}

// BenchmarkStart times the whole process on a tiny term.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		output(b, "", "-e", "SKKx")
	}
}
