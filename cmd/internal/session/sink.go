package session

import (
	"context"
	"io"
	"sync/atomic"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// A sink is where a job's results go. Its first failed write stops the job.
type sink struct {
	name     string
	w        io.Writer
	terminal bool
	stop     context.CancelCauseFunc
	// outlivesReader says that the job has a plot to write, even if the pipe closes.
	outlivesReader bool
	heading        string // the last that --tsv wrote

	read    int64 // bytes of input, which the quota grows with
	written int64
	quota   atomic.Int64 // the most that may be written; 0 for no limit
	err     error
}

func (s *sink) Write(b []byte) (int, error) {
	if s.err != nil || len(b) == 0 {
		return 0, s.err
	}
	var over error
	if quota := s.quota.Load(); quota != 0 && s.written+int64(len(b)) > quota {
		over = report.Failf(report.NoAnswer, "the output has reached %d bytes, the limit for an input of this size (--max-output)", s.written)
		b = []byte("…\n" + errorMark + over.Error() + "\n") // the dots keep half a line from reading as a term
	}
	n, err := s.w.Write(b)
	s.written += int64(n)
	if s.outlivesReader && files.IsClosedPipe(err) {
		s.w = io.Discard
		n, err = len(b), nil
	}
	s.err = over
	if err != nil {
		s.err = files.Cannot("write", s.name, err)
	}
	if s.err != nil {
		s.stop(s.err)
	}
	return n, s.err
}

// allowFor counts so many bytes of input towards what a batch may write: 1 GiB
// or 100 times its input, whichever is more, and more in proportion if
// --max-output is raised.
func (s *sink) allowFor(bytes int, maxOutput command.Count) {
	s.read += int64(bytes)
	quota := float64(max(1<<30, 100*s.read)) * max(1, float64(maxOutput)/defaultSymbols)
	if maxOutput == 0 || quota >= 1<<62 {
		quota = 0
	}
	if int64(quota) != s.quota.Load() {
		s.quota.Store(int64(quota))
	}
}
