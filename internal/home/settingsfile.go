package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

const settingsVersion = 1

// SettingsPath is the settings file.
func (d Dir) SettingsPath() string { return d.Path("settings.json") }

// Settings reads the settings file, which may have comments and trailing commas.
// With an error it still returns usable settings: what could not be read has its default, but private mode stays on.
// The agents' settings are always read, and those among agentKeys are checked too.
func (d Dir) Settings(agentKeys ...Key) (Settings, error) {
	return d.SettingsAfter(false, agentKeys...)
}

// SettingsAfter is Settings for a reader that knows whether private mode was on, even if the whole home has gone since.
func (d Dir) SettingsAfter(wasPrivate bool, agentKeys ...Key) (Settings, error) {
	file, err := d.readSettings()
	settings := Defaults()
	if err == nil {
		settings, err = d.decodeSettings(file.tree, agentKeys...)
	}
	if !file.decidesPrivate(settings, err) {
		settings.Private = wasPrivate || mentionsPrivate(file.text) || d.wasPrivate()
	}
	return settings, err
}

// UpdateSettings changes the settings file in place, keeping its comments and
// any keys it does not know. A file with a fault that the change does not mend is left as it is.
func (d Dir) UpdateSettings(change func(*Settings) error) error {
	return locked(d.SettingsPath(), func() error {
		file, err := d.readSettings()
		if err != nil {
			return err
		}
		before, fault := d.decodeSettings(file.tree) // It is checked again once the change has had its chance.
		after, _ := d.decodeSettings(file.tree)
		if !file.decidesPrivate(before, fault) && d.wasPrivate() {
			after.Private = true
		}
		if err := change(&after); err != nil {
			return err
		}
		for name, value := range changedKeys(before, after) {
			patch := fmt.Appendf(nil, `[{"op": "add", "path": "/%s", "value": %s}]`, name, value)
			if err := file.tree.Patch(patch); err != nil {
				return err
			}
		}
		if _, err := d.decodeSettings(file.tree); err != nil {
			return err
		}
		file.tree.Format()
		if err := WriteFile(d.SettingsPath(), file.tree.Pack()); err != nil {
			return err
		}
		return d.RememberPrivate(after.Private)
	})
}

// changedKeys yields the name and new JSON value of each setting that differs, or whose faulty value has been replaced.
func changedKeys(before, after Settings) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, key := range Keys() {
			mended := before.Others[key.Name] != nil && after.Others[key.Name] == nil
			changed := mended || key.Get(before) != key.Get(after)
			if changed && !yield(key.Name, encode(key.value(after))) {
				return
			}
		}
		for _, name := range slices.Sorted(maps.Keys(after.Others)) {
			if !bytes.Equal(before.Others[name], after.Others[name]) && !yield(name, after.Others[name]) {
				return
			}
		}
	}
}

// settingsFile is the file as it was read. One that is missing or blank has the tree of a new file.
type settingsFile struct {
	text []byte
	tree hujson.Value
}

func (d Dir) readSettings() (settingsFile, error) {
	text, err := ReadText(d.SettingsPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return settingsFile{}, err
	}
	file := settingsFile{text: bytes.TrimSpace(text)}
	if len(file.text) == 0 {
		text = fmt.Appendf(nil, "{\n\t\"version\": %d\n}\n", settingsVersion)
	}
	// The parser wants a closing line comment to end in a newline.
	tree, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err == nil && tree.Value.Kind() != '{' {
		err = errors.New("it is not a JSON object")
	}
	if err != nil {
		return file, damagedError(d.SettingsPath(), text, err)
	}
	file.tree = tree
	return file, nil
}

// decidesPrivate reports whether the file is the user's word on private mode: it is sound, or has a sound value for it.
func (f settingsFile) decidesPrivate(decoded Settings, fault error) bool {
	if len(f.text) == 0 || f.tree.Value == nil {
		return false
	}
	stated := f.tree.Find("/private") != nil && decoded.Others["private"] == nil
	return fault == nil || stated
}

// decodeSettings keeps in Others every value that has no place in a field, faulty ones included.
func (d Dir) decodeSettings(tree hujson.Value, agentKeys ...Key) (Settings, error) {
	tree = tree.Clone()
	tree.Standardize()
	stored := gjson.ParseBytes(tree.Pack())
	var faults []error
	if version := stored.Get("version").Int(); version > settingsVersion {
		faults = append(faults, newerError(d.SettingsPath(), int(version)))
	}
	settings := Defaults()
	for name, value := range stored.Map() {
		if name != "version" && value.Type != gjson.Null {
			settings.setOther(name, []byte(value.Raw))
		}
	}
	for _, key := range Keys(agentKeys...) {
		value := stored.Get(key.Name)
		if value.Type == gjson.Null {
			continue
		}
		changed := settings
		if err := key.Set(&changed, value.String()); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", d.SettingsPath(), err))
			continue
		}
		settings = changed
	}
	return settings, errors.Join(faults...)
}
