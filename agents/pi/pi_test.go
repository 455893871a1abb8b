package pi_test

import (
	"testing"

	"telltale/agents/agenttest"
	"telltale/agents/pi"
)

func TestAgent(t *testing.T) {
	agenttest.Run(t, agenttest.Suite{
		Agent:         pi.Agent(),
		Recordings:    agenttest.SessionFileRecordings("pi"),
		BeforeCommand: agenttest.PluginBeforeCommand("bash"),
	})
}
