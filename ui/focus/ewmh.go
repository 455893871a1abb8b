package focus

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/jezek/xgb/xproto"

	"telltale/ui/internal/x11"
)

const (
	// fromPager marks a request as the user's own, which focus-stealing prevention lets through.
	fromPager = 2

	raiseTimeout = 2 * time.Second
	raisePoll    = 5 * time.Millisecond
)

// ewmh is the windowLister of an X11 window manager.
type ewmh struct{ owners []int }

func (e ewmh) list(ctx context.Context) (listing, error) {
	return onDisplay(ctx, func(d display) (listing, error) {
		owned := map[int][]window{}
		for _, id := range slices.Backward(d.Numbers(d.Root, "_NET_CLIENT_LIST_STACKING")) {
			w := xproto.Window(id)
			pid := d.Numbers(w, "_NET_WM_PID")
			if len(pid) == 1 && slices.Contains(e.owners, int(pid[0])) && d.isMain(w) {
				title := cmp.Or(string(d.Property(w, "_NET_WM_NAME")), string(d.Property(w, "WM_NAME")))
				owned[int(pid[0])] = append(owned[int(pid[0])], window{id: strconv.Itoa(int(id)), title: title})
			}
		}
		for _, owner := range e.owners {
			if windows := owned[owner]; windows != nil {
				return listing{windows: windows}, nil
			}
		}
		return listing{}, nil
	})
}

func (ewmh) raise(ctx context.Context, w window) error {
	id, err := strconv.ParseUint(w.id, 10, 32)
	if err != nil {
		return err
	}
	_, err = onDisplay(ctx, func(d display) (struct{}, error) { return struct{}{}, d.activate(xproto.Window(id)) })
	return err
}

// display makes requests of the window manager.
type display struct{ x11.Display }

// onDisplay gives up on a server that hangs, which xgb cannot do.
func onDisplay[T any](ctx context.Context, work func(display) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	type answer struct {
		result T
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		d, err := x11.Open()
		if err != nil {
			done <- answer{err: errors.Join(errNoDisplay, err)}
			return
		}
		defer d.Conn.Close()
		result, err := work(display{d})
		done <- answer{result, err}
	}()
	select {
	case a := <-done:
		return a.result, a.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

// activate waits to see the window active, since a window manager is free to ignore the request.
func (d display) activate(w xproto.Window) error {
	if desktop := d.Numbers(w, "_NET_WM_DESKTOP"); len(desktop) == 1 && desktop[0] != x11.AllDesktops {
		d.request(d.Root, "_NET_CURRENT_DESKTOP", desktop[0])
	}
	d.request(w, "_NET_ACTIVE_WINDOW", fromPager)
	for end := time.Now().Add(raiseTimeout); time.Now().Before(end); time.Sleep(raisePoll) {
		if slices.Contains(d.Numbers(d.Root, "_NET_ACTIVE_WINDOW"), uint32(w)) {
			return nil
		}
	}
	return errNotRaised
}

func (d display) request(w xproto.Window, kind string, argument uint32) {
	message := xproto.ClientMessageEvent{
		Format: 32, Window: w, Type: d.Atom(kind),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{argument, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	xproto.SendEvent(d.Conn, false, d.Root, toManager, string(message.Bytes()))
}

// isMain leaves out dialogs, docks and the desktop.
func (d display) isMain(w xproto.Window) bool {
	return len(d.Property(w, "_NET_WM_WINDOW_TYPE")) == 0 || d.Lists(w, "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_NORMAL")
}
