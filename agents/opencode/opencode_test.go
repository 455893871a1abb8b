package opencode_test

import (
	"testing"

	"telltale/agents/agenttest"
	"telltale/agents/opencode"
)

func TestAgent(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	for version, shellTool := range map[string]string{"1": "bash", "2": "shell"} {
		t.Run("version "+version, func(t *testing.T) {
			agenttest.Run(t, agenttest.Suite{
				Agent:         opencode.Agent(),
				Recordings:    agenttest.SessionFileRecordings("opencode"),
				BeforeCommand: agenttest.PluginBeforeCommand(shellTool),
			})
		})
	}
}
