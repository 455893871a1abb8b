package settings

import (
	"strings"

	"mvdan.cc/sh/v3/shell"

	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/monitor/remote"
)

// The places of this page's drafts and outcomes.
const (
	machineName    = "machine name"
	machineCommand = "machine command"
	machineList    = "machines"
)

func (w *Window) machinesPage() []section {
	listed := section{
		note: "Sessions on these machines appear beside this one's. " +
			"Telltale reaches them through your own ssh or command, keeps no password and opens no port.",
		rows: append(w.failureRows(machineList), w.machineRows()...),
	}
	if w.options.Demo || w.private() {
		return []section{listed}
	}
	return []section{listed, {heading: "Add a machine", rows: w.addMachineRows()}}
}

func (w *Window) machineRows() []row {
	statuses := w.facts.health.Machines
	switch {
	case len(statuses) == 0:
		return []row{placeholder("No machines yet")}
	case w.private():
		return []row{placeholder(hiddenText)}
	}
	var rows []row
	for _, status := range statuses {
		rows = append(rows, w.machineRow(status))
	}
	return rows
}

// stoppedMachineRows are for the first page, where the panel's footer sends the user.
func (w *Window) stoppedMachineRows() []row {
	var rows []row
	for _, status := range w.facts.health.Machines {
		if status.State == api.Stopped {
			rows = append(rows, w.faultRow("The link to a machine has stopped. See Machines.", status.Name+": "+status.Cause))
		}
	}
	return rows
}

func (w *Window) machineRow(status api.MachineStatus) row {
	summary := soft(textutil.Sentence(textutil.Flat(status.Summary())))
	if status.Cause != "" {
		summary = amber(summary.text)
	}
	machine := row{title: status.Name, lines: []line{summary, soft(textutil.Flat(status.Cure))}}
	if status.State != api.Connected {
		connect := button{label: "Connect"}
		if status.State != api.Connecting {
			connect.do = func() { w.connectMachine(status.Name) }
		}
		machine.controls = append(machine.controls, connect)
	}
	remove := func() { w.openDialog(func() screen { return w.removeMachineScreen(status.Name) }) }
	machine.controls = append(machine.controls, button{label: "Remove…", do: remove})
	return machine
}

func (w *Window) addMachineRows() []row {
	input := func(place, example string) field {
		changed := func(text string) { w.drafts[place] = text }
		return field{text: w.drafts[place], example: example, width: 200, changed: changed, submit: w.offerMachine}
	}
	add := button{label: "Add…", primary: true, do: w.offerMachine}
	if w.outcomes[machineName] == addingMachine() {
		add.do = nil
	}
	return []row{
		{title: "Name", lines: []line{soft("What you give to ssh.")}, controls: []control{input(machineName, "devbox")}},
		{
			title:    "Command",
			lines:    []line{soft("Only if ssh does not reach it, as for a container.")},
			controls: []control{input(machineCommand, "docker exec -i box")},
		},
		w.actionRow(machineName, "Copy Telltale there, and connect", "Adding a machine again upgrades its copy.", add),
	}
}

func addingMachine() outcome { return outcome{headline: "Adding…"} }

// offerMachine says what adding the machine that has been typed would do.
func (w *Window) offerMachine() {
	if w.outcomes[machineName] == addingMachine() {
		return
	}
	machine := remote.Machine{Name: strings.TrimSpace(w.drafts[machineName])}
	command, err := shell.Fields(w.drafts[machineCommand], nil)
	if err == nil {
		machine.Command = command
		err = machine.Validate()
	}
	w.outcomes[machineName] = failure("Not added.", err)
	if err != nil {
		w.refresh()
		return
	}
	add := func() {
		w.closeDialog()
		w.addMachine(machine)
	}
	w.openDialog(func() screen {
		return screen{
			title: "Add this machine?", lead: w.unlessPrivate(soft(machine.Intent())).text, cancel: w.closeDialog,
			answers: []button{{label: "Cancel", do: w.closeDialog}, {label: "Add", primary: true, do: add}},
		}
	})
}

func (w *Window) addMachine(machine remote.Machine) {
	setup := remote.Setup{Home: w.options.Home, Program: w.options.Program, Version: w.options.Version, Say: func(string) {}}
	w.outcomes[machineName] = addingMachine()
	w.refresh()
	later := w.later()
	w.actFar(machineName, "Not added.", func() error {
		if _, err := setup.Add(w.ctx, remote.Completed(setup.Home, machine)); err != nil {
			return err
		}
		later(func() {
			delete(w.drafts, machineName)
			delete(w.drafts, machineCommand)
		})
		w.connectMachine(machine.Name)
		return nil
	})
}

// connectMachine may be called on any goroutine. The machine's row shows what comes of it.
func (w *Window) connectMachine(name string) {
	go func() { _, _ = w.options.Monitor.Relay(w.ctx, api.Request{Kind: api.Connect, Machine: name}) }()
}

func (w *Window) removeMachineScreen(name string) screen {
	remove := func(uninstall bool) func() {
		return func() {
			w.closeDialog()
			w.actFar(machineList, "Could not finish removing the machine.", func() error { return w.removeMachine(name, uninstall) })
		}
	}
	return screen{
		title: "Remove this machine?",
		lead: "Its sessions leave the panel, and go on running. " +
			"Telltale can also uninstall itself there: its program, hooks and settings.",
		cancel: w.closeDialog,
		answers: []button{
			{label: "Cancel", do: w.closeDialog},
			{label: "Remove and uninstall", danger: true, do: remove(true)},
			{label: "Remove", primary: true, do: remove(false)},
		},
	}
}

func (w *Window) removeMachine(name string, uninstall bool) error {
	machine, err := remote.Find(w.options.Home, name)
	if err != nil {
		return err
	}
	if err := remote.Forget(w.options.Home, name); err != nil || !uninstall {
		return err
	}
	return machine.Uninstall(w.ctx)
}

// actFar is act for work that waits on another machine, which must hold up neither other writes nor quitting.
func (w *Window) actFar(place, headline string, work func() error) {
	later := w.later()
	go func() {
		result := failure(headline, work())
		later(func() {
			w.outcomes[place] = result
			w.loadHealth()
		})
	}()
}
