package install

import (
	"os"
	"slices"

	"telltale/internal/home"
)

const (
	recordsFile = "installs.json"
	// backupsFolder serves projects that have no git directory.
	backupsFolder = "backups"
	// maxBackups is how many are kept of each file.
	maxBackups = 5
)

// record is what Telltale has done to one file. It outlives the install, so that the backups can be found.
type record struct {
	Target
	Installed bool `json:"installed"`
	// Original is the backup of the file as it was before it held any hook of ours.
	Original   string `json:"original,omitempty"`
	MadeFile   bool   `json:"made_file,omitempty"`
	MadeFolder bool   `json:"made_folder,omitempty"`
	MadeHome   bool   `json:"made_home,omitempty"`
	// Backups are in the order that they were made.
	Backups []string `json:"backups,omitempty"`
}

// addBackup records a backup, if there is one, and deletes the oldest past the limit. The Original stays.
func (r *record) addBackup(path string) {
	if path == "" {
		return
	}
	r.Backups = append(r.Backups, path)
	for len(r.Backups) > maxBackups {
		oldest := 0
		if r.Backups[0] == r.Original {
			oldest = 1
		}
		_ = os.Remove(r.Backups[oldest]) // If it stays, its name still gives it away to "uninstall --all".
		r.Backups = slices.Delete(r.Backups, oldest, oldest+1)
	}
}

type records []record

func (i Installer) records() home.File[records] {
	return home.File[records]{Path: i.Home.Path(recordsFile), Version: 1}
}

// of returns a target's record, adding an empty one if need be.
func (all *records) of(target Target) *record {
	at := slices.IndexFunc(*all, func(r record) bool { return r.Target == target })
	if at < 0 {
		at = len(*all)
		*all = append(*all, record{Target: target})
	}
	return &(*all)[at]
}
