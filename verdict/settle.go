package verdict

import "slices"

// settle puts the merged history in order, and sets aside what was run on stashed code or in a scratch folder.
func (e *Evidence) settle() {
	slices.SortStableFunc(e.Commands, func(a, b *Command) int { return a.began.compare(b.began) })
	slices.SortStableFunc(e.Edits, func(a, b *Edit) int { return a.ended.compare(b.ended) })
	for _, command := range e.Commands {
		e.runs = append(e.runs, command.Runs...)
	}
	var previous *Edit
	workplace := e.workplace()
	e.runs = slices.DeleteFunc(e.runs, func(run *Run) bool { return isScratch(run.dir+"/", workplace) })
	for _, edit := range e.Edits {
		if edit.Code = isCode(edit.Path, workplace) && !edit.clearsBuildOutput(workplace); !edit.Code {
			continue
		}
		if edit.stash < 0 && previous != nil && previous.stash > 0 {
			previous.Code, edit.Code = false, false
			e.runs = slices.DeleteFunc(e.runs, func(run *Run) bool { return run.began.after(previous.ended) && edit.ended.after(run.began) })
		}
		previous = edit
	}
}

// workplace is the session's folder, unless it changed no code there and tested what it changed in a temporary checkout.
func (e *Evidence) workplace() string {
	changedIn := func(folder string) bool {
		return slices.ContainsFunc(e.Edits, func(edit *Edit) bool { return edit.Path != "" && isCode(edit.Path, folder) })
	}
	if len(e.runs) == 0 {
		return e.Folder
	}
	if last := e.runs[len(e.runs)-1].dir; isScratch(last+"/", e.Folder) && !changedIn(e.Folder) && changedIn(last) {
		return last
	}
	return e.Folder
}
