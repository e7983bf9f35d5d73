package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// The manual's recipes for shards, run as they are written, give the row of a whole survey.
func TestTheRecipesForShards(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(root, "docs", "halting.md"))
	if err != nil {
		t.Fatal(err)
	}
	recipe := func(t *testing.T, pattern string) string {
		found := regexp.MustCompile(pattern).FindSubmatch(page)
		if found == nil {
			t.Fatalf("the page has no %s", pattern)
		}
		return string(found[1])
	}
	want := finish(t, command(t, "", "skiff", "survey", "9"), "")
	run := func(t *testing.T, script string) {
		got := finish(t, command(t, t.TempDir(), "bash", "-e", "-o", "pipefail", "-c", script), "")
		if got.exit != 0 || want.exit != 0 || got.stdout != want.stdout {
			t.Errorf("%s\nexit %d: %s%s\nwant:\n%s", script, got.exit, got.stdout, got.stderr, want.stdout)
		}
	}
	t.Run("GNU parallel", func(t *testing.T) {
		if _, err := exec.LookPath("parallel"); err != nil {
			t.Skip("GNU parallel is not installed; .ci/run installs it")
		}
		run(t, "export PARALLEL_HOME=$PWD\n"+recipe(t, `(?m)^(seq .* \| parallel .*)$`))
	})
	t.Run("Slurm", func(t *testing.T) {
		job := recipe(t, "(?s)(#SBATCH --array=1-16 .*?)```")
		run(t, "for SLURM_ARRAY_TASK_ID in $(seq 16); do\n"+job+"done\n"+recipe(t, "`(skiff survey --merge shard.*?)`"))
	})
}
