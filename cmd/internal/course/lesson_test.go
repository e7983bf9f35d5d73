package course

import (
	"os"
	"strings"
	"testing"
)

// A memory is a Keeper.
type memory struct{ data []byte }

func (m *memory) Load() ([]byte, error) { return m.data, nil }

func (m *memory) Save(data []byte) error {
	m.data = data
	return nil
}

func fileText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return string(data)
}

func begin(t *testing.T, sheet *Sheet, keeper Keeper) *Lesson {
	t.Helper()
	lesson, err := Begin(t.Context(), sheet, keeper, limits())
	must(t, err)
	return lesson
}

func builtin(t *testing.T) *Sheet {
	t.Helper()
	sheet, err := Builtin(t.Context())
	must(t, err)
	return sheet
}

// answer answers the exercise of that name.
func (l *Lesson) answer(t *testing.T, name, text string) Outcome {
	t.Helper()
	return l.Answer(t.Context(), l.sheet.Exercise(name), answersOf(t, l.sheet, text), limits())
}

func TestWholeCourse(t *testing.T) {
	sheet, keeper := builtin(t), &memory{}
	lesson := begin(t, sheet, keeper)
	var outcome Outcome
	for _, ex := range sheet.Exercises {
		if lesson.Current() != ex || len(ex.Hints) == 0 {
			t.Fatalf("%s is not in hand, or has no hint", ex.Name)
		}
		outcome = lesson.answer(t, ex.Name, fileText(t, "answers.ski"))
		if outcome.Mark.Verdict != Pass || outcome.Unkept != nil {
			t.Fatalf("%s: %+v", ex.Name, outcome)
		}
	}
	if outcome.Moved || !strings.Contains(strings.Join(outcome.Praise, " "), "every exercise is solved") {
		t.Errorf("the last answer got %+v", outcome)
	}
	if again := begin(t, sheet, keeper); again.unsolvedFrom(0) >= 0 {
		t.Errorf("%s was not remembered", again.Current().Name)
	}
}

// No exercise is so loosely checked that a lone symbol solves it by accident.
func TestCourseIsNotTrivial(t *testing.T) {
	sheet := builtin(t)
	meant := map[string]bool{"not = C": true, "mul = B": true}
	for _, ex := range sheet.Exercises {
		for _, sym := range ex.Basis {
			text := ex.Name + " = " + sym.Name
			mark := sheet.NewMarker().Mark(t.Context(), ex, answersOf(t, sheet, text), limits())
			if (mark.Verdict == Pass) != meant[text] {
				t.Errorf("%s: %+v", text, mark)
			}
		}
	}
}

func TestNearness(t *testing.T) {
	for _, c := range [][3]string{
		{":exercise w\nw x y == x y y", "w = S S (S K)", "Right, in 4 symbols. None is shorter."},
		{":exercise w\nw x y == x y y", "w = S S (K (S K K))", "Right, in 6 symbols. The shortest has 4"},
		{"use f = w f a\n:exercise w\nuse x == x a a", "w = S S (K (S K K))", "Right, in 6 symbols. The shortest has 4"},
		{":exercise f --basis R,a,b,c --flat\nf == a (b c)", "f = R b a c", "Right, in 4 symbols.\n"},
		{":use birds\n:exercise v --basis B,C,K,W,S,I\nv a b c d e == e d c b a", "v = " + reversal, "A search finds no answer of up to"},
	} {
		lesson := begin(t, sheetOf(t, c[0]), nil)
		outcome := lesson.answer(t, lesson.Current().Name, c[1])
		if got := strings.Join(outcome.Praise, "\n"); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q, %v; want %q", c[1], got, outcome.Mark.Reason, c[2])
		}
	}
}

const reversal = "C (B C (B (B C) (B (B (B C)) (C (B C (B (B C) (C (B C (C I)))))))))"

func TestProgressVersion1(t *testing.T) {
	stored := fileText(t, "progress-1.json")
	keeper := &memory{[]byte(stored)}
	lesson := begin(t, builtin(t), keeper)
	if name := lesson.Current().Name; name != "third" {
		t.Errorf("it starts at %s", name)
	}
	lesson.answer(t, "idiot", "idiot = S K (K K)") // worse than the one that is kept
	must(t, lesson.keep(lesson.sheet.Exercises[1], lesson.marker.passed["kite"]))
	if string(keeper.data) != stored {
		t.Errorf("it was written back as %s", keeper.data)
	}
	must(t, lesson.Reset())
	if got := string(keeper.data); strings.Contains(got, "course") || !strings.Contains(got, "week1.ski") {
		t.Errorf("a reset left %s", got)
	}
}

func TestProgressOfTwoSessions(t *testing.T) {
	sheet, keeper := builtin(t), &memory{}
	one, other := begin(t, sheet, keeper), begin(t, sheet, keeper)
	one.answer(t, "idiot", "idiot = S K (K K)")
	other.answer(t, "kite", "kite = K I")
	one.answer(t, "idiot", "idiot = S K K")
	p, err := loadProgress(keeper)
	must(t, err)
	if later := begin(t, sheet, keeper); later.Current().Name != "third" || later.Solved(sheet.Exercises[0]) != 3 || len(p.Answers) != 2 {
		t.Errorf("the progress is %s", keeper.data)
	}
}

func TestChangedSheetIsMarkedAgain(t *testing.T) {
	keeper := &memory{}
	begin(t, sheetOf(t, ":exercise k\nk x y == x"), keeper).answer(t, "k", "k = K")
	changed := sheetOf(t, ":exercise k\nk x y == y")
	if begin(t, changed, keeper).Solved(changed.Exercises[0]) != 0 {
		t.Error("an old answer counts")
	}
}

func TestUnreadableProgressIsLeftAlone(t *testing.T) {
	for stored, want := range map[string]string{
		`{"skiff-progress": 2, "answers": 7}`: "only a later skiff reads",
		`{"skiff-progress": 1, "answers": [`:  "damaged",
		`{}`:                                  "damaged",
	} {
		keeper := &memory{[]byte(stored)}
		lesson, err := Begin(t.Context(), builtin(t), keeper, limits())
		lesson.answer(t, "idiot", "idiot = S K K")
		if err == nil || !strings.Contains(err.Error(), want) || string(keeper.data) != stored {
			t.Errorf("%s: got %v, and left %s", stored, err, keeper.data)
		}
	}
}
