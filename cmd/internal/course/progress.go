package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// A Keeper keeps a student's progress from one session to the next.
type Keeper interface {
	// Load returns what was last saved. If nothing was, it returns no bytes or
	// fs.ErrNotExist.
	Load() ([]byte, error)
	// Save replaces that, whole or not at all.
	Save(data []byte) error
}

// progressVersion is the version of the format below. Every later release has to
// read each earlier version, so testdata has a file of each.
const progressVersion = 1

// Progress holds answers and no verdicts. Each answer is marked again when its
// sheet is opened, so a sheet may change, or share its name with another.
type progress struct {
	Version int        `json:"skiff-progress"`
	Answers []solution `json:"answers"`
}

type solution struct {
	Sheet    string `json:"sheet"`
	Exercise string `json:"exercise"`
	Text     string `json:"text"` // a file of answers that has this one
}

func loadProgress(k Keeper) (progress, error) {
	data, err := k.Load()
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return progress{Version: progressVersion}, nil
	}
	if err != nil {
		return progress{}, err
	}
	var p progress
	err = json.Unmarshal(data, &p)
	switch {
	case p.Version > progressVersion:
		return progress{}, fmt.Errorf("it is in format %d, which only a later skiff reads", p.Version)
	case err != nil:
		return progress{}, fmt.Errorf("it is damaged: %w", err)
	case p.Version < 1:
		return progress{}, errors.New("it is damaged: it gives no version")
	}
	return p, nil
}

// updateProgress drops some solutions and adds others. It reads afresh, since
// another session may have written, and never replaces what it cannot read.
func updateProgress(k Keeper, drop func(solution) bool, add ...solution) error {
	p, err := loadProgress(k)
	if err != nil {
		return err
	}
	p.Answers = slices.DeleteFunc(p.Answers, drop)
	p.Answers = append(p.Answers, add...)
	data, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return k.Save(append(data, '\n'))
}
