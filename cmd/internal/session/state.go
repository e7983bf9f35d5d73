package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
	"skiff/term/stream"
)

// A State is what a conversation has built up, as text, so that another session
// can take it over. The playground stores it, so a field keeps its name and meaning.
type State struct {
	// Definitions are as :save writes them.
	Definitions string `json:"definitions,omitzero"`
	// Settings are what followed :set, in the order in which to set them again.
	Settings []string `json:"settings,omitzero"`
	// Last is the term that _ stands for. It is empty if that has over maxLast symbols.
	Last string `json:"last,omitzero"`

	// Sheet and Exercise say where :learn is. Given lists the names that a sheet has defined.
	Sheet    string   `json:"sheet,omitzero"`
	Exercise string   `json:"exercise,omitzero"`
	Given    []string `json:"given,omitzero"`
}

// These keep State quick enough to ask for after every input.
const (
	maxDefinitions = 16 << 20 // bytes
	maxLast        = 20_000   // symbols
)

// stated holds the costly parts of the latest State, and what they were made from.
type stated struct {
	version     uint64
	definitions string
	result      *lastResult
	last        string
}

// State returns the state of an open session. If the definitions cannot be
// written, it has those of the State before, and the error says why.
func (s *Session) State() (State, error) {
	var err error
	changed := s.stated.version != s.env.Version()
	if changed {
		err = s.stateDefinitions()
	}
	if changed || s.stated.result != s.last {
		s.stated.result, s.stated.last = s.last, s.lastText()
	}
	state := State{Definitions: s.stated.definitions, Last: s.stated.last}
	for _, one := range s.prompt.settings {
		state.Settings = append(state.Settings, one.flag+" "+one.value)
	}
	state.Settings = slices.Compact(state.Settings) // one :set may have served many commands
	state.Given = slices.Sorted(maps.Keys(s.learning.given))
	if lesson := s.Lesson(); lesson != nil {
		state.Sheet, state.Exercise = lesson.Sheet().Name, lesson.Current().Name
	}
	return state, err
}

func (s *Session) stateDefinitions() error {
	s.stated.version = s.env.Version()
	text := stream.Prefix{Max: maxDefinitions}
	err := s.env.Save(&text)
	if errors.Is(err, stream.ErrFull) {
		return fmt.Errorf("they take over %d MB to write", maxDefinitions>>20)
	}
	if err == nil {
		s.stated.definitions = string(text.Bytes)
	}
	return err
}

// lastText returns what _ stands for, or "" if that is nothing or is big.
func (s *Session) lastText() string {
	const bytesPerSymbol = 200 // ample for building one
	if s.last == nil {
		return ""
	}
	w := newWorker(s) // since the session's own may be at work
	c := &w.call
	c.Context, c.Setup = context.Background(), &s.prompt.setup
	c.Limits = limit.Set{Output: maxLast, Memory: maxLast * bytesPerSymbol}
	c.Meter.Restart(c.Context, c.Limits, w.held)
	t, err := w.recall()
	if err != nil || c.Store.Size(t) > maxLast {
		return ""
	}
	var text strings.Builder
	if err := c.Writer.Term(&text, t, parser.Plain); err != nil {
		return ""
	}
	return text.String()
}

// Restore brings a session that has just been opened to a state. It reports
// any error, and returns whether all the definitions were made.
func (s *Session) Restore(ctx context.Context, state State) (whole bool) {
	s.do(ctx, s.prompt, nil, func(j *job) {
		unbounded := settings{{flag: "max-input", value: "0"}} // they may have been made under any limit
		inv, err := s.invoke(j.inv.command, unbounded, request{})
		if err != nil {
			j.fail(err)
			return
		}
		j.setInvocation(inv)
		j.read(&input{name: "the kept definitions", quiet: true, loader: &input{}}, strings.NewReader(state.Definitions))
		whole = j.failures == 0 && j.ctx.Err() == nil
		s.worker.attempt(j, j.page, statement{}, func(c *command.Call) error { return restoreLast(c, state.Last) })
	})
	s.learning.given = map[string]bool{}
	for _, name := range state.Given {
		s.learning.given[name] = true
	}
	if state.Sheet != "" {
		s.do(ctx, s.prompt, nil, func(j *job) {
			if j.openSheet(&input{origin: typed}, state.Sheet) {
				s.Lesson().Go(state.Exercise)
			}
		})
	}
	s.do(ctx, s.prompt, nil, func(j *job) { // last, since a limit among them might stop the rest
		for _, line := range state.Settings {
			if err := j.set(&input{origin: typed, quiet: true}, []string{line}); err != nil {
				j.fail(report.Advise(err, "that setting is dropped"))
			}
		}
	})
	return whole
}

func restoreLast(c *command.Call, text string) error {
	if text == "" {
		return nil
	}
	t, err := c.ParseTerm(text, parser.Auto)
	if err == nil && t != term.None {
		c.Out.Remember(t, nil)
	}
	return err
}
