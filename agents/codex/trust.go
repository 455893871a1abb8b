package codex

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// hookConfig is the part of config.toml that decides whether hooks run. Telltale never writes that file.
type hookConfig struct {
	Features struct {
		Hooks   *bool `toml:"hooks"`
		OldName *bool `toml:"codex_hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]struct {
			Enabled *bool  `toml:"enabled"`
			Hash    string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// profileConfig is a file such as work.config.toml, where "codex -p work" keeps its approvals.
type profileConfig struct {
	name string
	hookConfig
}

func readHookConfig(path string) (hookConfig, error) {
	text, err := home.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return hookConfig{}, err
	}
	config, err := parseHookConfig(text)
	if err != nil {
		return hookConfig{}, fmt.Errorf("%s: %w", home.Display(path), err)
	}
	return config, nil
}

func parseHookConfig(text []byte) (hookConfig, error) {
	var config hookConfig
	err := toml.Unmarshal(text, &config)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	return config, err
}

// readProfileConfigs returns the sound ones, and the fault of the first that is not.
func readProfileConfigs(dir string) (profiles []profileConfig, damaged error) {
	paths, _ := fsutil.List(dir)
	for _, path := range paths {
		if name, ok := strings.CutSuffix(filepath.Base(path), "."+configFile); ok {
			config, err := readHookConfig(path)
			damaged = cmp.Or(damaged, err)
			profiles = append(profiles, profileConfig{name: name, hookConfig: config})
		}
	}
	return profiles, damaged
}

func switchedOff(target install.Target, _ string) *install.Fault {
	path := filepath.Join(filepath.Dir(target.File), configFile)
	config, _ := readHookConfig(path) // readTrust reports a damaged file.
	on := cmp.Or(config.Features.Hooks, config.Features.OldName)
	if on == nil || *on {
		return nil
	}
	return &install.Fault{
		Cause: "Codex's hooks are switched off",
		Cure:  "Set hooks = true under [features] in " + home.Display(path) + ".",
	}
}

// readTrust says whether Codex will run each of the entries in a hooks file.
func readTrust(file string, entries []install.Entry) ([]install.Hook, error) {
	config, err := readHookConfig(filepath.Join(filepath.Dir(file), configFile))
	if err != nil {
		return nil, err
	}
	profiles, damaged := readProfileConfigs(filepath.Dir(file))
	var hooks []install.Hook
	for _, entry := range entries {
		hook := install.Hook{Trust: config.trust(file, entry)}
		if hook.Trust == install.Untrusted || hook.Trust == install.Modified {
			hook.Profiles = profilesThatTrust(profiles, file, entry)
			// The approval that is missing may be in the damaged one. An old Codex never approves a later event.
			if damaged != nil && len(hook.Profiles) == 0 && !entry.Since.Known() {
				return nil, damaged
			}
		}
		if len(hook.Profiles) > 0 {
			hook.Trust = install.Trusted
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

func profilesThatTrust(profiles []profileConfig, file string, entry install.Entry) (names []string) {
	for _, profile := range profiles {
		if profile.trust(file, entry) == install.Trusted {
			names = append(names, profile.name)
		}
	}
	return names
}

func (c hookConfig) trust(file string, entry install.Entry) install.Trust {
	// Codex resolves the links in CODEX_HOME, but not those in its default home.
	resolved := filepath.Join(home.Resolve(filepath.Dir(file)), filepath.Base(file))
	trust := install.Untrusted
	for _, path := range []string{file, resolved} {
		state := c.Hooks.State[trustKey(path, entry)]
		switch {
		case state.Enabled != nil && !*state.Enabled:
			return install.Disabled
		case state.Hash == trustHash(entry):
			return install.Trusted
		case state.Hash != "":
			trust = install.Modified
		}
	}
	return trust
}

func trustKey(file string, entry install.Entry) string {
	return fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(entry.Event), entry.GroupIndex, entry.HandlerIndex)
}

// trustHash is Codex's fingerprint of an entry: compact JSON with sorted keys, and defaults filled in.
func trustHash(entry install.Entry) string {
	type hashedHandler struct {
		Async         bool    `json:"async"`
		Command       string  `json:"command"`
		StatusMessage *string `json:"statusMessage,omitempty"`
		Timeout       int64   `json:"timeout"`
		Type          string  `json:"type"`
	}
	type hashedGroup struct {
		Event   string          `json:"event_name"`
		Hooks   []hashedHandler `json:"hooks"`
		Matcher *string         `json:"matcher,omitempty"`
	}
	handler := gjson.ParseBytes(entry.Handler)
	group := hashedGroup{Event: snakeCase(entry.Event), Hooks: []hashedHandler{{
		Async:         handler.Get("async").Bool(),
		Command:       handler.Get("command").Str,
		StatusMessage: optionalText(handler.Get("statusMessage")),
		Timeout:       effectiveTimeout(entry.Event, handler.Get("timeout").Int()),
		Type:          handler.Get("type").Str,
	}}}
	if entry.Event != event.Stop && entry.Event != event.UserPromptSubmit && entry.Event != event.Interrupt {
		group.Matcher = optionalText(gjson.GetBytes(entry.Group, "matcher"))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(install.Compact(group)))
}

// effectiveTimeout applies Codex's default and its cap, in seconds.
func effectiveTimeout(name event.Name, given int64) int64 {
	if name == event.SessionEnd || name == event.Interrupt {
		return min(cmp.Or(given, 1), 3)
	}
	return cmp.Or(given, 600)
}

func optionalText(value gjson.Result) *string {
	if value.Type != gjson.String {
		return nil
	}
	return &value.Str
}

func snakeCase(name event.Name) string {
	var snake strings.Builder
	for at, r := range name {
		if at > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
