package settings

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// clearance is the room left beside a control that has been scrolled into view.
const clearance = 36

// A form shows one screen after another. A control keeps its widget from one to the next,
// so that the keyboard's focus and the caret stay where they were.
type form struct {
	canvas fyne.Canvas
	// typedKey takes the keys that a control has no use for.
	typedKey func(*fyne.KeyEvent)

	frame, answers *fyne.Container
	scroll         *container.Scroll

	screen  screen
	outline string
	// slots are the controls on show, in the order that Tab visits them.
	slots []*slot
}

// A slot is a control's widget inside its focus ring.
type slot struct {
	form *form
	// id is the row's title and the control's name.
	id     string
	widget controlWidget
	ring   *box
	frame  fyne.CanvasObject
}

// A place is the focus and the scroll position.
type place struct {
	// slot is the index of the control that has the focus, or -1.
	slot   int
	offset float32
}

func newForm(canvas fyne.Canvas, typedKey func(*fyne.KeyEvent)) *form {
	f := &form{canvas: canvas, typedKey: typedKey, answers: container.NewStack()}
	f.scroll = container.NewVScroll(container.NewStack())
	f.frame = container.NewBorder(nil, f.answers, nil, nil, f.scroll)
	return f
}

func (f *form) show(s screen) {
	before := f.place()
	focused := f.canvas.Focused()
	f.screen = s
	f.fillSlots()
	outline := s.outline()
	if outline == f.outline {
		return
	}
	f.outline = outline

	painter := painter{slots: f.slots}
	f.scroll.Content = painter.body(s)
	f.answers.Objects = painter.answers(s)
	f.answers.Hidden = len(s.answers) == 0
	f.frame.Layout.Layout(f.frame.Objects, f.frame.Size())
	// Wrapped text knows its height only once it has been given its width, so it is laid out twice.
	f.scroll.Content.Resize(f.scroll.Size())
	f.frame.Refresh()
	f.scrollTo(before.offset)

	at := f.indexOf(focused)
	if before.slot >= 0 && at < 0 {
		f.returnTo(before)
	} else if _, typing := focused.(*fieldWidget); typing && at >= 0 {
		f.reveal(f.slots[at], clearance) // The reason for refusing its text is at the bottom of its row.
	}
}

// fillSlots gives each of the screen's controls a slot, the one that it had if there is one.
func (f *form) fillSlots() {
	unused := slices.Clone(f.slots)
	f.slots = nil
	fill := func(title string, c control) {
		id := title + "/" + c.name()
		var s *slot
		if at := slices.IndexFunc(unused, func(s *slot) bool { return s.id == id }); at >= 0 {
			s = unused[at]
			unused = slices.Delete(unused, at, at+1)
		} else {
			s = f.newSlot(id, c)
		}
		c.update(s.widget)
		f.slots = append(f.slots, s)
	}
	for _, section := range f.screen.sections {
		for _, row := range section.rows {
			for _, c := range row.controls {
				fill(row.title, c)
			}
		}
	}
	for _, answer := range f.screen.answers {
		fill("", answer)
	}
}

func (f *form) newSlot(id string, c control) *slot {
	s := &slot{form: f, id: id, ring: newRing()}
	s.widget = c.create(s)
	s.frame = container.NewCenter(container.NewStack(inset(s.ring, -ringWidth, -ringWidth), s.widget))
	return s
}

// focusChanged shows or hides the ring, and brings a control that Tab has reached into view.
func (s *slot) focusChanged(focused bool) {
	if !focused {
		s.ring.Hide()
		return
	}
	s.ring.Show()
	s.ring.Refresh()
	s.form.reveal(s, 0)
}

// reveal scrolls to a control, unless it is in view with so much room below it.
func (f *form) reveal(s *slot, roomBelow float32) {
	index := slices.Index(f.slots, s)
	if index < 0 || index >= len(f.slots)-len(f.screen.answers) {
		return // The answers do not scroll.
	}
	top := f.topOf(s)
	bottom := top + s.widget.Size().Height
	switch height := f.scroll.Size().Height; {
	case top < 0:
		f.scrollTo(f.scroll.Offset.Y + top - clearance)
	case bottom+roomBelow > height:
		f.scrollTo(f.scroll.Offset.Y + bottom - height + clearance)
	}
}

func (f *form) scrollTo(offset float32) {
	end := f.scroll.Content.MinSize().Height - f.scroll.Size().Height
	f.scroll.Offset.Y = max(0, min(offset, end))
	f.scroll.Base.Refresh() // The scroll's own Refresh would also draw all of its content again.
}

func (f *form) indexOf(focused fyne.Focusable) int {
	return slices.IndexFunc(f.slots, func(s *slot) bool { return s.widget == focused })
}

func (f *form) place() place {
	return place{slot: f.indexOf(f.canvas.Focused()), offset: f.scroll.Offset.Y}
}

// returnTo goes back to a place. If its control has gone, the one that stands there now takes the focus.
func (f *form) returnTo(p place) {
	f.scrollTo(p.offset)
	if p.slot < 0 || len(f.slots) == 0 {
		f.canvas.Unfocus()
		return
	}
	f.canvas.Focus(f.slots[min(p.slot, len(f.slots)-1)].widget)
}

// defaultAnswer is the widget of a dialog's primary button, or nil.
func (f *form) defaultAnswer() *buttonWidget {
	answers := f.slots[len(f.slots)-len(f.screen.answers):]
	for index, answer := range f.screen.answers {
		if answer.primary {
			return answers[index].widget.(*buttonWidget)
		}
	}
	return nil
}

func (f *form) focusDefault() {
	if answer := f.defaultAnswer(); answer != nil {
		f.canvas.Focus(answer)
	}
}

func (f *form) pressDefault() {
	if answer := f.defaultAnswer(); answer != nil {
		answer.Tapped(nil)
	}
}

// scrollToLastControl brings the last control above the answers to the top, to show what it has revealed.
func (f *form) scrollToLastControl() {
	last := f.slots[len(f.slots)-len(f.screen.answers)-1]
	f.scrollTo(f.scroll.Offset.Y + f.topOf(last) - clearance)
}

// topOf is how far a control is below the top of what is visible.
func (f *form) topOf(s *slot) float32 {
	top, _ := topWithin(f.scroll.Content, s.widget)
	return top
}

// topWithin adds up the positions from an object down to the target. The driver knows only those that it has drawn.
func topWithin(object, target fyne.CanvasObject) (top float32, found bool) {
	if object == target {
		return object.Position().Y, true
	}
	if group, ok := object.(*fyne.Container); ok {
		for _, child := range group.Objects {
			if top, found := topWithin(child, target); found {
				return object.Position().Y + top, true
			}
		}
	}
	return 0, false
}
