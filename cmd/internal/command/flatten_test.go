package command

import "testing"

func TestSuperscripts(t *testing.T) {
	for count, want := range map[string]string{
		"":                    "",
		"^255":                "^{255}",
		"^(2^65570 - 1)":      "^{2^{65570} - 1}",
		"^(2^(2^9 + 1) - 1)":  "^{2^{2^{9} + 1} - 1}",
		"^(2*(2^70 + 1) + 3)": "^{2*(2^{70} + 1) + 3}",
	} {
		if got := superscripts(count); got != want {
			t.Errorf("%s: got %s, want %s", count, got, want)
		}
	}
}
