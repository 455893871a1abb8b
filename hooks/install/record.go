package install

import (
	"slices"

	"telltale/internal/home"
)

const (
	recordsFile = "installs.json"
	// backupsFolder serves projects that have no git directory.
	backupsFolder = "backups"
)

// record is what Telltale has done to one file. It outlives the install, so that the backups can be found.
type record struct {
	Target
	Installed bool `json:"installed"`
	// Original is the backup of the file as it was before it held any hook of ours.
	Original   string   `json:"original,omitempty"`
	MadeFile   bool     `json:"made_file,omitempty"`
	MadeFolder bool     `json:"made_folder,omitempty"`
	Backups    []string `json:"backups,omitempty"`
}

type records []record

func (i Installer) records() home.File[records] {
	return home.File[records]{Path: i.Home.Path(recordsFile), Version: 1}
}

// of returns a target's record, adding an empty one if need be.
func (all *records) of(target Target) *record {
	at := slices.IndexFunc(*all, func(r record) bool { return r.Target == target })
	if at < 0 {
		at, *all = len(*all), append(*all, record{Target: target})
	}
	return &(*all)[at]
}
