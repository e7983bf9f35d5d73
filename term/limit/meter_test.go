package limit_test

import (
	"context"
	"errors"
	"testing"

	"skiff/term/limit"
)

func TestStepLetsExactlyTheLimitThrough(t *testing.T) {
	m := limit.Set{Steps: 10_000}.Meter(t.Context(), nil)
	for m.Step() == nil {
	}
	var over *limit.Error
	if m.Steps != 10_000 || !errors.As(m.Err(), &over) || over.Kind != limit.Steps {
		t.Errorf("stopped after %d steps with %v", m.Steps, m.Err())
	}
}

func TestReserveCountsWhatIsHeld(t *testing.T) {
	m := limit.Set{Memory: 100}.Meter(t.Context(), func() int64 { return 60 })
	if err := m.Reserve(40); err != nil {
		t.Errorf("100 bytes: %v", err)
	}
	var over *limit.Error
	if err := m.Reserve(41); !errors.As(err, &over) || over.Kind != limit.Memory {
		t.Errorf("101 bytes: %v", err)
	}
}

func TestTickSeesTheContextEnd(t *testing.T) {
	late := errors.New("too late")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 1, late)
	defer cancel()
	m := limit.Set{}.Meter(ctx, nil)
	for m.Tick() == nil {
	}
	if m.Err() != late || m.Tick() != late {
		t.Errorf("got %v", m.Err())
	}
}
