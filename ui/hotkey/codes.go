package hotkey

import (
	"slices"

	"telltale/internal/keys"
)

// keysym is X11's number for the key.
func keysym(c keys.Combination) uint32 {
	const space, enter, f1 = 0x20, 0xff0d, 0xffbe
	if number, ok := c.Function(); ok {
		return f1 + uint32(number) - 1
	}
	switch c.Key {
	case "space":
		return space
	case "return":
		return enter
	default:
		return uint32(c.Key[0])
	}
}

// macCodes gives Carbon's virtual key code and modifier bits. A code names a key's place on a US keyboard.
func macCodes(c keys.Combination) (code, modifiers uint32) {
	const command, shift, option, control = 0x100, 0x200, 0x800, 0x1000
	for bit, held := range map[uint32]bool{command: c.Super, shift: c.Shift, option: c.Alt, control: c.Ctrl} {
		if held {
			modifiers |= bit
		}
	}
	if number, ok := c.Function(); ok {
		return []uint32{0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F}[number-1], modifiers
	}
	switch c.Key {
	case "space":
		return 0x31, modifiers
	case "return":
		return 0x24, modifiers
	default:
		// A key's code is its index here.
		const byCode = "asdfhgzxcv§bqweryt123465=97-80]ou[ip⏎lj'k;\\,/nm"
		return uint32(slices.Index([]rune(byCode), rune(c.Key[0]))), modifiers
	}
}
