package session

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// A rewriting is one file of -w or --out-dir.
type rewriting struct{ from, to string }

// filesPerCore is how many files are in hand for each core. It is more than
// one since each waits for the disk, to be sure that it is written whole.
const filesPerCore = 4

// rewriteFiles obeys -w and --out-dir. Each file has a session of its own, so
// it starts from fresh definitions, and its failure does not stop the rest.
func (s *Session) rewriteFiles(ctx context.Context, inv *invocation, paths []string) report.Status {
	list, err := s.planRewriting(&inv.request, paths)
	if err != nil {
		return s.refuse(err)
	}
	s.console.StartProgress()
	defer s.console.StopProgress()
	s.console.Progress.Total.Store(int64(len(list)))

	workers := min(filesPerCore*s.cores, len(list))
	status := report.OK
	work := func(page *batch.Page, run []rewriting) {
		for _, file := range run {
			if ctx.Err() != nil {
				return
			}
			result := s.spawn(page, workers).rewriteFile(ctx, inv, file)
			s.console.Progress.Done.Add(1)
			page.InOrder(func() { status = status.Worse(result) })
		}
	}
	page := batch.NewPage(io.Discard)
	pool := batch.NewPool(page, work, workers, func() batch.Work[rewriting] { return work })
	for _, file := range list {
		pool.Add(file, 0)
	}
	pool.Close()
	if ctx.Err() != nil && status != report.Interrupted {
		return s.refuse(context.Cause(ctx))
	}
	return status
}

// planRewriting says where each file goes, unless the flags and paths do not allow that.
func (s *Session) planRewriting(req *request, paths []string) ([]rewriting, error) {
	switch {
	case req.write && req.outDir != "" || req.output != "":
		return nil, report.Failf(report.BadUsage, "-o, -w and --out-dir each say where the output goes, so give only one")
	case len(paths) == 0 || len(req.texts) > 0 || slices.Contains(paths, "-"):
		return nil, report.Failf(report.BadUsage, "-w and --out-dir work on named files, and not on -e or standard input")
	}
	var list []rewriting
	sourceOf := map[string]string{} // by destination
	for _, path := range paths {
		real, err := s.host.Files.Real(path)
		if err != nil {
			real = path // reading it will say what is wrong
		}
		file, destination := rewriting{path, path}, real
		if req.outDir != "" {
			destination = filepath.Base(path)
			file.to = filepath.Join(req.outDir, destination)
		}
		switch earlier, taken := sourceOf[destination]; {
		case !taken:
			sourceOf[destination] = real
			list = append(list, file)
		case earlier != real:
			return nil, report.Failf(report.BadUsage, "two inputs would both be written to %s", file.to)
		}
	}
	if req.outDir != "" {
		return list, files.Cannot("write", req.outDir, s.host.Files.MkdirAll(req.outDir))
	}
	return list, nil
}

// spawn returns a fresh session that is one of so many at work at once. Its
// messages keep the order of page.
func (s *Session) spawn(page *batch.Page, sessions int) *Session {
	host := s.host
	host.Streams = report.Streams{Out: io.Discard, Err: orderedMessages{page, s.console}}
	child := New(host)
	child.guard = s.guard.Fresh()
	child.place = page
	if sessions > 1 {
		child.cores, child.peers = 1, sessions
	}
	return child
}

type orderedMessages struct {
	page    *batch.Page
	console *report.Console
}

// Write takes one whole message, with its newline.
func (m orderedMessages) Write(b []byte) (int, error) {
	text := string(b[:len(b)-1])
	m.page.InOrder(func() { m.console.Tell(text) })
	return len(b), nil
}

func (s *Session) rewriteFile(ctx context.Context, all *invocation, file rewriting) report.Status {
	req := all.request
	req.output = file.to
	inv, err := s.invoke(all.command, all.settings, req)
	if err != nil {
		return s.refuse(&files.Error{Verb: "write", Path: file.to, Err: err})
	}
	return s.do(ctx, inv, nil, func(j *job) { j.runOn([]string{file.from}) })
}
