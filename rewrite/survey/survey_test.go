package survey_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"skiff/rewrite"
	"skiff/rewrite/halt"
	"skiff/rewrite/halt/check"
	"skiff/rewrite/memo"
	"skiff/rewrite/survey"
	"skiff/term"
	"skiff/term/census"
	"skiff/term/limit"
	"skiff/term/termtest"
)

var checkedSize = flag.Int("certify", 8, "the `size` at which the certificate of every endless term is checked")

func over(names string) survey.Survey {
	sv := survey.Survey{Rules: rewrite.NewEnv()}
	for name := range strings.FieldsSeq(names) {
		sv.Basis = append(sv.Basis, term.Symbol{Name: name, Home: term.Builtin})
	}
	return sv
}

func run(tb testing.TB, sv survey.Survey, n int) survey.Row {
	tb.Helper()
	row, err := sv.Run(tb.Context(), n)
	if err != nil {
		tb.Fatal(err)
	}
	return row
}

// The row for 10 symbols takes too long: package memo tests its champions.
func TestTheTable(t *testing.T) {
	for _, want := range termtest.Cases(t, "survey")[:9] {
		n, _ := strconv.Atoi(want[0])
		row := run(t, over("S K"), n)
		got := strings.Split(fmt.Sprintf("%d\t%d\t%d\t%v\t%s\t%v\t%s", row.N, row.Terms, row.Halt, row.Steps.Value, row.Steps.Term, row.Size.Value, row.Size.Term), "\t")
		if !slices.Equal(got, want) || !row.Proved() || row.Halt+row.Diverge != row.Terms {
			t.Errorf("got %v, want %q", row, want)
		}
	}
}

// For the table in the docs: go test ./rewrite/survey -run Certified -certify 10
func TestEveryEndlessTermIsCertified(t *testing.T) {
	s, sv := term.NewStore(), over("S K")
	counter, prover := memo.New(sv.Rules, s), halt.NewProver(sv.Rules, s)
	terms, err := census.New(*checkedSize, sv.Basis)
	if err != nil {
		t.Fatal(err)
	}
	list, _ := terms.Shard(nil, s, 1, 1)
	certified := uint64(0)
	for subject := range list {
		if _, halts, _ := counter.Count(subject, 250, nil); halts {
			continue
		}
		proof, _ := prover.Prove(subject, halt.NormalForm, survey.DefaultEffort, nil)
		if proof == nil {
			continue
		}
		certified++
		text := proof.Certificate()
		if err := check.Verify(text); err != nil {
			t.Errorf("%s: %v", s.String(subject), err)
		}
		// The checker trusts these lines. K needs no body if it never fires.
		want := []string{
			"claim no normal form", "term " + s.String(subject),
			"rule S $1 $2 $3: $1 $3 ($2 $3)", "rule K $1 $2: $1", "rule K $1 $2:",
		}
		for _, line := range check.Statement(text) {
			if !slices.Contains(want, line) {
				t.Errorf("the certificate of %s says %q", s.String(subject), line)
			}
		}
	}
	if want := run(t, sv, *checkedSize).Diverge; certified != want {
		t.Errorf("%d terms have a certificate, and not %d", certified, want)
	}
}

func TestTheHistogram(t *testing.T) {
	s, sv := term.NewStore(), over("S K")
	r := rewrite.NewReducer(sv.Rules, s)
	want := make([]uint64, 4)
	for _, subject := range termtest.All(s, 6, term.S, term.K) {
		st := r.Trace(t.Context(), subject, rewrite.Outer)
		for more := true; more; {
			_, more, _ = st.Step()
		}
		want[bits.Len64(st.Steps())]++
	}
	if got := run(t, sv, 6).Times; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShardsMergeToTheWhole(t *testing.T) {
	sv := over("S K")
	sv.Effort = 500 // so that some terms are undecided
	whole := run(t, sv, 8)
	if whole.Proved() || whole.Halt+whole.Diverge+uint64(len(whole.Undecided)) != whole.Terms {
		t.Errorf("%v", whole)
	}
	var shards []survey.Row
	for _, i := range []int{3, 1, 7, 2, 6, 5, 4} {
		sv.Shard, sv.Workers = survey.Shard{Index: i, Count: 7}, i
		shards = append(shards, run(t, sv, 8))
	}
	if got, err := survey.Merge(shards); err != nil || !reflect.DeepEqual(got, whole) {
		t.Errorf("got %v, %v; want %v", got, err, whole)
	}
	for want, rows := range map[string][]survey.Row{
		"shard 3/7 of size 8 is missing":                           shards[1:],
		"shard 7/7 of size 8 is missing":                           slices.Concat(shards[:2], shards[3:]),
		"shard 3/7 of size 8 is there twice":                       slices.Concat(shards, shards[:1]),
		"shard 3/7 of size 8 does not go with shard 1/1 of size 8": {shards[0], whole},
		"there is no shard to merge":                               nil,
	} {
		if _, err := survey.Merge(rows); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAShardProvesNothing(t *testing.T) {
	sv := over("S K")
	sv.Shard = survey.Shard{Index: 1, Count: 3}
	if row := run(t, sv, 1); row.Terms != 0 || row.Steps.Value != nil || row.Proved() {
		t.Errorf("%v", row)
	}
}

func TestProgress(t *testing.T) {
	sv := over("S K")
	var seen []uint64
	sv.Progress = func(done, total uint64) {
		if total != 16896 {
			t.Errorf("the total is %d", total)
		}
		seen = append(seen, done)
	}
	run(t, sv, 7)
	if len(seen) < 5 || !slices.IsSorted(seen) || seen[len(seen)-1] != 16896 {
		t.Errorf("%v", seen)
	}
}

func TestStops(t *testing.T) {
	sv := over("S K")
	ctx, cancel := context.WithCancelCause(t.Context())
	enough := errors.New("enough")
	sv.Progress = func(uint64, uint64) { cancel(enough) }
	if _, err := sv.Run(ctx, 16); err != enough {
		t.Error(err)
	}
	sv = over("9 I")
	sv.Limits.Memory = 4 << 20
	if _, err := sv.Run(t.Context(), 6); !errors.As(err, new(*limit.Error)) {
		t.Error(err)
	}
	for _, n := range []int{0, 30, 1 << 30} {
		if _, err := sv.Run(t.Context(), n); err == nil {
			t.Errorf("size %d is taken", n)
		}
	}
}

func BenchmarkSurvey9(b *testing.B) {
	for b.Loop() {
		run(b, over("S K"), 9)
	}
}
