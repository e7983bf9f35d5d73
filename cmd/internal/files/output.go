package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"skiff/term/stream"
)

// An Output is a file that is being written. It ends with Commit,
// CommitPartial or Discard, and Discard may follow the others.
type Output struct {
	guard   *Guard
	draft   Draft
	path    string
	old     fs.FileInfo // the regular file that it will replace, if there is one
	keeps   Keeps
	inPlace bool
	refusal error // why it may not be committed
	// written is the hash of the output so far, if that may be what the file holds already.
	written hash.Hash
	length  int64
}

// Keeps says how much of its inputs an output holds.
type Keeps uint8

const (
	Results     Keeps = iota // less than they hold, so it may replace none
	Everything               // all that its operands hold, so it may replace one of them
	Definitions              // the session's definitions, so it may replace a loaded file
)

// Create starts to write the file at path, unless that would lose an input.
func (g *Guard) Create(ctx context.Context, path string, keeps Keeps) (*Output, error) {
	out := &Output{guard: g, path: path, keeps: keeps}
	create := func() (Draft, error) { return g.sys.Create(path) }
	info, err := g.sys.Stat(path)
	switch {
	case err != nil: // it is new, or else Create will say what is wrong
	case info.Mode().IsRegular():
		out.old = info
	default:
		create = func() (Draft, error) { // a pipe waits for its reader
			return stream.Await(ctx, func() (Draft, error) { return g.sys.Create(path) })
		}
	}
	if isDescriptor(path) {
		out.keeps = Results // it adds to the file, and does not replace it
	}
	for _, other := range g.outputs {
		if g.SameFile(out.old, other.old) || absolute(g.sys, path) == absolute(g.sys, other.path) {
			return nil, fmt.Errorf("%s is being written already; each output needs a file of its own", path)
		}
	}
	for _, src := range g.read {
		if err := out.mayReplace(g.now(src), src.role); err != nil {
			return nil, err
		}
	}
	if out.old != nil && out.keeps == Everything {
		out.written = sha256.New()
	}
	out.draft, err = create()
	if err != nil {
		return nil, Cannot("write", path, err)
	}
	g.outputs = append(g.outputs, out)
	return out, nil
}

// Write replaces the file at path with what write writes, unless that fails.
func (g *Guard) Write(ctx context.Context, path string, keeps Keeps, write func(io.Writer) error) error {
	out, err := g.Create(ctx, path, keeps)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := write(out); err != nil {
		return Cannot("write", path, err)
	}
	return out.Commit()
}

// now describes the file that has src's name now, or returns nil if there is none.
func (g *Guard) now(src *source) fs.FileInfo {
	if src.path == "" {
		return src.info
	}
	info, _ := g.sys.Stat(src.path)
	return info
}

func (out *Output) mayReplace(input fs.FileInfo, role Role) error {
	switch {
	case !out.guard.SameFile(out.old, input):
	case role == Loaded && out.keeps != Definitions:
		return fmt.Errorf("%s is loaded, so the output cannot replace it", out.path)
	case role == Operand && out.keeps == Results:
		return fmt.Errorf("%s is an input, and the output does not keep all that it holds, so it cannot replace it", out.path)
	default:
		out.inPlace = true
	}
	return nil
}

func (out *Output) Write(b []byte) (int, error) {
	if out.written != nil {
		out.written.Write(b)
		out.length += int64(len(b))
	}
	return out.draft.Write(b)
}

// Replaces reports whether there was a regular file at the destination.
func (out *Output) Replaces() bool { return out.old != nil }

// Direct reports whether what is written cannot be taken back.
func (out *Output) Direct() bool { return out.draft.Direct() }

// InPlace reports whether the output will replace one of the inputs read so far.
func (out *Output) InPlace() bool { return out.inPlace }

// Refused reports whether the destination has turned out to be an input that
// the output may not replace. Whoever tried to read it has had the error.
func (out *Output) Refused() bool { return out.refusal != nil }

// Commit puts the output at its destination. An input that it would not change
// is left alone, so that its date stays.
func (out *Output) Commit() error {
	defer out.Discard()
	if out.refusal != nil {
		return out.refusal
	}
	if out.inPlace && out.changesNothing() {
		return nil
	}
	return Cannot("write", out.path, out.draft.Commit())
}

func (out *Output) changesNothing() bool {
	if out.written == nil || out.length != out.old.Size() {
		return false
	}
	file, err := out.guard.sys.Open(out.path)
	if err != nil {
		return false
	}
	defer file.Close()
	held := sha256.New()
	_, err = io.Copy(held, file)
	return err == nil && bytes.Equal(held.Sum(nil), out.written.Sum(nil))
}

// CommitPartial leaves the destination alone, and puts the output beside it,
// under a name that no file has.
func (out *Output) CommitPartial() (path string, err error) {
	defer out.Discard()
	path = out.path + ".partial"
	for n := 2; out.guard.exists(path); n++ {
		path = out.path + "." + strconv.Itoa(n) + ".partial"
	}
	return path, Cannot("write", path, out.draft.CommitAs(path))
}

// Discard drops the output, unless it has been committed.
func (out *Output) Discard() {
	g := out.guard
	if i := slices.Index(g.outputs, out); i >= 0 {
		g.outputs = slices.Delete(g.outputs, i, i+1)
		out.draft.Discard()
	}
}

func (g *Guard) exists(path string) bool {
	_, err := g.sys.Stat(path)
	return err == nil
}
