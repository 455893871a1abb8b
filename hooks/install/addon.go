package install

import (
	"errors"
	"slices"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// Addon is something besides hooks that Telltale can put in an agent's homes. Only its own switch installs it.
type Addon struct {
	// Title names it after "the".
	Title  string
	Switch home.Key
	// Each function takes one of the agent's homes. Add and Remove may be repeated.
	Present     func(home string) bool
	Add, Remove func(home string) error
}

// UpdateSettings changes the settings, and installs or removes the addons to match.
// A change that asks for what cannot be done is not stored.
func (i Installer) UpdateSettings(change func(*home.Settings) error) error {
	return i.Home.UpdateSettings(func(settings *home.Settings) error {
		before := make([][]string, len(i.Agents))
		for n, agent := range i.Agents {
			before[n] = agent.addonHomes(*settings)
		}
		if err := change(settings); err != nil {
			return err
		}
		for n, agent := range i.Agents {
			wanted := agent.addonHomes(*settings)
			err := agent.placeAddon(wanted, slices.Concat(before[n], agent.Homes.Dirs(*settings)))
			// An old fault must not block a change to another setting.
			if err != nil && !slices.Equal(wanted, before[n]) {
				return err
			}
		}
		return nil
	})
}

// addonHomes lists the homes that should have the addon. Only the first is made if it is missing.
func (a Agent) addonHomes(settings home.Settings) []string {
	if a.Addon == nil || !a.Addon.Switch.On(settings) {
		return nil
	}
	var homes []string
	for n, dir := range a.Homes.Dirs(settings) {
		if n == 0 || fsutil.Exists(dir) {
			homes = append(homes, dir)
		}
	}
	return homes
}

// placeAddon puts the addon in the wanted homes, and takes it out of the other known ones.
func (a Agent) placeAddon(wanted, known []string) error {
	if a.Addon == nil {
		return nil
	}
	var faults []error
	for _, dir := range known {
		if !slices.Contains(wanted, dir) {
			faults = append(faults, a.Addon.Remove(dir))
		}
	}
	for _, dir := range wanted {
		faults = append(faults, a.Addon.Add(dir))
	}
	return errors.Join(faults...)
}

// HasAddon reports whether an agent's addon is in any of its homes.
func (i Installer) HasAddon(agent Agent) bool {
	return agent.Addon != nil && slices.ContainsFunc(i.homesOf(agent), agent.Addon.Present)
}

// RemoveAddon takes an agent's addon out of all its homes, and turns its switch off.
func (i Installer) RemoveAddon(agent Agent) error {
	if err := agent.placeAddon(nil, i.homesOf(agent)); err != nil {
		return err
	}
	settings, _ := i.Home.Settings() // What is damaged has its default, which is off.
	if agent.Addon == nil || !agent.Addon.Switch.On(settings) {
		return nil
	}
	return i.Home.UpdateSettings(func(settings *home.Settings) error { return agent.Addon.Switch.Set(settings, "false") })
}
