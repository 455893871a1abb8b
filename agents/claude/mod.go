package claude

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// Claude Code tells its limits and the size of its context window only to a mod: a script that it loads
// from a folder among the user's skills. This file installs ours, and meter.go reads what it writes.

//go:embed meter.js
var meterScript string

const (
	modName         = "telltale-limits"
	modManifestPath = ".claude-plugin/plugin.json"
	modManifest     = `{"name": "` + modName + `", "description": "Tells Telltale the usage limits and the context window"}`
)

func limitsKey() home.Key {
	return home.SwitchKey("claude_limits", "show Claude Code's limits and context window, through a small mod", false)
}

type modFile struct{ path, text string }

func modFolder(claudeHome string) string { return filepath.Join(claudeHome, "skills", modName) }

func scriptPath(claudeHome string) string {
	return filepath.Join(modFolder(claudeHome), "hooks", "meter.js")
}

// modFiles ends with the manifest, so that Claude Code never loads half a mod.
func modFiles(claudeHome string) []modFile {
	// A string always encodes, and JSON is JavaScript.
	script, _ := json.Marshal(scriptPath(claudeHome))
	output, _ := json.Marshal(meterPath(claudeHome))
	paths := strings.NewReplacer(`"SCRIPT"`, string(script), `"OUTPUT"`, string(output))
	folder := modFolder(claudeHome)
	return []modFile{
		{scriptPath(claudeHome), paths.Replace(meterScript)},
		{filepath.Join(folder, "hooks", "hooks.json"), `{"modules": ["./meter.js"]}` + "\n"},
		{filepath.Join(folder, modManifestPath), modManifest + "\n"},
	}
}

func hasMod(claudeHome string) bool { return fsutil.Exists(scriptPath(claudeHome)) }

// addMod leaves alone the files that are right, since a change makes Claude Code reload the mod.
func addMod(claudeHome string) error {
	for _, file := range modFiles(claudeHome) {
		if text, _ := fsutil.Read(file.path, maxSmallFile); string(text) == file.text {
			continue
		}
		err := os.MkdirAll(filepath.Dir(file.path), 0o700)
		if err == nil {
			err = home.WriteFile(file.path, []byte(file.text))
		}
		if err != nil {
			return fmt.Errorf("cannot install the mod in %s: %w", home.Display(modFolder(claudeHome)), err)
		}
	}
	return nil
}

// removeMod deletes by name, so that whatever else the folders hold stays.
func removeMod(claudeHome string) error {
	var paths []string
	for _, file := range modFiles(claudeHome) {
		paths = append(paths, file.path)
	}
	// Its output goes last, since a running session writes it for as long as the script exists.
	paths = append(paths, meterPath(claudeHome))
	for _, path := range paths {
		err := os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
			continue
		}
		if err != nil {
			return fmt.Errorf("cannot remove the mod from %s: %w", home.Display(claudeHome), err)
		}
		removeEmptyFolders(filepath.Dir(path), claudeHome)
	}
	return nil
}

// removeEmptyFolders goes up from a folder, and stops below top. It removes no link.
func removeEmptyFolders(folder, top string) {
	for ; folder != top; folder = filepath.Dir(folder) {
		if unix.Rmdir(folder) != nil {
			return
		}
	}
}
