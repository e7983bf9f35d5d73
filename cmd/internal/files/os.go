package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// OS is the operating system's files.
type OS struct{}

func (OS) Open(path string) (fs.File, error)          { return os.Open(path) }
func (OS) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (OS) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (OS) MkdirAll(path string) error                 { return os.MkdirAll(path, 0o777) }
func (OS) SameFile(a, b fs.FileInfo) bool             { return os.SameFile(a, b) }
func (OS) Home() (string, error)                      { return os.UserHomeDir() }

func (OS) Real(path string) (string, error) {
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = here + string(filepath.Separator) + path // Join would take link/.. for nothing
	}
	return filepath.EvalSymlinks(path)
}

// Create writes beside the destination, and renames on Commit. A file that is
// there keeps its permissions, and a symbolic link is written through.
func (sys OS) Create(path string) (Draft, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		target, err := os.Readlink(path) // to a file that is yet to be made
		if err != nil {
			return newDraft(path, 0o666)
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		return sys.Create(target)
	}
	if err != nil {
		return nil, err
	}
	// Opening it also refuses a folder or a read-only file.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || isDescriptor(path) {
		return &osDraft{file: file}, nil
	}
	file.Close()
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	draft, err := newDraft(path, info.Mode().Perm())
	if err != nil {
		return nil, err
	}
	_ = draft.file.Chmod(info.Mode().Perm()) // undoes the umask, on file systems that have modes
	return draft, nil
}

// isDescriptor reports whether path names a stream that is open already, and
// that the shell may have pointed at a regular file.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

type osDraft struct {
	file        *os.File
	destination string // empty if file is the destination itself
	committed   bool
}

func newDraft(destination string, mode fs.FileMode) (*osDraft, error) {
	folder, _ := filepath.Split(destination)
	file, err := os.OpenFile(folder+".skiff-"+rand.Text()[:12], os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return &osDraft{file: file, destination: destination}, err
}

func (d *osDraft) Write(b []byte) (int, error) { return d.file.Write(b) }
func (d *osDraft) Direct() bool                { return d.destination == "" }
func (d *osDraft) Commit() error               { return d.CommitAs(d.destination) }

func (d *osDraft) CommitAs(path string) error {
	if d.Direct() {
		return d.file.Close()
	}
	defer d.Discard()
	if err := d.file.Sync(); err != nil {
		return err
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	err := os.Rename(d.file.Name(), path)
	d.committed = err == nil
	return err
}

func (d *osDraft) Discard() {
	d.file.Close()
	if !d.Direct() && !d.committed {
		os.Remove(d.file.Name())
	}
}
