package home

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// AgentHomes says where an agent keeps its files.
type AgentHomes struct {
	// Variable is the environment variable that moves the home from its Usual place.
	Variable, Usual string
	// More is the setting that lists other homes to watch.
	More Key
}

// Dirs lists the homes, which need not exist. The first is the one that the environment selects.
func (h AgentHomes) Dirs(settings Settings) []string {
	named := []string{cmp.Or(os.Getenv(h.Variable), h.Usual)}
	named = append(named, h.More.List(settings)...)
	var dirs []string
	for _, dir := range named {
		abs, err := filepath.Abs(Expand(dir))
		if dir != "" && err == nil && !slices.Contains(dirs, abs) {
			dirs = append(dirs, abs)
		}
	}
	return dirs
}
