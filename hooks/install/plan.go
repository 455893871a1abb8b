package install

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"telltale/hooks/event"
	"telltale/sessions"
)

// Change is a planned edit of one file. Planning writes nothing.
type Change struct {
	Target
	// Notes tell the user what else to know or do.
	Notes []string
	// Backup is set by Apply, if it made one.
	Backup string

	installer     Installer
	installing    bool
	before, after content
	// pristine is set when the file holds no hook of ours before the change.
	pristine bool
}

// Empty reports whether the file is already as it should be.
func (c *Change) Empty() bool { return c.before.equal(c.after) }

// PlanInstall works out how to add the hooks, or why that must not be done.
func (i Installer) PlanInstall(ctx context.Context, target Target) (*Change, error) {
	if err := findProgram(ctx, target.Agent).tooOld(target.Agent); err != nil {
		return nil, err
	}
	if err := target.refuseTracked(ctx); err != nil {
		return nil, err
	}
	c, d, err := i.open(target)
	if err == nil {
		err = d.validate(target.Agent)
	}
	if err != nil {
		return nil, target.untouched(err)
	}
	c.installing = true
	c.edit(d, func() { d.install(i.Home, target.Agent) })
	if target.Agent == sessions.Codex && !c.Empty() {
		c.Notes = append(c.Notes, approvalCure)
	}
	if repo, ok := target.repo(); ok && repo != repo.Main() {
		c.Notes = append(c.Notes, "This covers sessions that start at the top of this work tree. Install in the main one to cover them all.")
	}
	if off := i.switchedOff(target); off != nil {
		c.Notes = append(c.Notes, off.Cause+". "+off.Cure)
	}
	return c, nil
}

// PlanRemove works out how to take the hooks out.
func (i Installer) PlanRemove(target Target) (*Change, error) {
	installs, err := i.records().Load()
	if err != nil {
		return nil, err
	}
	c, d, err := i.open(target)
	if err != nil {
		return nil, target.untouched(err)
	}
	if c.pristine {
		return c, nil
	}
	c.edit(d, func() { d.remove(target.Agent) })
	r := installs.of(target)
	if r.MadeFile && len(members(&d.root)) == 0 {
		c.after = content{}
	} else if original, ok := c.original(r.Original); ok {
		c.after = original
	}
	return c, nil
}

// open returns a change that does nothing yet.
func (i Installer) open(target Target) (*Change, *document, error) {
	before, err := read(target.File)
	c := &Change{Target: target, installer: i, before: before, after: before}
	if err != nil {
		return c, nil, err
	}
	d, err := before.parse()
	c.pristine = err == nil && !d.holdsOurs(target.Agent)
	return c, d, err
}

func (c *Change) edit(d *document, edit func()) {
	before := d.foreign(c.Agent)
	edit()
	c.after = c.before.rewritten(d, c.Agent)
	if c.Agent != sessions.Codex {
		return
	}
	var shifted []event.Name
	for n, now := range d.foreign(c.Agent) {
		if now != before[n] && !slices.Contains(shifted, now.event) {
			shifted = append(shifted, now.event)
			c.Notes = append(c.Notes, fmt.Sprintf(
				"Warning: another %.40q hook moves up, so Codex no longer trusts it. Approve it again in /hooks.", now.event))
		}
	}
}

// original returns the backup's bytes if the file has not been edited since the install. That brings back
// what taking entries out cannot: an empty list, an empty file, an encoding.
func (c *Change) original(backup string) (content, bool) {
	original, err := read(backup)
	if err != nil || !original.exists {
		return content{}, false
	}
	d, err := original.parse()
	if err != nil || d.validate(c.Agent) != nil {
		return content{}, false
	}
	d.install(c.installer.Home, c.Agent)
	return original, bytes.Equal(original.rewritten(d, c.Agent).raw, c.before.raw)
}

func (t Target) untouched(cause error) error {
	return fmt.Errorf("%s: %w. The file was left as it is; mend it and try again", t, cause)
}
