package lab

import (
	"os"
	"regexp"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Editor turns the test's own process into a stand-in for VS Code, with one window for each title.
// As in the real editor, all the windows have one pid, and whatever the test starts is its child.
func (d *Desktop) Editor(titles ...string) []Window {
	l := d.lab
	l.t.Helper()
	l.Check(os.WriteFile("/proc/self/comm", []byte("code"), 0))
	conn, err := xgb.NewConnDisplay(l.Must("printenv", "DISPLAY"))
	l.Check(err)
	const pidProperty = "_NET_WM_PID"
	atom, err := xproto.InternAtom(conn, false, uint16(len(pidProperty)), pidProperty).Reply()
	l.Check(err)
	pid := make([]byte, 4)
	xgb.Put32(pid, uint32(os.Getpid()))

	var windows []Window
	for _, title := range titles {
		w, err := xproto.NewWindowId(conn)
		l.Check(err)
		root := xproto.Setup(conn).DefaultScreen(conn).Root
		xproto.CreateWindow(conn, 0, w, root, 0, 0, 400, 300, 0, xproto.WindowClassInputOutput, 0, 0, nil)
		xproto.ChangeProperty(conn, xproto.PropModeReplace, w, atom.Atom, xproto.AtomCardinal, 32, 1, pid)
		xproto.ChangeProperty(conn, xproto.PropModeReplace, w, xproto.AtomWmName, xproto.AtomString, 8,
			uint32(len(title)), []byte(title))
		l.Check(xproto.MapWindowChecked(conn, w).Check())
		windows = append(windows, d.Window(regexp.QuoteMeta(title)))
	}
	return windows
}
