package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"skiff/term/stream"
)

// A Guard is the only way from a session to its files. It remembers what has
// been read and what is being written, so that no output destroys an input:
//
//   - An output may replace an input only if it keeps all that the input held.
//   - It never replaces a file that has been loaded.
//   - No file is read while a stream is adding to it.
//   - No two outputs go to one file at once.
//
// A Guard serves one goroutine at a time.
type Guard struct {
	sys     System
	streams []fs.FileInfo // the files behind standard output and error
	read    []*source     // each file once
	outputs []*Output     // those that are open
}

// A source is a file that has been read.
type source struct {
	info fs.FileInfo
	path string // by which it is known even after an editor replaces it; empty for standard input
	role Role
	load Load
}

// A Role is why a file is read.
type Role uint8

const (
	Operand Role = iota // the command works on it
	Loaded              // the session takes its definitions
)

// NewGuard returns a guard of sys, for a session that also writes to streams.
func NewGuard(sys System, streams ...io.Writer) *Guard {
	g := &Guard{sys: sys}
	for _, w := range streams {
		if info := regular(w); info != nil {
			g.streams = append(g.streams, info)
		}
	}
	return g
}

// Fresh returns a guard of the same system and streams, which has read nothing.
func (g *Guard) Fresh() *Guard { return &Guard{sys: g.sys, streams: g.streams} }

// regular describes the regular file that a stream is, or returns nil.
func regular(stream any) fs.FileInfo {
	if file, ok := stream.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info
		}
	}
	return nil
}

// An Input is a file or a stream that is open for reading.
type Input struct {
	io.Reader
	// Info describes a regular file, and is otherwise nil.
	Info fs.FileInfo

	file   io.Closer // nil if the input is not the guard's to close
	source *source   // nil unless it is a regular file
}

// Close closes the file.
func (in *Input) Close() error {
	if in.file == nil {
		return nil
	}
	return in.file.Close()
}

// Open opens the file at path. Neither that nor a read outlasts ctx.
func (g *Guard) Open(ctx context.Context, path string, role Role) (*Input, error) {
	file, err := g.open(ctx, path)
	if err != nil {
		return nil, Cannot("read", path, err)
	}
	in, err := g.admit(ctx, path, file, source{path: path, role: role})
	if err != nil {
		file.Close()
		return nil, err
	}
	in.file = file
	return in, nil
}

func (g *Guard) open(ctx context.Context, path string) (fs.File, error) {
	info, err := g.sys.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case info.Mode().IsRegular():
		return g.sys.Open(path)
	}
	return stream.Await(ctx, func() (fs.File, error) { return g.sys.Open(path) }) // a pipe waits for its writer
}

// Adopt is Open for standard input, which the shell may have pointed at a file.
func (g *Guard) Adopt(ctx context.Context, name string, r io.Reader) (*Input, error) {
	return g.admit(ctx, name, r, source{role: Operand})
}

func (g *Guard) admit(ctx context.Context, name string, r io.Reader, src source) (*Input, error) {
	src.info = regular(r)
	if src.info == nil {
		return &Input{Reader: stream.Cancellable(ctx, r)}, nil // a read from a pipe or a terminal may never return
	}
	if slices.ContainsFunc(g.streams, func(stream fs.FileInfo) bool { return g.sys.SameFile(stream, src.info) }) {
		return nil, fmt.Errorf("%s is also where the output goes, so it cannot be read; -o FILE replaces a file safely", name)
	}
	for _, out := range g.outputs {
		if err := out.mayReplace(src.info, src.role); err != nil {
			out.refusal = err
			return nil, err
		}
	}
	g.remember(&src)
	return &Input{Reader: r, Info: src.info, source: &src}, nil
}

func (g *Guard) remember(src *source) {
	// Only a long session reads one file many times, and it reads few.
	for i := max(0, len(g.read)-64); i < len(g.read); i++ {
		if g.read[i].role == src.role && g.read[i].path == src.path {
			g.read[i] = src
			return
		}
	}
	g.read = append(g.read, src)
}

// SameFile reports whether a and b are one regular file. Either may be nil.
func (g *Guard) SameFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && g.sys.SameFile(a, b)
}
