package graph

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"skiff/rewrite/lambda/optimize"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/stream"
)

// end is the numeral that ends a stream of bytes.
const end = 256

// Run runs a Lazy K program: a function from the list of in's bytes to that of
// out's. A list is nested pairs of Church numerals, which ends at the first
// that is 256 or more, and exit is that numeral less 256.
//
// Input is read when the program needs it, and output is written before that,
// and otherwise within milliseconds. If ctx ends during a read, Run returns at
// once, and what that read gets is lost. The step limit counts the steps of an
// optimized program.
func Run(ctx context.Context, s *term.Store, rules term.Rules, program term.Term, in io.Reader, out io.Writer, lim limit.Set) (exit int, err error) {
	return New(rules).run(ctx, s, program, in, out, lim)
}

func (m *Machine) run(ctx context.Context, s *term.Store, program term.Term, in io.Reader, out io.Writer, lim limit.Set) (exit int, err error) {
	optimized, err := optimize.Compile(lim.Meter(ctx, s.Bytes), s, m.library.rules, program)
	if err != nil {
		return 0, err
	}
	m.library = library{rules: optimized}
	m.Start(s, lim.Meter(ctx, m.Bytes))
	defer m.Release()
	w := bufio.NewWriterSize(out, 32<<10)
	m.Yield = w.Flush
	m.input = m.reader(bufio.NewReaderSize(flushingReader{stream.Cancellable(ctx, in), w}, 32<<10))
	exit, err = m.writeOutput(optimized.Term, w)
	flushed := w.Flush()
	if err != nil {
		return 0, err
	}
	return exit, flushed
}

// writeOutput applies program to the input, and writes the list that results.
func (m *Machine) writeOutput(program term.Term, out io.ByteWriter) (exit int, err error) {
	if err := m.Push(program); err != nil {
		return 0, err
	}
	if err := m.reserve(2); err != nil {
		return 0, err
	}
	*m.top() = m.alloc(*m.top(), m.alloc(opInput, opZero))
	for written := 0; ; written++ {
		n, err := m.first()
		if err == errNoNumeral {
			err = fmt.Errorf("item %d of the program's output is %w", written+1, err)
		}
		if err != nil {
			return 0, err
		}
		if n >= end {
			return int(n - end), nil
		}
		if err := out.WriteByte(byte(n)); err != nil {
			return 0, err
		}
	}
}

var errNoNumeral = errors.New("not a Church numeral")

// first returns the first numeral of the list on top, and leaves the rest.
func (m *Machine) first() (uint64, error) {
	if err := m.reserve(2); err != nil {
		return 0, err
	}
	list := *m.top()
	*m.top() = m.alloc(list, opKI)
	m.operands = append(m.operands, m.alloc(list, opK))
	defer m.Pop()
	err := m.reduce(*m.top())
	m.depth = 0
	if err != nil {
		return 0, err
	}
	if c := m.at(m.resolve(*m.top())); c.fun == opNumeral {
		return m.at(c.arg).whole(), nil
	}

	if err := m.reserve(2); err != nil {
		return 0, err
	}
	m.tally = 0
	if err := m.reduce(m.alloc(m.alloc(*m.top(), opTally), opZero)); err != nil {
		return 0, err
	}
	if m.next != opZero || m.depth != 0 {
		return 0, errNoNumeral
	}
	// What counts like a numeral is one, so it need never be counted again.
	if err := m.reserve(2); err != nil {
		return 0, err
	}
	if r := m.resolve(*m.top()); !m.at(r).isBox() {
		*m.at(r) = *m.at(m.numeral(m.tally))
	}
	return m.tally, nil
}

// reader returns the function that turns the opInput box in m.next into a pair.
func (m *Machine) reader(in io.ByteReader) func() error {
	ended := false
	return func() error {
		n := uint64(end)
		if !ended {
			b, err := in.ReadByte()
			switch err {
			case nil:
				n = uint64(b)
			case io.EOF:
				ended = true
			default:
				return err
			}
		}
		if err := m.reserve(4); err != nil {
			return err
		}
		*m.at(m.next) = cell{m.alloc(opV, m.numeral(n)), m.alloc(opInput, opZero)}
		return nil
	}
}

// A flushingReader flushes the output before each read, since the read may wait
// for someone who has yet to see it.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
