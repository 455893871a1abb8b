// Package brief gives an agent working rules at the start of a session, and keeps the
// rules that the user states or that their corrections suggest. It uses no model.
package brief

import (
	"errors"
	"slices"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
)

// Check is the package's part in a hook call.
func Check(call event.Call) event.Answer {
	var answer event.Answer
	var err error
	switch {
	case call.Settings.Brief:
		answer, err = respond(call)
	case call.Settings.ReceiptGate && call.Name == event.UserPromptSubmit:
		// The receipt can be paused even where there is no brief.
		if command := parseCommand(call.Prompt); command.isSwitch() && fromPerson(call) {
			answer, err = runCommand(call, command)
		}
	}
	if err != nil {
		call.Log.Error("the brief failed", "event", call.Name, "cause", err)
	}
	return answer
}

func respond(call event.Call) (event.Answer, error) {
	switch call.Name {
	case event.SessionStart:
		return onStart(call)
	case event.UserPromptSubmit:
		return onPrompt(call)
	case event.PreToolUse, event.PostToolUse, event.PostToolUseFailure:
		return onTool(call)
	case event.SessionEnd:
		return event.Answer{}, onEnd(call)
	}
	return event.Answer{}, nil
}

// onStart also runs after a compaction or a resume, and gives the same learned
// brief again: a change would cost the agent its prompt cache.
func onStart(call event.Call) (event.Answer, error) {
	memo, err := session.Load(call)
	if err != nil || memo.Paused {
		return event.Answer{}, err
	}
	learned := memo.Learned
	if learned == nil {
		rules, unreadable := Rules(call.Home)
		learned = new(learnedBrief(rules, projectOf(call.Cwd)))
		_, err = session.Update(call, func(m *session.Memo) { m.Learned = learned })
		err = errors.Join(unreadable, err)
	}
	return event.Answer{Context: workingRules + modeOf(memo).instructions() + *learned}, err
}

// onEnd drops expired signals, and starts a reflection if this session had any.
func onEnd(call event.Call) error {
	signals, err := signalFile(call.Home).Load()
	if slices.ContainsFunc(signals, signal.expired) {
		err = record(call, nil)
	}
	if slices.ContainsFunc(signals, func(s signal) bool { return s.Session == call.ID() && s.counts(signals) }) {
		err = errors.Join(err, reflectLater(call.Home))
	}
	return err
}

func onTool(call event.Call) (event.Answer, error) {
	edited := session.Edited(call)
	signals := toolSignals(call)
	if !edited && len(signals) == 0 {
		return event.Answer{}, nil
	}
	memo, err := session.Load(call)
	if err != nil || memo.Paused {
		return event.Answer{}, err
	}
	var answer event.Answer
	if edited && memo.ReadOnly {
		answer.Context = scopeReminder
	}
	if len(signals) > 0 {
		err = record(call, signals)
	}
	return answer, err
}
