package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// root is the top of the repository.
const root = "../.."

// TestMain puts the test binary on PATH as skiff, so that tests run the whole
// program as a user does.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "skiff" {
		main()
	}
	if runtime.GOOS == "windows" {
		fmt.Println("skipped: these tests need a POSIX shell")
		return
	}
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	bin, err := os.MkdirTemp("", "skiff")
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	os.Setenv("XDG_STATE_HOME", filepath.Join(bin, "state"))
	if err := os.Symlink(self, filepath.Join(bin, "skiff")); err != nil {
		return err
	}
	m.Run() // the testing package exits with its result
	return nil
}

// An outcome is all that a finished program gave back.
type outcome struct {
	stdout, stderr string
	exit           int
}

// patience is far more than any test needs: it only turns a hang into a failure.
const patience = 2 * time.Minute

func command(tb testing.TB, dir, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	tb.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	return cmd
}

func finish(tb testing.TB, cmd *exec.Cmd, stdin string) outcome {
	tb.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			tb.Fatal(err)
		}
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// skiff runs the program.
func skiff(tb testing.TB, stdin string, args ...string) outcome {
	tb.Helper()
	return finish(tb, command(tb, "", "skiff", args...), stdin)
}

// output runs the program, which must succeed, and returns what it printed.
func output(tb testing.TB, stdin string, args ...string) string {
	tb.Helper()
	got := skiff(tb, stdin, args...)
	if got.exit != 0 {
		tb.Fatalf("skiff %s: exit %d: %.500s", strings.Join(args, " "), got.exit, got.stderr)
	}
	return got.stdout
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
