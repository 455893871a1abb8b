package settings

import (
	"testing"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/monitor/remote"
)

func TestMachinesPageSaysWhatItWillDoAndWhyItFailed(t *testing.T) {
	r := openRig(t, "Machines")
	r.expect("No machines yet")
	r.tabTo("Name/field")
	r.typeOver("-oops")
	r.press("Add…")
	r.expect("Not added.", "cannot name a machine")

	r.tabTo("Name/field")
	r.typeOver("box")
	r.tabTo("Command/field")
	r.typeOver("'no such' exec -i box")
	r.press("Add…")
	r.expect("will reach box through your command", "installs no hooks")
	r.press("/Add")
	r.untilShown(`"no such": executable file not found`)
}

func TestMachinesPageListsRemovesAndHides(t *testing.T) {
	r := openRig(t, "Machines")
	must(t, home.WriteFile(r.home.Path(home.MachinesFile), []byte(`{"version": 1, "data": {"machines": [{"name": "devbox"}]}}`)))
	stopped := api.MachineStatus{Name: "devbox", State: api.Stopped, Cause: "its host key has changed", Cure: "Find out why."}
	r.monitor.health.Store(&api.Health{Running: true, Machines: []api.MachineStatus{stopped}})
	r.sendView()
	r.untilShown("its host key has changed")
	r.expect("Find out why.", "Connect")
	r.goTo("General")
	r.expect("The link to a machine has stopped", "devbox")
	r.goTo("Machines")

	r.store(key("private"), "true")
	r.expectNo("devbox", "host key")
	r.store(key("private"), "false")
	r.untilShown("devbox")

	r.press("devbox/Remove…")
	r.expect("Remove and uninstall")
	r.form.pressDefault()
	r.until("the list to empty", func() bool {
		machines, err := remote.List(r.home)
		return err == nil && len(machines) == 0
	})
}
