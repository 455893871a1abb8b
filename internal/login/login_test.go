package login

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"telltale/internal/home"
)

// app makes both programs in a folder, and returns a link to the command-line one, as on the PATH.
func app(t *testing.T, folder string) (self, panel string) {
	user, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", user)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("TELLTALE_HOME", "")
	self, panel = filepath.Join(user, "telltale"), filepath.Join(user, folder, panelName)
	program := filepath.Join(user, folder, "telltale")
	for _, err := range []error{home.WriteFile(panel, nil), home.WriteFile(program, nil), os.Symlink(program, self)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return self, panel
}

func added(t *testing.T, goos, self string) (path string, text []byte) {
	path, err := itemPath(goos)
	if err == nil {
		err = add(goos, path, self)
	}
	if err == nil {
		text, err = os.ReadFile(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return home.Abbreviate(path), text
}

func TestLaunchAgent(t *testing.T) {
	self, panel := app(t, `R&D <"apps">/Telltale.app/Contents/MacOS`)
	t.Setenv("TELLTALE_HOME", "/work home")
	path, text := added(t, "darwin", self)
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	err := xml.Unmarshal(text, &plist)
	if err != nil || !slices.Equal(plist.Arguments, []string{"/usr/bin/env", "TELLTALE_HOME=/work home", panel}) {
		t.Errorf("got %q (%v)", plist.Arguments, err)
	}
	if path != "~/Library/LaunchAgents/"+BundleID+".plist" {
		t.Errorf("it went to %s", path)
	}
}

func TestDesktopEntry(t *testing.T) {
	self, _ := app(t, "100% \"$a\"\n")
	path, text := added(t, "linux", self)
	if path != "~/.config/autostart/telltale.desktop" || !strings.Contains(string(text), `/100%% \\"\\$a\\"\n/telltale-panel"`+"\n") {
		t.Errorf("%s holds\n%s", path, text)
	}
}

func TestSetOffRemovesTheItem(t *testing.T) {
	self, _ := app(t, "bin")
	onLinux, _ := added(t, "linux", self)
	onMac, _ := added(t, "darwin", self)
	for range 2 {
		if err := Set(false); err != nil {
			t.Fatal(err)
		}
	}
	_, linuxErr := os.Stat(home.Expand(onLinux))
	_, macErr := os.Stat(home.Expand(onMac))
	if (linuxErr == nil) == (macErr == nil) {
		t.Errorf("want only this platform's item gone, got %v and %v", linuxErr, macErr)
	}
}

func TestPanelThatWillNotLastIsRefused(t *testing.T) {
	self, _ := app(t, "AppTranslocation/1234/d/Telltale.app/Contents/MacOS")
	if _, err := panelBeside(self); err == nil || !strings.Contains(err.Error(), "move it to Applications") {
		t.Errorf("got %v", err)
	}
	if err := Set(true); err == nil {
		t.Error("the test program has no panel beside it, yet an item was added")
	}
}

func TestAnItemThatTheDesktopDisabledStaysSo(t *testing.T) {
	for _, off := range []string{"Hidden=true", "X-GNOME-Autostart-enabled=false"} {
		folder := t.TempDir()
		item, panel := filepath.Join(folder, "telltale.desktop"), filepath.Join(folder, panelName)
		saved := "[Desktop Entry]\r\nExec=/old\r\n" + strings.Replace(off, "=", " = ", 1) + "\r\n"
		err := errors.Join(os.WriteFile(panel, nil, 0o700), os.WriteFile(item, []byte(saved), 0o600))
		err = errors.Join(err, add("linux", item, panel), add("linux", item, panel))
		text, _ := os.ReadFile(item)
		if err != nil || strings.Count(string(text), off+"\n") != 1 || !strings.Contains(string(text), panelName) {
			t.Errorf("with %s, the item became %q (%v)", off, text, err)
		}
	}
}
