package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"telltale/sessions"
)

// openRename asks for a name in an ordinary window, since the panel takes no keys.
func (p *Panel) openRename(session sessions.Session) {
	p.closeRename()
	name := &nameField{onEscape: p.closeRename}
	name.ExtendBaseWidget(name)
	name.SetPlaceHolder("Leave empty for the folder's name")
	name.SetText(session.Name)
	name.OnSubmitted = func(text string) {
		p.closeRename()
		p.act(sessions.Action{Verb: sessions.Rename, ID: session.ID, Name: text})
	}
	confirm := &widget.Button{Text: "Rename", Importance: widget.HighImportance, OnTapped: func() { name.OnSubmitted(name.Text) }}
	buttons := container.NewHBox(layout.NewSpacer(), widget.NewButton("Cancel", p.closeRename), confirm)
	form := container.New(layout.NewCustomPaddedVBoxLayout(margin), name, buttons)

	window := fyne.CurrentApp().NewWindow("Rename session")
	window.SetContent(container.New(layout.NewCustomPaddedLayout(margin, margin, margin, margin), form))
	window.Resize(fyne.NewSize(panelWidth, window.Canvas().Size().Height))
	window.SetFixedSize(true)
	window.SetOnClosed(func() { p.renaming = nil })
	window.CenterOnScreen()
	window.Show()
	window.RequestFocus()
	window.Canvas().Focus(name)
	name.TypedShortcut(&fyne.ShortcutSelectAll{})
	p.renaming = window
}

func (p *Panel) closeRename() {
	if p.renaming != nil {
		p.renaming.Close()
	}
}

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
