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
	defaultExpiry = int32(-1)
)

// RequestPermission reports whether Telltale may show alerts. Linux does not ask.
func RequestPermission(context.Context) bool { return true }

// CurrentPermission says whether Telltale may show alerts.
func CurrentPermission(context.Context) Permission { return Allowed }

// desktop joins the session bus when it has an alert to show, so alerts return after the bus does.
type desktop struct {
	clicked func(sessions.ID)
	link    *link
}

func connect(clicked func(sessions.ID)) (notifier, func(), error) {
	d := &desktop{clicked: clicked}
	return d, d.disconnect, nil
}

func (d *desktop) connected() bool { return d.link != nil && d.link.bus.Connected() }

func (d *desktop) disconnect() {
	if d.connected() {
		d.link.bus.Close()
	}
}

func (d *desktop) show(ctx context.Context, a alert) error {
	if !d.connected() {
		link, err := dial(d.clicked)
		if err != nil {
			return fmt.Errorf("no session bus: %w", err)
		}
		d.link = link
	}
	return d.link.show(ctx, a)
}

func (d *desktop) withdraw(ctx context.Context, session sessions.ID) error {
	if !d.connected() {
		return nil
	}
	return d.link.withdraw(ctx, session)
}

// link is one connection to the desktop's notification service.
type link struct {
	bus *dbus.Conn

	mu sync.Mutex // guards shown
	// shown holds the numbers of our notifications. Once one has closed, its number may be given to another app's.
	shown map[uint32]sessions.ID
}

func dial(clicked func(sessions.ID)) (*link, error) {
	// A connection of its own: the tray mistakes our signals on the shared one for its host's.
	bus, err := dbus.ConnectSessionBus()
	if err != nil {
		return nil, err
	}
	for _, match := range [][]dbus.MatchOption{
		{dbus.WithMatchSender(service), dbus.WithMatchInterface(service)},
		{dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service)},
	} {
		if err := bus.AddMatchSignal(match...); err != nil {
			bus.Close()
			return nil, err
		}
	}
	l := &link{bus: bus, shown: map[uint32]sessions.ID{}}
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	go func() {
		for signal := range signals { // It is closed with the connection.
			l.handle(signal, clicked)
		}
	}()
	return l, nil
}

func (l *link) handle(signal *dbus.Signal, clicked func(sessions.ID)) {
	if len(signal.Body) < 2 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	number, _ := signal.Body[0].(uint32)
	switch signal.Name {
	case service + ".ActionInvoked":
		if session, ours := l.shown[number]; ours && signal.Body[1] == clickAction {
			go clicked(session)
		}
	case service + ".NotificationClosed":
		delete(l.shown, number)
	case "org.freedesktop.DBus.NameOwnerChanged":
		if oldOwner := signal.Body[1]; oldOwner != "" {
			clear(l.shown)
		}
	}
}

func (l *link) show(ctx context.Context, a alert) error {
	var capabilities []string
	if err := l.call(ctx, "GetCapabilities").Store(&capabilities); err != nil {
		return err
	}
	body, actions := fitTo(capabilities, a.body)
	hints := map[string]dbus.Variant{}
	var number uint32
	err := l.call(ctx, "Notify", "Telltale", uint32(0), "", a.title, body, actions, hints, defaultExpiry).Store(&number)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shown[number] = a.session
	return nil
}

// fitTo shapes a notification for what the service can do. Given an action, one that has none may open a dialog.
func fitTo(capabilities []string, text string) (body string, actions []string) {
	body = text
	if slices.Contains(capabilities, "body-markup") {
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	}
	if slices.Contains(capabilities, "actions") {
		actions = []string{clickAction, "Show"}
	}
	return body, actions
}

func (l *link) withdraw(ctx context.Context, session sessions.ID) error {
	number, ok := l.forget(session)
	if !ok {
		return nil
	}
	// An error only says that the notification has just expired or been dismissed.
	l.call(ctx, "CloseNotification", number)
	return ctx.Err()
}

func (l *link) forget(session sessions.ID) (uint32, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for number, owner := range l.shown {
		if owner == session {
			delete(l.shown, number)
			return number, true
		}
	}
	return 0, false
}

func (l *link) call(ctx context.Context, method string, args ...any) *dbus.Call {
	return l.bus.Object(service, servicePath).CallWithContext(ctx, service+"."+method, 0, args...)
}
