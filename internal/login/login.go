// Package login makes the panel open when the user logs in.
package login

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"telltale/internal/home"
)

const panelName = "telltale-panel"

// Set adds or removes the login item. It starts the panel that lies beside the running
// program, so calling it at each start follows an app that has moved. It writes only what differs.
func Set(on bool) error {
	item, err := itemPath(runtime.GOOS)
	if err != nil {
		return err
	}
	if !on {
		if err := os.Remove(item); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return add(runtime.GOOS, item, self)
}

// DisabledByDesktop reports whether the desktop's own settings have switched the login item off.
func DisabledByDesktop() bool {
	item, _ := itemPath(runtime.GOOS)
	text, _ := home.ReadText(item)
	return disablingLines(text) != ""
}

func add(goos, item, self string) error {
	panel, err := panelBeside(self)
	if err != nil {
		return fmt.Errorf("cannot start at login: %w", err)
	}
	command := []string{panel}
	// A login session does not have the shell's variables.
	if os.Getenv("TELLTALE_HOME") != "" {
		dir, err := home.Find()
		if err != nil {
			return err
		}
		command = []string{"/usr/bin/env", "TELLTALE_HOME=" + string(dir), panel}
	}
	present, _ := home.ReadText(item) // What cannot be read is replaced.
	text := append(desktopEntry(command), disablingLines(present)...)
	if goos == "darwin" {
		text = launchAgent(command)
	}
	if bytes.Equal(present, text) {
		return nil
	}
	return home.WriteFile(item, text)
}

func itemPath(goos string) (string, error) {
	user, err := home.User()
	if goos == "darwin" {
		return filepath.Join(user, "Library", "LaunchAgents", BundleID+".plist"), err
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(user, ".config")
	}
	return filepath.Join(config, "autostart", "telltale.desktop"), err
}

func panelBeside(self string) (string, error) {
	// The telltale on the PATH is a link into the app.
	self, err := filepath.EvalSymlinks(self)
	if err != nil {
		return "", err
	}
	if strings.Contains(self, "/AppTranslocation/") {
		return "", errors.New("macOS is running Telltale from a temporary copy; move it to Applications and open it again")
	}
	panel := filepath.Join(filepath.Dir(self), panelName)
	if _, err := os.Stat(panel); err != nil {
		return "", fmt.Errorf("there is no %s beside %s; turn the setting on in the panel", panelName, self)
	}
	return panel, nil
}
