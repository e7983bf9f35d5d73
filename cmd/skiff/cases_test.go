package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/term/termtest"
)

// A record holds the fields of --json that the tests look at.
type record struct {
	Line                                 int
	Input, Status, Result, Message       string
	Steps                                uint64
	Size, Symbols, Postfix, Compact      string
	Exact, Approx, Digits, Last, Witness string
	Flatten                              struct{ Exact string }
}

func records(t *testing.T, text string) []record {
	t.Helper()
	var list []record
	for line := range strings.Lines(text) {
		var r record
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		list = append(list, r)
	}
	return list
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.300s, want %.300s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func last(text string) string { return lines(text)[len(lines(text))-1] }

func TestReadCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "read") {
		got := skiff(t, row[0], "convert")
		if row[1] != "error" {
			expect(t, row[0], last(got.stdout), row[1])
			expect(t, row[0]+", read back", last(output(t, got.stdout, "convert")), row[1])
		} else if got.exit != 1 || !strings.HasPrefix(last(got.stdout), "# error: <stdin>:") || !strings.Contains(got.stderr, "^") {
			t.Errorf("%s: want an error with a caret, got %+v", row[0], got)
		}
	}
}

// Each row is flags, an input as people write it, the last line of its output,
// and whether it may be refused instead.
func TestLambdaCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "lambdas") {
		got := skiff(t, row[1], append([]string{"eval"}, strings.Fields(row[0])...)...)
		refused := got.exit == 1 && strings.Contains(got.stderr, "^")
		right := got.exit == 0 && last(got.stdout) == row[2]
		if ok := map[string]bool{"no": right, "yes": right || refused, "must": refused}[row[3]]; !ok {
			t.Errorf("%q: got %+v, want %s (refusal: %s)", row[1], got, row[2], row[3])
		}
	}
}

func TestCheckCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "check") {
		got := skiff(t, row[0], "eval")
		expect(t, row[0], last(got.stdout)+" "+strconv.Itoa(got.exit), row[1]+" "+row[2])
	}
}

func TestReduceCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "reduce") {
		expect(t, "eval "+row[0], output(t, "", "-e", row[0]), row[3]+"\n")
		r := records(t, output(t, row[0], "trace", "--summary", "--json"))[0]
		expect(t, "trace "+row[0], fmt.Sprint(r.Steps, " ", r.Size, " ", r.Result), strings.Join(row[1:], " "))
	}
}

func TestGrowthCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "growth") {
		size, _, _ := strings.Cut(last(output(t, row[0], "trace", "--sizes", "--steps", row[1])), " ")
		expect(t, row[0], size, row[2])
	}
}

func TestFlattenCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "flatten") {
		r := records(t, output(t, row[0], "size", "--json"))[0]
		expect(t, "size "+row[0], r.Flatten.Exact, row[1])
		for i, args := range [][]string{{"flatten", "--runs"}, {"postfix"}, {"postfix", "--compact"}} {
			flat := output(t, row[0], append(args, "--check")...)
			expect(t, fmt.Sprint(args, row[0]), flat, row[2+i]+"\n")
			expect(t, "unflatten "+flat, output(t, flat, "unflatten"), row[0]+"\n")
		}
		expect(t, "postfix size of "+row[0], r.Postfix, strconv.Itoa(len(strings.Fields(row[3]))))
		expect(t, "compact size of "+row[0], r.Compact, strconv.Itoa(len(strings.Fields(row[4]))))
	}
}

func TestBiggestCases(t *testing.T) {
	t.Parallel()
	all := records(t, output(t, "", "biggest", "--json", "1..100"))
	for _, row := range termtest.Cases(t, "biggest") {
		n, _ := strconv.Atoi(row[0])
		r := all[n-1]
		leading, _, _ := strings.Cut(strings.Replace(r.Approx, ".", "", 1), "e")
		for i, got := range []string{r.Exact, r.Digits, leading, r.Last, r.Witness} {
			if i+1 < len(row) && row[i+1] != "" {
				expect(t, fmt.Sprintf("Biggest(%d), column %d", n, i+2), got, row[i+1])
			}
		}
	}
}

func TestCensusCases(t *testing.T) {
	t.Parallel()
	for _, row := range termtest.Cases(t, "census") {
		all := records(t, skiff(t, output(t, "", "terms", row[0]), "trace", "--summary", "--json").stdout)
		normal, endless, sizes := 0, 0, []int{}
		for _, r := range all {
			if r.Status != "ok" {
				endless++
				continue
			}
			if r.Steps == 0 {
				normal++
			}
			size, _ := strconv.Atoi(r.Size)
			sizes = append(sizes, size)
		}
		expect(t, "size "+row[0], fmt.Sprint(len(all), normal, endless, slices.Max(sizes)), strings.Join(row[1:], " "))
	}
}
