package native

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// mac plays the rules by which macOS and Fyne move the keyboard, and obeys the state machine.
type mac struct {
	machine keyboard
	// menuBar is the last other app to have been in front.
	menuBar                 string
	holder                  holder
	buttonDown              bool
	windowOpen, panelHidden bool
}

func (m *mac) play(event string) {
	switch event {
	case "press":
		m.holder, m.buttonDown = floatingWindow, true
	case "release":
		m.buttonDown = false
	case "open":
		m.holder, m.windowOpen = ordinaryWindow, true
	case "close":
		m.holder, m.windowOpen = floatingWindow, false
		if m.panelHidden {
			m.holder = noWindow
		}
	case "hide":
		m.panelHidden = true
	case "dialog":
		m.holder = noWindow
	case "reopen":
		m.holder = floatingWindow
	default:
		m.holder, m.menuBar = otherApp, event
	}
	switch m.machine.step(keyboardFacts{holder: m.holder, buttonDown: m.buttonDown, windowShown: m.windowOpen}) {
	case giveToWindow:
		m.holder = ordinaryWindow
	case giveToOtherApp:
		m.holder = otherApp
	case leave, awaitRelease:
	}
}

func (m *mac) typingGoesTo() string {
	return [...]string{otherApp: m.menuBar, ordinaryWindow: "window", floatingWindow: "panel", noWindow: "nobody"}[m.holder]
}

func TestWhoGetsTheKeyboard(t *testing.T) {
	// A and B are other apps coming to the front, by a jump or by the user's hand.
	for _, test := range []struct{ name, events, want string }{
		{"a click", "A press release", "A"},
		{"a drag is not cut short", "A press", "panel"},
		{"a second click after a jump", "A press release B press release", "B"},
		{"a double click, with the jump during its second half", "A press release press B release", "B"},
		{"a double click, with the jump after it", "A press release press release B", "B"},
		{"switching apps while the pointer rests on the panel", "A B press release", "B"},
		{"a click that opens Settings", "A press open release", "window"},
		{"closing Welcome", "A open close", "A"},
		{"closing Settings while the panel is hidden", "A hide open close", "A"},
		{"a click on the panel while typing in Settings", "A open press release", "window"},
		{"a click on the panel with Settings in the background", "A open B press release", "B"},
		{"a jump from Settings", "A open press release B", "B"},
		{"a dialog of the system's over Settings", "A open dialog", "nobody"},
		{"opening the app again", "A reopen", "A"},
	} {
		var m mac
		for event := range strings.FieldsSeq(test.events) {
			m.play(event)
		}
		if got := m.typingGoesTo(); got != test.want {
			t.Errorf("%s: typing goes to %s, want %s", test.name, got, test.want)
		}
	}
}

func TestThePanelNeverKeepsTheKeyboard(t *testing.T) {
	events := []string{"A", "B", "press", "release", "open", "close", "hide", "reopen"}
	rapid.Check(t, func(t *rapid.T) {
		m := mac{menuBar: "A"}
		for _, event := range rapid.SliceOf(rapid.SampledFrom(events)).Draw(t, "events") {
			m.play(event)
			got := m.typingGoesTo()
			if !m.buttonDown && (got == "panel" || got == "nobody" && !m.windowOpen) {
				t.Fatalf("after %s, typing goes to %s", event, got)
			}
			if slices.Contains(events[:2], event) && got != event {
				t.Fatalf("the keyboard was taken from %s and given to %s", event, got)
			}
		}
	})
}
