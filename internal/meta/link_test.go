package meta

import "testing"

func TestReadyLinkKeepsItsGuardForLateReaders(t *testing.T) {
	var link Link
	link.Publish(Link{Target: 8, Guard: 16, State: Guarded})
	link.Publish(Link{Target: 8, State: Ready})
	if got, want := link.Snapshot(), (Link{Target: 8, Guard: 16, State: Ready}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
