package command

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/big"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skiff/cmd/internal/report"
	"skiff/rewrite/survey"
)

// A surveyRecord is a row of a survey. That of a shard has all that --merge needs.
type surveyRecord struct {
	report.Head `tsv:"* status message"`
	N           int         `json:"n,omitzero"`
	Terms       uint64      `json:"terms"`
	Halt        uint64      `json:"halt"`
	Diverge     uint64      `json:"diverge"`
	Undecided   int         `json:"undecided"`
	Steps       json.Number `json:"steps,omitzero"`
	StepsTerm   string      `json:"steps_term,omitzero" tsv:"term"`
	Size        string      `json:"size,omitzero"`
	SizeTerm    string      `json:"size_term,omitzero" tsv:"term"`
	Proved      bool        `json:"proved"`

	Basis          string   `json:"basis,omitzero"`
	Shard          string   `json:"shard,omitzero"`
	Times          []uint64 `json:"times,omitzero"`
	UndecidedTerms []string `json:"undecided_terms,omitzero" tsv:"join=; "`
	Rules          string   `json:"rules,omitzero" tsv:"-"`
	Checksum       string   `json:"checksum,omitzero" tsv:"-"`
}

func (r *surveyRecord) fill(row survey.Row, basis string) {
	r.N, r.Basis, r.Proved, r.Times = row.N, basis, row.Proved(), row.Times
	r.Terms, r.Halt, r.Diverge, r.Undecided = row.Terms, row.Halt, row.Diverge, len(row.Undecided)
	if row.Halt > 0 {
		r.Steps, r.StepsTerm = json.Number(row.Steps.Value.String()), row.Steps.Term
		r.Size, r.SizeTerm = row.Size.Value.String(), row.Size.Term
	}
}

// fillShard adds what --merge needs besides.
func (r *surveyRecord) fillShard(row survey.Row, rules string) {
	r.Shard, r.UndecidedTerms, r.Rules = row.Shard.String(), row.Undecided, rules
	r.Checksum = r.checksum()
}

// checksum covers the values of the survey's own fields, however they were spaced or ordered.
func (r *surveyRecord) checksum() string {
	bare := *r
	bare.Head, bare.Checksum = report.Head{}, ""
	hash := crc32.NewIEEE()
	_ = report.WriteJSON(hash, &bare) // a hash takes every write
	return fmt.Sprintf("%08x", hash.Sum32())
}

var errNoRow = errors.New("this is no row of skiff survey --shard --json")

// row undoes fill and fillShard.
func (r *surveyRecord) row() (survey.Row, error) {
	var share shard
	switch {
	case r.N > 0 && r.Message != "":
		return survey.Row{}, fmt.Errorf("this shard did not finish: %s", r.Message)
	case r.N < 1 || share.Set(r.Shard) != nil || r.Checksum == "":
		return survey.Row{}, fmt.Errorf("%w: its n, shard or checksum is missing or wrong", errNoRow)
	case r.Checksum != r.checksum():
		return survey.Row{}, errors.New("this row does not match its checksum, so it has been changed; run its shard again")
	}
	row := survey.Row{
		N: r.N, Shard: survey.Shard{Index: share.i, Count: share.n},
		Terms: r.Terms, Halt: r.Halt, Diverge: r.Diverge, Undecided: r.UndecidedTerms, Times: r.Times,
	}
	if r.Halt == 0 {
		return row, nil
	}
	steps, hasSteps := new(big.Int).SetString(string(r.Steps), 10)
	size, hasSize := new(big.Int).SetString(r.Size, 10)
	if !hasSteps || !hasSize {
		return survey.Row{}, fmt.Errorf("%w: its steps and size are not both whole numbers", errNoRow)
	}
	row.Steps, row.Size = survey.Champion{Value: steps, Term: r.StepsTerm}, survey.Champion{Value: size, Term: r.SizeTerm}
	return row, nil
}

// A shardSet holds the rows that --merge has read.
type shardSet struct {
	basis  string
	rules  string
	bySize map[int][]survey.Row
	bytes  int64 // of their text
}

func (o *surveyOptions) runMerge(j Job, args []string) error {
	shards := shardSet{bySize: map[int][]survey.Row{}}
	table := surveyTable{options: o}
	var rows []survey.Row
	going := j.Do(func(c *Call) error {
		if err := shards.readAll(c, j, args); err != nil {
			return err
		}
		if len(shards.bySize) == 0 {
			return errors.New("there is no shard to merge")
		}
		for _, n := range slices.Sorted(maps.Keys(shards.bySize)) {
			row, err := survey.Merge(shards.bySize[n])
			if err != nil {
				return err
			}
			rows = append(rows, row)
			table.mostTerms = max(table.mostTerms, row.Terms)
		}
		return nil
	})
	table.basis = shards.basis
	for _, row := range rows {
		going = going && j.Do(func(c *Call) error { return table.write(c, row) })
	}
	return nil
}

func (s *shardSet) readAll(c *Call, j Job, paths []string) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for i, src := range j.Sources(paths) {
		if paths[i] == "-" {
			src.Name = "<stdin>"
			src.Open = func() (io.ReadCloser, error) {
				in, _, err := j.Streams()
				return io.NopCloser(in), err
			}
		}
		if err := s.read(c, src); err != nil {
			return err
		}
	}
	return nil
}

func (s *shardSet) read(c *Call, src Source) error {
	file, err := src.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	const copies = 4 // of a line, while it is read and decoded
	in := bufio.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	var line []byte
	for number := 1; ; {
		part, err := in.ReadSlice('\n')
		s.bytes += int64(len(part))
		if err := c.Meter.Reserve(copies * s.bytes); err != nil {
			return err
		}
		line = append(line, part...)
		if err == bufio.ErrBufferFull {
			continue
		}
		if err != nil && err != io.EOF {
			return fmt.Errorf("cannot read %s: %w", src.Name, err)
		}
		if err := s.add(line); err != nil {
			return fmt.Errorf("%s:%d: %w", src.Name, number, err)
		}
		if err == io.EOF {
			return nil
		}
		line = line[:0]
		number++
	}
}

func (s *shardSet) add(line []byte) error {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) // where files were joined
	if len(line) == 0 {
		return nil
	}
	var r surveyRecord
	err := json.Unmarshal(line, &r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%w: %s cannot be a JSON %s", errNoRow, cmp.Or(wrong.Field, "a row"), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%w, which is one JSON object to a line: %w", errNoRow, err)
	}
	row, err := r.row()
	if err != nil {
		return err
	}
	if s.basis != "" && s.basis != r.Basis {
		return fmt.Errorf("this row is over %s, and those before it are over %s", r.Basis, s.basis)
	}
	if s.rules != "" && s.rules != r.Rules {
		return fmt.Errorf("this row was made with other rules for %s than those before it", r.Basis)
	}
	s.basis, s.rules = r.Basis, r.Rules
	s.bySize[r.N] = append(s.bySize[r.N], row)
	return nil
}
