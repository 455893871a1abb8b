package focus

import (
	"testing"
	"time"

	"telltale/detect/proc"
	"telltale/monitor/api"
)

func TestTheCommandToAttachIsMadeHere(t *testing.T) {
	docker := []string{"docker", "exec", "-i", "box"}
	for want, f := range map[string]farSession{
		"ssh -t devbox tmux -S /tmp/s attach -t %5": {machine: "devbox", spot: api.Spot{Multiplexer: "tmux", Pane: "%5", Socket: "/tmp/s"}},
		"ssh -t devbox tmux attach":                 {machine: "devbox", spot: api.Spot{Multiplexer: "tmux", Pane: "%5;x", Socket: "/$(x)/s"}},
		"docker exec -it box zellij attach":         {command: docker, spot: api.Spot{Multiplexer: "zellij"}},
		"":                                          {machine: "devbox", spot: api.Spot{Multiplexer: "reboot"}},
	} {
		if got := f.attachCommand(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARemoteWindowIsMatchedByMachineAndFolder(t *testing.T) {
	windows := []window{
		{id: "local", title: "a.go — shop"},
		{id: "ssh", title: "a.go — shop [SSH: devbox] — Work"},
		{id: "other ssh", title: "a.go — shop [SSH: devbox2]"},
		{id: "attached", title: "a.go — shop [Container node:20 (box)]"},
		{id: "dev container", title: "a.go — shop [Dev Container: Go @ desktop-linux]"},
	}
	spot := api.Spot{Folder: "/home/me/shop/api"}
	for want, f := range map[string]farSession{
		"ssh":           {spot: spot, machine: "me@devbox"},
		"attached":      {spot: spot, machine: "sandbox", command: []string{"docker", "exec", "-i", "box"}},
		"dev container": {spot: spot, machine: "work", command: []string{"docker", "exec", "-i", "eager_ride"}},
		"":              {spot: spot, machine: "third"},
	} {
		if got, err := f.editorWindow(windows); got.id != want {
			t.Errorf("got %q and %v, want %q", got.id, err, want)
		}
	}
}

func TestAgeChoosesOnlyAClearWinner(t *testing.T) {
	now := time.Now()
	aged := func(seconds ...int) (clients []client) {
		for _, age := range seconds {
			clients = append(clients, client{process: proc.Process{PID: age, Started: now.Add(-time.Duration(age) * time.Second)}})
		}
		return clients
	}
	if got, ok := byAge(aged(500, 61, 20), time.Minute, now); !ok || got.process.PID != 61 {
		t.Errorf("got %+v, %v", got, ok)
	}
	for _, unclear := range [][]client{aged(61, 63), aged(90, 500)} {
		if got, ok := byAge(unclear, time.Minute, now); ok {
			t.Errorf("it guessed %+v", got)
		}
	}
}
