package tray

import (
	"runtime"
	"strings"

	"fyne.io/systray"
)

// build adds every item that the menu will ever have, since systray can add one only at the end.
func (t *Tray) build() {
	for range listPlaces {
		t.list.places = append(t.list.places, place{show: t.addItem(false).show})
	}
	systray.AddSeparator()
	t.commands = make([]*systemItem, len(t.content.Commands))
	for i, command := range t.content.Commands {
		if command.Label == "" {
			systray.AddSeparator()
		} else {
			t.commands[i] = t.addItem(command.Checkable)
			t.commands[i].show(entry{Item: command})
		}
	}
}

// systemItem is an item of the system's menu, and what it shows.
type systemItem struct {
	item    *systray.MenuItem
	icons   iconFiles
	shown   entry
	visible bool
}

func (t *Tray) addItem(checkable bool) *systemItem {
	s := &systemItem{icons: t.icons}
	if checkable {
		s.item = systray.AddMenuItemCheckbox("", "", false)
	} else {
		s.item = systray.AddMenuItem("", "")
	}
	s.item.Hide()
	go func() {
		for range s.item.ClickedCh {
			t.do(s.choose)
		}
	}()
	return s
}

func (s *systemItem) choose() {
	if s.visible && s.shown.Do != nil {
		s.shown.Do()
	}
}

// show sends what differs. An entry with no label hides the item.
func (s *systemItem) show(e entry) {
	if e.Hidden || e.Label == "" {
		s.hide()
		return
	}
	if e.Label != s.shown.Label {
		s.item.SetTitle(escaped(e.Label, runtime.GOOS))
	}
	if e.icon != s.shown.icon {
		s.item.SetIcon(s.icons.inMenu(e.icon))
	}
	toggle(!s.item.Disabled(), e.Do != nil, s.item.Enable, s.item.Disable)
	toggle(s.item.Checked(), e.Checked, s.item.Check, s.item.Uncheck)
	if !s.visible {
		s.item.Show()
	}
	s.shown, s.visible = e, true
}

func (s *systemItem) hide() {
	if !s.visible {
		return
	}
	s.item.Hide()
	// A hidden item can still be read over the bus, and its name must not outlast private mode's start.
	s.item.SetTitle("")
	s.shown.Label, s.visible = "", false
}

func toggle(is, wanted bool, turnOn, turnOff func()) {
	switch {
	case wanted && !is:
		turnOn()
	case is && !wanted:
		turnOff()
	}
}

// escaped keeps a name's underscores, which on Linux would mark an access key.
func escaped(label, goos string) string {
	if goos == "darwin" {
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}
