package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"telltale/internal/textutil"
	"telltale/ui/look"
)

// A question asks for one line of text, in an ordinary window, since the panel takes no keys.
type question struct {
	title, hint, answer, verb string
	// accept uses the answer, or says why it will not do.
	accept func(answer string) error
}

func (p *Panel) ask(q question) {
	const width, height, x = 380, 138, 18
	p.closeQuestion()
	field := &answerField{onEscape: p.closeQuestion}
	field.ExtendBaseWidget(field)
	field.SetText(q.answer)
	area{x, x, width - 2*x, field.MinSize().Height}.fill(field)

	rest := newLayer(nil)
	explain := func(text string, in look.Color) {
		paper := piece{area: area{0, 0, width, height}}
		paper.paragraph(x, 52, width-2*x, text, smallFont, in)
		buttons, _ := buttonsBefore(width-x, height-x-buttonHeight+4, []entry{
			{label: "Cancel", do: p.closeQuestion},
			{label: q.verb, checked: true, do: func() { field.OnSubmitted(field.Text) }},
		})
		rest.set(append([]piece{paper}, buttons...))
	}
	explain(q.hint, look.Soft)
	field.OnSubmitted = func(answer string) {
		if err := q.accept(answer); err != nil {
			explain(textutil.Sentence(textutil.OneLine(err.Error())), look.Bad)
			return
		}
		p.closeQuestion()
	}

	p.asking = openWindow(q.title, container.NewWithoutLayout(rest.Container, field), func() { p.asking = nil })
	p.asking.Canvas().Focus(field)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (p *Panel) closeQuestion() {
	if p.asking != nil {
		p.asking.Close()
	}
}

// openWindow shows an ordinary window of its content's size, and gives it the keyboard.
func openWindow(title string, content fyne.CanvasObject, onClosed func()) fyne.Window {
	window := fyne.CurrentApp().NewWindow(title)
	window.SetPadded(false)
	window.SetContent(content)
	window.SetFixedSize(true)
	window.SetOnClosed(onClosed)
	window.CenterOnScreen()
	window.Show()
	window.RequestFocus()
	return window
}

type answerField struct {
	widget.Entry
	onEscape func()
}

func (f *answerField) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		f.onEscape()
		return
	}
	f.Entry.TypedKey(key)
}
