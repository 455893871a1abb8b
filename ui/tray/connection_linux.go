package tray

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"
)

// retryInterval is how often a missing session bus is looked for.
const retryInterval = 2 * time.Second

// watchConnection calls lost when the session bus goes and regained when it is back, until ctx ends.
func watchConnection(ctx context.Context, lost, regained func()) {
	bus := sharedBus()
	for {
		if bus != nil {
			select {
			case <-bus.Context().Done():
				lost()
			case <-ctx.Done():
				return
			}
		}
		select {
		case <-time.After(retryInterval):
		case <-ctx.Done():
			return
		}
		bus = sharedBus()
		if bus != nil {
			regained()
		}
	}
}

// sharedBus is the connection that systray uses, or nil.
func sharedBus() *dbus.Conn {
	// Where there is no bus, asking for the shared connection would try to launch one each time.
	probe, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil
	}
	probe.Close()
	bus, err := dbus.SessionBus()
	if err != nil {
		return nil
	}
	return bus
}
