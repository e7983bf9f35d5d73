package course

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skiff/parser"
	"skiff/term"
	"skiff/term/limit"
)

// A Lesson is one student's way through a sheet. Its methods return the lines
// to show.
type Lesson struct {
	sheet  *Sheet
	keeper Keeper // nil if progress is not kept
	marker *Marker
	kept   map[string]solution // the shortest answer to each exercise that is solved

	at    int // the exercise in hand
	hints int // of its hints, how many have been given
}

// Begin starts at the first exercise that the keeper, which may be nil, has no
// right answer to. After an error there is a lesson all the same, but one that
// keeps nothing.
func Begin(ctx context.Context, sheet *Sheet, keeper Keeper, limits limit.Set) (*Lesson, error) {
	l := &Lesson{sheet: sheet, marker: sheet.NewMarker(), kept: map[string]solution{}}
	if keeper == nil {
		return l, nil
	}
	stored, err := loadProgress(keeper)
	if err != nil {
		return l, err
	}
	l.keeper = keeper
	for _, ex := range sheet.Exercises {
		for _, s := range stored.Answers {
			answers := sheet.NewAnswers()
			if s.Sheet != l.name() || s.Exercise != ex.Name || answers.Read(ctx, "", strings.NewReader(s.Text), limits) != nil {
				continue
			}
			if _, better := l.mark(ctx, ex, answers, limits); better {
				l.kept[ex.Name] = s
			}
		}
	}
	l.at = max(0, l.unsolvedFrom(0))
	return l, nil
}

// name returns what progress calls the sheet, wherever its file is.
func (l *Lesson) name() string { return filepath.Base(l.sheet.Name) }

// Sheet returns the sheet that l is on.
func (l *Lesson) Sheet() *Sheet { return l.sheet }

// Current returns the exercise in hand.
func (l *Lesson) Current() *Exercise { return l.sheet.Exercises[l.at] }

// Solved returns the size of the student's best answer to ex, or 0.
func (l *Lesson) Solved(ex *Exercise) uint64 { return l.marker.passed[ex.Name].Size }

// unsolvedFrom returns the first exercise that is not solved, going round from
// the one given, or -1.
func (l *Lesson) unsolvedFrom(first int) int {
	all := l.sheet.Exercises
	for i := range all {
		if at := (first + i) % len(all); l.Solved(all[at]) == 0 {
			return at
		}
	}
	return -1
}

func (l *Lesson) moveTo(at int) {
	l.at, l.hints = at, 0
}

// Next moves on by one exercise, whether or not this one is solved.
func (l *Lesson) Next() { l.moveTo((l.at + 1) % len(l.sheet.Exercises)) }

// Go moves to the exercise of that number or name, and reports whether there is one.
func (l *Lesson) Go(word string) bool {
	at := slices.Index(l.sheet.Exercises, l.sheet.Exercise(word))
	if n, err := strconv.Atoi(word); err == nil && 1 <= n && n <= len(l.sheet.Exercises) {
		at = n - 1
	}
	if at >= 0 {
		l.moveTo(at)
	}
	return at >= 0
}

// Solutions returns the student's best answers, as definitions over their bases.
func (l *Lesson) Solutions() (solutions []Given) {
	for _, ex := range l.sheet.Exercises {
		if s, ok := l.kept[ex.Name]; ok {
			solutions = append(solutions, Given{Name: ex.Name, Text: s.Text})
		}
	}
	return solutions
}

// Show sets out the exercise in hand.
func (l *Lesson) Show() []string {
	ex := l.Current()
	lines := paragraph(nil, ex.Intro...)
	heading := fmt.Sprintf("Exercise %d of %d: %s", l.at+1, len(l.sheet.Exercises), ex.Name)
	if size := l.Solved(ex); size != 0 {
		heading += ", which you solved in " + symbols(size)
	}
	lines = paragraph(lines, heading)
	lines = paragraph(lines, ex.Text...)
	var task []string
	if len(ex.Givens) > 0 {
		task = append(task, "Given")
	}
	for _, given := range ex.Givens {
		task = append(task, indent(given.Text)...)
	}
	task = append(task, ex.Demand())
	for _, check := range ex.Checks {
		task = append(task, indent(check.Text)...)
	}
	return paragraph(lines, task...)
}

// Demand returns the line that leads up to the checks.
func (ex *Exercise) Demand() string {
	text := fmt.Sprintf("Type  %s = …  with a term over %s", ex.Name, spellBasis(ex.Basis))
	if ex.MaxSize != 0 {
		text += ", of at most " + symbols(ex.MaxSize)
	}
	if ex.Flat {
		text += ", with no parentheses"
	}
	return text + ", so that"
}

