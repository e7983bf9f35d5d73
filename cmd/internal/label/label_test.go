package label

import "testing"

func TestLabels(t *testing.T) {
	for got, want := range map[string]string{
		Shorten("abcdefghijk", 7): "abcd…jk",
		Shorten("一二三四五六七八", 7):    "一二…八",
		Shorten("一", 1):           "…",
		Count(999):                "999",
		Count(1234567):            "1,234,567",
		Count(9_999_999_999_999):  "≈1.0e13",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
