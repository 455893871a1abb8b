//go:build lab

// Package e2e tests Telltale with the real agents and real windows. `make e2e` runs it.
package e2e

import (
	"net"
	"os"
	"testing"

	"telltale/e2e/lab"
)

// forBothAgents runs body once for each agent, each time in a lab of its own.
func forBothAgents(t *testing.T, body func(*testing.T, *lab.Lab, *lab.Agent)) {
	lab.Parallel(t)
	for _, agent := range lab.Agents() {
		t.Run(string(agent), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) { body(t, l, l.Agent(agent)) })
		})
	}
}

func TestLabIsIsolated(t *testing.T) {
	if os.Getenv("HOME") != lab.Home {
		t.Setenv("OUTSIDE", "1")
	}
	lab.RunAlone(t, func(l *lab.Lab) {
		if os.Getenv("OUTSIDE") != "" {
			t.Error("the environment was inherited")
		}
		if os.Getppid() != 1 || os.Getuid() == 0 {
			t.Errorf("parent %d and user %d, want process 1 and an ordinary user", os.Getppid(), os.Getuid())
		}
		interfaces, err := net.Interfaces()
		l.Check(err)
		for _, i := range interfaces {
			if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
				t.Errorf("the network interface %s is up", i.Name)
			}
		}
	})
}

func TestLabAgentsFollowTheScript(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		agent.Script(lab.Shell("echo $((6 * 7))-from-the-shell | tee answer").NeedingApproval(), lab.Say("All done."))
		tui := agent.TUI()
		tui.Submit("Go ahead.")
		tui.Approve()
		tui.WaitFor("All done")
		if !l.Exists("answer") || !agent.Received("42-from-the-shell") {
			t.Error("the command did not run, or its output did not reach the model")
		}
	})
}
