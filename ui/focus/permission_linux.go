package focus

import "context"

// Permissions lists those that this system asks for.
func Permissions() []Permission { return nil }

// Granted reports whether the permission is held, without prompting.
func (Permission) Granted() bool { return true }

// Request asks the user for the permission.
func (Permission) Request(context.Context) error { return nil }
