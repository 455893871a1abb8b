package hotkey

import (
	"errors"
	"slices"

	"github.com/jezek/xgb/xproto"

	"telltale/internal/keys"
	"telltale/ui/internal/x11"
)

// register grabs the combination on a connection of its own. Closing that lets go of it.
func register(c keys.Combination, pressed func()) (release func(), err error) {
	display, err := x11.Open()
	if err != nil {
		return nil, err
	}
	if err := grab(display, c); err != nil {
		display.Conn.Close()
		return nil, err
	}
	go listen(display, pressed)
	return display.Conn.Close, nil
}

func grab(display x11.Display, c keys.Combination) error {
	code, err := keycode(display, xproto.Keysym(keysym(c)))
	if err != nil {
		return err
	}
	var modifiers uint16
	for mask, held := range map[uint16]bool{xproto.ModMaskControl: c.Ctrl, xproto.ModMask1: c.Alt, xproto.ModMaskShift: c.Shift, xproto.ModMask4: c.Super} {
		if held {
			modifiers |= mask
		}
	}
	// X counts Caps Lock and Num Lock among the modifiers.
	for _, locks := range []uint16{0, xproto.ModMaskLock, xproto.ModMask2, xproto.ModMaskLock | xproto.ModMask2} {
		request := xproto.GrabKeyChecked(display.Conn, false, display.Root, modifiers|locks, code, xproto.GrabModeAsync, xproto.GrabModeAsync)
		if request.Check() != nil {
			return errTaken
		}
	}
	return nil
}

func keycode(display x11.Display, symbol xproto.Keysym) (xproto.Keycode, error) {
	setup := xproto.Setup(display.Conn)
	mapping, err := xproto.GetKeyboardMapping(display.Conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return 0, err
	}
	at := slices.Index(mapping.Keysyms, symbol)
	if at < 0 {
		return 0, errors.New("the keyboard has no such key")
	}
	return setup.MinKeycode + xproto.Keycode(at/int(mapping.KeysymsPerKeycode)), nil
}

// listen returns when the connection is closed.
func listen(display x11.Display, pressed func()) {
	var released xproto.Timestamp
	for {
		event, err := display.Conn.WaitForEvent()
		switch event := event.(type) {
		case xproto.KeyReleaseEvent:
			released = event.Time
		case xproto.KeyPressEvent:
			// A key that is held repeats as a release and a press at the same moment.
			if event.Time != released {
				pressed()
			}
		case nil:
			if err == nil {
				return
			}
		}
	}
}
