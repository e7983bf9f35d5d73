package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/pflag"

	"skiff/cmd/internal/course"
	"skiff/cmd/internal/report"
	"skiff/parser"
	"skiff/rewrite"
)

func markCommand() *Command {
	return &Command{
		Name:  "mark",
		Takes: Files,
		Args:  "SHEET FILES",
		Short: "Mark files of answers to a sheet of exercises",
		Long: `Mark gives a row for each file and exercise: pass, fail or unanswered, and why. An answer
is a definition such as  w = S S (S K)  over the exercise's basis. Nothing else in a
student's file is run. The limits hold for each check, and --timeout for each answer.`,
		Examples: []Example{{"", "sheet.ski answers.ski"}, {"--tsv -o marks.tsv", "sheet.ski answers.ski"}},
		Options:  func(*pflag.FlagSet) Options { return markOptions{} },
		Record:   &markRecord{},
	}
}

type markOptions struct{}

type markRecord struct {
	report.Head `tsv:"file * message"`
	Exercise    string `json:"exercise"`
	Verdict     string `json:"verdict"`
}

func (markOptions) Plan(setup Setup) (Plan, error) {
	if setup.Prelude || setup.From.Given || setup.Names != parser.Auto || setup.Abstraction != rewrite.Eta {
		return Plan{}, usagef("a sheet stands alone, so mark takes no --use, --load, --from, --names or --abstraction")
	}
	return Plan{Run: mark, MaxSteps: course.DefaultSteps}, nil
}

// A marking is one run of mark.
type marking struct {
	sheet                *course.Sheet
	fileWidth, nameWidth int // of the columns
}

func mark(j Job, args []string) error {
	sources := j.Sources(args)
	if len(args) == 0 || len(sources) < 2 {
		return usagef("mark needs a sheet, and then the files of answers")
	}
	var m marking
	if !j.Do(func(c *Call) error { return m.readSheet(c, sources[0]) }) {
		return nil
	}
	students := sources[1:]
	for _, student := range students {
		m.fileWidth = max(m.fileWidth, runewidth.StringWidth(report.Safe(student.Name)))
	}
	for _, ex := range m.sheet.Exercises {
		m.nameWidth = max(m.nameWidth, runewidth.StringWidth(ex.Name))
	}
	j.Progress().Stage("", int64(len(students)))
	j.Share(len(students), func(i int, part Part) {
		m.markFile(part, students[i])
		j.Progress().Done.Add(1)
	})
	return nil
}

func (m *marking) readSheet(c *Call, src Source) error {
	text, err := src.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	m.sheet, err = course.ReadSheet(c.Context, src.Name, text, c.Limits)
	return err
}

func (m *marking) markFile(part Part, student Source) {
	answers, marker := m.sheet.NewAnswers(), m.sheet.NewMarker()
	var unread error
	part.Do(func(c *Call) error {
		text, err := student.Open()
		if err == nil {
			defer text.Close()
			err = answers.Read(c.Context, student.Name, text, c.Limits)
		}
		unread = err
		return nil // each of its rows says so
	})
	if unread != nil {
		part.Exit(report.BadInput)
	}
	for _, ex := range m.sheet.Exercises {
		part.Do(func(c *Call) error {
			mark := course.Mark{Verdict: course.Fail, Reason: unread}
			if unread == nil {
				mark = marker.Mark(c.Context, ex, answers, c.Limits)
			}
			if mark.Verdict != course.Pass {
				part.Exit(report.Refuted)
			}
			return m.row(c, student.Name, ex.Name, mark)
		})
	}
}

func (m *marking) row(c *Call, file, exercise string, mark course.Mark) error {
	message := report.Count(mark.Size, "symbol")
	if mark.Reason != nil {
		verdict := Explain(mark.Reason)
		if verdict.Status == report.Interrupted {
			return mark.Reason // which is no fault of the student's
		}
		message = strings.Join(strings.Fields(verdict.Message()), " ")
	}
	c.Context = context.WithoutCancel(c.Context) // an answer that ran out of time has its row too
	if c.Setup.Records {
		record := c.Record.(*markRecord)
		record.File, record.Exercise, record.Verdict, record.Message = file, exercise, string(mark.Verdict), message
		return c.Out.Result(Literal(""), "")
	}
	row := fmt.Sprintf("%s  %s  %-10s  %s", runewidth.FillRight(report.Safe(file), m.fileWidth), runewidth.FillRight(exercise, m.nameWidth), mark.Verdict, report.Safe(message))
	return c.Out.Result(Literal(row), "")
}
