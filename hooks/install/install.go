// Package install puts Telltale's hooks into the agents' files, takes them out again, and says whether they will run.
package install

import (
	"path/filepath"
	"slices"

	"telltale/hooks/event"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
)

// Installer manages the hooks that belong to one Telltale home.
type Installer struct {
	Home home.Dir
	// Program is the command-line program, which is copied into the home for the hooks to run.
	Program string
	Agents  []event.Agent
}

// Target is a file that can hold hooks.
type Target struct {
	Agent sessions.Agent `json:"agent"`
	File  string         `json:"file"`
	// Local is set for one project's file, which only Claude Code has.
	Local bool `json:"local,omitempty"`
}

// UserTargets lists the file in each of an agent's homes. The first is the one that the environment selects.
func (i Installer) UserTargets(agent sessions.Agent) []Target {
	settings, _ := i.Home.Settings() // What is damaged has its default.
	return i.userTargets(settings, agent)
}

func (i Installer) homesOf(agent sessions.Agent) home.AgentHomes {
	return i.Agents[slices.IndexFunc(i.Agents, func(a event.Agent) bool { return a.ID == agent })].Homes
}

func (i Installer) userTargets(settings home.Settings, agent sessions.Agent) []Target {
	dirs, name := i.homesOf(agent).Dirs(settings), "settings.json"
	if agent == sessions.Codex {
		name = "hooks.json"
	}
	var targets []Target
	for _, dir := range dirs {
		targets = append(targets, Target{Agent: agent, File: filepath.Join(dir, name)})
	}
	return targets
}

// LocalTarget is Claude Code's personal file for the project that holds a folder.
func LocalTarget(folder string) Target {
	// A repository of dotfiles in the user's home is not a project.
	user, _ := filepath.EvalSymlinks(home.Expand("~"))
	if repo, ok := git.Find(folder); ok && repo.WorkTree != user {
		folder = repo.WorkTree
	}
	return Target{Agent: sessions.Claude, File: filepath.Join(folder, ".claude", "settings.local.json"), Local: true}
}

// targets lists every file that may hold an agent's hooks: those of its homes, then any other on record.
func (i Installer) targets(agent sessions.Agent, installs records) []Target {
	targets := i.UserTargets(agent)
	for _, r := range installs {
		if r.Agent == agent && r.Installed && !slices.Contains(targets, r.Target) {
			targets = append(targets, r.Target)
		}
	}
	return targets
}

func (t Target) folder() string { return filepath.Dir(t.File) }

// String names the file for a person.
func (t Target) String() string { return home.Abbreviate(t.File) }

// Installed lists the files in which an agent's hooks are on record.
func (i Installer) Installed(agent sessions.Agent) ([]Target, error) {
	installs, err := i.records().Load()
	return slices.DeleteFunc(i.targets(agent, installs), func(t Target) bool { return !installs.of(t).Installed }), err
}
