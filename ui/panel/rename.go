package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"telltale/sessions"
)

// rename asks for a session's name in an ordinary window, since the panel takes no keys.
func (p *Panel) rename(session sessions.Session) {
	p.closeRename()
	field := &nameField{onEscape: p.closeRename}
	field.ExtendBaseWidget(field)
	field.SetText(session.Name)
	accept := func() {
		// A name that was only offered goes on following the folder and the branch.
		if field.Text != session.Name {
			p.act(sessions.Action{Verb: sessions.Rename, ID: session.ID, Name: field.Text})
		}
		p.closeRename()
	}
	field.OnSubmitted = func(string) { accept() }

	hint := &widget.Label{Text: "Leave it empty for the folder's name.", Importance: widget.LowImportance}
	buttons := container.NewHBox(
		layout.NewSpacer(),
		widget.NewButton("Cancel", p.closeRename),
		&widget.Button{Text: "Rename", Importance: widget.HighImportance, OnTapped: accept},
	)
	const width, padding = 380, 12
	padded := layout.NewCustomPaddedLayout(padding, padding, padding, padding)
	content := container.New(padded, container.NewVBox(field, hint, buttons))

	window := fyne.CurrentApp().NewWindow("Rename session")
	window.SetContent(content)
	window.SetOnClosed(func() { p.renaming = nil })
	window.Resize(fyne.NewSize(width, content.MinSize().Height))
	window.SetFixedSize(true)
	window.CenterOnScreen()
	window.Show()
	window.RequestFocus()
	window.Canvas().Focus(field)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
	p.renaming = window
}

func (p *Panel) closeRename() {
	if p.renaming != nil {
		p.renaming.Close()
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
