package home

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func withSettings(t *testing.T, text string) Dir {
	dir := Dir(t.TempDir())
	check(t, os.WriteFile(dir.SettingsPath(), []byte(text), 0o600))
	return dir
}

func turnOnBrief(s *Settings) error {
	s.Brief = true
	return nil
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n  \"private\": true,\n  \"guard_allow\": [\"a\"]\n}\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	want := Defaults()
	want.Private, want.GuardAllow, want.Brief = true, []string{"a"}, true
	for name, text := range map[string]string{
		"clean":    clean,
		"BOM":      "\ufeff" + clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":   wide,
		"comments": "// mine\n{\"private\": true, /* why */ \"guard_allow\": [\"a\",],} // end",
		"loose":    `{"private": "on", "guard_allow": "a", "listen": null, "later": 1}`,
	} {
		dir := withSettings(t, text)
		check(t, dir.UpdateSettings(turnOnBrief))
		got, err := dir.Settings()
		want := want
		if name == "loose" {
			want.Others = map[string]json.RawMessage{"later": []byte("1")}
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestUpdateKeepsCommentsUnknownKeysAndLinks(t *testing.T) {
	dotfile := withSettings(t, "{\n// why\n\"later\": 1}").SettingsPath()
	dir := Dir(t.TempDir())
	check(t, os.Symlink(dotfile, dir.SettingsPath()), dir.UpdateSettings(turnOnBrief))
	text, err := os.ReadFile(dotfile)
	for _, want := range []string{"// why", `"later"`, `"brief"`} {
		if !strings.Contains(string(text), want) {
			t.Errorf("%s is missing from %s (%v)", want, text, err)
		}
	}
}

func TestFaultySettingsAreNamedAndKept(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n\"guard\" true}":       "line 2",
		"[]":                       "not a JSON object",
		`{"guard": "perhaps"}`:     "guard cannot be",
		`{"listen": "0.0.0.0:80"}`: "loopback",
		`{"version": 99}`:          "newer Telltale",
	} {
		dir := withSettings(t, text)
		settings, err := dir.Settings()
		if err == nil || !strings.Contains(err.Error(), cause) || !settings.Guard || settings.Listen != "" {
			t.Errorf("%s gave %+v and %v", text, settings, err)
		}
		err = dir.UpdateSettings(turnOnBrief)
		if kept, _ := os.ReadFile(dir.SettingsPath()); err == nil || string(kept) != text {
			t.Errorf("%s became %s", text, kept)
		}
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	file := File[int]{Path: filepath.Join(t.TempDir(), "count.json"), Version: 1}
	errs := make([]error, 10)
	var writers sync.WaitGroup
	for i := range errs {
		writers.Go(func() {
			errs[i] = file.Update(func(count *int) error {
				*count++
				return nil
			})
		})
	}
	writers.Wait()
	if count, err := file.Load(); count != len(errs) {
		t.Fatalf("counted %d: %v %v", count, err, errs)
	}
}

func TestFileFromANewerReleaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "count.json")
	check(t, File[string]{Path: path, Version: 2}.Update(func(*string) error { return nil }))
	if _, err := (File[int]{Path: path, Version: 1}).Load(); err == nil || !strings.Contains(err.Error(), "newer Telltale") {
		t.Fatal(err)
	}
}

func TestTokenThatOthersCanReadIsReplaced(t *testing.T) {
	dir := Dir(t.TempDir())
	first, err1 := dir.EnsureToken()
	again, err2 := dir.EnsureToken()
	check(t, err1, err2, os.Chmod(dir.Path(tokenFile), 0o644))
	replaced, err1 := dir.EnsureToken()
	info, err2 := os.Stat(dir.Path(tokenFile))
	check(t, err1, err2)
	if again != first || replaced == first || info.Mode().Perm() != 0o600 {
		t.Fatalf("tokens %s, %s, %s with mode %v", first, again, replaced, info.Mode())
	}
}

func TestLogIsCapped(t *testing.T) {
	dir := Dir(t.TempDir())
	line := strings.Repeat("x", 64<<10)
	for range 40 {
		dir.Logger().Info(line)
	}
	if info, err := os.Stat(dir.LogPath()); err != nil || info.Size() > maxLogSize+2*int64(len(line)) {
		t.Fatal(info, err)
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"", `{"listen": "localhost:1", "claude_homes": ["a,b"]}`, "{/**/}", `{"brief": 1, "brief": 0}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		dir := withSettings(t, text)
		if dir.UpdateSettings(turnOnBrief) != nil {
			return
		}
		if settings, err := dir.Settings(); err != nil || !settings.Brief {
			t.Fatalf("the update was lost: %+v, %v", settings, err)
		}
	})
}
