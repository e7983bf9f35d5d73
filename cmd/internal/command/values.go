package command

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// A Count is a flag's whole number, which may be written 1e6 or 10^6.
type Count uint64

func (c *Count) Set(text string) error {
	text = strings.ReplaceAll(text, "_", "")
	if power, ok := strings.CutPrefix(text, "10^"); ok {
		text = "1e" + power
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || f < 0 || f >= 1<<64 || f != math.Trunc(f) {
			return errors.New("want a whole number below 2^64, such as 5000 or 1e9")
		}
		n = uint64(f)
	}
	*c = Count(n)
	return nil
}

func (c *Count) String() string { return strconv.FormatUint(uint64(*c), 10) }
func (c *Count) Type() string   { return "N" }

// An Optional is the value of a flag whose absence differs from every value.
type Optional[T any, P interface {
	*T
	pflag.Value
}] struct {
	Value T
	Given bool
}

func (o *Optional[T, P]) Set(text string) error {
	o.Given = true
	return P(&o.Value).Set(text)
}

func (o *Optional[T, P]) String() string {
	if !o.Given {
		return ""
	}
	return P(&o.Value).String()
}

func (o *Optional[T, P]) Type() string { return P(&o.Value).Type() }

// An OptionalCount is a Count that may be absent.
type OptionalCount struct{ Optional[Count, *Count] }

// Or returns the count if it is given, and else otherwise.
func (o OptionalCount) Or(otherwise uint64) uint64 {
	if o.Given {
		return uint64(o.Value)
	}
	return otherwise
}

// A shard is share i, counted from 1, of n.
type shard struct{ i, n int }

func (s *shard) Set(text string) error {
	a, b, _ := strings.Cut(text, "/")
	i, errI := strconv.Atoi(a)
	n, errN := strconv.Atoi(b)
	if errI != nil || errN != nil || i < 1 || i > n {
		return errors.New("want I/N with I from 1 to N, such as 3/8")
	}
	*s = shard{i, n}
	return nil
}

func (s *shard) String() string {
	if s.n == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.i, s.n)
}

func (s *shard) Type() string { return "I/N" }

// parseRange reads the one operand of a command that takes N or A..B.
func parseRange(args []string) (first, last int, ok bool) {
	if len(args) != 1 {
		return 0, 0, false
	}
	from, to, isRange := strings.Cut(args[0], "..")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	return first, last, errFirst == nil && errLast == nil && 1 <= first && first <= last
}
