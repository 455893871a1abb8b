package focus

import (
	"strings"
	"testing"

	"telltale/detect/proc"
)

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

// Permission is checked for the host's own bundle id, so a script that told any other app could raise a prompt.
func TestAFrontTabIsAskedOnlyOfItsOwnTerminal(t *testing.T) {
	for host, app := range map[string]string{proc.AppleTerminal: "com.apple.Terminal", proc.ITerm: "com.googlecode.iterm2"} {
		if script := frontTTYScript(host); !strings.HasPrefix(script, `tell application id "`+app+`"`) {
			t.Errorf("%s is asked: %s", host, script)
		}
	}
	if script := frontTTYScript(proc.Tmux); script != "" {
		t.Errorf("tmux is asked: %s", script)
	}
}
