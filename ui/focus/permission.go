package focus

import "context"

// Permission is something that macOS lets the user grant. A program started from
// a shell has its terminal's grants, so only the app can speak for the app.
type Permission string

// The permissions. Automation is granted for each app that Telltale scripts, when it first does.
const (
	Accessibility Permission = "Accessibility"
	Automation    Permission = "Automation"
)

// Purpose says what the permission is for.
func (p Permission) Purpose() string {
	if p == Accessibility {
		return "Raises the right editor window"
	}
	return "Selects the right terminal tab or editor window"
}

// OpenSettings opens the permission's pane of System Settings.
func (p Permission) OpenSettings(ctx context.Context) error {
	return Open(ctx, "x-apple.systempreferences:com.apple.preference.security?Privacy_"+string(p))
}
