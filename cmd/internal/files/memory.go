package files

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"sync"
	"testing/fstest"
)

// A Memory is a System for a host that has no files of its own, such as a
// browser. The zero Memory is empty.
type Memory struct {
	// Written, if set, hears of each file that is committed.
	Written func(path string, data []byte)

	mu    sync.Mutex
	files fstest.MapFS
}

// key returns the name in the map of the file at p. The working folder is the root.
func key(p string) string { return path.Join(".", path.Join("/", filepath.ToSlash(p))) }

// Put adds or replaces a file.
func (m *Memory) Put(path string, data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files == nil {
		m.files = fstest.MapFS{}
	}
	m.files[key(path)] = &fstest.MapFile{Data: data, Sys: key(path)}
}

// Remove removes a file, if there is one.
func (m *Memory) Remove(path string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.files, key(path))
}

func (m *Memory) Open(path string) (fs.File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.files.Open(key(path))
}

func (m *Memory) Stat(path string) (fs.FileInfo, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.files.Stat(key(path))
}

func (m *Memory) ReadDir(path string) ([]fs.DirEntry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.files.ReadDir(key(path))
}

func (m *Memory) MkdirAll(string) error             { return nil } // a folder exists by having files
func (m *Memory) SameFile(a, b fs.FileInfo) bool    { return a.Sys() != nil && a.Sys() == b.Sys() }
func (m *Memory) Real(p string) (string, error)     { return path.Join("/", key(p)), nil }
func (m *Memory) Home() (string, error)             { return "/", nil }
func (m *Memory) Create(path string) (Draft, error) { return &memoryDraft{system: m, path: path}, nil }

type memoryDraft struct {
	system *Memory
	path   string
	data   bytes.Buffer
}

func (d *memoryDraft) Write(b []byte) (int, error) { return d.data.Write(b) }
func (d *memoryDraft) Direct() bool                { return false }
func (d *memoryDraft) Discard()                    {}
func (d *memoryDraft) Commit() error               { return d.CommitAs(d.path) }

func (d *memoryDraft) CommitAs(path string) error {
	d.system.Put(path, d.data.Bytes())
	if d.system.Written != nil {
		d.system.Written(key(path), d.data.Bytes())
	}
	return nil
}
