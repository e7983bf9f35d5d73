package halt

import (
	"testing"
)

// Together with the next test, this proves the table, whatever was guessed in learning it.
func TestAStepKeepsTheState(t *testing.T) {
	for x := range state(states) {
		for y := range state(states) {
			for z := range state(states) {
				redex, result := state(0).apply(x).apply(y).apply(z), x.apply(z).apply(y.apply(z))
				if redex != result {
					t.Fatalf("S %d %d %d has state %d, and its result %d", x, y, z, redex, result)
				}
			}
		}
	}
}

func TestNoNormalFormIsEndless(t *testing.T) {
	normal := map[state]bool{0: true}
	for before := 0; len(normal) > before; {
		before = len(normal)
		for x := range normal {
			normal[state(0).apply(x)] = true
			for y := range normal {
				normal[state(0).apply(x).apply(y)] = true
			}
		}
	}
	if normal[endless] || len(normal) != states-1 {
		t.Errorf("normal forms have the states %v, and should have all but %d", normal, endless)
	}
}
