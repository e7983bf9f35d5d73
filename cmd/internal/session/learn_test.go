package session

import (
	"io"
	"strings"
	"testing"

	"skiff/cmd/internal/files"
	"skiff/cmd/internal/report"
)

// learner returns a session that keeps its progress on disk, as a browser's does.
func learner(t *testing.T, disk *files.Memory) *screen {
	sc := newScreen(t, false)
	host := sc.host
	host.Files, host.StateDir = disk, "state"
	sc.Session = New(host)
	sc.Open(t.Context(), SharedFlags())
	return sc
}

// says checks that the answer to some lines holds want.
func (sc *screen) says(t *testing.T, text, want string) {
	t.Helper()
	sc.text.Reset()
	sc.Exec(t.Context(), text)
	if !strings.Contains(sc.text.String(), want) {
		t.Errorf("%s: got %q, want %q", text, &sc.text, want)
	}
}

func TestProgressOutlastsTheSession(t *testing.T) {
	disk := &files.Memory{}
	first := learner(t, disk)
	first.says(t, ":learn", "Exercise 1 of")
	first.says(t, "half = S K\nidiot = half K", "Exercise 2 of")
	first.says(t, ":find --basis KI kite x y = y\nkite = _", "Right, in 2 symbols")

	second := learner(t, disk)
	second.says(t, ":learn", "Exercise 3 of")
	second.says(t, ":defs", "idiot = S K K\nkite = K I")
	second.says(t, "third = K kite", "Right, in 3 symbols")
	second.says(t, ":learn stop\n:learn reset", "no sheet is open")
	second.says(t, ":learn", "Exercise 4 of")
	second.says(t, ":learn reset", "Exercise 1 of")
	learner(t, disk).says(t, ":learn", "Exercise 1 of")
}

func TestScriptLeavesProgressAlone(t *testing.T) {
	disk := &files.Memory{}
	learner(t, disk).says(t, ":learn\nidiot = S K K", "Right")
	disk.Written = func(path string, _ []byte) { t.Errorf("%s was written", path) }
	host := newHost(report.Streams{Out: io.Discard, Err: io.Discard})
	host.Files, host.StateDir, host.In = disk, "state", strings.NewReader(":learn 2\nkite = K I\n:learn reset\n")
	s := New(host)
	flags := Flags(host.Commands[0])
	flags.AddFlagSet(SharedFlags())
	if status := s.RunScript(t.Context(), flags); status != report.OK || s.Lesson() == nil {
		t.Errorf("exit %d", status)
	}
}

func TestSavedLessonCanBeHandedIn(t *testing.T) {
	disk := &files.Memory{}
	disk.Put("sheet.ski", []byte(":use birds\nZ x y = y x\n:exercise I\nI x == x\n:exercise r --basis B,Z\nr == R"))
	sc := learner(t, disk)
	sc.says(t, ":learn sheet.ski\nI x = x", "Not yet: I is a rule")
	sc.says(t, "I = SKK\nr = BBZ\n:save mine.ski", "every exercise is solved")
	sc.says(t, "r = B Z\n:save mine.ski", "Your right answer is put back:  r = B B Z")
	sc.says(t, ":mark sheet.ski mine.ski", "mine.ski  I  pass        3 symbols\nmine.ski  r  pass")
}
