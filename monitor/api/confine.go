package api

import (
	"os"
	"path/filepath"
)

// confine resolves a path that a signal names. It returns "" unless that is a regular file inside one of homes.
func confine(path string, homes []string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	for _, home := range homes {
		home, err := filepath.EvalSymlinks(home)
		if err != nil {
			continue
		}
		if inside, err := filepath.Rel(home, resolved); err == nil && filepath.IsLocal(inside) {
			return resolved
		}
	}
	return ""
}
