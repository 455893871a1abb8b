package settings

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// A control describes something that the user operates. Each is shown by one of Fyne's widgets,
// extended to tell its slot of the focus and to pass on the keys that it has no use for.
type control interface {
	// name tells the control from the others in its row.
	name() string
	create(*slot) controlWidget
	// update brings a widget that create made up to date.
	update(controlWidget)
}

type controlWidget interface {
	fyne.Widget
	fyne.Focusable
}

// A button with nothing to do is disabled.
type button struct {
	label           string
	primary, danger bool
	do              func()
}

func (b button) name() string { return b.label }

func (b button) create(s *slot) controlWidget {
	w := &buttonWidget{slot: s}
	w.Text = b.label
	w.ExtendBaseWidget(w)
	return w
}

func (b button) update(target controlWidget) {
	w := target.(*buttonWidget)
	w.OnTapped = b.do
	importance := widget.MediumImportance
	if b.primary {
		importance = widget.HighImportance
	} else if b.danger {
		importance = widget.DangerImportance
	}
	if importance != w.Importance {
		w.Importance = importance
		w.Refresh()
	}
	if b.do == nil {
		w.Disable()
	} else {
		w.Enable()
	}
}

type buttonWidget struct {
	widget.Button
	slot *slot
}

func (w *buttonWidget) FocusGained() { w.slot.focusChanged(true) }
func (w *buttonWidget) FocusLost()   { w.slot.focusChanged(false) }

func (w *buttonWidget) MinSize() fyne.Size {
	const margin, narrowest = 10, 72
	size := w.Button.MinSize()
	return fyne.NewSize(max(size.Width+margin, narrowest), size.Height-2)
}

// TypedRune takes Space. It comes after the key's event, so it would otherwise go to whatever the press had focused.
func (w *buttonWidget) TypedRune(letter rune) {
	if letter == ' ' {
		w.Tapped(nil)
	}
}

func (w *buttonWidget) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		w.Tapped(nil)
	default:
		w.slot.form.typedKey(key)
	}
}

// A toggle is on or off.
type toggle struct {
	on  bool
	set func(on bool)
}

func (toggle) name() string { return "switch" }

func (toggle) create(s *slot) controlWidget {
	w := &toggleWidget{slot: s}
	w.ExtendBaseWidget(w)
	s.ring.radius = switchHeight/2 + ringWidth
	return w
}

func (t toggle) update(target controlWidget) {
	w := target.(*toggleWidget)
	w.OnChanged = nil
	w.SetChecked(t.on)
	w.OnChanged = t.set
}

// toggleWidget is a check box that looks like the panel's switch.
type toggleWidget struct {
	widget.Check
	slot *slot
}

func (w *toggleWidget) CreateRenderer() fyne.WidgetRenderer { return newSwitchRenderer(&w.Check) }
func (w *toggleWidget) FocusGained()                        { w.slot.focusChanged(true) }
func (w *toggleWidget) FocusLost()                          { w.slot.focusChanged(false) }
func (w *toggleWidget) TypedKey(key *fyne.KeyEvent)         { w.slot.form.typedKey(key) }

// A choice is one of a few options.
type choice struct {
	options []option
	value   string
	set     func(value string)
}

type option struct{ value, label string }

func (choice) name() string { return "choice" }

func (choice) create(s *slot) controlWidget {
	w := &choiceWidget{slot: s}
	w.ExtendBaseWidget(w)
	return w
}

func (c choice) update(target controlWidget) {
	w := target.(*choiceWidget)
	var labels []string
	var selected string
	for _, o := range c.options {
		labels = append(labels, o.label)
		if o.value == c.value {
			selected = o.label
		}
		// A Select is as wide as its placeholder.
		if len(o.label) > len(w.PlaceHolder) {
			w.PlaceHolder = o.label
		}
	}
	w.OnChanged = func(label string) { c.set(c.options[slices.Index(labels, label)].value) }
	if selected != w.Selected || !slices.Equal(labels, w.Options) {
		w.Options, w.Selected = labels, selected
		w.Refresh()
	}
}

type choiceWidget struct {
	widget.Select
	slot *slot
}

func (w *choiceWidget) FocusGained() { w.slot.focusChanged(true) }
func (w *choiceWidget) FocusLost()   { w.slot.focusChanged(false) }

func (w *choiceWidget) MinSize() fyne.Size { return w.Select.MinSize().AddWidthHeight(8, -2) }

func (w *choiceWidget) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeySpace, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		w.Select.TypedKey(key)
	default:
		w.slot.form.typedKey(key)
	}
}

// A field is one line of text. Return calls submit.
type field struct {
	text, example string
	width         float32
	changed       func(text string)
	submit        func()
	// left, if set, is called with the field when it or its window loses the keyboard.
	left func(fyne.Focusable)
}

func (field) name() string { return "field" }

func (f field) create(s *slot) controlWidget {
	w := &fieldWidget{slot: s}
	w.PlaceHolder = f.example
	w.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	w.ExtendBaseWidget(w)
	return w
}

func (f field) update(target controlWidget) {
	w := target.(*fieldWidget)
	w.field = f
	w.OnChanged = nil
	if w.Text != f.text {
		w.SetText(f.text)
	}
	w.OnChanged = f.changed
}

type fieldWidget struct {
	widget.Entry
	slot  *slot
	field field
}

func (w *fieldWidget) MinSize() fyne.Size {
	return fyne.NewSize(w.field.width, w.Entry.MinSize().Height)
}

func (w *fieldWidget) FocusGained() {
	w.Entry.FocusGained()
	w.slot.focusChanged(true)
}

func (w *fieldWidget) FocusLost() {
	w.Entry.FocusLost()
	w.slot.focusChanged(false)
	if w.field.left != nil {
		w.field.left(w)
	}
}

func (w *fieldWidget) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		w.field.submit()
	case fyne.KeyEscape:
		w.slot.form.typedKey(key)
	default:
		w.Entry.TypedKey(key)
	}
}

// TypedShortcut lets the window's shortcuts through, which an Entry would swallow.
func (w *fieldWidget) TypedShortcut(shortcut fyne.Shortcut) {
	w.Entry.TypedShortcut(shortcut)
	if canvas, ok := w.slot.form.canvas.(fyne.Shortcutable); ok {
		canvas.TypedShortcut(shortcut)
	}
}
