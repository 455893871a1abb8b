// Package tray is the menu-bar item: a lamp, a number and a menu. It sends the system only what has changed.
package tray

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"strconv"
	"time"

	"fyne.io/systray"

	"telltale/sessions"
	"telltale/ui/internal/menu"
	"telltale/ui/internal/timer"
	"telltale/ui/look"
	"telltale/ui/native"
)

// Content is what the item shows.
type Content struct {
	Board         sessions.Snapshot
	ShowEmptyRows bool
	// Commands end the menu. Their number and their separators must never change.
	Commands []menu.Item
}

// Tray is the item. Its methods belong to the main thread.
type Tray struct {
	do    func(func())
	focus func(sessions.ID)

	content Content
	// online is false until the item has started, and while the system cannot be reached.
	online   bool
	face     face
	list     list
	commands []*systemItem
	blink    *timer.Timer
	icons    iconFiles
}

// face is the part that shows in the menu bar.
type face struct{ icon, title, tooltip string }

// New makes an item that shows nothing until it is started. do hands work to the main thread.
func New(do func(func()), focus func(sessions.ID)) *Tray {
	return &Tray{do: do, focus: focus, blink: timer.New(do), icons: newIconFiles()}
}

// Start joins the tray as Fyne would, without the hidden window that Fyne adds. The item leaves with the process.
func (t *Tray) Start(ctx context.Context, content Content) {
	built := make(chan struct{})
	t.content = content
	t.attempt(func() {
		// A tray that asks for the menu is kept waiting until it is whole.
		defer close(built)
		t.join(func() { <-built })
		t.build()
	})
	t.update()
	go watchConnection(ctx, func() { t.do(t.disconnect) }, func() { t.do(t.reconnect) })
}

func (t *Tray) join(ready func()) {
	t.face = face{icon: emptyIcon, title: title(0, runtime.GOOS)}
	start, _ := systray.RunWithExternalLoop(ready, nil)
	// Sending these over a connection that has closed fails, but systray keeps them for the start.
	_ = native.Attempt(func() error {
		systray.SetTitle(t.face.title) // On Linux this is also the item's id.
		t.icons.showInBar(t.face.icon)
		return nil
	})
	start()
	t.icons.showInBar(t.face.icon) // macOS has no item to give it to until now.
	t.online = true
}

func (t *Tray) disconnect() { t.online = false }

func (t *Tray) reconnect() {
	t.attempt(func() { t.join(nil) })
	t.update()
}

// Show brings the item up to date.
func (t *Tray) Show(content Content) {
	t.content = content
	t.update()
}

func (t *Tray) update() {
	if !t.online {
		return
	}
	t.updateFace()
	t.attempt(func() {
		t.list.update(entries(t.content, t.focus))
		for i, item := range t.commands {
			if item != nil {
				item.show(entry{Item: t.content.Commands[i]})
			}
		}
	})
}

func (t *Tray) updateFace() {
	if !t.online {
		return
	}
	flash, next := look.Blink(t.content.Board.Sessions, time.Now())
	t.blink.Stop()
	if next > 0 {
		t.blink.After(next, t.updateFace)
	}
	old := t.face
	t.face = faceOf(t.content.Board, flash)
	t.attempt(func() {
		if t.face.icon != old.icon {
			t.icons.showInBar(t.face.icon)
		}
		if t.face.title != old.title {
			systray.SetTitle(t.face.title)
		}
		if t.face.tooltip != old.tooltip {
			systray.SetTooltip(t.face.tooltip)
		}
	})
}

func faceOf(board sessions.Snapshot, flash bool) face {
	lamp := board.Lamp()
	icon := string(lamp)
	switch {
	case lamp == "":
		icon = emptyIcon
	case !lamp.Outranks(sessions.OutOfReachLamp):
		icon = quietIcon
	case flash:
		icon = flashIcon
	}
	return face{
		icon:    icon,
		title:   title(board.NeedingUser(), runtime.GOOS),
		tooltip: "Telltale: " + cmp.Or(sessions.Tally(board.Sessions), "no sessions"),
	}
}

// title is the number beside the lamp. Some Linux trays fail on an empty title.
func title(needingUser int, goos string) string {
	switch {
	case needingUser > 0:
		return strconv.Itoa(needingUser)
	case goos == "darwin":
		return ""
	default:
		return "Telltale"
	}
}

// attempt survives systray's panic when the session bus has gone.
func (t *Tray) attempt(change func()) {
	err := native.Attempt(func() error {
		change()
		return nil
	})
	if err != nil {
		slog.Warn("carrying on without the menu-bar item", "cause", err)
		t.online = false
	}
}
