package focus

import (
	"context"
	"strings"
	"sync"

	"telltale/detect/proc"
)

// frontWatcher asks only what macOS tells without a prompt.
type frontWatcher struct{}

const (
	lsappinfo    = "/usr/bin/lsappinfo"
	wholeSession = 0          // CGEventSourceStateID.CombinedSessionState
	anyInput     = 0xFFFFFFFF // unpublished: the macro kCGAnyInputEventType
)

var secondsSinceInput = sync.OnceValue(func() (seconds func(state int32, event uint32) float64) {
	bind(&seconds, "CGEventSourceSecondsSinceLastEventType")
	return seconds
})

func (*frontWatcher) front(ctx context.Context) front {
	seconds := secondsSinceInput()
	if seconds == nil {
		return front{}
	}
	if seconds(wholeSession, anyInput) > awayAfter.Seconds() {
		return front{known: true, away: true}
	}
	app, _ := Step{Command: []string{lsappinfo, "front"}}.output(ctx) // With no answer, no app is in front.
	info, _ := Step{Command: []string{lsappinfo, "info", "-only", "pid", strings.TrimSpace(app)}}.output(ctx)
	return front{known: true, pid: parseAppPID(info)}
}

// frontTTY asks a terminal that can be scripted, but only if the user has already allowed that.
func (*frontWatcher) frontTTY(ctx context.Context, host proc.Host) string {
	script := frontTTYScript(host.Name)
	if script == "" || !mayAutomate(host.BundleID) {
		return ""
	}
	tty, _ := Step{Command: []string{osascript, "-e", script}}.output(ctx) // With no answer, the tab is unknown.
	return strings.TrimSpace(tty)
}

func (*frontWatcher) close() {}
