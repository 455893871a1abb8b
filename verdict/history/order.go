package history

import (
	"slices"

	"telltale/verdict/runner"
)

// putInOrder sorts the merged logs, marks the edits that are to code, and lists the runs that bear on the project.
func (h *History) putInOrder() {
	slices.SortStableFunc(h.Commands, func(a, b *Command) int { return a.Began.Compare(b.Began) })
	slices.SortStableFunc(h.Edits, func(a, b *Edit) int { return a.Ended.Compare(b.Ended) })
	for _, command := range h.Commands {
		h.Runs = append(append(h.Runs, command.Guesses...), command.Runs...)
	}
	workplace := h.workplace()
	h.Runs = slices.DeleteFunc(h.Runs, func(run *Run) bool {
		return !slices.ContainsFunc(run.Check.Scope.Reach(), func(t runner.Target) bool {
			return !isScratch(t.Path+"/", workplace)
		})
	})
	for _, edit := range h.Edits {
		edit.Code = isCode(edit.Path, workplace) && !edit.clearsBuildOutput(workplace)
	}
	h.setStashesAside()
}

// setStashesAside cancels a stash and its pop, with the runs between them, which were of other code.
func (h *History) setStashesAside() {
	var push *Edit
	for _, edit := range h.Edits {
		switch {
		case !edit.Code:
		case edit.stash == stashPush:
			push = edit
		case push == nil, edit.Possible:
		case edit.stash == stashPop:
			h.cancel(push, edit)
			push = nil
		default:
			push = nil
		}
	}
}

func (h *History) cancel(push, pop *Edit) {
	push.Code, pop.Code = false, false
	h.Runs = slices.DeleteFunc(h.Runs, func(run *Run) bool { return run.Began.After(push.Ended) && pop.Ended.After(run.Began) })
}

// workplace is the session's folder, unless the turn changed no code there and ran its checks in a temporary checkout.
func (h *History) workplace() string {
	changedIn := func(folder string) bool {
		return slices.ContainsFunc(h.Edits, func(edit *Edit) bool {
			return edit.Path != "" && edit.Ended.After(h.Turn.Began) && isCode(edit.Path, folder)
		})
	}
	for _, run := range slices.Backward(h.Runs) {
		if run.Guessed {
			continue
		}
		if last := run.Check.Scope.Dir; isScratch(last+"/", h.Folder) && !changedIn(h.Folder) {
			return last
		}
		break
	}
	return h.Folder
}
