package git

import (
	"strconv"
	"strings"
)

// parsePatch reads what diff-index prints with no context and no path prefixes.
func parsePatch(patch string) []Change {
	var changes []Change
	var removedAt, addedAt int
	inHunk := false
	for line := range strings.Lines(patch) {
		if paths, ok := strings.CutPrefix(line, "diff --git "); ok {
			// The path is written twice, unless "rename" lines follow to correct it.
			path := unquote(paths[len(paths)/2:])
			changes = append(changes, Change{Path: path, OldPath: path})
			inHunk = false
			continue
		}
		if len(changes) == 0 {
			continue
		}
		change := &changes[len(changes)-1]
		switch {
		case strings.HasPrefix(line, "@@ "):
			removedAt, addedAt = hunkStart(line, " -"), hunkStart(line, " +")
			inHunk = true
		case !inHunk:
			change.readHeader(line)
		case line[0] == '-':
			change.Removed = append(change.Removed, newLine(removedAt, line[1:]))
			removedAt++
		case line[0] == '+':
			change.Added = append(change.Added, newLine(addedAt, line[1:]))
			addedAt++
		}
	}
	return changes
}

func (c *Change) readHeader(line string) {
	switch {
	case strings.HasPrefix(line, "new file"):
		c.Status = Added
	case strings.HasPrefix(line, "deleted file"):
		c.Status = Deleted
	case strings.HasPrefix(line, "rename from "):
		c.Status, c.OldPath = Renamed, unquote(line[len("rename from "):])
	case strings.HasPrefix(line, "rename to "):
		c.Path = unquote(line[len("rename to "):])
	case strings.HasPrefix(line, "Binary files"):
		c.Unread = true
	}
}

// hunkStart reads one side's first line number from "@@ -3,2 +4 @@".
func hunkStart(header, side string) int {
	_, rest, _ := strings.Cut(header, side)
	start, _ := strconv.Atoi(rest[:max(0, strings.IndexAny(rest, ", "))])
	return start
}

func unquote(path string) string {
	path = strings.TrimSuffix(path, "\n")
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
