package focus

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	// fromPager marks a request as the user's own, which focus-stealing prevention lets through.
	fromPager   = 2
	allDesktops = 0xFFFFFFFF
	// maxProperty is in units of four bytes.
	maxProperty = 1 << 16

	raisePatience = 2 * time.Second
	raisePoll     = 5 * time.Millisecond
)

// ewmh is the desk of an X11 window manager.
type ewmh struct{ owners []int }

func (e ewmh) list(ctx context.Context) (listing, error) {
	return onDisplay(ctx, func(d display) (listing, error) {
		owned := map[int][]window{}
		for _, id := range slices.Backward(d.numbers(d.root, "_NET_CLIENT_LIST_STACKING")) {
			w := xproto.Window(id)
			pid := d.numbers(w, "_NET_WM_PID")
			if len(pid) == 1 && slices.Contains(e.owners, int(pid[0])) && d.isMain(w) {
				title := cmp.Or(string(d.property(w, "_NET_WM_NAME")), string(d.property(w, "WM_NAME")))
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

// display is a connection to the X server.
type display struct {
	conn  *xgb.Conn
	root  xproto.Window
	atoms map[string]xproto.Atom
}

// onDisplay gives up on a server that hangs, which xgb cannot do.
func onDisplay[T any](ctx context.Context, work func(display) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	type answer struct {
		result T
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		xgb.Logger.SetOutput(io.Discard) // It remarks on every display that needs no cookie.
		conn, err := xgb.NewConn()
		if err != nil {
			done <- answer{err: errors.Join(errNoDisplay, err)}
			return
		}
		defer conn.Close()
		result, err := work(display{conn, xproto.Setup(conn).DefaultScreen(conn).Root, map[string]xproto.Atom{}})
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
	if desktop := d.numbers(w, "_NET_WM_DESKTOP"); len(desktop) == 1 && desktop[0] != allDesktops {
		d.request(d.root, "_NET_CURRENT_DESKTOP", desktop[0])
	}
	d.request(w, "_NET_ACTIVE_WINDOW", fromPager)
	for end := time.Now().Add(raisePatience); time.Now().Before(end); time.Sleep(raisePoll) {
		if slices.Contains(d.numbers(d.root, "_NET_ACTIVE_WINDOW"), uint32(w)) {
			return nil
		}
	}
	return errNotRaised
}

func (d display) request(w xproto.Window, kind string, argument uint32) {
	message := xproto.ClientMessageEvent{
		Format: 32, Window: w, Type: d.atom(kind),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{argument, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	xproto.SendEvent(d.conn, false, d.root, toManager, string(message.Bytes()))
}

// isMain leaves out dialogs, docks and the desktop.
func (d display) isMain(w xproto.Window) bool {
	types := d.numbers(w, "_NET_WM_WINDOW_TYPE")
	return len(types) == 0 || slices.Contains(types, uint32(d.atom("_NET_WM_WINDOW_TYPE_NORMAL")))
}

func (d display) numbers(w xproto.Window, name string) []uint32 {
	var numbers []uint32
	for value := d.property(w, name); len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers
}

// property is empty for a window that has closed.
func (d display) property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(d.conn, false, w, d.atom(name), xproto.GetPropertyTypeAny, 0, maxProperty).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

func (d display) atom(name string) xproto.Atom {
	if _, known := d.atoms[name]; !known {
		if reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply(); err == nil && reply != nil {
			d.atoms[name] = reply.Atom
		}
	}
	return d.atoms[name]
}
