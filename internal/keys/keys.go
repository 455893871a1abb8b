// Package keys reads a key combination as people write it.
package keys

import (
	"errors"
	"strconv"
	"strings"
)

// Combination is a key with the modifiers that are held for it.
type Combination struct {
	Ctrl, Alt, Shift, Super bool
	// Key is a lower-case letter, a digit, "space", "return", or "f1" to "f12".
	Key string
}

// Parse reads text such as "ctrl+alt+space". It takes a Mac's names for the modifiers too.
func Parse(text string) (Combination, error) {
	var c Combination
	for part := range strings.SplitSeq(strings.ToLower(text), "+") {
		switch part = strings.TrimSpace(part); part {
		case "ctrl", "control":
			c.Ctrl = true
		case "alt", "option", "opt":
			c.Alt = true
		case "shift":
			c.Shift = true
		case "super", "cmd", "command", "win":
			c.Super = true
		default:
			if c.Key != "" || !isKey(part) {
				return Combination{}, errForm
			}
			c.Key = part
		}
	}
	_, isFunction := c.Function()
	takesTyping := !c.Ctrl && !c.Alt && !c.Super && !isFunction
	if c.Key == "" || takesTyping {
		return Combination{}, errForm
	}
	return c, nil
}

var errForm = errors.New("use ctrl, alt or super with a letter, a digit, space, return or f1 to f12, as in ctrl+alt+space")

func isKey(name string) bool {
	if _, isFunction := (Combination{Key: name}).Function(); isFunction {
		return true
	}
	if len(name) == 1 {
		return 'a' <= name[0] && name[0] <= 'z' || '0' <= name[0] && name[0] <= '9'
	}
	return name == "space" || name == "return"
}

// Function gives the number of a function key.
func (c Combination) Function() (number int, ok bool) {
	digits, found := strings.CutPrefix(c.Key, "f")
	number, err := strconv.Atoi(digits)
	return number, found && err == nil && number >= 1 && number <= 12
}
