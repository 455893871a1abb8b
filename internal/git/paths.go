package git

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// Tracked reports whether the index holds a path, given in full or from the top of the work tree.
// Case is ignored, as a Mac's disk ignores it.
func (r Repo) Tracked(ctx context.Context, path string) (bool, error) {
	names, err := r.run(ctx, nil, "ls-files", "-z", "--", ":(literal,icase)"+r.relative(path))
	return names != "", err
}

// Ignored reports whether git ignores a path, which need not exist. A tracked file is never ignored.
func (r Repo) Ignored(ctx context.Context, path string) (bool, error) {
	_, err := r.run(ctx, nil, "check-ignore", "-q", "--", "./"+r.relative(path))
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

func (r Repo) relative(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	// Both are absolute, so Rel cannot fail. The last name stays, since git tracks a link itself.
	rel, _ := filepath.Rel(r.WorkTree, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)))
	return rel
}

// excludeNote stands above each pattern that Exclude adds, so that Unexclude leaves the user's own.
const excludeNote = "# Added by Telltale\n"

// Exclude keeps a path out of git through info/exclude, which all work trees share and no commit carries.
func (r Repo) Exclude(path string) error {
	return r.editExcludes(func(text string) string {
		entry := r.excludeEntry(path)
		if strings.Contains(text, entry) {
			return text
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + entry
	})
}

// Unexclude takes back what Exclude added.
func (r Repo) Unexclude(path string) error {
	return r.editExcludes(func(text string) string {
		entry := r.excludeEntry(path)
		return strings.NewReplacer(entry, "", strings.ReplaceAll(entry, "\n", "\r\n"), "").Replace(text)
	})
}

func (r Repo) excludeEntry(path string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")
	return excludeNote + "/" + escape.Replace(r.relative(path)) + "\n"
}

func (r Repo) editExcludes(edit func(string) string) error {
	path := filepath.Join(r.CommonDir, "info", "exclude")
	before, err := fsutil.Read(path, maxOutput)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after := edit(string(before))
	if after == string(before) {
		return nil
	}
	return home.WriteFile(path, []byte(after))
}
