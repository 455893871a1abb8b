// Package supported lists the agents. No other package of the product imports one.
package supported

import (
	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/agents/copilot"
	"telltale/agents/opencode"
	"telltale/agents/other"
	"telltale/agents/pi"
)

// Agents lists the agents, in the order of their rows.
func Agents() agents.List {
	known := agents.List{
		claude.Agent(),
		codex.Agent(),
		copilot.Agent(),
		opencode.Agent(),
		pi.Agent(),
	}
	return append(known, other.Agent(known))
}
