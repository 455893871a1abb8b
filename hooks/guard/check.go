package guard

import "telltale/hooks/event"

// Check judges a tool call before it runs.
func Check(call event.Call) event.Answer {
	if call.Name != event.PreToolUse || !call.Settings.Guard {
		return event.Answer{}
	}
	if len(call.Tool.Lines) == 0 && len(call.Tool.Writes) == 0 {
		return event.Answer{}
	}
	j := judge{Scene: sceneIn(call.Env(), call.Home, call.Settings, call.Agents)}
	j.judgeLine(call.Commands())
	for _, write := range call.Writes() {
		if j.isOwn(write.Write) {
			j.hit(&ownSettings, write.Path)
		}
	}
	return j.answer()
}

// Unreadable is the answer to a tool call that the guard could not finish judging.
func Unreadable(call event.Call, why string) event.Answer {
	if call.Name != event.PreToolUse || !call.Settings.Guard {
		return event.Answer{}
	}
	j := judge{Scene: Scene{allowed: call.Settings.GuardAllow}}
	j.hit(&unreadable, why)
	return j.answer()
}
