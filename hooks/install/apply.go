package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"telltale/internal/home"
)

// Apply makes the change, after backing the file up. It refuses if the file has changed since the plan.
// An empty install still mends what the entries need, such as the program that they run.
func (c *Change) Apply(ctx context.Context) error {
	installs, err := c.installer.records().Load()
	if err != nil {
		return err
	}
	if c.installing {
		if err := c.prepare(ctx); err != nil {
			return err
		}
	}
	if c.Empty() && installs.of(c.Target).Installed == c.installing {
		return nil
	}
	return c.installer.records().Update(func(installs *records) error {
		r := installs.of(c.Target)
		if err := c.write(r); err != nil {
			return err
		}
		r.Installed = c.installing
		if c.installing {
			return nil
		}
		return c.tidy(r, *installs)
	})
}

// prepare comes before the entries, since Claude Code starts to run them at once.
func (c *Change) prepare(ctx context.Context) error {
	if err := c.installer.CopyProgram(); err != nil {
		return err
	}
	if c.Local {
		return c.exclude(ctx)
	}
	// A panel opened from the Finder does not see the shell's variables, so it must be told of the home.
	homes := c.installer.homesOf(c.Agent).More
	listed := func(dir string) bool { return filepath.Clean(home.Expand(dir)) == c.folder() }
	if settings, _ := c.installer.Home.Settings(); slices.ContainsFunc(homes.List(settings), listed) {
		return nil
	}
	return c.installer.Home.UpdateSettings(func(s *home.Settings) error {
		return homes.SetList(s, append(homes.List(*s), c.folder()))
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
		if c.Backup, err = c.before.backUp(c.backupFolder(), filepath.Base(c.File)); err != nil {
			return fmt.Errorf("cannot back %s up, so it was left as it is: %w", c.Target, err)
		}
		r.Backups = append(r.Backups, c.Backup)
	}
	if c.pristine {
		r.Original, r.MadeFile, r.MadeFolder = c.Backup, !c.before.exists, !exists(c.folder())
	}
	if err := c.after.write(c.File); err != nil {
		_ = os.Remove(c.Backup) // It is a copy of a file that has not changed.
		return fmt.Errorf("cannot write %s: %w; check that its folder is writable", c.Target, err)
	}
	return nil
}

// backupFolder keeps a project's backups out of its work tree.
func (c *Change) backupFolder() string {
	if !c.Local {
		return c.folder()
	}
	if repo, ok := c.repo(); ok {
		return filepath.Join(repo.GitDir, "telltale")
	}
	return c.installer.Home.Path(backupsFolder)
}

// tidy takes back what the install added around the file.
func (c *Change) tidy(r *record, installs records) error {
	if r.MadeFolder {
		_ = os.Remove(c.folder()) // It stays unless it is empty.
	}
	// A file that we made and that has gained settings of its own must stay out of git.
	outlives := r.MadeFile && c.after.exists
	*r = record{Target: r.Target, Backups: r.Backups}
	if outlives {
		return nil
	}
	return c.unexclude(installs)
}
