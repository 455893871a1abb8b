package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"telltale/sessions"
)

// rename asks for a session's name in an ordinary window, since the panel takes no keys.
func (a *App) rename(session sessions.Session) {
	a.closeRename()
	field := &nameField{onEscape: a.closeRename}
	field.ExtendBaseWidget(field)
	field.SetText(session.Name)
	accept := func() {
		// A name that was only offered goes on following the folder and the branch.
		if field.Text != session.Name {
			a.act(sessions.Action{Verb: sessions.Rename, ID: session.ID, Name: field.Text})
		}
		a.closeRename()
	}
	field.OnSubmitted = func(string) { accept() }

	hint := &widget.Label{Text: "Leave it empty for the folder's name.", Importance: widget.LowImportance}
	buttons := container.NewHBox(
		layout.NewSpacer(),
		widget.NewButton("Cancel", a.closeRename),
		&widget.Button{Text: "Rename", Importance: widget.HighImportance, OnTapped: accept},
	)
	const width, padding = 380, 12
	padded := layout.NewCustomPaddedLayout(padding, padding, padding, padding)
	content := container.New(padded, container.NewVBox(field, hint, buttons))

	window := fyne.CurrentApp().NewWindow("Rename session")
	window.SetContent(content)
	window.SetOnClosed(func() { a.renaming = nil })
	window.Resize(fyne.NewSize(width, content.MinSize().Height))
	window.SetFixedSize(true)
	a.desktop.Center(window)
	window.Show()
	window.RequestFocus()
	window.Canvas().Focus(field)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
	a.renaming = window
	a.windowOpened()
}

func (a *App) closeRename() {
	if a.renaming != nil {
		a.renaming.Close()
	}
}

// nameField is an entry that Escape leaves.
type nameField struct {
	widget.Entry
	onEscape func()
}

func (f *nameField) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		f.onEscape()
		return
	}
	f.Entry.TypedKey(key)
}
