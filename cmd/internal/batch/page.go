package batch

import "io"

// A Page holds the output of some work until its turn comes, which is when
// all earlier pages have been written. It serves one goroutine at a time.
type Page struct {
	out    io.Writer
	turn   chan struct{} // closed when the turn comes; nil if it has been there from the start
	buf    []byte
	events []event
}

// An event is something that has to happen in order, such as a message.
type event struct {
	at int // how much of buf comes before it
	do func()
}

const (
	// FlushSize is how much a page whose turn has come writes at a time.
	FlushSize = 64 << 10
	// A page waits for its turn rather than hold more than these.
	pageSize  = 1 << 20
	maxEvents = 1 << 12
)

// NewPage returns a page that comes after no other. Once a write to out has
// failed, every later one must too, even of no bytes.
func NewPage(out io.Writer) *Page { return &Page{out: out} }

// Write adds b to the page. It waits for the turn if the page is full.
func (p *Page) Write(b []byte) (int, error) {
	if len(p.buf)+len(b) < FlushSize || p.HasRoom(len(b)) && !p.HasTurn() {
		p.buf = append(p.buf, b...)
		return len(b), nil
	}
	p.AwaitTurn()
	p.Flush()
	return p.out.Write(b)
}

// HasRoom reports whether so many bytes can be written with no wait for the turn.
func (p *Page) HasRoom(bytes int) bool { return len(p.buf)+bytes < pageSize }

// InOrder has do run once all that has been written to the page is out, and
// not at all if that fails. No two such functions of one output run at once.
func (p *Page) InOrder(do func()) {
	p.events = append(p.events, event{len(p.buf), do})
	if len(p.events) > maxEvents {
		p.AwaitTurn()
	}
	if p.turn == nil || len(p.events) > maxEvents {
		p.Flush()
	}
}

// HasTurn reports whether every earlier page has been written.
func (p *Page) HasTurn() bool {
	select {
	case <-p.turn:
		return true
	default:
		return p.turn == nil
	}
}

// AwaitTurn waits until HasTurn.
func (p *Page) AwaitTurn() {
	if p.turn != nil {
		<-p.turn
	}
}

// Flush empties a page whose turn has come. A failed write is for the owner
// of the output to notice.
func (p *Page) Flush() {
	if len(p.buf) == 0 && len(p.events) == 0 {
		return // without touching the output, which a pool may be using
	}
	from := 0
	for _, e := range p.events {
		if _, err := p.out.Write(p.buf[from:e.at]); err == nil {
			e.do()
		}
		from = e.at
	}
	_, _ = p.out.Write(p.buf[from:])
	clear(p.events)
	p.buf, p.events = p.buf[:0], p.events[:0]
}
