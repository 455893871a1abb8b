package transcript

import (
	"io/fs"
	"strings"

	"telltale/sessions"
)

// PlainID reports whether an agent's id for a session is safe to put in a path or a pattern.
func PlainID(id string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return id != "" && len(id) <= 128 && strings.Trim(id, letters) == ""
}

// Find lists the logs in an agent's home whose whole id matches a pattern, such as a plain id or "*".
func Find(home fs.FS, agent sessions.Agent, id string) (names []string) {
	patterns := []string{"projects/*/" + id + ".jsonl"}
	if agent == sessions.Codex {
		name := "rollout-????-??-??T??-??-??-" + id + ".jsonl"
		patterns = []string{"sessions/*/*/*/" + name, "archived_sessions/" + name}
	}
	for _, pattern := range patterns {
		found, _ := fs.Glob(home, pattern) // Only a bad pattern fails.
		names = append(names, found...)
	}
	return names
}
