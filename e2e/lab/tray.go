package lab

import (
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	trayWatcher   = "org.kde.StatusNotifierWatcher"
	trayItem      = "org.kde.StatusNotifierItem"
	trayMenu      = "com.canonical.dbusmenu"
	trayItemPath  = "/StatusNotifierItem"
	trayWatchPath = "/StatusNotifierWatcher"
)

// Tray plays the desktop's tray. Its methods are about the item that registered last.
type Tray struct {
	lab   *Lab
	bus   *dbus.Conn
	items journal[string] // the bus names of the items' owners
}

// MenuItem is an entry of the tray item's menu.
type MenuItem struct {
	Label            string
	Enabled, Checked bool
	// Depth is 0 in the menu itself, 1 in a submenu, and so on.
	Depth int

	id int32
}

// menuLayout is a node of dbusmenu's tree.
type menuLayout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func newTray(l *Lab, bus *dbus.Conn) *Tray {
	l.t.Helper()
	t := &Tray{lab: l, bus: bus}
	register := func(sender dbus.Sender, _ string) *dbus.Error {
		t.items.add(string(sender))
		return nil
	}
	l.Check(bus.ExportMethodTable(map[string]any{"RegisterStatusNotifierItem": register}, trayWatchPath, trayWatcher))
	// The only property that is ever asked for is the list of items.
	get := func(_, _ string) (dbus.Variant, *dbus.Error) { return dbus.MakeVariant(t.items.all()), nil }
	l.Check(bus.ExportMethodTable(map[string]any{"Get": get}, trayWatchPath, "org.freedesktop.DBus.Properties"))
	_, err := bus.RequestName(trayWatcher, dbus.NameFlagDoNotQueue)
	l.Check(err)
	return t
}

// Restart leaves the bus and comes back, as a restarted tray does, and waits for an item to register again.
func (t *Tray) Restart() {
	t.lab.t.Helper()
	before := len(t.items.all())
	_, err := t.bus.ReleaseName(trayWatcher)
	t.lab.Check(err)
	_, err = t.bus.RequestName(trayWatcher, dbus.NameFlagDoNotQueue)
	t.lab.Check(err)
	t.lab.Eventually("the item to register again", func() bool { return len(t.items.all()) > before })
}

// Title is the text beside the icon.
func (t *Tray) Title() (title string) {
	t.lab.t.Helper()
	t.lab.Check(t.object(trayItemPath).StoreProperty(trayItem+".Title", &title))
	return title
}

// Icon returns the icon's pixels, four bytes each: alpha, red, green, blue.
func (t *Tray) Icon() []byte {
	t.lab.t.Helper()
	var sizes []struct {
		Width, Height int32
		Pixels        []byte
	}
	t.lab.Check(t.object(trayItemPath).StoreProperty(trayItem+".IconPixmap", &sizes))
	if len(sizes) == 0 {
		return nil
	}
	return sizes[0].Pixels
}

// Menu lists the menu from top to bottom, with submenus in place and without separators or hidden items.
func (t *Tray) Menu() []MenuItem {
	t.lab.t.Helper()
	var revision uint32
	var root menuLayout
	t.lab.Check(t.menu().Call(trayMenu+".GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root))
	return t.flatten(root, 0)
}

// WaitItem waits for a menu item whose label contains text.
func (t *Tray) WaitItem(text string) (item MenuItem) {
	t.lab.t.Helper()
	t.lab.Eventually("the menu item "+strconv.Quote(text), func() bool {
		menu := t.Menu()
		i := slices.IndexFunc(menu, func(item MenuItem) bool { return strings.Contains(item.Label, text) })
		if i >= 0 {
			item = menu[i]
		}
		return i >= 0
	})
	return item
}

// Choose waits for a menu item whose label contains text, and clicks it.
func (t *Tray) Choose(text string) {
	t.lab.t.Helper()
	// Quit may end the program before it replies.
	t.lab.Check(t.menu().Call(trayMenu+".Event", dbus.FlagNoReplyExpected, t.WaitItem(text).id, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}

func (t *Tray) flatten(parent menuLayout, depth int) []MenuItem {
	var items []MenuItem
	for _, child := range parent.Children {
		var node menuLayout
		t.lab.Check(child.Store(&node))
		if label, _ := node.Properties["label"].Value().(string); label != "" && node.Properties["visible"].Value() != false {
			items = append(items, MenuItem{
				Label: label, Depth: depth, id: node.ID,
				Enabled: node.Properties["enabled"].Value() != false,
				Checked: node.Properties["toggle-state"].Value() == int32(1),
			})
		}
		items = append(items, t.flatten(node, depth+1)...)
	}
	return items
}

func (t *Tray) menu() dbus.BusObject {
	t.lab.t.Helper()
	var path dbus.ObjectPath
	t.lab.Check(t.object(trayItemPath).StoreProperty(trayItem+".Menu", &path))
	return t.object(path)
}

func (t *Tray) object(path dbus.ObjectPath) dbus.BusObject {
	t.lab.t.Helper()
	var owner string
	t.lab.Eventually("a tray item", func() bool {
		owners := t.items.all()
		if len(owners) == 0 {
			return false
		}
		owner = owners[len(owners)-1]
		return t.isOnBus(owner)
	})
	return t.bus.Object(owner, path)
}

// isOnBus is false for the item of a panel that has ended, which is the last until the next panel registers.
func (t *Tray) isOnBus(owner string) (present bool) {
	t.lab.t.Helper()
	t.lab.Check(t.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, owner).Store(&present))
	return present
}
