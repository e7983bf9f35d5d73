package session

import "testing"

func TestAResultSaysWhatItActsAs(t *testing.T) {
	sc := newScreen(t, false)
	sc.enter(t, ":use std", "")
	sc.enter(t, "add 2 3", "add 2 3  # 5\n")
	sc.enter(t, ":eval --stats single 7", "cons 7 nil  # [7]; 1 graph step, 3 symbols\n")
	sc.enter(t, "f a", "f a\n")
	sc.enter(t, "K == K I", "different\nthe two sides are different: given x y, the left is x and the right is y\n")
}
