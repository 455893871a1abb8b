package agenttest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"telltale/agents"
	"telltale/agents/agenttest"
	"telltale/detect"
	"telltale/detect/proc"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
)

// toyFinder is all of an agent that writes "PID STATE PROMPT" to one file.
type toyFinder struct{}

func (toyFinder) Scan(look detect.Look) detect.Findings {
	path := filepath.Join(look.Homes[0], "state")
	findings := detect.Findings{Watches: watch.Set{look.Homes[0]: {Changed: func(watch.Change) {}}}}
	text, _ := fsutil.Read(path, 1024)
	var pid int
	var state string
	_, _ = fmt.Sscan(string(text), &pid, &state)
	process, err := proc.Lookup(pid)
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil {
		return findings
	}
	log := sessions.Log{Turn: sessions.Turn{Began: info.ModTime()}, Approval: state == "asking"}
	if state == "done" {
		log.Turn.Ended, log.Turn.Ending = info.ModTime(), sessions.Answered
	}
	place := sessions.Place{ID: "toy:1", Surface: "toy", PID: pid, Ticks: process.Ticks}
	findings.Sessions = []detect.Live{{Place: place, Log: log}}
	findings.Processes = []proc.Process{process}
	return findings
}

func TestAnAgentWithNothingButAFinder(t *testing.T) {
	toy := agents.Agent{
		Profile:   sessions.Profile{ID: "toy", Title: "Toy", Surfaces: []sessions.SurfaceProfile{{ID: "toy", Title: "Toy"}}},
		Homes:     home.AgentHomes{Usual: "~/.toy"},
		NewFinder: func(detect.Env) detect.Finder { return toyFinder{} },
	}
	agenttest.Run(t, agenttest.Suite{Agent: toy, Recordings: []agenttest.Recording{{
		Name: "a turn with an approval",
		Play: func(s *agenttest.Stage) {
			process := s.Start("toy")
			for _, state := range []string{"working", "asking", "working", "done"} {
				s.Write(filepath.Join(s.Home, "state"), fmt.Sprintln(process.PID, state, "plan the layoffs"))
			}
		},
		States:  []sessions.State{sessions.Working, sessions.Asking, sessions.Working, sessions.Done},
		Private: []string{"layoffs"},
	}}})
}
