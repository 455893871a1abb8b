package focus

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"telltale/internal/textutil"
)

const (
	markAttempts = 5
	markInterval = 50 * time.Millisecond

	saveTitle, restoreTitle = "\x1b[22;2t", "\x1b[23;2t"
)

// A window is anything that an app can bring forward: a window, a tab or a split.
type window struct {
	id, title string
	// tty is known only where the app tells it.
	tty string
}

// A listing is an app's windows, front first.
type listing struct {
	windows []window
	// partial is set when the app may have more windows, or some entries may not be windows.
	partial bool
}

// A windowLister lists and raises the windows of one app.
type windowLister interface {
	list(ctx context.Context) (listing, error)
	raise(ctx context.Context, w window) error
}

func (t Target) windowLister() windowLister {
	if t.Via == viaEWMH {
		return ewmh{t.Owners}
	}
	return scripted{via: t.Via, owner: t.Owners[len(t.Owners)-1], run: Step.output}
}

func (t Target) raise(ctx context.Context, d windowLister) error {
	all, err := d.list(ctx)
	if err != nil {
		return err
	}
	w, err := t.choose(all)
	if errors.Is(err, errNoTab) && !all.knowsTTYs() {
		return t.raiseMarked(ctx, d, all)
	} else if err != nil {
		return err
	}
	return d.raise(ctx, w)
}

func (l listing) knowsTTYs() bool {
	return slices.ContainsFunc(l.windows, func(w window) bool { return w.tty != "" })
}

// choose never guesses: raising the wrong window is worse than raising none.
func (t Target) choose(all listing) (window, error) {
	onlyOne := len(all.windows) == 1 && !all.partial && !all.knowsTTYs()
	switch {
	case len(all.windows) == 0:
		return window{}, errNoWindow
	case onlyOne, t.TTY == "" && t.Names == nil:
		return all.windows[0], nil
	case t.TTY == "":
		return byTitle(all.windows, t.Names)
	}
	if i := slices.IndexFunc(all.windows, func(w window) bool { return w.tty == t.TTY }); i >= 0 {
		return all.windows[i], nil
	}
	return window{}, errNoTab
}

// raiseMarked finds a terminal's window by giving it, for a moment, a title that no other has.
func (t Target) raiseMarked(ctx context.Context, d windowLister, before listing) error {
	// Not every terminal can save a title, so the old one is also written back.
	mark, title := newMark(), t.Title
	defer func() { _ = writeToTerminal(t.TTY, setTitle(title)+restoreTitle) }()
	prefix := saveTitle
	for range markAttempts {
		// Again each time, since a working agent animates its title.
		if err := writeToTerminal(t.TTY, prefix+setTitle(mark)); err != nil {
			return errors.Join(errNoTab, err)
		}
		prefix = ""
		time.Sleep(markInterval)
		after, err := d.list(ctx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(after.windows, func(w window) bool { return strings.Contains(w.title, mark) }); i >= 0 {
			if title == "" {
				title = before.titleOf(after.windows[i].id)
			}
			return d.raise(ctx, after.windows[i])
		}
	}
	return errNoTab
}

func (l listing) titleOf(id string) string {
	if i := slices.IndexFunc(l.windows, func(w window) bool { return w.id == id }); i >= 0 {
		return l.windows[i].title
	}
	return ""
}

func setTitle(title string) string { return "\x1b]2;" + textutil.OneLine(title) + "\a" }

func newMark() string { return "telltale-" + rand.Text()[:8] }

func writeToTerminal(path, text string) error {
	tty, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer tty.Close()
	_ = tty.SetWriteDeadline(time.Now().Add(stepTimeout)) // A file that takes no deadline does not block either.
	_, err = tty.WriteString(text)
	return err
}
