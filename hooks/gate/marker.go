package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/home"
)

const (
	markerName    = ".codex-paired/honest-reporting-active.json"
	maxMarkerSize = 64 << 10
	// abandonedAfter is the age at which a marker is cleared, whatever it holds.
	abandonedAfter = 24 * time.Hour
)

// Marker turns the claim gate on for a repository. Other workflows write it too, so its format is theirs.
type Marker struct {
	Skill   string    `json:"skillName"`
	Started time.Time `json:"sessionStartedAt"`
	Expires time.Time `json:"expiresAt"`
	Spec    string    `json:"specPath"`
}

// MarkerFile is where a repository keeps its marker.
type MarkerFile struct{ repo git.Repo }

// FindMarker locates the marker for a folder. Linked work trees share the main one's.
func FindMarker(dir string) (MarkerFile, bool) {
	repo, ok := git.Find(dir)
	return MarkerFile{repo.Main()}, ok
}

// Path is the file's absolute path.
func (f MarkerFile) Path() string { return filepath.Join(f.repo.WorkTree, markerName) }

// Load returns the marker, expired or not, or the zero Marker if there is none.
func (f MarkerFile) Load(ctx context.Context) (Marker, error) {
	info, err := f.statTrusted(ctx)
	if info == nil {
		return Marker{}, err
	}
	return f.read()
}

// Save writes the marker and keeps it out of git. It reports whether it cleared an abandoned one.
func (f MarkerFile) Save(ctx context.Context, marker Marker) (cleared bool, err error) {
	info, err := f.statTrusted(ctx)
	if err != nil {
		return false, err
	}
	if info != nil {
		old, fault := f.read()
		cleared = time.Since(cmp.Or(old.Started, info.ModTime())) > abandonedAfter
		if fault != nil && !cleared {
			return false, fault
		}
	}
	text, err := json.MarshalIndent(marker, "", "  ")
	if err != nil {
		return false, err
	}
	if len(text) >= maxMarkerSize {
		return false, fmt.Errorf("the marker would be over %d KiB; shorten the skill or the path", maxMarkerSize>>10)
	}
	if err := f.repo.Exclude(markerName); err != nil {
		return false, err
	}
	return cleared, home.WriteFile(f.Path(), append(text, '\n'))
}

// Remove undoes Save.
func (f MarkerFile) Remove(ctx context.Context) error {
	if _, err := f.statTrusted(ctx); err != nil {
		return err
	}
	if err := os.Remove(f.Path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(filepath.Dir(f.Path())) // It stays if other workflows keep files there.
	return f.repo.Unexclude(markerName)
}

// statTrusted refuses a marker that could have come with a clone. It returns nil if there is none.
func (f MarkerFile) statTrusted(ctx context.Context) (info fs.FileInfo, err error) {
	for _, path := range []string{filepath.Dir(f.Path()), f.Path()} {
		info, err = os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%s is a link, so the claim gate ignores it; remove the link", path)
		}
	}
	// The marker's folder may be a submodule, with an index of its own.
	owner, _ := git.Find(f.Path())
	tracked, err := owner.Tracked(ctx, f.Path())
	if err != nil {
		return nil, err
	}
	if tracked {
		return nil, fmt.Errorf("git tracks %s, so the claim gate ignores it; untrack it with 'git rm --cached'", f.Path())
	}
	return info, nil
}

func (f MarkerFile) read() (Marker, error) {
	text, err := fsutil.ReadText(f.Path(), maxMarkerSize)
	if errors.Is(err, fsutil.ErrNotRegular) || errors.Is(err, fsutil.ErrTooLarge) {
		return Marker{}, f.damaged(fmt.Errorf("it is not a file of at most %d KiB", maxMarkerSize>>10))
	}
	if err != nil {
		return Marker{}, err
	}
	marker, err := parseMarker(text)
	if err != nil {
		return Marker{}, f.damaged(err)
	}
	return marker, nil
}

// parseMarker insists only on the expiry, so that a fault in another field cannot turn the gate off.
func parseMarker(text []byte) (Marker, error) {
	text, err := hujson.Standardize(append(text, '\n'))
	if err != nil {
		return Marker{}, err
	}
	field := func(name string) string { return gjson.GetBytes(text, name).Str }
	marker := Marker{
		Skill:   field("skillName"),
		Started: parseTime(field("sessionStartedAt")),
		Expires: parseTime(field("expiresAt")),
		Spec:    field("specPath"),
	}
	if marker.Expires.IsZero() {
		err = errors.New("expiresAt must be a time such as 2026-01-02T15:04:05Z")
	}
	return marker, err
}

// parseTime reads RFC 3339 as date(1) also writes it, or gives the zero time.
func parseTime(text string) time.Time {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		at, _ = time.Parse("2006-01-02T15:04:05Z0700", text)
	}
	return at
}

func (f MarkerFile) damaged(cause error) error {
	return fmt.Errorf("%s is damaged (%w); mend it, or remove it with 'telltale claims off'", f.Path(), cause)
}
