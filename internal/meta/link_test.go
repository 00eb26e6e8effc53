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

func TestAGuardMattersOnlyAsARequiredInterface(t *testing.T) {
	if !(Link{Mode: CallStatic, Target: 8, Guard: 16, State: Guarded}).MeansTheSameAs(Link{Mode: CallStatic, Target: 8, State: Ready}) {
		t.Error("initialising its class has changed a call's meaning")
	}
	if (Link{Mode: CallDirect, Target: 8, Guard: 16, State: Ready}).MeansTheSameAs(Link{Mode: CallDirect, Target: 8, Guard: 32, State: Ready}) {
		t.Error("calls that require different interfaces mean the same")
	}
}
