package focus

import "testing"

func TestAGrantOutlastsTheAppThatItIsFor(t *testing.T) {
	var last lastGrant
	for i, step := range []struct{ granted, known, want bool }{
		{false, false, false},
		{true, true, true},
		{false, false, true},
		{false, true, false},
		{false, false, false},
	} {
		if got := last.update(step.granted, step.known); got != step.want {
			t.Errorf("step %d: granted is %v", i, got)
		}
	}
}

func TestEachFormOfTheFrontAppsPID(t *testing.T) {
	for answer, want := range map[string]int{
		`"pid"=412`: 412,
		"\"a = 7\" ASN:0x0-0x1d01d:\n    bundleID=[ NULL ]\n    pid = 412 !cgsConnection\n": 412,
		`"pid"=[ NULL ]`: 0,
	} {
		if got := parseAppPID(answer); got != want {
			t.Errorf("%q gave %d", answer, got)
		}
	}
}
