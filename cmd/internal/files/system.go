// Package files opens a session's inputs, and decides whether an output may be
// written. An output is written whole or not at all.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A System holds files. The host gives one to a session: OS, or a Memory.
type System interface {
	Open(path string) (fs.File, error)
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	MkdirAll(path string) error
	// Create starts to write the file at path.
	Create(path string) (Draft, error)
	// SameFile reports whether a and b describe one file, by whatever names.
	SameFile(a, b fs.FileInfo) bool
	// Real returns the absolute path, free of links, of a file that exists.
	Real(path string) (string, error)
	// Home returns the folder that ~ stands for.
	Home() (string, error)
}

// A Draft gathers what is written to a file, until it is committed.
type Draft interface {
	io.Writer
	// Direct reports whether writes go straight to the destination, since
	// that is a device or a pipe, which cannot be replaced.
	Direct() bool
	// Commit puts what was written at the destination.
	Commit() error
	// CommitAs puts it at path, and leaves the destination alone.
	CommitAs(path string) error
	// Discard drops what was written, unless it has been committed.
	Discard()
}

// An Error says that a file could not be read or written. It names the file
// as the user did, and not the system call or the temporary file that failed.
type Error struct {
	Verb, Path string
	Err        error
}

func (e *Error) Error() string { return "cannot " + e.Verb + " " + e.Path + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Cannot returns err as an *Error, or nil if err is nil.
func Cannot(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &Error{verb, path, err}
}

// Extension returns the extension of path, in lower case and with no dot.
func Extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}
