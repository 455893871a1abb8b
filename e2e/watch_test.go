//go:build lab

package e2e

import (
	"testing"

	"telltale/e2e/lab"
)

func TestWatchTakesKeysAndGivesTheTerminalBack(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		for _, key := range []string{"q", "C-c"} {
			terminal := l.Terminal("sh", "-c",
				`before=$(stty -g); telltale watch && [ "$(stty -g)" = "$before" ] && echo restored; sleep 100`)
			terminal.WaitFor(`(?m)^  Editor extension +no sessions`)
			terminal.Press("typed", "Enter")
			l.Telltale("status")
			if terminal.Shows("typed") {
				t.Errorf("keys were echoed onto the board:\n%s", terminal.Screen())
			}
			terminal.Press(key)
			terminal.WaitFor("restored")
		}
	})
}