// paragraph appends some lines, if there are any, after an empty one.
func paragraph(lines []string, more ...string) []string {
	if len(lines) > 0 && len(more) > 0 {
		lines = append(lines, "")
	}
	return append(lines, more...)
}

func indent(text string) (lines []string) {
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, "    "+line)
	}
	return lines
}

func symbols(n uint64) string {
	if n == 1 {
		return "1 symbol"
	}
	return fmt.Sprintf("%d symbols", n)
}

// Hint gives the next hint. Past the last, it gives them all again.
func (l *Lesson) Hint() (lines []string) {
	hints := l.Current().Hints
	for i, hint := range hints {
		if i == l.hints || l.hints == len(hints) {
			lines = append(lines, fmt.Sprintf("Hint %d of %d: %s", i+1, len(hints), hint))
		}
	}
	if l.hints == len(hints) {
		return append(lines, "There are no more hints. To come back to this one later, type  :learn next")
	}
	l.hints++
	return lines
}

// List gives a line for each exercise.
func (l *Lesson) List() (lines []string) {
	width := 0
	for _, ex := range l.sheet.Exercises {
		width = max(width, len([]rune(ex.Name)))
	}
	for i, ex := range l.sheet.Exercises {
		pointer, state := " ", ""
		if i == l.at {
			pointer = ">"
		}
		if size := l.Solved(ex); size != 0 {
			state = "solved in " + symbols(size)
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%s %2d  %-*s  %s", pointer, i+1, width, ex.Name, state), " "))
	}
	return lines
}

// Reset forgets the answers to this sheet, and goes back to its start.
func (l *Lesson) Reset() error {
	if l.keeper != nil {
		err := updateProgress(l.keeper, func(s solution) bool { return s.Sheet == l.name() })
		if err != nil {
			return err
		}
	}
	l.marker, l.kept = l.sheet.NewMarker(), map[string]solution{}
	l.moveTo(0)
	return nil
}

// mark marks an answer, and reports whether it is the best so far. If it is not,
// the best stands.
func (l *Lesson) mark(ctx context.Context, ex *Exercise, answers *Answers, limits limit.Set) (mark Mark, better bool) {
	best, solved := l.marker.passed[ex.Name]
	mark = l.marker.Mark(ctx, ex, answers, limits)
	better = mark.Verdict == Pass && (!solved || mark.Size < best.Size)
	if solved && !better {
		l.marker.passed[ex.Name] = best
	}
	return mark, better
}

// An Outcome is what comes of an answer in a lesson.
type Outcome struct {
	Mark Mark
	// Praise is for a pass. It says how near the answer is to the shortest.
	Praise []string
	// Moved says that the lesson has gone on to another exercise.
	Moved bool
	// Unkept is why a right answer could not be added to the progress.
	Unkept error
}

// Answer marks an answer to any exercise of the sheet. If that solves the one in
// hand, the lesson moves on.
func (l *Lesson) Answer(ctx context.Context, ex *Exercise, answers *Answers, limits limit.Set) Outcome {
	isNew := l.Solved(ex) == 0
	mark, better := l.mark(ctx, ex, answers, limits)
	outcome := Outcome{Mark: mark}
	if mark.Verdict != Pass {
		return outcome
	}
	if better {
		outcome.Unkept = l.keep(ex, mark)
	}
	outcome.Praise = []string{strings.TrimSpace("Right, in " + symbols(mark.Size) + ". " + l.marker.nearness(ctx, ex, mark, limits))}
	next := l.unsolvedFrom(l.at)
	switch {
	case next < 0 && isNew:
		outcome.Praise = append(outcome.Praise, "That was the last: every exercise is solved.")
	case next >= 0 && ex == l.Current():
		l.moveTo(next)
		outcome.Moved = true
	}
	return outcome
}

// maxKept bounds the symbols of an answer in the progress, which is read whole.
const maxKept = 10_000

// keep spells out an answer that has passed, and puts it in place of the last.
func (l *Lesson) keep(ex *Exercise, mark Mark) error {
	if mark.Size > maxKept {
		return fmt.Errorf("the answer has over %d symbols", maxKept)
	}
	var text strings.Builder
	w := parser.Writer{Store: term.NewStore(), Scope: &l.sheet.scope}
	text.WriteString(w.Spell(term.Symbol{Name: ex.Name}, false) + " = ")
	if err := w.Term(&text, w.Store.Thaw(mark.rules.own[answerSymbol(ex.Name)].Body), parser.Plain); err != nil {
		return err
	}
	old, s := l.kept[ex.Name], solution{Sheet: l.name(), Exercise: ex.Name, Text: text.String()}
	l.kept[ex.Name] = s
	if l.keeper == nil {
		return nil
	}
	return updateProgress(l.keeper, func(other solution) bool { return other == old || other == s }, s)
}
