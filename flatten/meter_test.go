package flatten_test

import (
	"context"
	"errors"
	"testing"

	"skiff/flatten"
	"skiff/term"
	"skiff/term/limit"
)

func drain[T any](seq func(func(T) bool)) {
	for range seq {
	}
}

func TestLongWorkStopsWhenCancelled(t *testing.T) {
	s := term.NewStore()
	in := nest(s, "a b c (", ")", 20_000)
	size, chain := flatten.Size(s, in), nest(s, "a (", ")", 20_000)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, work := range map[string]func(m *limit.Meter) error{
		"SizeWithin":    func(m *limit.Meter) error { _, err := flatten.SizeWithin(m, s, in); return err },
		"CountRuns":     func(m *limit.Meter) error { _, err := flatten.CountRuns(m, s, in); return err },
		"Ambiguous":     func(m *limit.Meter) error { _, err := flatten.Ambiguous(m, s, in); return err },
		"BiggestWithin": func(m *limit.Meter) error { _, err := flatten.BiggestWithin(m, 1000); return err },
		"Append":        func(m *limit.Meter) error { _, err := size.Append(m, nil); return err },
		"Approx":        func(m *limit.Meter) error { _, err := size.Approx(m); return err },
		"Digits":        func(m *limit.Meter) error { _, err := size.Digits(m); return err },
		"Last":          func(m *limit.Meter) error { _, err := size.Last(m); return err },
		"Trace":         func(m *limit.Meter) error { drain(flatten.Trace(m, s, in)); return m.Err() },
		"Runs": func(m *limit.Meter) error {
			for range flatten.Runs(m, s, chain) {
			}
			return m.Err()
		},
	} {
		if err := work(limit.Set{}.Meter(ctx, nil)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestSizesKeepToTheMemoryLimit(t *testing.T) {
	s := term.NewStore()
	_, size := flatten.SizeWithin(limit.Set{Memory: 4 << 20}.Meter(t.Context(), nil), s, nest(s, "a b c (", ")", 40_000))
	_, biggest := flatten.BiggestWithin(limit.Set{Memory: 64 << 20}.Meter(t.Context(), nil), 300_000)
	for _, err := range []error{size, biggest} {
		if over, ok := errors.AsType[*limit.Error](err); !ok || over.Kind != limit.Memory {
			t.Errorf("got %v, want the limit on memory", err)
		}
	}
}
