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
// With an error it still returns usable settings: what could not be read has its default.
// The agents' settings are always read, and those among agentKeys are checked too.
func (d Dir) Settings(agentKeys ...Key) (Settings, error) {
	tree, err := d.settingsTree()
	if err != nil {
		return Defaults(), err
	}
	return d.decodeSettings(tree, agentKeys...)
}

// UpdateSettings changes the settings file in place, keeping its comments and
// any keys it does not know. A file with a fault that the change does not mend is left as it is.
func (d Dir) UpdateSettings(change func(*Settings) error) error {
	return locked(d.SettingsPath(), func() error {
		tree, err := d.settingsTree()
		if err != nil {
			return err
		}
		before, _ := d.decodeSettings(tree) // Checked below, once the change has had its chance.
		after, _ := d.decodeSettings(tree)
		if err := change(&after); err != nil {
			return err
		}
		for name, value := range changedKeys(before, after) {
			patch := fmt.Appendf(nil, `[{"op": "add", "path": "/%s", "value": %s}]`, name, value)
			if err := tree.Patch(patch); err != nil {
				return err
			}
		}
		if _, err := d.decodeSettings(tree); err != nil {
			return err
		}
		tree.Format()
		return WriteFile(d.SettingsPath(), tree.Pack())
	})
}

// changedKeys yields the name and new JSON value of each setting that differs.
func changedKeys(before, after Settings) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for _, key := range Keys() {
			if key.Get(before) != key.Get(after) && !yield(key.Name, encode(key.value(after))) {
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

func (d Dir) settingsTree() (hujson.Value, error) {
	text, err := ReadText(d.SettingsPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return hujson.Value{}, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = fmt.Appendf(nil, "{\n\t\"version\": %d\n}\n", settingsVersion)
	}
	// The parser wants a closing line comment to end in a newline.
	tree, err := hujson.Parse(append(text, '\n'))
	if err == nil && tree.Value.Kind() != '{' {
		err = errors.New("it is not a JSON object")
	}
	if err != nil {
		return hujson.Value{}, damagedError(d.SettingsPath(), text, err)
	}
	return tree, nil
}

func (d Dir) decodeSettings(tree hujson.Value, agentKeys ...Key) (Settings, error) {
	tree = tree.Clone()
	tree.Standardize()
	stored := gjson.ParseBytes(tree.Pack())
	var faults []error
	if version := stored.Get("version").Int(); version > settingsVersion {
		faults = append(faults, newerError(d.SettingsPath(), int(version)))
	}
	settings := Defaults()
	own := Keys()
	for name, value := range stored.Map() {
		if name != "version" && !slices.ContainsFunc(own, func(key Key) bool { return key.Name == name }) {
			settings.setOther(name, []byte(value.Raw))
		}
	}
	for _, key := range append(own, agentKeys...) {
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
