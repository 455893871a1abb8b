package agents

import (
	"telltale/hooks/event"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// List is the agents that a program knows, in the order of their rows.
type List []Agent

// Find looks an agent up by its id.
func (l List) Find(id sessions.Agent) (Agent, bool) {
	for _, agent := range l {
		if agent.ID == id {
			return agent, true
		}
	}
	return Agent{}, false
}

// Profiles describes each agent for the board.
func (l List) Profiles() []sessions.Profile {
	var profiles []sessions.Profile
	for _, agent := range l {
		profiles = append(profiles, agent.Profile)
	}
	return profiles
}

// Formats lists the kinds of log that can be read.
func (l List) Formats() []transcript.Format {
	var formats []transcript.Format
	for _, agent := range l {
		if agent.Logs != nil {
			formats = append(formats, agent.Logs)
		}
	}
	return formats
}

// Keys lists the settings that belong to the agents.
func (l List) Keys() []home.Key {
	var keys []home.Key
	for _, agent := range l {
		if agent.Homes.More.Name != "" {
			keys = append(keys, agent.Homes.More)
		}
		keys = append(keys, agent.Settings...)
	}
	return keys
}

// ForHooks is each agent that has hooks, as a hook call sees it.
func (l List) ForHooks() []event.Agent {
	var all []event.Agent
	for _, agent := range l {
		if agent.Hooks != nil {
			all = append(all, agent.ForHooks())
		}
	}
	return all
}

// ForInstall is each agent that has hooks to install.
func (l List) ForInstall() []install.Agent {
	var all []install.Agent
	for _, agent := range l {
		if agent.Setup != nil {
			all = append(all, agent.ForInstall())
		}
	}
	return all
}
