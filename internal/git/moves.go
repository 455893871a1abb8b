package git

import (
	"cmp"
	"context"
	"path"
	"slices"
)

// maxCandidates is how many added files a deleted one is compared with. It keeps the work linear.
const maxCandidates = 8

// pairMoves makes one rename of a deleted file and an added one that has most of its lines.
// Git sees a move only once it is staged, and agents seldom stage.
func pairMoves(ctx context.Context, changes []Change) []Change {
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Status == Deleted }) {
		return changes
	}
	index := indexAdded(changes)
	for i, gone := range changes {
		if gone.Status != Deleted || ctx.Err() != nil {
			continue
		}
		if target, rename, ok := bestRename(gone, index.candidates(gone)); ok {
			changes[i] = rename
			target.paired = true
		}
	}
	var rest []Change
	for i, change := range changes {
		if !index.files[i].paired {
			rest = append(rest, change)
		}
	}
	return rest
}

type addedFile struct {
	Change
	paired bool
}

// addedIndex finds added files by their lines and by their names.
type addedIndex struct {
	// files has an entry for each change, which is empty unless that is an added file.
	files  []addedFile
	byLine map[string]*holders
	byName map[string]*holders
}

// holders are the added files that have one line, or one name.
type holders []*addedFile

func indexAdded(changes []Change) addedIndex {
	index := addedIndex{make([]addedFile, len(changes)), map[string]*holders{}, map[string]*holders{}}
	for i, change := range changes {
		if change.Status != Added {
			continue
		}
		file := &index.files[i]
		file.Change = change
		addHolder(index.byName, path.Base(change.Path), file)
		for _, line := range change.Added {
			addHolder(index.byLine, line.Text, file)
		}
	}
	return index
}

func addHolder(index map[string]*holders, key string, file *addedFile) {
	files := index[key]
	switch {
	case files == nil:
		index[key] = &holders{file}
	case (*files)[len(*files)-1] != file:
		*files = append(*files, file)
	}
}

// candidates lists the unpaired files that share a deleted file's rarest traits.
func (index addedIndex) candidates(gone Change) []*addedFile {
	var traits []*holders
	if files := index.byName[path.Base(gone.Path)]; files != nil {
		traits = append(traits, files)
	}
	for _, line := range gone.Removed {
		if files := index.byLine[line.Text]; files != nil {
			traits = append(traits, files)
		}
	}
	slices.SortStableFunc(traits, func(a, b *holders) int { return cmp.Compare(len(*a), len(*b)) })

	var found []*addedFile
	for _, files := range traits {
		for _, file := range files.firstUnpaired() {
			if !slices.Contains(found, file) {
				found = append(found, file)
			}
			if len(found) == maxCandidates {
				return found
			}
		}
	}
	return found
}

// firstUnpaired returns up to maxCandidates files, and drops the paired ones that it passes.
func (h *holders) firstUnpaired() []*addedFile {
	var first []*addedFile
	passed := 0
	for passed < len(*h) && len(first) < maxCandidates {
		if file := (*h)[passed]; !file.paired {
			first = append(first, file)
		}
		passed++
	}
	*h = (*h)[passed-len(first):]
	copy(*h, first)
	return first
}

// bestRename picks the candidate that shares the most lines, if those are over half of both files.
func bestRename(gone Change, candidates []*addedFile) (target *addedFile, rename Change, ok bool) {
	mostShared := 0
	for _, file := range candidates {
		removed := without(gone.Removed, file.Added)
		shared := len(gone.Removed) - len(removed)
		if shared <= mostShared || 2*shared <= max(len(gone.Removed), len(file.Added)) {
			continue
		}
		target, mostShared = file, shared
		added := without(file.Added, gone.Removed)
		rename = Change{Status: Renamed, Path: file.Path, OldPath: gone.Path, Added: added, Removed: removed}
		if len(removed) == 0 {
			break
		}
	}
	return target, rename, target != nil
}

// without returns the lines that are left once each of the others has cancelled one with its text.
func without(lines, others []Line) []Line {
	count := make(map[string]int, len(others))
	for _, line := range others {
		count[line.Text]++
	}
	var rest []Line
	for _, line := range lines {
		count[line.Text]--
		if count[line.Text] < 0 {
			rest = append(rest, line)
		}
	}
	return rest
}
