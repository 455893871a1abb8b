package alert

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"telltale/sessions"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	// clickAction is the action that a click on the body of a notification invokes.
	clickAction   = "default"
	daemonsExpiry = int32(-1)
)

// RequestPermission reports whether Telltale may show alerts. Linux does not ask.
func RequestPermission(context.Context) bool { return true }

// daemon is the desktop's notification service.
type daemon struct {
	object dbus.BusObject

	mu    sync.Mutex // guards shown
	shown map[uint32]sessions.ID
}

func connect(clicked func(sessions.ID)) (notifier, func(), error) {
	// A connection of its own: the tray mistakes our signals on the shared one for its host's.
	bus, err := dbus.ConnectSessionBus()
	if err != nil {
		return nil, nil, fmt.Errorf("no session bus: %w", err)
	}
	hangUp := func() { bus.Close() }
	if err := bus.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(service)); err != nil {
		hangUp()
		return nil, nil, err
	}
	d := &daemon{object: bus.Object(service, servicePath), shown: map[uint32]sessions.ID{}}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	go d.listen(signals, clicked)
	return d, hangUp, nil
}

// listen returns when the connection closes.
func (d *daemon) listen(signals <-chan *dbus.Signal, clicked func(sessions.ID)) {
	for signal := range signals {
		var (
			number uint32
			action string
		)
		if signal.Name != service+".ActionInvoked" || dbus.Store(signal.Body, &number, &action) != nil {
			continue
		}
		d.mu.Lock()
		session, ours := d.shown[number]
		d.mu.Unlock()
		if ours && action == clickAction {
			go clicked(session)
		}
	}
}

func (d *daemon) show(ctx context.Context, a alert) error {
	var capabilities []string
	if err := d.call(ctx, "GetCapabilities").Store(&capabilities); err != nil {
		return err
	}
	if slices.Contains(capabilities, "body-markup") {
		a.body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(a.body)
	}
	var number uint32
	err := d.call(ctx, "Notify", "Telltale", uint32(0), "", a.title, a.body,
		[]string{clickAction, "Show"}, map[string]dbus.Variant{}, daemonsExpiry).Store(&number)
	if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shown[number] = a.session
	return nil
}

func (d *daemon) withdraw(ctx context.Context, session sessions.ID) error {
	number, ok := d.forget(session)
	if !ok {
		return nil
	}
	// An error only says that the notification has already expired or been dismissed.
	d.call(ctx, "CloseNotification", number)
	return ctx.Err()
}

func (d *daemon) forget(session sessions.ID) (uint32, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for number, owner := range d.shown {
		if owner == session {
			delete(d.shown, number)
			return number, true
		}
	}
	return 0, false
}

func (d *daemon) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return d.object.CallWithContext(ctx, service+"."+method, 0, args...)
}
