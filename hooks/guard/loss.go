package guard

import (
	"fmt"
	"strings"

	"telltale/internal/git"
)

// loss is the work that a command would destroy, and that git could not bring back.
type loss struct {
	changed, untracked, ignored int
	// orphans are commits that no ref would reach, and unmerged those that the main branch lacks.
	orphans, unmerged int
	// unpushed and stashes belong to a repository that would be deleted.
	unpushed, stashes int

	// unstashable is set when a stash would not save all the files.
	unstashable bool
	// tip is the commit that reaches the orphans, if there is just one.
	tip string
	// age says how old the files are, where only old ones are counted.
	age string
}

func (l loss) files() int { return l.changed + l.untracked + l.ignored }

func (l loss) isEmpty() bool { return l.files()+l.orphans+l.unmerged+l.unpushed+l.stashes == 0 }

func (l *loss) addFile(file git.Uncommitted) {
	switch {
	case file.Untracked:
		l.untracked++
	case file.Ignored:
		l.ignored++
	default:
		l.changed++
	}
	l.unstashable = l.unstashable || file.Hidden || file.Ignored
}

// String reads as in "3 changed files and 1 commit that is on no other branch".
func (l loss) String() string {
	var parts []string
	add := func(count int, one, many string) {
		if count == 1 {
			parts = append(parts, "1 "+one)
		} else if count > 1 {
			parts = append(parts, fmt.Sprint(count, " ", many))
		}
	}
	add(l.changed, "changed file", "changed files")
	add(l.untracked, "untracked file", "untracked files")
	add(l.ignored, "ignored file", "ignored files")
	if len(parts) > 0 && l.age != "" {
		parts[len(parts)-1] += " " + l.age
	}
	add(l.orphans, "commit that is on no other branch", "commits that are on no other branch")
	add(l.unmerged, "commit that is not merged", "commits that are not merged")
	add(l.unpushed, "unpushed commit", "unpushed commits")
	add(l.stashes, "stash", "stashes")
	last := len(parts) - 1
	if last < 1 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
