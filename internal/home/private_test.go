package home

import (
	"os"
	"testing"
)

func turnOnPrivate(s *Settings) error {
	s.Private = true
	return nil
}

func TestOnlyTheUserEndsPrivateMode(t *testing.T) {
	for text, stays := range map[string]bool{
		"":                                     true,
		" \n":                                  true,
		"\x00\x00\x00":                         true,
		`{"version": 1, "priv`:                 true,
		`{"private": false, "ale`:              true,
		`{"private": "perhaps"}`:               true,
		`{"guard": "perhaps"}`:                 true,
		`[]`:                                   true,
		`{}`:                                   false,
		`{"private": false}`:                   false,
		`{"private": false, "guard": "maybe"}`: false,
	} {
		dir := Dir(t.TempDir())
		check(t, dir.UpdateSettings(turnOnPrivate), os.WriteFile(dir.SettingsPath(), []byte(text), 0o600))
		if settings, _ := dir.Settings(); settings.Private != stays {
			t.Errorf("after %q, private is %t", text, settings.Private)
		}
	}
}

func TestPrivateModeOutlivesItsFile(t *testing.T) {
	dir := Dir(t.TempDir())
	check(t, dir.UpdateSettings(turnOnPrivate), os.Remove(dir.SettingsPath()), dir.UpdateSettings(turnOnBrief))
	if settings, err := dir.Settings(); !settings.Private {
		t.Errorf("changing another setting ended it (%v)", err)
	}
	turnOff := func(s *Settings) error { s.Private = false; return nil }
	check(t, os.Remove(dir.SettingsPath()), dir.UpdateSettings(turnOff), os.Remove(dir.SettingsPath()))
	if settings, err := dir.Settings(); settings.Private {
		t.Errorf("it came back after the user had ended it (%v)", err)
	}
}

func TestACutOffFileThatWasNeverReadWholeIsStillPrivate(t *testing.T) {
	for text, private := range map[string]bool{`{"private": true, "al`: true, `{"private": t`: true, `{"private": false, "al`: false, `{"al`: false} {
		if settings, _ := withSettings(t, text).Settings(); settings.Private != private {
			t.Errorf("with %q, private is %t", text, settings.Private)
		}
	}
}

func TestAFaultyValueCanBeSetToItsDefault(t *testing.T) {
	dir := withSettings(t, `{"guard": "maybe"}`)
	key, err := FindKey("guard")
	check(t, err, dir.UpdateSettings(func(s *Settings) error { return key.Set(s, "true") }))
	if settings, err := dir.Settings(); err != nil || !settings.Guard {
		t.Errorf("got %+v, %v", settings, err)
	}
}
