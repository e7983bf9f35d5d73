package stream_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"skiff/term/stream"
)

func TestCancellableReads(t *testing.T) {
	text := strings.Repeat("All work and no play.\n", 20)
	if err := iotest.TestReader(stream.Cancellable(t.Context(), strings.NewReader(text)), []byte(text)); err != nil {
		t.Error(err)
	}
}

// A blockedReader cancels its caller, and answers only when it is released.
type blockedReader struct {
	cancel          func()
	release, filled chan struct{}
}

func (r blockedReader) Read(p []byte) (int, error) {
	r.cancel()
	<-r.release
	defer close(r.filled)
	return copy(p, "late"), nil
}

func TestCancellableLeavesTheCallersBytes(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	stopped := errors.New("stopped")
	source := blockedReader{func() { cancel(stopped) }, make(chan struct{}), make(chan struct{})}
	r, p := stream.Cancellable(ctx, source), []byte("mine")
	for range 2 {
		if n, err := r.Read(p); n != 0 || err != stopped {
			t.Errorf("read %d bytes, %v", n, err)
		}
	}
	close(source.release)
	<-source.filled
	if string(p) != "mine" {
		t.Errorf("the buffer became %q", p)
	}
}

func TestBrief(t *testing.T) {
	for text, want := range map[string]string{"": "", "abc": "abc", "abcd": "abc…", "𝐒𝐊𝐈": "𝐒𝐊𝐈", "𝐒𝐊𝐈𝐁𝐂": "𝐒𝐊𝐈…"} {
		got := stream.Brief(3, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBriefStopsAnEndlessText(t *testing.T) {
	got := stream.Brief(4, func(w io.Writer) error {
		for {
			if _, err := io.WriteString(w, "ab"); err != nil {
				return err
			}
		}
	})
	if got != "abab…" {
		t.Errorf("got %q", got)
	}
}

func TestAnAbandonedReadLosesNothing(t *testing.T) {
	source, feed := io.Pipe()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	r := stream.Cancellable(ctx, source)
	if _, err := r.Read(make([]byte, 100)); err != context.DeadlineExceeded {
		t.Fatal(err)
	}
	go func() {
		io.WriteString(feed, "late")
		feed.Close()
	}()
	r.Context = t.Context()
	if text, err := io.ReadAll(iotest.OneByteReader(r)); string(text) != "late" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}
