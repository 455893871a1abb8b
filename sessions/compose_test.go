package sessions

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func composeTwoMachines(private, outOfReach bool) Snapshot {
	here := Listing{Sessions: []Session{
		{ID: "a:1", Surface: "always", State: Working, Extras: Extras{FolderName: "shop"}},
		{ID: "b:1", Surface: "extra", State: Failed},
	}}
	there := Listing{Sessions: []Session{{
		ID: "devbox/a:1", Surface: "always", State: Asking, Machine: "devbox", OutOfReach: outOfReach,
		Extras: Extras{FolderName: "shop", MachineAlias: "@1"},
	}}}
	surfaces := SurfacesOf([]Profile{
		{Surfaces: []SurfaceProfile{{ID: "extra", WhileInUse: true}, {ID: "unused", WhileInUse: true}}},
		{Surfaces: []SurfaceProfile{{ID: "always"}}},
	})
	return Compose(Display{Surfaces: surfaces, Private: private}, here, there)
}

func TestStatusHasOtherRowsAndMachinesOnlyWhenAsked(t *testing.T) {
	board := composeTwoMachines(false, false)
	plain := board.Status()
	if len(plain.Rows) != 1 || plain.Rows[0] != (Row{Surface: "always", State: Working, Sessions: 1}) || len(plain.Sessions) != 1 {
		t.Errorf("the plain document is %+v", plain)
	}
	all := board.StatusOfAll()
	if len(all.Rows) != 2 || all.Rows[0].State != Asking || all.Rows[1] != (Row{Surface: "extra", State: Failed, Sessions: 1}) {
		t.Errorf("the rows of the whole document are %+v", all.Rows)
	}
	if here, there := all.Sessions[0], all.Sessions[1]; here.Name != "shop" || there.Name != "shop" || there.Machine != "devbox" {
		t.Errorf("each machine should have its own names: %+v", all.Sessions)
	}
}

func TestOutOfReachNeedsNobody(t *testing.T) {
	board := composeTwoMachines(false, true)
	lost, _ := board.Session("devbox/a:1")
	if lost.Waits() || lost.Lamp().NeedsUser() || board.Rows[0].State != Working {
		t.Errorf("a lost session still counts: %+v", board)
	}
	if got := lost.Line().Text; got != "Out of reach; was asking" {
		t.Errorf("its line is %q", got)
	}
	if row := (Row{}).summing([]Session{lost}); row.State != Idle || row.Lamp != OutOfReachLamp {
		t.Errorf("alone, its row is %+v", row)
	}
}

func TestPrivateModeNamesNoMachine(t *testing.T) {
	board := composeTwoMachines(true, false)
	text, err := json.Marshal(board)
	if err != nil || strings.Contains(string(text), "devbox") || !strings.Contains(string(text), `"@1/a:1"`) {
		t.Errorf("got %s, %v", text, err)
	}
	if got := len(board.Status().Sessions); got != 1 {
		t.Errorf("the plain document has %d sessions", got)
	}
}

func TestIDsOfOtherMachines(t *testing.T) {
	local := ID("a:x/y:z")
	far := local.On("me@devbox")
	if local.Machine() != "" || far.Machine() != "me@devbox" || far.Local() != local || far.Agent() != "a" || far.Native() != "x/y:z" {
		t.Errorf("%q does not come apart as it was put together", far)
	}
}

func TestLimitsOfOtherMachines(t *testing.T) {
	reset := time.Unix(1e9, 0)
	using := func(machine string, percent float64, reset time.Time) Session {
		limits := []Limit{{UsedPercent: percent, WindowMinutes: 300, ResetsAt: reset}}
		return Session{Machine: machine, Extras: Extras{AgentTitle: "A", CurrentLimits: limits}}
	}
	got := limitsOfAll([]Session{using("", 80, reset), using("same", 85, reset), using("other", 90, reset.Add(time.Hour))})
	if len(got) != 2 || got[0].Title != "A, 5 hours" || got[0].UsedPercent != 85 || got[1].Title != "A, 5 hours on other" {
		t.Errorf("got %+v", got)
	}
}
