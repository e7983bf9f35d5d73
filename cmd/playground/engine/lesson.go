package engine

import "skiff/cmd/internal/course"

func lessonOf(lesson *course.Lesson) *Lesson {
	if lesson == nil {
		return &Lesson{}
	}
	ex := lesson.Current()
	view := &Lesson{Sheet: lesson.Sheet().Name, Intro: ex.Intro, Text: ex.Text, Demand: ex.Demand(), Hints: ex.Hints}
	for i, each := range lesson.Sheet().Exercises {
		view.Exercises = append(view.Exercises, Exercise{Name: each.Name, Solved: lesson.Solved(each)})
		if each == ex {
			view.At = i
		}
	}
	for _, given := range ex.Givens {
		view.Givens = append(view.Givens, given.Text)
	}
	for _, check := range ex.Checks {
		view.Checks = append(view.Checks, check.Text)
	}
	return view
}
