package session

import (
	"context"
	"io"
	"strings"

	"skiff/cmd/internal/batch"
	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/term/limit"
)

// A job is one run of one command: from the command line, from the REPL, or
// from a line such as ":size x" within another job.
type job struct {
	session *Session
	ctx     context.Context
	// inv changes only while the pool is drained, so workers may read it.
	inv    *invocation
	parent *job // set if this is a line within another job

	out     *sink
	file    *files.Output // nil unless the job has an output file of its own
	inPlace bool          // that file is also an input
	page    *batch.Page   // the output of the session's own worker
	pool    *batch.Pool[statement]
	copier  copier
	terms   int // how many have been read

	// Only Page.InOrder changes these while the pool is at work.
	status   report.Status
	failures int  // errors, and limits that were met
	cutShort bool // a command has reported Ctrl-C in its own words
	notes    int
	plot     command.Plot
}

// do runs body as a job. Within a parent, it shares the parent's output unless
// it has a file of its own.
func (s *Session) do(ctx context.Context, inv *invocation, parent *job, body func(*job)) report.Status {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	j := &job{session: s, ctx: ctx, parent: parent}
	j.setInvocation(inv)
	if parent == nil {
		s.console.StartProgress()
		defer s.console.StopProgress()
	} else {
		defer parent.resume(j)
	}
	plotFile, err := j.openOutputs(stop)
	if j.file != nil {
		defer j.file.Discard()
	}
	if err != nil {
		j.complain(err)
		return j.status
	}

	j.page = batch.NewPage(j.out)
	j.pool = batch.NewPool(j.page, s.worker.workFor(j), s.cores, func() batch.Work[statement] { return newWorker(s).workFor(j) })
	if !s.conversing || parent != nil {
		j.heading()
	}
	body(j)
	j.pool.Close()
	j.page.Flush()

	if parent == nil || j.file != nil {
		j.finish()
	}
	if plotFile != nil {
		defer plotFile.Discard()
		if ctx.Err() == nil && !plotFile.Refused() {
			j.fail(j.writePlot(plotFile))
		}
	}
	return j.status
}

// runOn does the command's work on its operands.
func (j *job) runOn(args []string) {
	switch {
	case !j.prelude():
	case j.inv.plan.Run != nil:
		j.fail(j.inv.plan.Run(&services{job: j}, args))
	default:
		j.readAll(args)
		j.respell()
	}
}

func (j *job) setInvocation(inv *invocation) {
	j.inv = inv
	inv.budget().Enforce()
}

// resume takes up j again after a job within it.
func (j *job) resume(inner *job) {
	j.status = j.status.Worse(inner.status)
	j.failures += inner.failures
	j.cutShort = j.cutShort || inner.cutShort
	j.inv.budget().Enforce()
}

// openOutputs sets j.out and j.file, and returns the file for --plot, if any.
// Both files are opened first, so that no input can turn out to be one of them too late.
func (j *job) openOutputs(stop context.CancelCauseFunc) (plotFile *files.Output, err error) {
	s, req := j.session, &j.inv.request
	switch {
	case req.toFile():
		keeps := files.Results
		if j.inv.keepsEverything() && j.parent == nil {
			keeps = files.Everything
		}
		j.file, err = s.guard.Create(j.ctx, req.output, keeps)
		if err != nil {
			return nil, err
		}
		j.out = &sink{name: req.output, w: j.file, stop: stop}
	case j.parent != nil:
		j.out = j.parent.out
	default:
		j.out = &sink{name: "the output", w: s.console, terminal: s.console.OutTerminal(), stop: stop}
	}
	if req.plot == "" {
		return nil, nil
	}
	j.out.outlivesReader = true
	return s.guard.Create(j.ctx, req.plot, files.Results)
}

// finish says why the job stopped early, if it did, and settles its output file.
func (j *job) finish() {
	cause := context.Cause(j.ctx)
	switch {
	case files.IsClosedPipe(cause):
		return // the reader has all that it wants
	case j.parent != nil && j.parent.ctx.Err() != nil:
		j.failures++ // the parent says why
	case cause != nil && !j.cutShort:
		j.complain(cause)
	}
	if j.file == nil {
		return
	}
	fate := j.inv.request.output + " is not written"
	if j.file.Replaces() {
		fate = j.inv.request.output + " is left as it was"
	}
	switch {
	case j.failures == 0 || j.file.Direct():
		j.fail(j.file.Commit())
	case cause != nil || j.out.written == 0 || j.file.Refused() || j.inv.request.rewritesFiles():
		j.session.console.Tell("skiff: " + fate)
	default:
		partial, err := j.file.CommitPartial()
		if err != nil {
			j.fail(err)
			return
		}
		j.session.console.Tell("skiff: not every statement has a result, so " + fate + "; the output is in " + partial)
	}
}

func (j *job) writePlot(file *files.Output) error {
	path := j.inv.request.plot
	if len(j.plot.Chart.Series) == 0 {
		return report.Failf(j.status.Worse(report.NoAnswer), "there is nothing to plot, so %s is not written", path)
	}
	if j.plot.Crowded {
		j.session.console.Tell("skiff: the plot has room for the first " + report.Count(command.MaxPlotted, "term") + " only")
	}
	if err := j.session.host.Plot(file, j.plot.Chart, files.Extension(path)); err != nil {
		return files.Cannot("write", path, err)
	}
	return file.Commit()
}

// fail reports an error, if there is one, that belongs to no statement. Once
// the job has been stopped, only the reason for that is worth reporting.
func (j *job) fail(err error) {
	if err != nil && j.ctx.Err() == nil {
		j.pool.Drain()
		j.page.Flush()
		j.complain(err)
	}
}

func (j *job) complain(err error) { j.blame(j.session.refuse(err)) }

func (j *job) blame(status report.Status) {
	j.status = j.status.Worse(status)
	j.failures++
}

// maxNotes is how many notes a job gives, so that they never bury the errors.
const maxNotes = 5

// note gives the user a note, unless there has been one on the same subject.
func (j *job) note(subject, text string) {
	s := j.session
	if s.noted[subject] || j.notes > maxNotes {
		return
	}
	j.notes++
	if j.notes > maxNotes {
		s.console.Tell("skiff: there are more notes, but only the first " + report.Decimal(maxNotes) + " are shown")
		return
	}
	if len(s.noted) > 1000 { // a long session must not grow
		clear(s.noted)
	}
	s.noted[strings.Clone(subject)] = true
	s.console.Tell(text)
}

// heading names the columns of --tsv, unless they are those of the rows above.
func (j *job) heading() {
	if j.inv.table != nil && j.out.heading != j.inv.heading {
		j.out.heading = j.inv.heading
		j.pool.Drain()
		_, _ = io.WriteString(j.page, j.inv.heading) // a failed write stops the job
	}
}

// limits returns the bounds on each statement.
func (j *job) limits() limit.Set {
	o := &j.inv.options
	return limit.Set{
		Steps:  j.inv.setup.MaxSteps.Or(j.inv.plan.MaxSteps),
		Input:  uint64(o.maxInput),
		Output: uint64(o.maxOutput),
		Memory: j.session.resident.Left(j.inv.budget()),
		Budget: int64(j.inv.budget()),
	}
}

// share returns the memory that a worker may hold before its turn has come.
func (j *job) share() int64 { return j.inv.budget().Share(j.session.peers) }
