package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// Apply makes the change, after backing the file up. It refuses if the file has changed since the plan.
// An empty install still mends what the entries need, such as the program that they run.
func (c *Change) Apply(ctx context.Context) error {
	installs, err := c.installer.records().Load()
	if err != nil {
		return err
	}
	settled := c.Empty() && installs.of(c.Target).Installed == c.installing
	switch {
	case c.installing && settled:
		return c.prepare(ctx)
	case c.installing:
		return c.install(ctx, *installs.of(c.Target))
	case settled:
		return nil
	}
	return c.installer.records().Update(func(installs *records) error {
		if err := c.write(installs.of(c.Target)); err != nil {
			return err
		}
		return c.tidy(installs)
	})
}

// install goes on record before it touches anything, so that an uninstall can clear up after one that was killed.
func (c *Change) install(ctx context.Context, earlier record) error {
	// A home of the user's choosing is known for ours by its token.
	if _, err := c.installer.Home.EnsureToken(); err != nil {
		return err
	}
	err := c.updateRecord(func(r *record) error {
		if len(c.entries) == 0 {
			r.Original = ""
			r.MadeFile = !c.before.exists
			r.MadeFolder = !fsutil.Exists(c.folder())
			r.MadeHome = !fsutil.Exists(c.agent.rootOf(c.Target))
		}
		r.Installed = true
		return nil
	})
	if err != nil {
		return err
	}
	err = c.prepare(ctx)
	if err == nil {
		err = c.updateRecord(c.write)
	}
	if err == nil {
		return nil
	}
	return errors.Join(err, c.updateRecord(func(r *record) error {
		// If only the record could not be saved, the hooks are in.
		if now, _ := read(c.File); !now.equal(c.after) {
			*r = earlier
		}
		return nil
	}))
}

func (c *Change) updateRecord(change func(*record) error) error {
	return c.installer.records().Update(func(installs *records) error { return change(installs.of(c.Target)) })
}

// prepare comes before the entries, since an agent may start to run them at once.
func (c *Change) prepare(ctx context.Context) error {
	if err := c.installer.CopyProgram(); err != nil {
		return err
	}
	if c.Local {
		return c.exclude(ctx)
	}
	return c.listHome()
}

// listHome tells the panel of a home in an unusual place. One that is opened from the desktop lacks the shell's variables.
func (c *Change) listHome() error {
	homes, dir := c.agent.Homes, c.agent.rootOf(c.Target)
	settings, _ := c.installer.Home.Settings()
	known := append([]string{homes.Usual}, homes.More.List(settings)...)
	isDir := func(other string) bool { return filepath.Clean(home.Expand(other)) == dir }
	if homes.More.Name == "" || slices.ContainsFunc(known, isDir) {
		return nil
	}
	return c.installer.Home.UpdateSettings(func(s *home.Settings) error {
		return homes.More.SetList(s, append(homes.More.List(*s), dir))
	})
}

func (c *Change) write(r *record) error {
	now, err := read(c.File)
	switch {
	case err != nil:
		return c.untouched(err)
	case now.equal(c.after):
		return nil
	case !now.equal(c.before):
		return fmt.Errorf("%s has just been changed by another program, and was left as it is; try again", c.Target)
	}
	if c.before.exists && c.after.exists {
		c.Backup, err = c.before.backUp(c.installer.backupFolder(c.Target), filepath.Base(c.File))
		if err != nil {
			return fmt.Errorf("cannot back %s up, so it was left as it is: %w", c.Target, err)
		}
	}
	if err := c.after.write(c.File); err != nil {
		_ = os.Remove(c.Backup) // It is a copy of a file that has not changed.
		return fmt.Errorf("cannot write %s: %w; check that its folder is writable", c.Target, err)
	}
	if len(c.entries) == 0 {
		r.Original = c.Backup
	}
	r.addBackup(c.Backup)
	return nil
}

// backupFolder keeps a project's backups out of its work tree.
func (i Installer) backupFolder(t Target) string {
	if !t.Local {
		return t.folder()
	}
	if repo, ok := t.repo(); ok {
		return filepath.Join(repo.GitDir, "telltale")
	}
	return i.Home.Path(backupsFolder)
}

// tidy takes back what the install added around the file.
func (c *Change) tidy(installs *records) error {
	r := installs.of(c.Target)
	_ = removeFiles(home.Unfinished(c.File))
	// A folder stays unless it is empty.
	if r.MadeFolder {
		_ = os.Remove(c.folder())
	}
	if r.MadeHome {
		_ = os.Remove(c.agent.rootOf(c.Target))
	}
	// A file that we made and that has gained settings of its own must stay out of git.
	outlives := r.MadeFile && c.after.exists
	*r = record{Target: r.Target, Backups: r.Backups}
	if outlives {
		return nil
	}
	return c.unexclude(*installs)
}
