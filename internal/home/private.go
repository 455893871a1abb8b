package home

import (
	"bytes"
	"os"

	"telltale/internal/fsutil"
)

// Private mode ends only when the user ends it. A settings file that is missing, empty or damaged
// cannot say that they have, so the mode is also remembered in a file of its own.

// PrivateFile exists while private mode is on.
const PrivateFile = "private.json"

func (d Dir) wasPrivate() bool {
	_, err := os.Lstat(d.Path(PrivateFile))
	return err == nil
}

// RememberPrivate records whether private mode is on, for when the settings file cannot say. It does not create the home.
func (d Dir) RememberPrivate(on bool) error {
	switch {
	case on == d.wasPrivate() || !fsutil.Exists(string(d)):
		return nil
	case on:
		return WriteFile(d.Path(PrivateFile), []byte(`{"version": 1}`+"\n"))
	default:
		return os.Remove(d.Path(PrivateFile))
	}
}

// mentionsPrivate reports whether a file that does not parse has the setting, with anything but a plain false.
func mentionsPrivate(text []byte) bool {
	_, rest, found := bytes.Cut(text, []byte(`"private"`))
	return found && !bytes.HasPrefix(bytes.TrimLeft(rest, ": \t\r\n"), []byte("false"))
}
