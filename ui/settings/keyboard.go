package settings

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// arrowStep is how far an arrow key scrolls.
const arrowStep = 40

// bindKeys adds the shortcuts, which take Command on macOS and Control elsewhere.
func (w *Window) bindKeys() {
	canvas := w.window.Canvas()
	canvas.SetOnTypedKey(w.typedKey)
	bind := func(key fyne.KeyName, do func()) {
		shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
		canvas.AddShortcut(shortcut, func(fyne.Shortcut) { do() })
	}
	bind(fyne.KeyW, w.close)
	for index := range pages() {
		bind(fyne.KeyName(strconv.Itoa(index+1)), func() {
			if len(w.dialogs) == 0 {
				w.turnTo(index)
			}
		})
	}
}

// typedKey takes the keys that the focused control has no use for.
func (w *Window) typedKey(key *fyne.KeyEvent) {
	if !w.isOpen() {
		return
	}
	scroll := w.form.scroll
	pageStep := scroll.Size().Height - arrowStep
	switch key.Name {
	case fyne.KeyEscape:
		w.escape()
	case fyne.KeyReturn, fyne.KeyEnter:
		w.form.pressDefault()
	case fyne.KeyUp:
		w.form.scrollTo(scroll.Offset.Y - arrowStep)
	case fyne.KeyDown:
		w.form.scrollTo(scroll.Offset.Y + arrowStep)
	case fyne.KeyPageUp:
		w.form.scrollTo(scroll.Offset.Y - pageStep)
	case fyne.KeyPageDown:
		w.form.scrollTo(scroll.Offset.Y + pageStep)
	case fyne.KeyHome:
		w.form.scrollTo(0)
	case fyne.KeyEnd:
		w.form.scrollTo(scroll.Content.MinSize().Height)
	}
}

// escape gives up one thing: what is being typed, or else the dialog, or else the window.
func (w *Window) escape() {
	switch {
	case len(w.drafts) > 0:
		for name := range w.drafts {
			delete(w.outcomes, name)
		}
		clear(w.drafts)
		w.refresh()
	case w.form.screen.cancel != nil:
		w.form.screen.cancel()
	default:
		w.close()
	}
}
