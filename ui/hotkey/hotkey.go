// Package hotkey listens for one key combination, whichever program has the keyboard.
package hotkey

import (
	"errors"
	"fmt"

	"telltale/internal/keys"
	"telltale/internal/textutil"
)

// Listener holds at most one combination. The zero Listener holds none. Use it on the main thread.
type Listener struct {
	text    string
	release func()
}

// Set listens for a combination such as "ctrl+alt+space" in place of the last, and for none if it is empty.
// It does nothing if the text has not changed. Pressed may be called on any goroutine.
func (l *Listener) Set(text string, pressed func()) error {
	if text == l.text {
		return nil
	}
	l.Close()
	l.text = text
	if text == "" {
		return nil
	}
	combination, err := keys.Parse(text)
	if err == nil {
		l.release, err = register(combination, pressed)
	}
	if err != nil {
		return fmt.Errorf("the hot key %s cannot be used: %w", textutil.OneLine(text), err)
	}
	return nil
}

// Close gives the combination back to the system.
func (l *Listener) Close() {
	if l.release != nil {
		l.release()
	}
	*l = Listener{}
}

var errTaken = errors.New("another program has it; choose another in Settings")
