// Package engine does all the work behind the playground's page. It takes
// requests and gives replies, and knows nothing of a browser, so it is tested natively.
package engine

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/cmd/internal/session"
)

const (
	// memory is the default of --max-memory. A browser never gives back what
	// a worker has taken, and a phone has little.
	memory = 512 << 20
	// stateDir holds the progress of :learn. The page lists no file within it.
	stateDir = ".skiff"
	// shell starts an input that is a command line.
	shell = "$ skiff "
	// pulseGap is the least time between two reports on long work.
	pulseGap = 50 * time.Millisecond
)

// An engine serves one request at a time.
type engine struct {
	ctx      context.Context
	requests <-chan Request
	send     func(Reply)

	files   *files.Memory
	screen  *screen
	desks   map[Desk]*desk
	stepper stepper

	// These belong to the request in hand.
	text      string
	running   *desk // whose state may be changing
	nextPulse time.Time
}

// A desk has a session once it is first used, so that a new engine is soon ready.
type desk struct {
	name    Desk
	session *session.Session
	state   session.State // as the page has it
}

// Serve serves requests until there are no more. Each gets replies, of which the last is Done.
func Serve(ctx context.Context, requests <-chan Request, send func(Reply)) {
	e := &engine{ctx: ctx, requests: requests, send: send, screen: &screen{send: send}, desks: map[Desk]*desk{}}
	e.files = &files.Memory{Written: func(path string, data []byte) { send(Reply{Wrote: path, Data: data}) }}
	for request := range requests {
		if request.Answer != nil {
			continue // its question is over
		}
		e.screen.clear()
		e.nextPulse = time.Now().Add(pulseGap)
		e.serve(request)
		e.screen.flush()
		send(Reply{Done: true})
	}
}

func (e *engine) serve(r Request) {
	switch {
	case r.Restore != nil:
		e.stepper = stepper{}
		e.desks[r.Restore.Desk] = &desk{name: r.Restore.Desk, state: r.Restore.State}
	case r.Run != nil:
		e.run(*r.Run)
	case r.Complete != nil:
		prefix, words := e.desk(r.Complete.Desk).session.Complete(r.Complete.Text)
		e.send(Reply{Completion: &Completion{Prefix: prefix, Words: words}})
	case r.Step != nil:
		e.step(*r.Step)
	case r.Flatten != nil:
		e.flatten(*r.Flatten)
	case r.Biggest != 0:
		e.biggest(r.Biggest)
	case r.Put != "":
		e.files.Put(r.Put, r.Data)
	case r.Remove != "":
		e.files.Remove(r.Remove)
	}
}

func (e *engine) host() session.Host {
	return session.Host{
		Commands: command.All(),
		Streams:  report.Streams{Out: e.screen, Err: messages{e.screen}, OutTerminal: true, ErrTerminal: true, Colour: true},
		In:       strings.NewReader(""),
		Files:    e.files,
		StateDir: stateDir,
		Memory:   memory,
		Pulse:    e.pulse,
		Starting: e.catchUp,
		Point:    e.point,
	}
}

// desk returns the desk of that name, with its session ready.
func (e *engine) desk(name Desk) *desk {
	d := e.desks[name]
	if d == nil {
		d = &desk{name: name}
		e.desks[name] = d
	}
	if d.session != nil {
		return d
	}
	host := e.host()
	host.ShowsLesson = name == Course
	d.session = session.New(host)
	d.session.Ask = e.ask
	d.session.Open(e.ctx, &pflag.FlagSet{})
	if !d.session.Restore(e.ctx, d.state) {
		e.rescue([]byte(d.state.Definitions))
	}
	return d
}

// rescue puts definitions that would not all load in a file, since the next State will replace them.
func (e *engine) rescue(definitions []byte) {
	name := fmt.Sprintf("rescued-%08x.ski", crc32.ChecksumIEEE(definitions))
	e.files.Put(name, definitions)
	e.send(Reply{Wrote: name, Data: definitions})
	e.send(Reply{Notice: "Not all your definitions could be made again. The file " + name + " has them as they were."})
}

func (e *engine) run(in Input) {
	e.text = in.Text
	if line, ok := strings.CutPrefix(in.Text, shell); ok {
		session.New(e.host()).RunLine(e.ctx, line)
		return
	}
	d := e.desk(in.Desk)
	e.stepper = stepper{} // its names may come to mean something else
	e.running = d
	if d.session.Exec(e.ctx, in.Text) {
		e.screen.notice("To leave, close the page.")
		defer func() { d.session = nil }() // a session that has quit reads no more
	}
	e.running = nil
	e.screen.flush()
	e.sendState(d)
	if in.Desk == Course {
		e.send(Reply{Lesson: lessonOf(d.session.Lesson())})
	}
}

// sendState sends the state of a desk, if the page has another.
func (e *engine) sendState(d *desk) {
	state, err := d.session.State()
	if err != nil {
		e.screen.notice("The latest definitions will not outlast Stop or a reload: " + err.Error() + ".")
	}
	if !reflect.DeepEqual(state, d.state) {
		d.state = state
		e.send(Reply{State: &Restore{Desk: d.name, State: state}})
	}
}

// pulse lets the page have all that long work has done so far, since Stop ends
// the engine without warning. It takes at most a fifth of the time.
func (e *engine) pulse(steps uint64) {
	start := time.Now()
	if start.Before(e.nextPulse) {
		return
	}
	e.catchUp()
	if steps != 0 {
		e.send(Reply{Steps: steps})
	}
	e.nextPulse = time.Now().Add(max(pulseGap, 4*time.Since(start)))
}

func (e *engine) catchUp() {
	if e.running != nil {
		e.sendState(e.running)
	}
	e.screen.flush()
}

func (e *engine) ask(prompt string) (string, error) {
	e.catchUp()
	e.send(Reply{Ask: &prompt})
	answer := (<-e.requests).Answer
	if answer == nil || answer.End {
		return "", io.EOF
	}
	return answer.Text, nil
}
