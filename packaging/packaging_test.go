// Package packaging tests the scripts that need neither Apple's tools nor the real programs.
// The lab installs the real ones.
package packaging

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/internal/login"
)

// standIn plays both programs. It notes an uninstall, and takes its moods from the environment.
const standIn = `#!/bin/sh
case $1 in
doctor) echo "{\"running\": ${RUNNING:-false}}" ;;
uninstall) [ -z "${DAMAGED:-}" ] && echo "$@" >"$HOME/asked" ;;
*) echo "$@" ;;
esac
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run runs a command in dir, after any NAME=VALUE words.
func run(dir string, words ...string) (string, error) {
	cmd := exec.Command("env", words...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func succeed(t *testing.T, dir string, words ...string) string {
	t.Helper()
	output, err := run(dir, words...)
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, output)
	}
	return output
}

func files(dir string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

// plist reads a flat dictionary. A boolean comes back as <true> or <false>.
func plist(t *testing.T, path string) map[string]string {
	var document struct {
		Dict struct {
			Items []struct {
				XMLName xml.Name
				Text    string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"dict"`
	}
	if err := xml.Unmarshal(must(os.ReadFile(path)), &document); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for pair := range slices.Chunk(document.Dict.Items, 2) {
		if len(pair) != 2 || pair[0].XMLName.Local != "key" {
			t.Fatalf("%s: %v is not a key and its value", path, pair)
		}
		values[pair[0].Text] = pair[1].Text
		if kind := pair[1].XMLName.Local; kind != "string" {
			values[pair[0].Text] = "<" + kind + ">"
		}
	}
	return values
}

