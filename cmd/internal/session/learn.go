package session

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"skiff/cmd/internal/command"
	"skiff/cmd/internal/course"
	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/term/limit"
)

// learning is the state of :learn.
type learning struct {
	lesson *course.Lesson // nil unless a sheet is open
	// given has the names that a sheet defined, and the user has not defined anew.
	given map[string]bool
	// answer is the definition just made, if it has the name of an exercise.
	answer *course.Given
}

const learnGuide = "Try things out as you like. For help type  :learn hint,  and to move about  :learn next  or  :learn list."

// Lesson returns the lesson that :learn has open, or nil, for a host that shows
// it in a way of its own. Only :learn and the user's definitions should change it.
func (s *Session) Lesson() *course.Lesson { return s.learning.lesson }

func completeLearn(s *Session, _ []string, prefix string) []string {
	words := []string{"hint", "next", "list", "stop", "reset", course.BuiltinName}
	if lesson := s.Lesson(); lesson != nil {
		for _, ex := range lesson.Sheet().Exercises {
			words = append(words, ex.Name)
		}
	}
	return append(words, completePath(s, nil, prefix)...)
}

// exercise lets a sheet run as any other file does, which tests its model answers.
func (j *job) exercise(in *input, _ []string) error {
	if in.origin == typed {
		return errors.New(":exercise belongs in a sheet, which  :learn FILE  or  skiff mark  reads")
	}
	return nil
}

func (j *job) learn(in *input, args []string) error {
	s := j.session
	switch {
	case len(args) > 1:
		return errors.New(`:learn takes one word, or a file, in "quotes" if its name has a space`)
	case !s.conversing || in.origin == fromFile:
		return errors.New(":learn works only in the REPL")
	}
	word := strings.Join(args, "")
	if word == "stop" {
		s.learning.lesson = nil
		return nil
	}
	opened := s.Lesson() == nil
	if opened && word == "reset" {
		return errors.New("no sheet is open; first open the one whose answers are to be forgotten")
	}
	if opened && !j.openSheet(in, course.BuiltinName) {
		return nil
	}
	lesson := s.Lesson()
	switch word {
	case "":
	case "hint":
		return j.show(lesson.Hint()...)
	case "list":
		return j.show(lesson.List()...)
	case "next":
		lesson.Next()
	case "reset":
		if err := lesson.Reset(); err != nil {
			return j.progressError(err)
		}
	default:
		if lesson.Go(word) {
			break
		}
		if opened {
			s.learning.lesson = nil
		}
		opened = true
		if !j.openSheet(in, word) {
			return nil
		}
	}
	j.showExercise()
	if opened && !s.host.ShowsLesson {
		return j.show("", learnGuide)
	}
	return nil
}

// openSheet starts a lesson on a file or on the built-in course. It reports any error.
func (j *job) openSheet(in *input, name string) bool {
	s := j.session
	return s.worker.attempt(j, j.page, statement{}, func(c *command.Call) error {
		sheet, err := j.readSheet(c, in, name)
		if err != nil {
			return err
		}
		lesson, err := course.Begin(c.Context, sheet, j.progressKeeper(in), markingLimits(c))
		if err != nil {
			c.Out.Note("progress", j.progressError(err).Error())
		}
		if err := c.Meter.Poll(); err != nil { // it may have taken right answers for wrong ones
			return err
		}
		s.learning.lesson = lesson
		return nil
	})
}

func (j *job) readSheet(c *command.Call, in *input, name string) (*course.Sheet, error) {
	if name == course.BuiltinName {
		return course.Builtin(c.Context)
	}
	path := j.resolve(in, name)
	file, err := j.session.guard.Open(j.ctx, path, files.Operand)
	if err != nil {
		return nil, report.Advise(err, "nor is it an exercise, or one of hint, next, list, stop, reset and course")
	}
	defer file.Close()
	return course.ReadSheet(c.Context, path, file, c.Limits)
}

func markingLimits(c *command.Call) limit.Set {
	limits := c.Limits
	limits.Steps = c.Setup.MaxSteps.Or(course.DefaultSteps)
	return limits
}

