package doctor

import (
	"telltale/monitor/api"
	"telltale/monitor/remote"
)

// checkMachines reports how each link stands. It connects to nothing.
func (e *examination) checkMachines() {
	concealed := ConcealedMachines(e.Health.Machines)
	for i, status := range e.Health.Machines {
		e.addPrivate(machineFinding(status), machineFinding(concealed[i]))
	}
}

func machineFinding(status api.MachineStatus) Finding {
	finding := Finding{Level: Note, Topic: "Machine", Text: status.Name + ": " + status.Summary(), Cure: status.Cure}
	switch {
	case status.State == api.Connected && status.Cause == "":
		finding.Level = OK
	case status.State != api.Connected && status.Cause != "":
		finding.Level = Fault
	}
	return finding
}

// ConcealedMachines gives the machines their aliases, and hides the causes and cures, which name hosts and users.
func ConcealedMachines(statuses []api.MachineStatus) []api.MachineStatus {
	var concealed []api.MachineStatus
	for i, status := range statuses {
		status.Name, status.Version, status.Cure = remote.Alias(i), "", ""
		if status.Cause != "" {
			status.Cause = "the cause is hidden in private mode"
		}
		concealed = append(concealed, status)
	}
	return concealed
}
