package session

import (
	"errors"
	"io"
	"strings"

	"skiff/cmd/internal/files"
	"skiff/parser"
)

// read is the loop that all input goes through. It reads a statement, and has
// a worker run it and report. Terms run on every core. A definition or a colon
// line changes what later terms mean, so it waits for the earlier ones, and runs alone.
func (j *job) read(in *input, r io.Reader) {
	scanner := parser.NewScanner(in.name, r, j.notation(in), int(j.inv.budget().Work()/4))
	scanner.AtHand = scanner.AtHand || in.atHand
	defer j.leave(in, j.inv)
	var held *statement // a definition that is a question if nothing follows it
	for j.ctx.Err() == nil && !j.session.quit && !in.ended {
		if !scanner.Buffered() {
			j.pool.Flush() // whoever sends the input may be waiting for these answers
		}
		if j.session.conversing && in.origin != fromFile {
			scanner.Terms = j.inv.setup.From.Value // which :set may change
		}
		src, err := scanner.Next()
		if held != nil && (err != nil || src.Kind != parser.Blank) {
			held.question = err == io.EOF
			j.runAlone(*held)
			held = nil
		}
		if err != nil {
			j.endOfInput(in, err)
			return
		}
		if in.quiet {
			src = src.Loaded()
		}
		st := j.admit(in, src)
		switch {
		case in.skips(src):
		case src.Kind == parser.Command:
			j.pool.Drain()
			j.obey(in, src)
		case src.Kind == parser.Definition && j.inv.plan.Searches && in.last:
			held = new(st)
		case j.runsAlone(in, src):
			j.runAlone(st)
		default:
			j.pool.Add(st, len(src.Text)+1)
		}
	}
}

func (j *job) runAlone(st statement) {
	j.pool.Drain()
	if st.question {
		j.heading()
	}
	j.session.worker.run(j, j.page, st)
	j.markAnswer()
}

// A statement is one that the loop has read, on its way to a worker.
type statement struct {
	src      parser.Source
	ordinal  int  // among the job's terms
	quiet    bool // it is a definition that is only to be made, and not shown to the command
	question bool // it is a definition that is only to be shown to the command, and not made
}

// admit does the bookkeeping for a statement that has been read.
func (j *job) admit(in *input, src parser.Source) statement {
	in.count(src)
	j.out.allowFor(len(src.Text)+1, j.inv.options.maxOutput)
	if !in.quiet && (src.Kind == parser.Term || src.Kind == parser.Check || src.Kind == parser.Fault) {
		j.heading()
	}
	if !in.quiet && src.Kind == parser.Term {
		j.terms++
	}
	return statement{src: src, ordinal: j.terms, quiet: in.quiet}
}

func (j *job) runsAlone(in *input, src parser.Source) bool {
	big := int64(len(src.Text)) > j.share()/8
	// A person waits for each answer, and _ for the one before it.
	waits := j.session.conversing && (in.origin != script || strings.Contains(src.Text, "_"))
	return src.Kind == parser.Definition || waits || j.inv.plan.Document || j.inv.plan.Searches || big
}

// endOfInput deals with err, which has ended the scan of in.
func (j *job) endOfInput(in *input, err error) {
	j.pool.Drain()
	switch {
	case errors.Is(err, parser.ErrBinary):
		j.fail(err) // which names the file
	case err != io.EOF:
		j.fail(files.Cannot("read", in.name, err))
	case in.statements == 0 && !j.session.conversing && !in.isProgram:
		j.page.InOrder(func() { j.note(in.name, "skiff: "+in.name+" holds no statements") })
	}
}

// leave finishes the statements of in, and ends what a file has set.
func (j *job) leave(in *input, outer *invocation) {
	j.pool.Drain()
	if in.origin == fromFile && j.inv != outer {
		j.setInvocation(outer)
		if j.copier.stated != (reading{}) {
			j.declare()
		}
	}
}
