package files_test

import (
	"errors"
	"io"
	"os"
	"testing"

	"skiff/cmd/internal/files"
)

func TestWholeOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	guard := files.NewGuard(files.OS{})
	for _, c := range []struct {
		text string
		err  error
		want string
	}{{"first", nil, "first"}, {"half", io.ErrShortWrite, "first"}, {"second", nil, "second"}} {
		err := guard.Write(t.Context(), "file", files.Results, func(w io.Writer) error {
			_, err := io.WriteString(w, c.text)
			return errors.Join(err, c.err)
		})
		text, _ := os.ReadFile("file")
		if entries, _ := os.ReadDir("."); !errors.Is(err, c.err) || string(text) != c.want || len(entries) != 1 {
			t.Errorf("writing %s: %v; the file holds %q, among %v", c.text, err, text, entries)
		}
	}
}

// An editor saves by renaming a new file over the old one.
func TestALoadedFileIsKnownAfterAnEdit(t *testing.T) {
	t.Chdir(t.TempDir())
	guard := files.NewGuard(files.OS{})
	if err := os.WriteFile("lib", []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	in, err := guard.Open(t.Context(), "lib", files.Loaded)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(in.Close(), os.WriteFile("new", []byte("new"), 0o666), os.Rename("new", "lib")); err != nil {
		t.Fatal(err)
	}
	if _, err := guard.Create(t.Context(), "./lib", files.Everything); err == nil {
		t.Error("the output may replace it")
	}
}
