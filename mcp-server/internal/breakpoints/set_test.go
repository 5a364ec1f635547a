package breakpoints

import (
	"slices"
	"strings"
	"testing"
)

func line(number int, lifetime Lifetime, condition string) Spec {
	return Spec{Target: Target{Path: "a.c", Line: number}, Lifetime: lifetime, Condition: condition}
}

func conditions(specs []Spec) string {
	var texts []string
	for _, spec := range specs {
		texts = append(texts, spec.Condition)
	}
	return strings.Join(texts, " ")
}

func TestWhatEachSessionWants(t *testing.T) {
	var set Set
	first, restarted, other := Scope{"s1", 1}, Scope{"s1", 2}, Scope{"s2", 3}
	want := func(when string, scope Scope, want string) {
		t.Helper()
		if got := conditions(set.Visible(scope)); got != want {
			t.Errorf("%s, %v wants %q, not %q", when, scope, got, want)
		}
	}
	set.Put(first, line(1, ThisSession, "first's"))
	set.Put(other, line(1, ThisSession, "other's"))
	set.Put(first, Spec{Target: Target{Path: "a.c", Line: 2}, Owner: Engine, Lifetime: UntilNextStop, Condition: "until"})
	set.Put(first, Spec{Target: Target{Path: "a.c", Line: 1}, Owner: Engine, Lifetime: UntilNextStop, Hidden: true, Condition: "hidden"})
	want("at first", first, "first's until")
	want("at first", restarted, "first's")
	want("at first", Scope{}, "")

	lasting := set.Put(first, line(1, Lasting, "lasting"))
	want("with a lasting one there", restarted, "lasting")
	want("with a lasting one there", other, "lasting")

	set.Remove(first, func(spec Spec) bool { return spec.ID == lasting.ID })
	want("with that removed", restarted, "")
	want("with that removed", other, "other's")
	if got := conditions(set.Find(first, IsHidden)) + conditions(set.Find(restarted, IsHidden)); got != "hidden" {
		t.Errorf("the hidden ones are %q", got)
	}
}

func TestATargetKeepsItsNumberAndAWatchpointGetsItsOwn(t *testing.T) {
	var set Set
	watch := Spec{Target: Target{Data: "n"}, Owner: Engine, Lifetime: ThisProcess, Hidden: true}
	set.Put(Scope{}, watch) // one that could not be set takes none
	var ids []int
	for range 2 {
		ids = append(ids, set.Put(Scope{}, line(1, Lasting, "")).ID, set.HandOver(set.Put(Scope{}, watch)).ID)
	}
	if want := []int{1, 2, 1, 3}; !slices.Equal(ids, want) {
		t.Errorf("the numbers are %v, want %v", ids, want)
	}
}

func TestDiffReplacesOneThatIsSetAgain(t *testing.T) {
	var set Set
	set.Put(Scope{}, line(1, Lasting, "kept"))
	set.Put(Scope{}, line(2, Lasting, "again"))
	given := set.Visible(Scope{})
	set.Put(Scope{}, line(2, Lasting, "again"))
	set.Put(Scope{}, line(3, Lasting, "new"))
	if add, remove := Diff(given, set.Visible(Scope{})); conditions(add) != "again new" || conditions(remove) != "again" {
		t.Errorf("it adds %q and removes %q", conditions(add), conditions(remove))
	}
}
