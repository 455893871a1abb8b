package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"telltale/agents"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
)

func (w *Window) agentsPage() []section {
	sections := []section{w.hooksSection()}
	var absent []section
	for _, agent := range w.options.Agents {
		own := section{heading: agent.Title, rows: w.agentRows(agent)}
		if len(own.rows) > 0 && w.facts.hooks[agent.ID].State == install.NotFound {
			absent = append(absent, own)
		} else {
			sections = append(sections, own)
		}
	}
	if len(absent) == 0 {
		return sections
	}
	// An agent whose home is in an unusual place is found only once that home has been added.
	reveal := button{label: "Show all agents", do: func() {
		w.showAbsent = !w.showAbsent
		w.refresh()
	}}
	if w.showAbsent {
		reveal.label = "Hide those not found"
	} else {
		absent = nil
	}
	notFound := row{
		title:    "Missing an agent?",
		lines:    []line{soft("One that keeps its files in an unusual folder is found once you add that folder.")},
		controls: []control{reveal},
	}
	return slices.Concat(sections, []section{{rows: []row{notFound}}}, absent)
}

// agentRows are the settings that an agent declares: switches and lists, and then its homes.
func (w *Window) agentRows(agent agents.Agent) []row {
	var rows []row
	for _, setting := range agent.Settings {
		name := strings.TrimPrefix(setting.Name, string(agent.ID)+"_")
		title := textutil.Capitalised(strings.ReplaceAll(name, "_", " "))
		help := textutil.Sentence(setting.Help)
		if isSwitch(setting) {
			rows = append(rows, w.switchRow(setting, title, help))
			continue
		}
		items := list{setting: setting, items: setting.List(w.settings), addTitle: title, addHelp: help}
		rows = append(rows, w.listRows(items)...)
	}
	if agent.Homes.More.Name != "" {
		rows = append(rows, w.homeRows(agent)...)
	}
	return rows
}

// isSwitch tells the two kinds of setting that an agent can declare apart. A list starts empty.
func isSwitch(setting home.Key) bool { return setting.Get(home.Settings{}) != "" }

func (w *Window) homeRows(agent agents.Agent) []row {
	usual := agent.Homes.Dirs(home.Settings{})
	isUsual := func(folder string) bool { return slices.Contains(usual, filepath.Clean(home.Expand(folder))) }

	var rows []row
	if !w.private() {
		for _, folder := range usual {
			rows = append(rows, row{
				title: home.Display(folder),
				lines: []line{soft("Its home: the folder where it keeps its sessions. Always watched.")},
			})
		}
	}
	return append(rows, w.listRows(list{
		setting:  agent.Homes.More,
		items:    slices.DeleteFunc(slices.Clone(agent.Homes.More.List(w.settings)), isUsual),
		addTitle: "Watch another home",
		addHelp:  "Such as a second account's.",
		example:  agent.Homes.Usual + "-work",
		parse: func(typed string) (string, error) {
			if isUsual(typed) {
				return "", errors.New("that home is always watched")
			}
			return parseFolder(typed)
		},
	})...)
}

// parseFolder accepts the full path of a folder that exists.
func parseFolder(typed string) (string, error) {
	folder := filepath.Clean(home.Expand(typed))
	if !filepath.IsAbs(folder) {
		return "", errors.New("give the whole path, starting with / or ~/")
	}
	info, err := os.Stat(folder)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", typed)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("that is a file, not a folder: %s", typed)
	}
	return folder, nil
}
