package install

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
	"github.com/tailscale/hujson"

	"telltale/hooks/event"
	"telltale/internal/home"
)

// Trust is whether Codex will run a hook. The first three are its own words.
type Trust string

// The verdicts. Claude Code needs none.
const (
	Trusted      Trust = "trusted"
	Untrusted    Trust = "untrusted"
	Modified     Trust = "modified"
	Disabled     Trust = "disabled"
	UnknownTrust Trust = "unknown"
)

const approvalCure = "In Codex, type /hooks and approve Telltale's hooks. Then reopen the Codex sessions that are open: each reads its hooks once."

// codexConfig is the part of config.toml that decides whether hooks run. Telltale never writes that file.
type codexConfig struct {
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

func (t Target) configPath() string { return filepath.Join(t.folder(), "config.toml") }

func (t Target) codexConfig() (codexConfig, error) {
	text, err := home.ReadText(t.configPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return codexConfig{}, err
	}
	return parseCodexConfig(text)
}

func parseCodexConfig(text []byte) (codexConfig, error) {
	var config codexConfig
	err := toml.Unmarshal(text, &config)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	return config, err
}

func (c codexConfig) hooksOff() bool {
	on := cmp.Or(c.Features.Hooks, c.Features.OldName)
	return on != nil && !*on
}

func (c codexConfig) trust(target Target, e entry) Trust {
	// Codex resolves the links in CODEX_HOME, but not those in its default home.
	resolved, _ := filepath.EvalSymlinks(target.folder())
	verdict := Untrusted
	for _, folder := range []string{target.folder(), resolved} {
		file := filepath.Join(folder, filepath.Base(target.File))
		state := c.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(e.event), e.groupIndex, e.handlerIndex)]
		switch {
		case state.Enabled != nil && !*state.Enabled:
			return Disabled
		case state.Hash == e.hash():
			return Trusted
		case state.Hash != "":
			verdict = Modified
		}
	}
	return verdict
}

// hash is Codex's fingerprint of an entry: compact JSON with sorted keys, and defaults filled in.
func (e entry) hash() string {
	type hashedHandler struct {
		Async         bool    `json:"async"`
		Command       string  `json:"command"`
		StatusMessage *string `json:"statusMessage,omitempty"`
		Timeout       int     `json:"timeout"`
		Type          string  `json:"type"`
	}
	timeout := cmp.Or(int(e.Timeout), 600)
	if hurried(e.event) {
		timeout = min(cmp.Or(int(e.Timeout), 1), 3)
	}
	identity := struct {
		Event   string          `json:"event_name"`
		Hooks   []hashedHandler `json:"hooks"`
		Matcher *string         `json:"matcher,omitempty"`
	}{
		Event: snakeCase(e.event),
		Hooks: []hashedHandler{{isTrue(member(e.value, "async")), e.Command, optionalText(member(e.value, "statusMessage")), timeout, e.Type}},
	}
	if e.event != event.Stop && e.event != event.UserPromptSubmit && e.event != event.Interrupt {
		identity.Matcher = optionalText(member(e.group, "matcher"))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(compact(identity)))
}

func isTrue(v *hujson.Value) bool { return v != nil && v.Value.Kind() == jsonTrue }

func optionalText(v *hujson.Value) *string {
	if v == nil || v.Value.Kind() != jsonString {
		return nil
	}
	return new(textOf(v))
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
