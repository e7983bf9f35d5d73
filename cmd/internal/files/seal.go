package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"slices"
)

// A seal is a last line, a comment, that holds a hash of the rest of a file.
// It tells a file that is just as skiff wrote it from one that someone has edited.
func seal(h hash.Hash) []byte { return fmt.Appendf(nil, "# seal %x\n", h.Sum(nil)[:8]) }

// WriteSealed is Write for the session's definitions, with a seal after them.
func (g *Guard) WriteSealed(ctx context.Context, path string, write func(io.Writer) error) error {
	return g.Write(ctx, path, Definitions, func(out io.Writer) error {
		h := sha256.New()
		if err := write(io.MultiWriter(out, h)); err != nil {
			return err
		}
		_, err := out.Write(seal(h))
		return err
	})
}

// A Load is how much of a file a session has taken in.
type Load uint8

const (
	Some   Load = iota // its definitions, but it holds more, or saving would not write it so
	Failed             // not even all its definitions
	Whole              // all that it holds, so saving over it loses nothing
)

// Loaded records how much of in the session has taken in.
func (in *Input) Loaded(load Load) {
	if in.source != nil {
		in.source.load = load
	}
}

// WouldLose says why WriteSealed to path may lose someone's work, in words
// that follow the path. It returns "" if nothing would be lost.
func (g *Guard) WouldLose(path string) string {
	info, err := g.sys.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return ""
	}
	for _, src := range slices.Backward(g.read) {
		if !g.sys.SameFile(src.info, info) || !src.info.ModTime().Equal(info.ModTime()) || src.info.Size() != info.Size() {
			continue
		}
		switch src.load {
		case Failed:
			return "did not load whole"
		case Whole:
			return ""
		}
	}
	if !g.isSealed(path, info.Size()) {
		return "was not written by :save, or has been edited since"
	}
	return ""
}

func (g *Guard) isSealed(path string, size int64) bool {
	file, err := g.sys.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.CopyN(h, file, max(0, size-int64(len(seal(h))))); err != nil {
		return false
	}
	last, err := io.ReadAll(file)
	return err == nil && bytes.Equal(last, seal(h))
}
