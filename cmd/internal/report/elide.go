package report

import "strings"

// A terminal gets a line whole up to maxLine bytes, and else keptEnds of each end.
const (
	maxLine  = 2000
	keptEnds = 400
)

// An Elider is a writer that keeps the two ends of a line of any length.
type Elider struct {
	head, tail []byte
	length     uint64
}

func (e *Elider) Write(b []byte) (int, error) {
	e.length += uint64(len(b))
	e.head = append(e.head, b[:min(len(b), maxLine-len(e.head))]...)
	e.tail = append(e.tail, b[max(0, len(b)-keptEnds):]...)
	e.tail = e.tail[max(0, len(e.tail)-keptEnds):]
	return len(b), nil
}

// Text returns the line. If that is long, a notice stands for its middle,
// which gives its symbols (or its bytes, if symbols is 0) and how to get it whole.
func (e *Elider) Text(symbols uint64, how string) string {
	if e.length <= maxLine {
		return string(e.head)
	}
	// Cutting at spaces keeps names whole.
	head, tail := string(e.head[:keptEnds]), string(e.tail)
	if i := strings.LastIndexByte(head, ' '); i > 0 {
		head = head[:i]
	}
	if _, after, ok := strings.Cut(tail, " "); ok {
		tail = after
	}
	size := Count(symbols, "symbol")
	if symbols == 0 {
		size = Count(e.length, "byte")
	}
	return strings.ToValidUTF8(head+" "+Notice.Paint("… "+size+" in all; "+how+" writes it whole …")+" "+tail, "")
}
