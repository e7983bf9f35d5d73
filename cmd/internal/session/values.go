package session

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"skiff/cmd/internal/batch"
	"skiff/term/limit"
)

// A memory is a number of bytes. K, M, G and T count in 1024s, however they are spelt.
type memory int64

func (m *memory) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	unit := 1.0
	if i := strings.IndexAny(text, "KMGT"); i >= 0 && i == len(text)-1 {
		unit = math.Pow(1024, float64(strings.IndexByte("KMGT", text[i])+1))
		text = text[:i]
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	n *= unit
	if err != nil || !(n == 0 || n >= batch.MinBudget && n < 1<<60) {
		return errors.New("want a size of at least 32M, such as 500M or 8G, or 0")
	}
	*m = memory(n)
	return nil
}

// String is round if that is exact.
func (m *memory) String() string {
	var back memory
	if round := limit.Bytes(int64(*m)); back.Set(round) == nil && back == *m {
		return round
	}
	return strconv.FormatInt(int64(*m), 10)
}

func (m *memory) Type() string { return "SIZE" }

// A duration is a time, in seconds if it has no unit.
type duration time.Duration

func (d *duration) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	t, err := time.ParseDuration(text)
	if err != nil || t < 0 {
		return errors.New("want a time, such as 500ms, 10s or 2m")
	}
	*d = duration(t)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (d *duration) Type() string { return "TIME" }
