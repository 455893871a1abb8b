package install

import (
	"bytes"
	"context"
	"fmt"

	"github.com/aymanbagabas/go-udiff"

	"telltale/internal/secrets"
	"telltale/internal/textutil"
)

// Change is a planned edit of one file. Planning writes nothing.
type Change struct {
	Target
	// Notes tell the user what else to know or do.
	Notes []string
	// Backup is set by Apply, if it made one.
	Backup string

	installer     Installer
	agent         Agent
	installing    bool
	before, after content
	// entries are our hooks in the file before the change.
	entries []Entry
}

// Title names the agent whose file it is.
func (c *Change) Title() string { return c.agent.Title }

// Noun is what users call the thing that is installed or removed.
func (c *Change) Noun() string { return c.agent.Noun() }

// Empty reports whether the file is already as it should be.
func (c *Change) Empty() bool { return c.before.equal(c.after) }

// Diff shows the change as a unified diff that is safe to display: secrets are masked, and control characters gone.
func (c *Change) Diff() string {
	label := func(file content) string {
		if !file.exists {
			return "/dev/null"
		}
		return c.String()
	}
	masked := func(file content) string { return textutil.Printable(secrets.Mask(c.agent.Format.Masked(file.raw))) }
	return udiff.Unified(label(c.before), label(c.after), masked(c.before), masked(c.after))
}

// PlanInstall works out how to add the hooks, or why that must not be done.
func (i Installer) PlanInstall(ctx context.Context, target Target) (*Change, error) {
	c, err := i.open(target)
	if err != nil {
		return nil, target.untouched(err)
	}
	if err := c.refuseInstall(ctx); err != nil {
		return nil, err
	}
	edit, err := c.agent.Format.Add(c.before.raw, c.hook())
	if err != nil {
		return nil, target.untouched(err)
	}
	c.installing = true
	c.take(edit)
	if !c.Empty() && readOnly(target.File) {
		return nil, fmt.Errorf("%s is read-only, so it was left as it is; make it writable and try again", target)
	}
	c.noteInstall(ctx)
	return c, nil
}

func (c *Change) refuseInstall(ctx context.Context) error {
	_, version := c.agent.findProgram(ctx)
	if err := c.agent.tooOld(version); err != nil {
		return err
	}
	if err := refuseDanglingLink(c.File); err != nil {
		return err
	}
	return c.refuseTracked(ctx)
}

func (c *Change) noteInstall(ctx context.Context) {
	if c.agent.Approval != nil && !c.Empty() {
		c.Notes = append(c.Notes, c.agent.Approval.Cure)
	}
	if c.agent.Plugin && !c.Empty() {
		c.Notes = append(c.Notes, "Sessions that are open now appear once "+c.agent.Title+" is started again.")
	}
	if repo, ok := c.repo(); ok && repo != repo.Main() {
		c.Notes = append(c.Notes,
			"This covers sessions that start at the top of this work tree. Install in the main one to cover them all.")
	}
	if off := c.switchedOff(); off != nil {
		c.Notes = append(c.Notes, off.Cause+". "+off.Cure)
	}
	if note := c.installer.ProgramNote(ctx); note != "" {
		c.Notes = append(c.Notes, note)
	}
}

// PlanRemove works out how to take the hooks out.
func (i Installer) PlanRemove(target Target) (*Change, error) {
	installs, err := i.records().Load()
	if err != nil {
		return nil, err
	}
	c, err := i.open(target)
	if err != nil {
		return nil, target.untouched(err)
	}
	if len(c.entries) == 0 {
		return c, nil
	}
	edit, err := c.agent.Format.Remove(c.before.raw, c.hook())
	if err != nil {
		return nil, target.untouched(err)
	}
	c.take(edit)
	record := installs.of(target)
	original, unedited := c.original(record.Original)
	switch {
	case edit.Bare && (record.MadeFile || len(edit.File) == 0):
		c.after = content{}
	case unedited:
		c.after = original
	}
	if readOnly(target.File) {
		c.Notes = append(c.Notes, "The file is read-only. It is changed all the same, since only Telltale's entries go.")
	}
	return c, nil
}

// open returns a change that does nothing yet.
func (i Installer) open(target Target) (*Change, error) {
	agent, known := i.Agent(target.Agent)
	if !known {
		return nil, fmt.Errorf("this Telltale has no hooks for %q", target.Agent)
	}
	before, err := read(target.File)
	if err != nil {
		return nil, err
	}
	c := &Change{Target: target, installer: i, agent: agent, before: before, after: before}
	c.entries, err = agent.Format.Entries(before.raw, c.hook())
	return c, err
}

func (c *Change) hook() Command { return c.installer.Command(c.Agent) }

// take makes an edit the change's outcome.
func (c *Change) take(edit Edit) {
	c.after = content{raw: edit.File, exists: true}
	if c.agent.Approval == nil {
		return
	}
	for _, name := range edit.Moved {
		c.Notes = append(c.Notes, c.agent.Approval.Moved(name))
	}
}

// original returns the backup's bytes, and whether the file has not been edited since the install.
// That brings back what taking entries out cannot: an empty list, an empty file, an encoding.
func (c *Change) original(backup string) (original content, unedited bool) {
	original, err := read(backup)
	if err != nil || !original.exists {
		return content{}, false
	}
	installed, err := c.agent.Format.Add(original.raw, c.hook())
	return original, err == nil && bytes.Equal(installed.File, c.before.raw)
}

// switchedOff finds the agent's own switch for all hooks.
func (c *Change) switchedOff() *Fault {
	users := c.installer.UserTargets(c.agent)
	if c.agent.SwitchedOff == nil || len(users) == 0 {
		return nil
	}
	return c.agent.SwitchedOff(c.Target, users[0].File)
}

func (t Target) untouched(cause error) error {
	return fmt.Errorf("%s: %w. The file was left as it is; mend it and try again", t, cause)
}
