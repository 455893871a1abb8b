// Package other is the row of every program that writes a session file and has no row of its own.
package other

import (
	"telltale/agents"
	"telltale/detect"
	"telltale/detect/sessionfile"
	"telltale/sessions"
)

const (
	// ID stands for all such programs in session ids.
	ID sessions.Agent = "other"
	// Surface is their row.
	Surface sessions.Surface = "other"
)

// Agent describes the programs that are none of the known agents.
func Agent(known agents.List) agents.Agent {
	takes := func(program string) bool {
		agent, _ := known.Find(sessions.Agent(program))
		return !agent.WritesSessionFiles
	}
	return agents.Agent{
		Profile: sessionfile.Profile(sessions.Profile{
			ID:    ID,
			Title: "Other",
			Surfaces: []sessions.SurfaceProfile{{
				ID: Surface, Title: "Other", Where: "Another program", WhileInUse: true,
				Blind: "Anything that the program does not write in its session file. There are no verdicts.",
			}},
		}),
		NewFinder: func(env detect.Env) detect.Finder {
			return sessionfile.NewFinder(env, sessionfile.Selection{Agent: ID, Surface: Surface, Takes: takes})
		},
	}
}
