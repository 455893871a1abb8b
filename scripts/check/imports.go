package main

import (
	"fmt"
	"slices"
	"strings"
)

// layers lists the top-level folders. A package may import from its own and from those after it.
var layers = []string{"cmd", "ui", "monitor", "agents", "hooks", "detect", "verdict", "sessions", "internal", "assets"}

// graphical lists the only folders whose packages may use Fyne or cgo.
var graphical = []string{"ui/panel", "ui/tray", "ui/settings", "ui/native", "ui/app", "ui/look", "cmd/telltale-panel"}

// harness drives the finished programs from outside, so it stands above every layer.
const harness = "e2e"

// agentList is the only package that may import an agent's.
const agentList = "cmd/internal/supported"

// testSupport lists the packages that are for tests to import.
var testSupport = []string{"agents/agenttest", "detect/watch/watchtest"}

func importProblems(packages []listed) []string {
	var problems []string
	for _, p := range packages {
		from, ours := strings.CutPrefix(p.ImportPath, module+"/")
		if !ours {
			continue
		}
		for _, imported := range p.Imports {
			if rule := brokenRule(from, imported); rule != "" {
				problems = append(problems, fmt.Sprintf("%s imports %s: %s", from, imported, rule))
			}
		}
	}
	return problems
}

// brokenRule says why the package in a folder of this module may not have an import, if it may not.
func brokenRule(from, imported string) string {
	to, ours := strings.CutPrefix(imported, module+"/")
	needsCgo := imported == "C" || within(imported, "fyne.io", "github.com/go-gl") || ours && within(to, graphical...)
	switch {
	case needsCgo && !within(from, graphical...):
		return "only " + strings.Join(graphical, ", ") + " may use Fyne or cgo"
	case !ours || within(from, harness) || layer(from) < 0:
		return ""
	default:
		return brokenLayer(from, to)
	}
}

// brokenLayer is brokenRule for an import of one package of the product by another.
func brokenLayer(from, to string) string {
	switch {
	case within(to, harness), within(to, testSupport...):
		return to + " is for tests only"
	case strings.HasPrefix(to, "agents/") && from != agentList:
		return "only " + agentList + " imports an agent"
	case layer(to) < layer(from):
		return "imports run down this list only: " + strings.Join(layers, ", ")
	case within(from, "hooks") && within(to, "detect"):
		return "hooks and detect do not import each other"
	case within(from, "hooks") && to == "hooks":
		return "a subpackage of hooks does not import hooks"
	default:
		return ""
	}
}

// layer is a folder's index in layers, or -1 for one that is no part of the product, such as scripts.
func layer(path string) int {
	return slices.IndexFunc(layers, func(top string) bool { return within(path, top) })
}

func within(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}