// showExercise sets out the exercise in hand, and defines what it gives and the
// answers so far, except where that would take a definition from the user.
func (j *job) showExercise() {
	s := j.session
	lesson := s.Lesson()
	var lines []string
	if !s.host.ShowsLesson {
		lines = lesson.Show()
	}
	for _, library := range lesson.Current().Libraries {
		j.fail(s.env.Use(library))
	}
	if s.learning.given == nil {
		s.learning.given = map[string]bool{}
	}
	defined := s.env.Defined()
	for _, given := range lesson.Current().Givens {
		entry, _ := s.env.Describe(given.Name)
		switch {
		case entry.Rule == given.Text:
		case s.learning.given[given.Name] || !slices.Contains(defined, given.Name):
			j.defineGiven(given)
			s.learning.given[given.Name] = true
		case lesson.Sheet().Exercise(given.Name) == nil:
			lines = append(lines, "Your own "+given.Name+" stays as it is, but the answer is marked with the sheet's.")
		}
	}
	for _, solution := range lesson.Solutions() {
		if !slices.Contains(defined, solution.Name) && !s.learning.given[solution.Name] {
			j.defineGiven(solution)
		}
	}
	_ = j.show(lines...) // which reports any error itself
}

func (j *job) defineGiven(given course.Given) {
	j.read(&input{name: j.session.Lesson().Sheet().Name, quiet: true, loader: &input{}}, strings.NewReader(given.Text))
}

// restoreAnswer puts back the right answer, if any, that a wrong one has
// replaced. Or else :save would hand in the wrong one for a solved exercise.
func (j *job) restoreAnswer(name string) {
	for _, solution := range j.session.Lesson().Solutions() {
		if solution.Name == name {
			j.defineGiven(solution)
			_ = j.show("Your right answer is put back:  " + solution.Text)
		}
	}
}

// hear takes note of a definition that has been made.
func (l *learning) hear(st parser.Statement, quiet bool) {
	delete(l.given, st.Name)
	if !quiet && l.lesson != nil && l.lesson.Sheet().Exercise(st.Name) != nil {
		l.answer = &course.Given{Name: strings.Clone(st.Name), Text: st.Text}
	}
}

// markAnswer marks the definition just made, if it answers an exercise.
func (j *job) markAnswer() {
	s := j.session
	answer := s.learning.answer
	if answer == nil {
		return
	}
	s.learning.answer = nil
	var outcome course.Outcome
	s.worker.attempt(j, j.page, statement{}, func(c *command.Call) error {
		sheet := s.Lesson().Sheet()
		answers := sheet.NewAnswers()
		if err := answers.Read(c.Context, replName, strings.NewReader(s.ownDefinitions(*answer)), c.Limits); err != nil {
			return err
		}
		outcome = s.Lesson().Answer(c.Context, sheet.Exercise(answer.Name), answers, markingLimits(c))
		if outcome.Unkept != nil {
			c.Out.Note("progress", j.progressError(outcome.Unkept).Error())
		}
		return nil
	})
	switch {
	case j.ctx.Err() != nil:
	case outcome.Mark.Reason != nil:
		_ = j.show("Not yet: " + command.Explain(outcome.Mark.Reason).Message())
		j.restoreAnswer(answer.Name)
	case outcome.Moved:
		_ = j.show(append(outcome.Praise, "")...)
		j.showExercise()
	default:
		_ = j.show(outcome.Praise...)
	}
}

// ownDefinitions returns the user's definitions as a file of answers.
func (s *Session) ownDefinitions(answer course.Given) string {
	var text strings.Builder
	names := s.env.Defined()
	for _, name := range names {
		if !s.learning.given[name] {
			entry, _ := s.env.Describe(name)
			text.WriteString(entry.Rule + "\n")
		}
	}
	if !slices.Contains(names, answer.Name) { // it only restated a built-in
		text.WriteString(answer.Text + "\n")
	}
	return text.String()
}

// A progressFile is the course.Keeper of a host that has a StateDir.
type progressFile struct {
	system files.System
	path   string
}

// progressKeeper returns nil if progress is not to be kept. A script may be
// someone else's, so it neither sees the user's nor adds to it.
func (j *job) progressKeeper(in *input) course.Keeper {
	host := j.session.host
	if host.StateDir == "" || in.origin != typed {
		return nil
	}
	return progressFile{host.Files, j.progressPath()}
}

func (j *job) progressPath() string { return filepath.Join(j.session.host.StateDir, "progress.json") }

func (j *job) progressError(err error) error {
	return fmt.Errorf("your progress cannot be kept in %s: %w", j.progressPath(), err)
}

func (p progressFile) Load() ([]byte, error) {
	file, err := p.system.Open(p.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (p progressFile) Save(data []byte) error {
	if err := p.system.MkdirAll(filepath.Dir(p.path)); err != nil {
		return err
	}
	draft, err := p.system.Create(p.path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Commit()
}
