package alert

import (
	"testing"

	"github.com/godbus/dbus/v5"

	"telltale/sessions"
)

func TestOnlyWhatTheServiceOffersIsUsed(t *testing.T) {
	if body, actions := fitTo([]string{"body"}, "a <b>"); body != "a <b>" || len(actions) > 0 {
		t.Errorf("a plain service is sent %q and %q", body, actions)
	}
	if body, actions := fitTo([]string{"actions", "body-markup"}, "a <b>"); body != "a &lt;b&gt;" || len(actions) != 2 {
		t.Errorf("a full service is sent %q and %q", body, actions)
	}
}

func TestANumberThatHasEndedIsNeverClosed(t *testing.T) {
	const closed, newOwner = service + ".NotificationClosed", "org.freedesktop.DBus.NameOwnerChanged"
	for name, test := range map[string]struct {
		signal dbus.Signal
		kept   bool
	}{
		"it closed":           {dbus.Signal{Name: closed, Body: []any{uint32(7), uint32(1)}}, false},
		"another closed":      {dbus.Signal{Name: closed, Body: []any{uint32(8), uint32(1)}}, true},
		"the service left":    {dbus.Signal{Name: newOwner, Body: []any{service, ":1.4", ""}}, false},
		"the service started": {dbus.Signal{Name: newOwner, Body: []any{service, "", ":1.4"}}, true},
		"an empty signal":     {dbus.Signal{Name: closed}, true},
	} {
		l := &link{shown: map[uint32]sessions.ID{7: "claude:1"}}
		l.handle(&test.signal, nil)
		if _, kept := l.forget("claude:1"); kept != test.kept {
			t.Errorf("%s: kept is %t", name, kept)
		}
	}
}
