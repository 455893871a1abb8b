package guard

import "telltale/hooks/event"

// Check judges a tool call before it runs.
func Check(call event.Call) event.Answer {
	if call.Name != event.PreToolUse || !call.Settings.Guard {
		return event.Answer{}
	}
	if line, ok := call.CommandLine(); ok {
		return NewScene(call.Cwd, call.Home, call.Settings, call.Agents).Judge(line)
	}
	edits := toolEdits(call.Event)
	if len(edits) == 0 {
		return event.Answer{}
	}
	j := judge{Scene: NewScene(call.Cwd, call.Home, call.Settings, call.Agents)}
	for _, edit := range edits {
		if j.isOwn(edit.Write) {
			j.hit(&ownSettings, edit.Path)
		}
	}
	return j.answer()
}
