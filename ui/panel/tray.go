package panel

import (
	"cmp"
	"image"
	"image/draw"
	"log/slog"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"fyne.io/systray"

	"telltale/sessions"
	"telltale/ui/look"
	"telltale/ui/native"
)

// tray is the menu-bar item. The zero tray has not been started, and shows nothing.
type tray struct {
	do    func(func())
	face  trayFace
	menu  []entry
	icons map[string][]byte
}

type trayFace struct{ icon, title, tooltip string }

func (p *Panel) trayFace() trayFace {
	board := p.view.Board
	return trayFace{
		icon:    lampIcon(sessions.State(board.Lamp()), p.dim),
		title:   trayTitle(board.NeedingUser(), runtime.GOOS),
		tooltip: "Telltale: " + cmp.Or(sessions.Tally(board.Sessions), "no sessions"),
	}
}

// trayTitle is the number beside the lamp. Some Linux trays fail on an empty title.
func trayTitle(needingUser int, goos string) string {
	switch {
	case needingUser > 0:
		return strconv.Itoa(needingUser)
	case goos == "darwin":
		return ""
	default:
		return "Telltale"
	}
}

// trayLabel keeps a name's underscores, which on Linux would mark an access key.
func trayLabel(label, goos string) string {
	if goos == "darwin" {
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}

// start joins the tray as Fyne would, without the hidden window that Fyne adds.
// The item leaves with the process, so the function that ends it is not needed.
func (t *tray) start(do func(func())) {
	t.do, t.icons = do, map[string][]byte{}
	t.attempt(func() {
		start, _ := systray.RunWithExternalLoop(nil, nil)
		systray.SetTitle(trayTitle(0, runtime.GOOS)) // On Linux this is also the item's id.
		systray.SetIcon(t.png(lampIcon("", false)))
		start()
	})
}

func (t *tray) show(face trayFace, menu []entry) {
	if t.do == nil {
		return
	}
	oldFace, oldMenu := t.face, t.menu
	t.face, t.menu = face, menu
	t.attempt(func() {
		if face.icon != oldFace.icon {
			systray.SetIcon(t.png(face.icon))
		}
		if face.title != oldFace.title {
			systray.SetTitle(face.title)
		}
		if face.tooltip != oldFace.tooltip {
			systray.SetTooltip(face.tooltip)
		}
		if !slices.EqualFunc(menu, oldMenu, looksAlike) {
			t.rebuild()
		}
	})
}

func looksAlike(a, b entry) bool {
	return a.label == b.label && a.icon == b.icon && a.checked == b.checked && (a.do == nil) == (b.do == nil)
}

// attempt survives systray's panic when the session bus has gone.
func (t *tray) attempt(change func()) {
	if err := native.Attempt(func() error { change(); return nil }); err != nil {
		slog.Warn("carrying on without the menu-bar item", "cause", err)
		t.do = nil
	}
}

func (t *tray) rebuild() {
	systray.ResetMenu()
	for i, e := range t.menu {
		if e.label == "" {
			systray.AddSeparator()
			continue
		}
		item := t.add(e)
		do := t.do
		// Resetting the menu closes the channel, which ends this goroutine.
		go func() {
			for range item.ClickedCh {
				do(func() { t.choose(i, e) })
			}
		}()
	}
}

// choose runs the entry as it is now: the same label may since have come to stand for another session.
func (t *tray) choose(i int, clicked entry) {
	if i < len(t.menu) && looksAlike(t.menu[i], clicked) {
		clicked = t.menu[i]
	}
	call(clicked.do)
}

func (t *tray) add(e entry) *systray.MenuItem {
	label := trayLabel(e.label, runtime.GOOS)
	if e.checked {
		return systray.AddMenuItemCheckbox(label, "", true)
	}
	item := systray.AddMenuItem(label, "")
	if e.do == nil {
		item.Disable()
	}
	if e.icon != "" {
		item.SetIcon(t.png(e.icon))
	}
	return item
}

// png draws an icon large and hard-edged, for the tray to scale down:
// on Linux, systray garbles the colour of any pixel that is partly clear.
func (t *tray) png(name string) []byte {
	const pixels, border = 64, 4
	if t.icons[name] == nil {
		picture := image.NewNRGBA(image.Rect(0, 0, pixels, pixels))
		draw.Draw(picture, picture.Rect.Inset(border), look.Picture(name, pixels-2*border), image.Point{}, draw.Src)
		for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
			picture.Pix[alpha] = picture.Pix[alpha] / 128 * 255
		}
		t.icons[name] = look.PNG(picture)
	}
	return t.icons[name]
}
