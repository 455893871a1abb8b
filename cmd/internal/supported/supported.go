// Package supported lists the agents. No other package of the product imports one.
package supported

import (
	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
)

// Agents lists the agents, in the order of their rows.
func Agents() agents.List {
	return agents.List{
		claude.Agent(),
		codex.Agent(),
	}
}
