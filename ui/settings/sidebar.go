package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"telltale/ui/look"
)

const (
	sidebarWidth = 152
	pageIconSize = 20
)

// sidebar is the list of pages. As in a Mac's, the arrows turn the page at once, and the
// current one is blue while the list has the keyboard.
type sidebar struct {
	widget.List
	frame *fyne.Container

	pages    []page
	current  int
	focused  bool
	turnTo   func(index int)
	typedKey func(*fyne.KeyEvent)
}

func newSidebar(pages []page, turnTo func(int), typedKey func(*fyne.KeyEvent)) *sidebar {
	s := &sidebar{pages: pages, turnTo: turnTo, typedKey: typedKey}
	s.Length = func() int { return len(pages) }
	s.CreateItem = func() fyne.CanvasObject { return container.NewStack(s.item(0)) }
	s.UpdateItem = func(index widget.ListItemID, holder fyne.CanvasObject) {
		holder.(*fyne.Container).Objects[0] = s.item(index)
		holder.Refresh()
	}
	s.OnSelected = func(index widget.ListItemID) {
		s.UnselectAll() // The item draws its own highlight.
		turnTo(index)
	}
	s.HideSeparators = true
	s.ExtendBaseWidget(s)

	s.frame = container.NewStack(newBox(look.Well, 0), inset(s, 10, 14))
	return s
}

func (s *sidebar) MinSize() fyne.Size { return fyne.NewSize(sidebarWidth, s.List.MinSize().Height) }

func (s *sidebar) item(index int) fyne.CanvasObject {
	highlight, color := newBox("", theme.InputRadiusSize()), look.Text
	switch {
	case index == s.current && s.focused:
		highlight.fill, color = look.Accent, look.OnAccent
	case index == s.current:
		highlight.fill = look.Button
	}
	page := s.pages[index]
	icon := container.NewCenter(look.NewIcon(page.icon, pageIconSize))
	title := widget.NewRichText(&widget.TextSegment{Text: page.title, Style: widget.RichTextStyle{ColorName: color}})
	return container.NewStack(highlight, inset(container.NewBorder(nil, nil, icon, nil, title), 7, 1))
}

// mark shows which page is the current one.
func (s *sidebar) mark(index int) {
	s.current = index
	s.Refresh()
}

func (s *sidebar) FocusGained() {
	s.focused = true
	s.Refresh()
}

func (s *sidebar) FocusLost() {
	s.focused = false
	s.Refresh()
}

func (s *sidebar) TypedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyUp:
		s.turnTo(max(s.current-1, 0))
	case fyne.KeyDown:
		s.turnTo(min(s.current+1, len(s.pages)-1))
	default:
		s.typedKey(key)
	}
}
