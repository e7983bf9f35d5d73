package session

import (
	"io"
	"strings"
	"sync"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
)

// services is the command.Job of a command that takes no terms.
type services struct {
	job *job
	in  *input // where its colon line is; nil on the command line

	opening sync.Mutex // the parts of a job may open their sources at once
}

func (sv *services) Do(work func(*command.Call) error) bool {
	j := sv.job
	j.out.allowFor(0, j.inv.options.maxOutput)
	return part{j, j.session.worker, j.page}.Do(work)
}

func (sv *services) Share(n int, work func(int, command.Part)) {
	j, s := sv.job, sv.job.session
	j.out.allowFor(0, j.inv.options.maxOutput)
	workOf := func(w *worker) batch.Work[int] {
		return func(page *batch.Page, run []int) {
			for _, i := range run {
				work(i, part{j, w, page})
			}
		}
	}
	pool := batch.NewPool(j.page, workOf(s.worker), s.cores, func() batch.Work[int] { return workOf(newWorker(s)) })
	for i := 0; i < n && j.ctx.Err() == nil; i++ {
		pool.Add(i, 0)
	}
	pool.Close()
}

// A part is a command.Part, on the worker and the page that it has been given.
type part struct {
	job    *job
	worker *worker
	page   *batch.Page
}

func (p part) Do(work func(*command.Call) error) bool {
	j := p.job
	return j.ctx.Err() == nil && p.worker.attempt(j, p.page, statement{}, work) && j.ctx.Err() == nil
}

func (p part) Exit(status report.Status) {
	p.page.InOrder(func() { p.job.status = p.job.status.Worse(status) })
}

func (sv *services) Progress() *report.Progress { return &sv.job.session.console.Progress }

func (sv *services) Exit(status report.Status) { sv.job.status = sv.job.status.Worse(status) }

func (sv *services) Sources(operands []string) []command.Source {
	j := sv.job
	var sources []command.Source
	for _, operand := range operands {
		path := j.resolve(sv.in, operand)
		open := func() (io.ReadCloser, error) {
			sv.opening.Lock()
			defer sv.opening.Unlock()
			return j.session.guard.Open(j.ctx, path, files.Operand)
		}
		sources = append(sources, command.Source{Name: path, Extension: files.Extension(path), IsFile: true, Open: open})
	}
	for _, text := range j.inv.request.texts {
		open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
		sources = append(sources, command.Source{Name: "-e", Open: open})
	}
	return sources
}

func (sv *services) Interpret(src command.Source, from parser.Notation, each func(*command.Call, term.Term) error) bool {
	j := sv.job
	outer, failures := j.inv, j.failures
	j.setInvocation(outer.collecting(each))
	defer j.setInvocation(outer)

	in := &input{name: src.Name, isProgram: true, from: from}
	if src.IsFile {
		j.fail(j.readFile(in))
	} else if text, err := src.Open(); err == nil {
		j.read(in, text)
	}
	return j.failures == failures && j.ctx.Err() == nil
}

func (sv *services) Streams() (io.Reader, io.Writer, error) {
	j, s := sv.job, sv.job.session
	j.page.Flush()
	s.console.StopProgress() // the terminal is the program's
	out := io.Writer(j.out)
	if j.out.terminal {
		out = s.console.Raw()
	} else if j.parent == nil || j.file != nil {
		j.out.quota.Store(0) // a program may write for ever
	}
	switch {
	case s.Ask != nil:
		return &askReader{ask: s.Ask}, out, nil
	case j.parent != nil:
		return strings.NewReader(""), out, nil // standard input may be the script itself
	}
	in, err := s.guard.Adopt(j.ctx, stdinName, s.host.In)
	return in, out, err
}

// An askReader reads the lines that are typed into the REPL, up to Ctrl-D.
type askReader struct {
	ask  func(prompt string) (string, error)
	rest strings.Reader
}

func (a *askReader) Read(b []byte) (int, error) {
	if a.rest.Len() == 0 {
		line, err := a.ask("")
		if err != nil {
			return 0, err
		}
		a.rest.Reset(line + "\n")
	}
	return a.rest.Read(b)
}
