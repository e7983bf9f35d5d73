package session

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// A rewriting is one file of -w or --out-dir.
type rewriting struct {
	from, to string
	size     int64
	fault    error // why it cannot be rewritten, if that is known before it is read
}

// filesPerCore is how many files are in hand for each core. It is more than
// one since each waits for the disk, to be sure that it is written whole.
const filesPerCore = 4

// rewriteFiles obeys -w and --out-dir. Each file has a session of its own, so
// it starts from fresh definitions, and its failure does not stop the rest.
func (s *Session) rewriteFiles(ctx context.Context, inv *invocation, paths []string) report.Status {
	list, err := s.planRewriting(inv, paths)
	if err != nil {
		return s.refuse(err)
	}
	s.console.StartProgress()
	defer s.console.StopProgress()
	s.console.Progress.Total.Store(int64(len(list)))

	workers := min(filesPerCore*s.cores, len(list))
	status, written := report.OK, 0
	rewrite := func(page *batch.Page, file rewriting, sessions int) {
		if ctx.Err() != nil {
			return
		}
		result := s.spawn(ctx, page, sessions).rewriteFile(ctx, inv, file)
		s.console.Progress.Done.Add(1)
		page.InOrder(func() {
			status = status.Worse(result)
			if result == report.OK {
				written++
			}
		})
	}
	work := func(page *batch.Page, run []rewriting) {
		for _, file := range run {
			rewrite(page, file, workers)
		}
	}
	page := batch.NewPage(io.Discard)
	pool := batch.NewPool(page, work, workers, func() batch.Work[rewriting] { return work })
	for _, file := range list {
		// A big file runs alone, as a big statement does, so that it has all the memory.
		if file.size > inv.budget().Share(workers)/8 {
			pool.Drain()
			rewrite(page, file, 1)
		} else {
			pool.Add(file, 0)
		}
	}
	pool.Close()
	if ctx.Err() != nil {
		return s.refuse(report.Advise(context.Cause(ctx), fmt.Sprintf("it had finished %d of %s", written, report.Count(len(list), "file"))))
	}
	return status
}

// planRewriting says where each file goes, unless the flags and paths do not allow that.
func (s *Session) planRewriting(inv *invocation, paths []string) ([]rewriting, error) {
	req := &inv.request
	switch {
	case req.write && req.hasOutDir || req.output != "":
		return nil, report.Failf(report.BadUsage, "-o, -w and --out-dir each say where the output goes, so give only one")
	case len(paths) == 0 || len(req.texts) > 0 || slices.Contains(paths, "-"):
		return nil, report.Failf(report.BadUsage, "-w and --out-dir work on named files, and not on -e or standard input")
	case req.hasOutDir && req.outDir == "":
		return nil, report.Failf(report.BadUsage, "--out-dir needs the name of a folder")
	case req.write && !inv.keepsEverything():
		return nil, report.Failf(report.BadUsage, "with these flags the output does not keep all that a file holds, so -w cannot replace one; use --out-dir")
	}
	var list []rewriting
	sourceOf := map[string]string{} // by destination, with links followed in both
	isInput := map[string]bool{}
	for _, path := range paths {
		source := s.realPath(path)
		isInput[source] = true
		file, destination := s.examine(path, req.write), source
		if req.hasOutDir {
			file.to = filepath.Join(req.outDir, filepath.Base(path))
			destination = s.realPath(file.to)
		}
		earlier, taken := sourceOf[destination]
		switch {
		case !taken:
			sourceOf[destination] = source
			list = append(list, file)
		case earlier != source:
			return nil, report.Failf(report.BadUsage, "two inputs would both be written to %s", file.to)
		}
	}
	if !req.hasOutDir {
		return list, nil
	}
	for _, file := range list {
		destination := s.realPath(file.to)
		if isInput[destination] && sourceOf[destination] != destination {
			return nil, report.Failf(report.BadUsage, "%s is an input, so the output for %s cannot replace it", file.to, file.from)
		}
	}
	return list, files.Cannot("write", req.outDir, s.host.Files.MkdirAll(req.outDir))
}

// examine returns the rewriting of the file at path onto itself.
func (s *Session) examine(path string, inPlace bool) rewriting {
	file := rewriting{from: path, to: path}
	info, err := s.host.Files.Stat(path)
	switch {
	case err != nil:
		file.fault = files.Cannot("read", path, err)
	case inPlace && !info.Mode().IsRegular():
		file.fault = fmt.Errorf("%s is not a regular file, so -w cannot rewrite it", path)
	default:
		file.size = info.Size()
	}
	return file
}

// realPath returns path with its links followed, or as it is if there is no such file.
func (s *Session) realPath(path string) string {
	real, err := s.host.Files.Real(path)
	if err != nil {
		return path
	}
	return real
}

// spawn returns a fresh session that is one of so many at work at once. Its
// messages keep the order of page, and end with ctx.
func (s *Session) spawn(ctx context.Context, page *batch.Page, sessions int) *Session {
	host := s.host
	host.Streams = report.Streams{Out: io.Discard, Err: orderedMessages{ctx, page, s.console}}
	child := New(host)
	child.guard = s.guard.Fresh()
	child.place = page
	if sessions > 1 {
		child.cores, child.peers = 1, sessions
	}
	return child
}

type orderedMessages struct {
	ctx     context.Context
	page    *batch.Page
	console *report.Console
}

// Write takes one whole message, with its newline.
func (m orderedMessages) Write(b []byte) (int, error) {
	if m.ctx.Err() != nil {
		return len(b), nil // the batch says once why it stopped
	}
	text := string(b[:len(b)-1])
	m.page.InOrder(func() { m.console.Tell(text) })
	return len(b), nil
}

func (s *Session) rewriteFile(ctx context.Context, all *invocation, file rewriting) report.Status {
	if file.fault != nil {
		return s.refuse(file.fault)
	}
	req := all.request
	req.output = file.to
	inv, err := s.invoke(all.command, all.settings, req)
	if err != nil {
		return s.refuse(&files.Error{Verb: "write", Path: file.to, Err: err})
	}
	return s.do(ctx, inv, nil, func(j *job) { j.runOn([]string{file.from}) })
}
