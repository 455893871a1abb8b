package shell

import (
	"slices"
	"strings"
)

const patchStart = "*** Begin Patch"

// isPatch reports whether text is in the format of Codex's apply_patch tool.
func isPatch(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), patchStart) }

// Patch lists the changes in an apply_patch text, with paths as written. Each file has one Write
// for every run of added lines, and at least one. A moved file is removed, then edited under its new name.
func Patch(text string) []Write {
	var (
		writes  []Write
		added   strings.Builder
		context string
	)
	flush := func() {
		if added.Len() == 0 {
			return
		}
		last := writes[len(writes)-1]
		if last.Text == "" {
			writes = writes[:len(writes)-1]
		}
		last.Text, last.After = added.String(), context
		writes = append(writes, last)
		added.Reset()
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "+") && len(writes) > 0 {
			added.WriteString(line[1:])
			continue
		}
		flush()
		if write, moved, ok := patchHeader(line); ok {
			if moved && len(writes) > 0 {
				writes[len(writes)-1].Kind = Remove
			}
			writes, context = append(writes, write), ""
		} else if strings.HasPrefix(line, " ") {
			context = strings.TrimRight(line[1:], "\r\n")
		}
	}
	flush()
	return writes
}

func patchHeader(line string) (write Write, moved, ok bool) {
	header, file, _ := strings.Cut(line, ": ")
	file = strings.TrimSpace(file)
	switch header {
	case "*** Add File":
		return Write{Path: file, Kind: Replace}, false, true
	case "*** Update File", "*** Move to":
		return Write{Path: file, Kind: Edit}, header == "*** Move to", true
	case "*** Delete File":
		return Write{Path: file, Kind: Remove}, false, true
	}
	return Write{}, false, false
}

func patchPaths(text string) string {
	var paths []string
	for _, write := range Patch(text) {
		paths = append(paths, write.Path)
	}
	return strings.Join(slices.Compact(paths), ", ")
}
