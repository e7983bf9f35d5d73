package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skiff/term"
	"skiff/term/termtest"
)

// shape returns a line that holds a big term.
func shape(name string, symbols int) string {
	s := term.NewStore()
	return s.String(termtest.Shape(s, name, symbols)) + "\n"
}

func TestMillionDeep(t *testing.T) {
	for _, name := range []string{"left", "right"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := shape(name, 1_000_000)
			expect(t, "eval", output(t, "I (K ("+strings.TrimSpace(text)+") S)", "eval"), text)
			expect(t, "size", records(t, output(t, text, "size", "--json"))[0].Postfix, "3000001")
			code := output(t, text, "postfix")
			expect(t, "unflatten", output(t, code, "unflatten"), text)
			expect(t, "eval of the code", output(t, code, "eval"), text)
			expect(t, "Wolfram and back", output(t, output(t, text, "convert", "--to", "wolfram"), "convert"), text)
		})
	}
}

// A batch with barriers, errors and slow terms in it gives on many cores just
// what it gives on one, where each statement runs alone. So does a script, whose _ is always the last result.
func TestBatchKeepsOrder(t *testing.T) {
	t.Parallel()
	s, r := term.NewStore(), rand.New(rand.NewPCG(3, 4))
	basis := append(termtest.Free(s, "one two x"), term.S, term.K, term.W)
	var input strings.Builder
	for range 20000 {
		text := s.String(termtest.Random(s, r, 1+r.IntN(12), basis...))
		switch r.IntN(1000) {
		case 0:
			text = "one = " + text
		case 1:
			text = "(" + text
		case 2:
			text = "300000 f x"
		case 3, 4, 5:
			text = "_"
		}
		fmt.Fprintln(&input, text)
	}
	for _, args := range [][]string{{"eval"}, nil} {
		on := func(cores string) outcome {
			cmd := command(t, "", "skiff", append(args, "--max-steps", "2000", "--max-output", "1000")...)
			cmd.Env = append(os.Environ(), "GOMAXPROCS="+cores)
			return finish(t, cmd, input.String())
		}
		want := on("1")
		if len(lines(want.stdout)) < 19900 || want.exit != 1 {
			t.Fatalf("%v on one core gave %d lines and exit %d", args, len(lines(want.stdout)), want.exit)
		}
		expect(t, fmt.Sprint(args, " on 7 cores"), on("7"), want)
	}
}

func TestStreamedResultsWaitTheirTurn(t *testing.T) {
	t.Parallel()
	var input, want strings.Builder
	for i := range 12 {
		n := 400_000 * (i % 3)
		fmt.Fprintf(&input, "R^%d x%d\n", n+1, i)
		fmt.Fprintf(&want, "%sx%d\n", strings.Repeat("R ", n+1), i)
	}
	expect(t, "output", output(t, input.String(), "convert"), want.String())
}

func TestAnswersBeforeInputEnds(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{nil, {"eval"}, {"run", "-e", "I"}} {
		cmd := command(t, "", "skiff", args...)
		in, _ := cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		answers := bufio.NewReader(out)
		for i := range 200 {
			line := fmt.Sprintf("x%d\n", i)
			io.WriteString(in, line)
			if got, err := answers.ReadString('\n'); got != line {
				t.Fatalf("%v: got %q, %v", args, got, err)
			}
		}
		in.Close()
		expect(t, "error", cmd.Wait(), nil)
	}
}

func TestInterruptLeavesTheFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "out.ski")
	if err := os.WriteFile(path, []byte("old\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	// A background job ignores interrupts, and so would its child, unless it catches them.
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt)
	defer signal.Stop(caught)
	cmd := command(t, dir, "skiff", "eval", "-o", path)
	in, _ := cmd.StdinPipe()
	messages, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	io.WriteString(in, "S K K x\n)\n")
	if _, err := bufio.NewReader(messages).ReadString('\n'); err != nil { // so it has started
		t.Fatal(err)
	}
	cmd.Process.Signal(os.Interrupt)
	cmd.Wait()
	expect(t, "exit", cmd.ProcessState.ExitCode(), 130)
	entries, _ := os.ReadDir(dir)
	text, _ := os.ReadFile(path)
	expect(t, "the folder", fmt.Sprint(len(entries), " ", string(text)), "1 old\n")
}

// Every rewriting of a file means what the file meant, whatever names it takes.
func TestSourceToSource(t *testing.T) {
	t.Parallel()
	for _, file := range []string{
		"T x y = y (x y)\nT a (b (c d))\nF = K I\nT (F a) (b F)\n",
		"F = K I\nR = K\nnot p = p F (R (R a))\nnot (K (K b))\nx (F (y R))\n",
		"go x = x (Push (End x))\ngo a\nPush = K\nEnd x = x x\ngo b\nStart = I\nc (Start (Push d e))\n",
		"R f g x = g (f x)\nR a b (c (d e))\nS x y z = x z (y z)\nS (K a) (K (b c)) d\n",
		"pick Next Apply = Apply (Next (Next a))\npick b (c d)\n",
		":use birds\nF a (R b c d) (T e f)\ntwice = \\f x. f (f x)\ntwice (a b) c == a b (a b c)\n",
		"twice = \\f x. f (f x)\nS = K\nK = I\ntwice a (S b (K c))\n2 = 3\n2 (a b) (1 c d)\n",
	} {
		want := output(t, file, "eval")
		for _, args := range [][]string{{"flatten"}, {"flatten", "--runs"}, {"postfix"}, {"postfix", "--compact"}, {"convert", "--to", "tight"}, {"convert", "--to", "wolfram"}} {
			if slices.Contains(args, "wolfram") && strings.Contains(file, "S = K\nK = I") {
				expect(t, "a late K, taken over in Wolfram notation", skiff(t, file, args...).exit, 1)
				continue
			}
			rewritten := output(t, file, args...)
			expect(t, fmt.Sprintf("%v gives\n%s", args, rewritten), output(t, rewritten, "eval"), want)
			expect(t, "unflattened", output(t, output(t, rewritten, "unflatten"), "eval"), want)
		}
	}
}

func TestUnflattenUndoesEachFlattener(t *testing.T) {
	t.Parallel()
	for basis, flatteners := range map[string][][]string{
		"S,K,W,a":                {{"flatten"}, {"flatten", "--runs"}, {"postfix"}, {"postfix", "--compact"}},
		"R,F,Begin,Start,Push,a": {{"postfix"}},
		"Begin,Start,Next,End,a": {{"postfix", "--compact"}},
	} {
		var terms string
		for _, size := range []string{"1", "2", "3", "4", "7"} {
			terms += output(t, "", "terms", size, "--basis", basis, "--random", "300")
		}
		for _, args := range flatteners {
			got := lines(output(t, output(t, terms, append(args, "--check")...), "unflatten"))
			for i, want := range lines(terms) {
				expect(t, fmt.Sprint(args), got[i], want)
			}
		}
	}
}