func TestTheApp(t *testing.T) {
	programs := t.TempDir()
	for _, name := range []string{"telltale", "telltale-panel"} {
		if err := os.WriteFile(filepath.Join(programs, name), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	app := filepath.Join(t.TempDir(), "Telltale.app")
	succeed(t, "..", "packaging/macos/bundle", programs, "1.2.3-rc1+4.gabcdef0", app)
	contents := filepath.Join(app, "Contents")

	t.Run("layout", func(t *testing.T) { checkLayout(t, contents) })
	t.Run("plist", func(t *testing.T) { checkPlist(t, contents) })
	t.Run("icon", func(t *testing.T) { checkIcon(t, must(os.ReadFile(contents+"/Resources/Telltale.icns"))) })
	t.Run("install", func(t *testing.T) { checkInstall(t, app) })
}

func checkLayout(t *testing.T, contents string) {
	want := []string{
		"Info.plist", "MacOS/telltale", "MacOS/telltale-panel", "Resources/Telltale.icns",
		"Resources/share/bash-completion/completions/telltale", "Resources/share/doc/telltale/copyright",
		"Resources/share/fish/vendor_completions.d/telltale.fish", "Resources/share/zsh/site-functions/_telltale",
	}
	if diff := cmp.Diff(want, files(contents)); diff != "" {
		t.Error(diff)
	}
	if mode := must(os.Stat(contents + "/MacOS/telltale-panel")).Mode(); mode != 0o755 {
		t.Errorf("the panel's mode is %v", mode)
	}
	licences := string(must(os.ReadFile(contents + "/Resources/share/doc/telltale/copyright")))
	for _, part := range []string{"Fonts", "fyne.io/fyne/v2", "github.com/ebitengine/purego"} {
		if !strings.Contains(licences, "==== "+part+"\n") {
			t.Errorf("the licence of %s is missing", part)
		}
	}
	for line := range strings.Lines(string(must(os.ReadFile("macos/telltale.rb")))) {
		if _, path, ok := strings.Cut(line, "/Telltale.app/Contents/"); ok && !slices.Contains(want, strings.Trim(path, "\"\n")) {
			t.Errorf("the cask names a file that the app lacks: %s", line)
		}
	}
}

func checkPlist(t *testing.T, contents string) {
	info := plist(t, contents+"/Info.plist")
	for key, want := range map[string]string{
		"CFBundleIdentifier": login.BundleID, "CFBundleExecutable": "telltale-panel", "CFBundleIconFile": "Telltale.icns",
		"CFBundlePackageType": "APPL", "CFBundleShortVersionString": "1.2.3", "CFBundleVersion": "1.2.3",
		"LSUIElement": "<true>", "NSHighResolutionCapable": "<true>",
	} {
		if info[key] != want {
			t.Errorf("%s is %q, want %q", key, info[key], want)
		}
	}
	if info["NSAppleEventsUsageDescription"] == "" {
		t.Error("without a usage text, macOS refuses every Apple event")
	}
	if flag := "-mmacosx-version-min=" + info["LSMinimumSystemVersion"] + "\n"; !bytes.Contains(must(os.ReadFile("packaging.mk")), []byte(flag)) {
		t.Errorf("the app is not compiled with %s", flag)
	}
	if diff := cmp.Diff(map[string]string{"com.apple.security.automation.apple-events": "<true>"}, plist(t, "macos/entitlements.plist")); diff != "" {
		t.Error(diff)
	}
}

func checkIcon(t *testing.T, file []byte) {
	if string(file[:4]) != "icns" || int(binary.BigEndian.Uint32(file[4:])) != len(file) {
		t.Fatalf("the header of %d bytes is %q", len(file), file[:8])
	}
	widths := map[string]int{}
	for rest := file[8:]; len(rest) > 0; {
		size := binary.BigEndian.Uint32(rest[4:])
		picture := must(png.Decode(bytes.NewReader(rest[8:size])))
		width := picture.Bounds().Dx()
		_, _, _, corner := picture.At(width/9, width/9).RGBA()
		if _, _, _, middle := picture.At(width/2, width/2).RGBA(); corner != 0 || middle != 0xffff {
			t.Errorf("%s is not a solid shape with round corners", rest[:4])
		}
		widths[string(rest[:4])], rest = width, rest[size:]
	}
	want := map[string]int{"ic07": 128, "ic08": 256, "ic09": 512, "ic10": 1024, "ic11": 32, "ic12": 64, "ic13": 256, "ic14": 512}
	if diff := cmp.Diff(want, widths); diff != "" {
		t.Error(diff)
	}
}

func checkInstall(t *testing.T, app string) {
	staged, user := filepath.Join(t.TempDir(), "telltale"), filepath.Join(t.TempDir(), "my home")
	succeed(t, "..", "packaging/stage", app, staged)
	script := func(words ...string) []string {
		return append([]string{"HOME=" + user, "PREFIX=", "APPDIR="}, words...)
	}
	link, stale := user+"/.local/bin/telltale", user+"/Applications/Telltale.app/Contents/stale"

	succeed(t, staged, script("./install.sh")...)
	succeed(t, staged, "touch", stale)
	succeed(t, staged, script("./install.sh")...)
	if got := must(os.Readlink(link)); got != user+"/Applications/Telltale.app/Contents/MacOS/telltale" {
		t.Errorf("the command is a link to %s", got)
	}
	installed := files(user)
	if _, err := os.Stat(stale); err == nil {
		t.Error("an upgrade kept a file of the old app, which breaks the signature")
	}

	for cause, words := range map[string][]string{
		"Telltale is running":        {"RUNNING=true", "./install.sh", "--uninstall"},
		"hooks could not be removed": {"DAMAGED=1", "./install.sh", "--uninstall"},
		"there is no telltale":       {"PREFIX=" + user + "/other", "./install.sh", "--uninstall"},
		"not an absolute path":       {"PREFIX=~/.local", "./install.sh"},
		"cannot write":               {"PREFIX=" + link, "./install.sh"},
		"usage:":                     {"./install.sh", "--remove"},
	} {
		if output, err := run(staged, script(words...)...); err == nil || !strings.Contains(output, cause) || !slices.Equal(files(user), installed) {
			t.Errorf("%q: %v, %q; want a refusal that changes nothing", words, err, output)
		}
	}

	succeed(t, staged, script("./install.sh", "--uninstall")...)
	if left := files(user); !slices.Equal(left, []string{"asked"}) || string(must(os.ReadFile(user+"/asked"))) != "uninstall --all\n" {
		t.Errorf("left %q, or the hooks were not removed", left)
	}
}

func TestVersion(t *testing.T) {
	repo := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(repo))
	const commit = "git -c user.name=Test -c user.email=test@example.com commit --allow-empty --message Change"
	for _, step := range []struct{ command, want string }{
		{"true", "0.0.0"},
		{"git init && " + commit, "0.0.0+1"},
		{"git tag v1.2.0-rc1", "1.2.0-rc1"},
		{commit + " && git tag nightly", "1.2.0-rc1+1"},
		{"git tag v1.2.0", "1.2.0"},
	} {
		succeed(t, repo, "sh", "-c", step.command)
		if got, _, _ := strings.Cut(succeed(t, repo, must(filepath.Abs("version"))), ".g"); got != step.want {
			t.Errorf("after %q the version is %s, want %s", step.command, got, step.want)
		}
	}
}
