package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/sessions"
)

// Removal is the plan to take Telltale off the machine.
type Removal struct {
	// Changes has one item for each file that holds hooks or once did.
	Changes   []*Change
	installer Installer
}

// PlanRemoveEverything fails if any file with hooks in it cannot be edited, since the record of it must then stay.
func (i Installer) PlanRemoveEverything() (*Removal, error) {
	installs, err := i.records().Load()
	if err != nil {
		return nil, err
	}
	removal := &Removal{installer: i}
	var faults []error
	for _, agent := range sessions.Agents() {
		for _, target := range i.targets(agent, installs) {
			if !installs.of(target).Installed && !mentionsUs(target) {
				continue
			}
			change, err := i.PlanRemove(target)
			removal.Changes, faults = append(removal.Changes, change), append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return removal, nil
}

func mentionsUs(target Target) bool {
	file, _ := read(target.File)
	return bytes.Contains(file.raw, []byte("telltale"))
}

// Apply removes the hooks, then their backups, the login item and the home. A monitor
// that is running would write its state there again, so stop it first.
func (r *Removal) Apply(ctx context.Context) error {
	var faults []error
	for _, change := range r.Changes {
		faults = append(faults, change.Apply(ctx))
	}
	installs, err := r.installer.records().Load()
	if err := errors.Join(append(faults, err)...); err != nil {
		return err
	}
	for _, change := range r.Changes {
		change.Backup = ""
	}
	for _, install := range installs {
		faults = append(faults, install.removeBackups())
	}
	return errors.Join(append(faults, login.Set(false), removeHome(r.installer.Home))...)
}

func (r record) removeBackups() error {
	for _, backup := range r.Backups {
		if err := os.Remove(backup); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if r.Local {
			_ = os.Remove(filepath.Dir(backup)) // It stays if it holds reports.
		}
	}
	return nil
}

// removeHome deletes by name, because TELLTALE_HOME may be a folder that also holds the user's own files.
func removeHome(dir home.Dir) error {
	if filepath.Base(string(dir)) == ".telltale" {
		return os.RemoveAll(string(dir))
	}
	if token, _ := dir.Token(); token == "" {
		return nil // It was never a home, so a settings.json there is someone else's.
	}
	for _, pattern := range homeFiles() {
		names, _ := fs.Glob(os.DirFS(string(dir)), pattern)
		for _, name := range names {
			if err := os.Remove(dir.Path(name)); err != nil {
				return fmt.Errorf("cannot empty Telltale's home: %w", err)
			}
			if folder := filepath.Dir(name); filepath.Dir(folder) == "reports" {
				_ = os.Remove(dir.Path(folder)) // It goes with its last file.
			}
		}
	}
	for _, folder := range []string{"reports", "bin", "memos", backupsFolder, "."} {
		_ = os.Remove(dir.Path(folder)) // It stays unless it is empty.
	}
	return nil
}

// homeFiles matches all that Telltale keeps in its home. The token is last, so that a second try can finish the job.
func homeFiles() []string {
	return []string{
		"reports/claude-*/report.*", "reports/codex-*/report.*",
		"bin/telltale", "memos/*.json", "memos/.*.json.lock", ".*.json.lock",
		recordsFile, "settings.json", "state.json", "rules.json", "signals.json", "panel.json",
		"telltale.log", "telltale.log.1", "telltale.sock", "panel.sock", "telltale.lock", "panel.lock", "token",
	}
}
