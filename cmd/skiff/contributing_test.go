package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The command in CONTRIBUTING.md is added as that says, in an overlay of the
// tree, and must then meet the guards.
func TestTheCommandInContributing(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the session's tests again")
	}
	folder, err := filepath.Abs(filepath.Join(root, "cmd/internal/command"))
	if err != nil {
		t.Fatal(err)
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}

	_, code, _ := strings.Cut(read(filepath.Join(root, "CONTRIBUTING.md")), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	if lines := strings.Count(code, "\n"); lines > 10 {
		t.Errorf("the command takes %d lines", lines)
	}
	const head = `package command; import ("strconv"; "github.com/spf13/pflag"; "skiff/term"); `
	table := filepath.Join(folder, "command.go")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(folder, "nodes.go"): write(head + code),
		table:                             write(strings.Replace(read(table), "evalCommand(),", "evalCommand(), nodesCommand(),", 1)),
	}})
	if err != nil {
		t.Fatal(err)
	}

	guards := exec.CommandContext(t.Context(), "go", "test", "-overlay", write(string(overlay)), "-vet=off", "-v", "-run", "TestGuards/nodes", "skiff/cmd/internal/session")
	out, err := guards.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: TestGuards/nodes/") {
		t.Errorf("%v\n%s", err, out)
	}
}
