package lab

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

const busAddress = "unix:path=/tmp/bus"

// busConfig has no service folders, so nothing starts unless the test starts it.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>` + busAddress + `</listen>
  <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>`

// Desktop is an X server with a window manager, a session bus and a tray.
type Desktop struct {
	Bus  *dbus.Conn
	Tray *Tray

	lab       *Lab
	busDaemon *Process
}

// Desktop starts a desktop of 1440 by 900 pixels. Programs that start from now on use it.
func (l *Lab) Desktop() *Desktop {
	l.t.Helper()
	return l.DesktopOfSize(1440, 900)
}

// DesktopOfSize is Desktop with a screen of another size.
func (l *Lab) DesktopOfSize(width, height int) *Desktop {
	l.t.Helper()
	return l.startDesktop("-screen", "0", fmt.Sprintf("%dx%dx24", width, height))
}

// DesktopWithoutOpenGL is Desktop on an X server that has no GLX.
func (l *Lab) DesktopWithoutOpenGL() *Desktop {
	l.t.Helper()
	return l.startDesktop("-screen", "0", "1440x900x24", "-extension", "GLX")
}

func (l *Lab) startDesktop(serverFlags ...string) *Desktop {
	l.t.Helper()
	l.Check(os.Mkdir("/tmp/.X11-unix", 0o777))
	server := l.Start("Xvfb", append([]string{"-displayfd", "1", "-noreset"}, serverFlags...)...)
	l.Eventually("Xvfb", func() bool { return strings.HasSuffix(server.Stdout(), "\n") })
	l.Setenv("DISPLAY", ":"+strings.TrimSpace(server.Stdout()))

	// Openbox loses windows that appear while it starts. It runs this command once it is ready.
	l.Start("openbox", "--startup", "touch /tmp/openbox-ready")
	l.Eventually("openbox", func() bool { return l.Exists("/tmp/openbox-ready") })

	l.WriteFile("/tmp/bus.conf", busConfig)
	l.Setenv("DBUS_SESSION_BUS_ADDRESS", busAddress)
	d := &Desktop{lab: l}
	d.startBus()
	l.exhibit("desktop", func() string {
		return l.Exec("wmctrl", "-lGp").Stdout + d.Screenshot("failed-"+strings.ReplaceAll(l.t.Name(), "/", "-"))
	})
	return d
}

func (d *Desktop) startBus() {
	l := d.lab
	l.t.Helper()
	d.busDaemon = l.Start("dbus-daemon", "--config-file=/tmp/bus.conf", "--nofork", "--print-address")
	l.Eventually("D-Bus", func() bool { return d.busDaemon.Stdout() != "" })
	bus, err := dbus.Connect(busAddress)
	l.Check(err)
	d.Bus, d.Tray = bus, newTray(l, bus)
}

// RestartBus ends the session bus, calls meanwhile, and starts another bus and tray at the same address.
func (d *Desktop) RestartBus(meanwhile func()) {
	d.lab.t.Helper()
	d.busDaemon.Stop()
	meanwhile()
	d.startBus()
}

// Panel starts telltale-panel and waits for its tray item. The test must use RunWithPanel.
// It is not a first launch, whose welcome window would take the keyboard.
func (d *Desktop) Panel(args ...string) *Process {
	d.lab.t.Helper()
	if memory := TelltaleHome.Path("panel.json"); len(args) == 0 && !d.lab.Exists(memory) {
		d.lab.Check(TelltaleHome.Create())
		d.lab.WriteFile(memory, `{"version": 1, "data": {"welcomed": true}}`)
	}
	before := len(d.Tray.items.all())
	panel := d.lab.Start("telltale-panel", args...)
	d.lab.Eventually("the panel's tray item", func() bool {
		if !panel.Running() {
			d.lab.t.Fatal("the panel exited")
		}
		return len(d.Tray.items.all()) > before
	})
	return panel
}

// Dunst starts a notification server, which `dunstctl` can question.
func (d *Desktop) Dunst() {
	d.lab.t.Helper()
	d.lab.Start("dunst")
	d.lab.Eventually("dunst", func() bool { return d.lab.Exec("dunstctl", "count").Code == 0 })
}

// Xterm opens a terminal window with a fixed title, running a command or else a shell.
func (d *Desktop) Xterm(title string, argv ...string) Window {
	d.lab.t.Helper()
	args := []string{"-xrm", "*allowTitleOps: false", "-title", title}
	if len(argv) > 0 {
		args = append(append(args, "-e"), argv...)
	}
	d.lab.Start("xterm", args...)
	return d.Window(title)
}

// Windows returns the visible windows that have this title.
func (d *Desktop) Windows(title string) []Window {
	var windows []Window
	for id := range strings.FieldsSeq(d.lab.Exec("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Stdout) {
		windows = append(windows, Window{ID: id, desktop: d})
	}
	return windows
}

// Window waits for a visible window with this title.
func (d *Desktop) Window(title string) Window {
	d.lab.t.Helper()
	var windows []Window
	d.lab.Eventually("the window "+strconv.Quote(title), func() bool {
		windows = d.Windows(title)
		return len(windows) > 0
	})
	return windows[0]
}

// Xdotool moves the mouse or presses keys, as in Xdotool("mousemove", 10, 20, "click", 3).
func (d *Desktop) Xdotool(args ...any) string {
	d.lab.t.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	return d.lab.Must("xdotool", words...)
}

// Screenshot saves the screen as bin/lab/NAME.png in the repository, and returns that path.
func (d *Desktop) Screenshot(name string) string {
	d.lab.t.Helper()
	return Window{ID: "root", desktop: d}.Screenshot(name)
}

// Window is a window on the desktop.
type Window struct {
	// ID is the X window id, in decimal.
	ID string

	desktop *Desktop
}

// Bounds is the window's place on the screen, without its frame.
func (w Window) Bounds() image.Rectangle {
	l := w.desktop.lab
	l.t.Helper()
	// xdotool counts the frame's offset twice.
	_, info, _ := strings.Cut(l.Must("xwininfo", "-id", w.ID), "Absolute")
	var x, y, width, height, relative int
	_, err := fmt.Sscanf(strings.Join(strings.Fields(info), " "),
		"upper-left X: %d Absolute upper-left Y: %d Relative upper-left X: %d Relative upper-left Y: %d Width: %d Height: %d",
		&x, &y, &relative, &relative, &width, &height)
	l.Check(err)
	return image.Rect(x, y, x+width, y+height)
}

// Hover moves the pointer to a point in the window.
func (w Window) Hover(x, y int) {
	w.desktop.lab.t.Helper()
	at := w.Bounds().Min.Add(image.Pt(x, y))
	w.desktop.Xdotool("mousemove", at.X, at.Y)
}

// Click clicks at a point in the window.
func (w Window) Click(x, y int) {
	w.desktop.lab.t.Helper()
	w.Hover(x, y)
	w.desktop.Xdotool("click", 1)
}

// Activate raises the window and gives it the keyboard.
func (w Window) Activate() {
	w.desktop.lab.t.Helper()
	// Its --sync may return while the keyboard is between two windows.
	w.desktop.Xdotool("windowactivate", w.ID)
	w.desktop.lab.Eventually("the window to take the keyboard", w.Active)
}

// Active reports whether the window has the keyboard.
func (w Window) Active() bool {
	return strings.TrimSpace(w.desktop.lab.Exec("xdotool", "getactivewindow").Stdout) == w.ID
}

// Property returns what xprop prints for a property, such as _NET_WM_STATE.
func (w Window) Property(name string) string {
	w.desktop.lab.t.Helper()
	return w.desktop.lab.Must("xprop", "-id", w.ID, name)
}

// Image returns the window's pixels.
func (w Window) Image() image.Image {
	l := w.desktop.lab
	l.t.Helper()
	picture, err := png.Decode(strings.NewReader(l.Exec("import", "-silent", "-window", w.ID, "png24:-").Stdout))
	l.Check(err)
	return picture
}

// Screenshot saves the window as bin/lab/NAME.png in the repository, and returns that path.
func (w Window) Screenshot(name string) string {
	l := w.desktop.lab
	l.t.Helper()
	path := filepath.Join(os.Getenv(programsVariable), name+".png")
	l.Must("import", "-silent", "-window", w.ID, path)
	return path
}
