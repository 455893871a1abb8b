package keys

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]Combination{
		"ctrl+alt+space":      {Ctrl: true, Alt: true, Key: "space"},
		"  Cmd + Shift + F  ": {Super: true, Shift: true, Key: "f"},
		"f9":                  {Key: "f9"},
		"a":                   {},
		"shift+a":             {},
		"ctrl":                {},
		"ctrl+a+b":            {},
		"ctrl+f13":            {},
		"ctrl++":              {},
	} {
		if got, err := Parse(text); got != want || (err == nil) != (want.Key != "") {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}
