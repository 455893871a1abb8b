package native

// A holder is whoever gets the keys that are typed.
type holder int

const (
	otherApp holder = iota
	ordinaryWindow
	floatingWindow
	// noWindow is when Telltale is the active app, and none of its windows takes keys.
	noWindow
)

// keyboardFacts are what the system says at one moment.
type keyboardFacts struct {
	holder     holder
	buttonDown bool
	// windowShown is set if the ordinary window that last had the keyboard is still on the screen.
	windowShown bool
}

// A keyboardMove is what to do about them.
type keyboardMove int

const (
	leave keyboardMove = iota
	awaitRelease
	giveToWindow
	// giveToOtherApp means the app that owns the menu bar then. One remembered from earlier would undo a jump.
	giveToOtherApp
)

// keyboard decides who should get the keys. macOS gives them to a floating window when it is clicked, and
// Fyne does when another window closes. Its state is the rightful owner: another app, or an ordinary window.
//
//	holder           button  owner                    move            next owner
//	another app      any     any                      leave           another app
//	ordinary window  any     any                      leave           that window
//	floating, none   down    any                      awaitRelease    the same
//	floating         up      a window that is shown   giveToWindow    the same
//	none             up      a window that is shown   leave           the same
//	floating, none   up      any other                giveToOtherApp  another app
type keyboard struct{ owner holder }

func (k *keyboard) step(facts keyboardFacts) keyboardMove {
	windowOwns := k.owner == ordinaryWindow && facts.windowShown
	switch {
	case facts.holder == otherApp, facts.holder == ordinaryWindow:
		k.owner = facts.holder
		return leave
	case facts.buttonDown:
		return awaitRelease
	case windowOwns && facts.holder == floatingWindow:
		return giveToWindow
	case windowOwns:
		return leave // Something of the system's, such as a dialog, is over the window.
	default:
		k.owner = otherApp
		return giveToOtherApp
	}
}
