// Package install puts Telltale's hooks into the agents' files, takes them out again, and says whether they will run.
package install

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
)

// Installer manages the hooks that belong to one Telltale home.
type Installer struct {
	Home home.Dir
	// Program is the command-line program, which is copied into the home for the hooks to run.
	Program string
	Agents  []Agent
}

// Target is a file that can hold hooks.
type Target struct {
	Agent sessions.Agent `json:"agent"`
	File  string         `json:"file"`
	// Local is set for one project's file.
	Local bool `json:"local,omitempty"`
}

// String names the file for a person.
func (t Target) String() string { return home.Display(t.File) }

func (t Target) folder() string { return filepath.Dir(t.File) }

// Agent looks an agent up by its id. It reports false for one that has no hooks to install.
func (i Installer) Agent(id sessions.Agent) (Agent, bool) {
	at := slices.IndexFunc(i.Agents, func(a Agent) bool { return a.ID == id })
	if at < 0 {
		return Agent{ID: id, Title: string(id)}, false
	}
	return i.Agents[at], true
}

// Command is what an agent's hooks run.
func (i Installer) Command(agent sessions.Agent) Command {
	return Command{Program: i.Home.Program(), Agent: agent}
}

// Present reports whether the agent has a program or a home on this machine.
func (i Installer) Present(agent Agent) bool {
	_, err := exec.LookPath(agent.Program)
	return err == nil || slices.ContainsFunc(i.homesOf(agent), fsutil.Exists)
}

func (i Installer) homesOf(agent Agent) []string {
	settings, _ := i.Home.Settings() // What is damaged has its default.
	return agent.Homes.Dirs(settings)
}

// UserTargets lists the file in each of an agent's homes. The first is the one that the environment selects.
func (i Installer) UserTargets(agent Agent) []Target {
	var targets []Target
	for _, dir := range i.homesOf(agent) {
		targets = append(targets, Target{Agent: agent.ID, File: filepath.Join(dir, agent.File)})
	}
	return targets
}

// LocalTarget is the agent's personal file for the project that holds a folder.
func (a Agent) LocalTarget(folder string) Target {
	return Target{Agent: a.ID, File: filepath.Join(ProjectOf(folder), a.LocalFile), Local: true}
}

// ProjectOf is the top of the work tree that holds a folder, or else the folder itself.
func ProjectOf(folder string) string {
	// A repository of dotfiles in the user's home is not a project.
	if repo, ok := git.Find(folder); ok && repo.WorkTree != home.Resolve(home.Expand("~")) {
		return repo.WorkTree
	}
	return folder
}

// rootOf is the home or the project that a target's file is in.
func (a Agent) rootOf(t Target) string {
	name := a.File
	if t.Local {
		name = a.LocalFile
	}
	return filepath.Clean(strings.TrimSuffix(t.File, name))
}

// targets lists every file that may hold an agent's hooks: those of its homes, then any other on record.
func (i Installer) targets(agent Agent, installs records) []Target {
	targets := i.UserTargets(agent)
	for _, r := range installs {
		if r.Agent == agent.ID && r.Installed && !slices.Contains(targets, r.Target) {
			targets = append(targets, r.Target)
		}
	}
	return targets
}

// Installed lists the files in which an agent's hooks are on record.
func (i Installer) Installed(agent Agent) ([]Target, error) {
	installs, err := i.records().Load()
	return slices.DeleteFunc(i.targets(agent, installs), func(t Target) bool { return !installs.of(t).Installed }), err
}

// Projects lists the projects that have or had hooks of their own, for private mode to hide.
func (i Installer) Projects() []string {
	installs, _ := i.records().Load() // What cannot be read cannot be printed either.
	var projects []string
	for _, r := range installs {
		if agent, known := i.Agent(r.Agent); known && r.Local {
			projects = append(projects, agent.rootOf(r.Target))
		}
	}
	return projects
}
