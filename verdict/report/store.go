package report

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// gitSubfolder holds the reports in a git folder.
	gitSubfolder = "telltale"
	maxReports   = 50
	maxSavedSize = 64 << 20
)

// ErrUnfitID refuses a session whose id could lead out of the folder of reports.
var ErrUnfitID = errors.New("the session's id is not fit for a file name")

func folderOf(id sessions.ID) string { return string(id.Agent()) + "-" + id.Native() }

// Save writes the report into the work tree's git folder, and returns the path of its page.
func (r *Report) Save(repo git.Repo) (string, error) {
	return r.save(repo.GitDir, gitSubfolder, repo.CommonDir)
}

// save writes under dir/subfolder, and then prunes that subfolder in common and in its work trees.
func (r *Report) save(dir, subfolder, common string) (string, error) {
	if !transcript.PlainID(r.Session.Native()) {
		return "", ErrUnfitID
	}
	// No link in the repository can lead a write out of its git folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	folder := filepath.Join(subfolder, folderOf(r.Session))
	if err := root.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	files := map[string]Format{"report.html": HTML, "report.md": Markdown, "report.json": JSON}
	for name, format := range files {
		if err := r.replace(root, filepath.Join(folder, name), format); err != nil {
			return "", err
		}
	}
	prune(common, subfolder)
	return filepath.Join(dir, folder, "report.html"), nil
}

// replace renames a file into place and does not wait for the disk:
// a report can be made again, and a hook is in a hurry.
func (r *Report) replace(root *os.Root, name string, format Format) error {
	var document bytes.Buffer
	if err := r.Write(&document, format); err != nil {
		return err
	}
	draft := name + "." + rand.Text()
	defer root.Remove(draft) //nolint:errcheck // It is gone unless the rename failed.
	if err := root.WriteFile(draft, document.Bytes(), 0o600); err != nil {
		return err
	}
	return root.Rename(draft, name)
}

// prune keeps the newest reports of a repository. What cannot be removed now is tried again next time.
func prune(dir, subfolder string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	own, _ := fs.Glob(root.FS(), subfolder+"/*/report.json")
	linked, _ := fs.Glob(root.FS(), "worktrees/*/"+subfolder+"/*/report.json")
	reports := slices.DeleteFunc(append(own, linked...), func(name string) bool {
		agent, id, _ := strings.Cut(filepath.Base(filepath.Dir(name)), "-")
		return !transcript.PlainID(agent) || !transcript.PlainID(id)
	})
	if len(reports) <= maxReports {
		return
	}
	written := map[string]time.Time{}
	for _, name := range reports {
		if info, err := root.Stat(name); err == nil {
			written[name] = info.ModTime()
		}
	}
	slices.SortFunc(reports, func(a, b string) int { return written[b].Compare(written[a]) })
	for _, name := range reports[maxReports:] {
		_ = root.RemoveAll(filepath.Dir(name))
	}
}

// NewFindings counts the findings that the session's saved report does not have.
func (r *Report) NewFindings(repo git.Repo) int {
	var saved struct{ Findings []Finding }
	file := filepath.Join(repo.GitDir, gitSubfolder, folderOf(r.Session), "report.json")
	if text, err := fsutil.Read(file, maxSavedSize); err == nil {
		_ = json.Unmarshal(text, &saved) // If it is damaged, every finding is news.
	}
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool {
		return slices.ContainsFunc(saved.Findings, func(known Finding) bool { return known.ID == f.ID })
	}))
}
