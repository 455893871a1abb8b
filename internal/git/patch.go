package git

import (
	"context"
	"slices"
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
			changes, inHunk = append(changes, Change{Path: path, OldPath: path}), false
			continue
		}
		if len(changes) == 0 {
			continue
		}
		change := &changes[len(changes)-1]
		switch {
		case strings.HasPrefix(line, "@@ "):
			removedAt, addedAt, inHunk = hunkStart(line, " -"), hunkStart(line, " +"), true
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

// pairMoves joins the lists, making one rename of a deleted file and an untracked one that
// has most of its lines. Git sees a move only once it is staged, and agents seldom stage.
func pairMoves(ctx context.Context, tracked, untracked []Change) []Change {
	for i, gone := range tracked {
		if gone.Status != Deleted || ctx.Err() != nil {
			continue
		}
		best, bestShared := -1, 0
		for j, come := range untracked {
			larger := max(len(gone.Removed), len(come.Added))
			if 2*min(len(gone.Removed), len(come.Added)) <= larger {
				continue
			}
			if shared := len(gone.Removed) - len(without(gone.Removed, come.Added)); 2*shared > larger && shared > bestShared {
				best, bestShared = j, shared
			}
		}
		if best >= 0 {
			come := untracked[best]
			tracked[i] = Change{
				Status: Renamed, Path: come.Path, OldPath: gone.Path,
				Added: without(come.Added, gone.Removed), Removed: without(gone.Removed, come.Added),
			}
			untracked = slices.Delete(untracked, best, best+1)
		}
	}
	return append(tracked, untracked...)
}

// without returns the lines that are left once each of the others has cancelled one with its text.
func without(lines, others []Line) []Line {
	count := make(map[string]int, len(others))
	for _, line := range others {
		count[line.Text]++
	}
	var rest []Line
	for _, line := range lines {
		if count[line.Text]--; count[line.Text] < 0 {
			rest = append(rest, line)
		}
	}
	return rest
}
