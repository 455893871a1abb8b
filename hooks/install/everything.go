package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"telltale/hooks/internal/session"
	"telltale/internal/home"
	"telltale/internal/login"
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
	for _, agent := range i.Agents {
		for _, target := range i.targets(agent, installs) {
			if !installs.of(target).Installed && !mentionsUs(target) {
				continue
			}
			change, err := i.PlanRemove(target)
			removal.Changes = append(removal.Changes, change)
			faults = append(faults, err)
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

// Apply removes the hooks and addons, then their backups, the login item and the home. A monitor
// that is running would write its state there again, so stop it first.
func (r *Removal) Apply(ctx context.Context) error {
	var faults []error
	for _, change := range r.Changes {
		faults = append(faults, change.Apply(ctx))
	}
	for _, agent := range r.installer.Agents {
		faults = append(faults, agent.placeAddon(nil, r.installer.homesOf(agent)))
	}
	installs, err := r.installer.records().Load()
	if err := errors.Join(append(faults, err)...); err != nil {
		return err
	}
	for _, change := range r.Changes {
		change.Backup = ""
	}
	for _, agent := range r.installer.Agents {
		for _, target := range r.installer.UserTargets(agent) {
			installs.of(target) // An earlier release kept no record of an install that was killed.
		}
	}
	for _, install := range installs {
		faults = append(faults, r.installer.removeCopies(install))
	}
	return errors.Join(append(faults, login.Set(false), r.installer.removeHome())...)
}

// removeCopies deletes a file's backups, and what a killed install left of its new text.
func (i Installer) removeCopies(r record) error {
	copies := slices.Concat(r.Backups, backupsIn(i.backupFolder(r.Target), filepath.Base(r.File)), home.Unfinished(r.File))
	if repo, ok := r.repo(); ok {
		copies = append(copies, home.Unfinished(filepath.Join(repo.CommonDir, "info", "exclude"))...)
	}
	err := removeFiles(copies)
	if r.Local {
		_ = os.Remove(i.backupFolder(r.Target)) // It stays if it holds reports.
	}
	return err
}

func removeFiles(paths []string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// removeHome deletes by name, because TELLTALE_HOME may be a folder that also holds the user's own files.
func (i Installer) removeHome() error {
	dir := i.Home
	if filepath.Base(string(dir)) == ".telltale" {
		return os.RemoveAll(string(dir))
	}
	if token, _ := dir.Token(); token == "" {
		// It never became a home, so a settings.json there is someone else's.
		unfinished := home.Unfinished(dir.Path("token"))
		err := removeFiles(unfinished)
		if len(unfinished) > 0 {
			_ = os.Remove(string(dir)) // It stays unless it is empty.
		}
		return err
	}
	for _, pattern := range i.homeFiles() {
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
	for _, folder := range []string{"reports", "sessions", "bin", session.MemoFolder, backupsFolder, "."} {
		_ = os.Remove(dir.Path(folder)) // It stays unless it is empty.
	}
	return nil
}

// homeFiles matches all that Telltale keeps in its home. The token is last, so that a second try can finish the job.
func (i Installer) homeFiles() []string {
	patterns := []string{"telltale.log", "telltale.log.1", "telltale.sock", "panel.sock", "telltale.lock", "panel.lock"}
	patterns = append(patterns, "sessions/*.json")
	for _, agent := range i.Agents {
		patterns = append(patterns, "reports/"+string(agent.ID)+"-*/report.*")
	}
	for _, name := range []string{
		"bin/telltale", session.MemoFolder + "/*.json", recordsFile, "settings.json", home.PrivateFile, "state.json",
		"rules.json", "signals.json", "panel.json", "allowed.json", "refusals.json", home.MachinesFile, "token",
	} {
		patterns = append(patterns, home.LockPath(name), home.UnfinishedPattern(name), name)
	}
	return patterns
}
