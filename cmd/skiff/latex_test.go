package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestLaTeXCompiles(t *testing.T) {
	if exec.Command("kpsewhich", "tikz.sty").Run() != nil {
		t.Skip("this needs pdflatex and TikZ")
	}
	const names = "K a_b (I C*) α 组合子 café x1 x' (I @F)"
	document := `\documentclass{article}\usepackage{amsmath,tikz}\begin{document}` + "\n"
	for _, args := range [][]string{
		{"trace", "--to=latex", "--strategy=parallel", "-e", names, "-e", "W W W"},
		{"trace", "--to=latex", "--beta", "-e", `(\x y. x y) y (2 f)`},
		{"eval", "--to=latex", "--stats", "-e", names, "-e", "a_b == a_b", "-e", "K (#"},
		{"eval", "--to=latex", "--use=std", "--as=list", "-e", "list 2 a_b 3"},
		{"convert", "--to=latex", "--trace", "-e", `a_b = \x. f x x  # 100% \end`, "-e", "S K → S K"},
		{"flatten", "--to=latex", "--runs", "-e", "X (X X) (X (X (X X)))"},
		{"type", "--to=latex", "-e", "a_b S"},
		{"draw", "--format=tikz", "-e", names},
		{"draw", "--format=tikz", "--dag", "--depth=3", "-e", names},
		{"draw", "--format=tikz", "--reductions", "--terms=3", "-e", names, "-e", "W W W"},
	} {
		got := skiff(t, "", args...)
		if !strings.Contains(got.stdout, `\`) && !strings.Contains(got.stdout, "{") {
			t.Fatalf("skiff %q wrote no LaTeX: %+v", args, got)
		}
		document += got.stdout
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "all.tex"), []byte(document+`\end{document}`), 0o666); err != nil {
		t.Fatal(err)
	}
	got := finish(t, command(t, dir, "pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "all.tex"), "")
	if got.exit != 0 {
		t.Errorf("pdflatex failed:\n%s", got.stdout[max(len(got.stdout)-1000, 0):])
	}
}
