package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheTableIsWhatIsLearnt(t *testing.T) {
	if testing.Short() {
		t.Skip("learning takes seconds")
	}
	committed, err := os.ReadFile("../table.go")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(committed), "\r\n", "\n") != learn().source() {
		t.Error("table.go is out of date: run go generate in rewrite/halt")
	}
}
