package focus

import (
	"context"
	"os"
	"time"

	"github.com/jezek/xgb/screensaver"
	"github.com/jezek/xgb/xproto"

	"telltale/detect/proc"
	"telltale/ui/internal/x11"
)

// frontWatcher asks the X server. It connects on first use.
type frontWatcher struct{ display x11.Display }

func (w *frontWatcher) front(context.Context) front {
	// Under Wayland, X sees only some of the windows and some of the typing.
	if os.Getenv("DISPLAY") == "" || os.Getenv("WAYLAND_DISPLAY") != "" || w.connect() != nil {
		return front{}
	}
	d := w.display
	rest, err := screensaver.QueryInfo(d.Conn, xproto.Drawable(d.Root)).Reply()
	if err != nil || rest == nil {
		w.close()
		return front{}
	}
	idle := time.Duration(rest.MsSinceUserInput) * time.Millisecond
	f := front{known: true, away: idle > awayAfter || rest.State == screensaver.StateOn}
	if active := d.Numbers(d.Root, "_NET_ACTIVE_WINDOW"); len(active) > 0 {
		if pid := d.Numbers(xproto.Window(active[0]), "_NET_WM_PID"); len(pid) == 1 {
			f.pid = int(pid[0])
		}
	}
	return f
}

func (w *frontWatcher) connect() error {
	if w.display.Conn != nil {
		return nil
	}
	display, err := x11.Open()
	if err != nil {
		return err
	}
	if err := screensaver.Init(display.Conn); err != nil {
		display.Conn.Close()
		return err
	}
	w.display = display
	return nil
}

// frontTTY is empty: no terminal on X11 says which of its tabs is in front.
func (*frontWatcher) frontTTY(context.Context, proc.Host) string { return "" }

func (w *frontWatcher) close() {
	if w.display.Conn != nil {
		w.display.Conn.Close()
		w.display = x11.Display{}
	}
}
