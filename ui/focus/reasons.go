package focus

import (
	"context"
	"errors"
	"strings"

	"telltale/agents"
	"telltale/internal/textutil"
)

// A reason is an error in words that are fit for a shared screen.
type reason = agents.Reason

const (
	errEnded     reason = "The session has ended."
	errNoMonitor reason = "The monitor did not answer. Try again."
	errNoHost    reason = "It runs in no terminal or editor on this machine."
	errNoRoute   reason = "This app offers no way to choose a window or tab."
	errNoLink    reason = "The app has no link to this conversation."
	errSlow      reason = "The app did not answer in time. Is a dialog open?"
	errRefused   reason = "The app would not bring the session forward."

	errMultiplexer  reason = "Its multiplexer does not say which terminal shows it."
	errNoPane       reason = "tmux did not list its pane."
	errNoZellijPane reason = "zellij did not say which pane is the session's."
	errDetached     reason = "No terminal is attached to its tmux server. Run tmux attach."
	errControlMode  reason = "tmux is in control mode, so the terminal chooses the window."
	errKitty        reason = "To reach the tab, set allow_remote_control and listen_on in kitty.conf."
	errWorkspaces   reason = "WezTerm has several workspaces, and cannot be told to switch between them."

	errNoDisplay      reason = "There is no X display to raise a window on."
	errNoWindow       reason = "Its app has no window that can be raised. Native Wayland windows cannot be."
	errNotRaised      reason = "The window manager did not raise the window."
	errNoTab          reason = "No window or tab shows its terminal."
	errNoTitle        reason = "No window's title names its folder or workspace."
	errSeveralWindows reason = "Several windows have its folder's name in their titles."

	errOutOfReach         reason = "Its machine is out of reach."
	errNoAnswer           reason = "Its machine could not bring it forward."
	errNotAttached        reason = "No terminal is attached to it on its machine."
	errNoConnection       reason = "No terminal here is connected to it."
	errSeveralConnections reason = "Several terminals are connected to its machine, and their titles cannot be read."
	errNoRemoteWindow     reason = "No editor window here has its machine and folder in its title."

	errAccessibility reason = "To choose the window, allow Telltale under Accessibility."
	errAutomation    reason = "To choose the window or tab, allow Telltale under Automation."
)

// failure sorts an error into what may be shown anywhere and what may not.
func failure(err error) Outcome {
	why, known := errors.AsType[reason](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		why = errSlow
	case !known:
		why = errRefused
	}
	return Outcome{
		Reach:   Failed,
		Reason:  string(why),
		Missing: map[reason]Permission{errAccessibility: Accessibility, errAutomation: Automation}[why],
		Detail:  textutil.OneLine(strings.TrimPrefix(err.Error(), string(why))),
	}
}
