package constraints

import (
	"math/rand/v2"
	"slices"
	"testing"
)

type loader struct{ loaded *class }

type class struct{ _ byte }

// The model puts each loader in a group, whose members must not have different classes.
func TestAgainstGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var table Table[loader, class]
		loaders, classes, groups := make([]loader, 6), make([]class, 2), []int{0, 1, 2, 3, 4, 5}
		classOf := func(group int) *class {
			for i, g := range groups {
				if g == group && loaders[i].loaded != nil {
					return loaders[i].loaded
				}
			}
			return nil
		}
		for range 12 {
			a, b, c := random.IntN(6), random.IntN(6), &classes[random.IntN(2)]
			ofA, ofB := classOf(groups[a]), classOf(groups[b])
			if loaders[a].loaded == nil && random.IntN(2) == 0 {
				if got, want := table.Admit(&loaders[a], "X", c), ofA == nil || ofA == c; got != want {
					t.Fatalf("Admit gave %v", got)
				} else if got {
					loaders[a].loaded = c
				}
			} else if a != b {
				got, want := table.Add("X", &loaders[a], &loaders[b], loaders[a].loaded, loaders[b].loaded), ofA == nil || ofB == nil || ofA == ofB
				if got != want {
					t.Fatalf("Add gave %v", got)
				}
				for i, old := range slices.Clone(groups) {
					if got && old == groups[b] && i != b {
						groups[i] = groups[a]
					}
				}
				if got {
					groups[b] = groups[a]
				}
			}
		}
	}
}

func TestAnUnloadedClassBindsNoLonger(t *testing.T) {
	var table Table[loader, class]
	gone, kept, old, fresh := new(loader), new(loader), new(class), new(class)
	table.Add("X", gone, kept, old, nil)
	if table.Admit(kept, "X", fresh) || !table.Admit(kept, "Y", fresh) {
		t.Fatal("the constraint holds for the wrong name")
	}
	table.Forget(func(l *loader) bool { return l == gone }, func(c *class) bool { return c == old })
	if !table.Admit(kept, "X", fresh) || len(table.sets) != 1 {
		t.Errorf("%d entries are left, and the class is refused or the loader kept", len(table.sets))
	}
}

func TestNames(t *testing.T) {
	got := slices.Collect(Names("(J[[La/List;Ljava/lang/String;I)Ljavax/L;"))
	if want := []string{"a/List", "javax/L"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
