package hotkey

import (
	"testing"

	"telltale/internal/keys"
)

func TestCodes(t *testing.T) {
	for text, want := range map[string][3]uint32{
		"ctrl+alt+space":  {0x20, 0x31, 0x1800},
		"super+shift+t":   {'t', 0x11, 0x300},
		"ctrl+n":          {'n', 0x2D, 0x1000},
		"alt+b":           {'b', 0x0B, 0x800},
		"ctrl+0":          {'0', 0x1D, 0x1000},
		"ctrl+alt+return": {0xff0d, 0x24, 0x1800},
		"f12":             {0xffc9, 0x6F, 0},
	} {
		combination, err := keys.Parse(text)
		code, modifiers := macCodes(combination)
		if got := [3]uint32{keysym(combination), code, modifiers}; err != nil || got != want {
			t.Errorf("%s: got %#x, %v, want %#x", text, got, err, want)
		}
	}
}
