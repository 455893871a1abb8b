package brief

import (
	"fmt"
	"slices"
	"strings"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
	"telltale/internal/git"
)

// onPrompt acts on a prompt.
func onPrompt(call event.Call) (event.Answer, error) {
	if call.Automatic || call.Subagent != "" {
		return event.Answer{}, nil
	}
	command := parseCommand(call.Prompt)
	text, local, isRule := parseRemember(call.Prompt)
	switch {
	case command == "" && !isRule:
		return event.Answer{}, learnFromPrompt(call)
	case !fromPerson(call):
		return event.Answer{}, nil
	case isRule:
		return remember(call, text, local), nil
	default:
		return runCommand(call, command)
	}
}

// fromPerson keeps an agent from giving itself rules, or pausing its own, through a run that it starts.
func fromPerson(call event.Call) bool {
	return !call.Automatic && call.Subagent == "" && !call.Caller.Hooks.Headless(call)
}

// learnFromPrompt takes the scope and the signals from an ordinary prompt.
func learnFromPrompt(call event.Call) error {
	memo, err := session.Update(call, func(m *session.Memo) { m.ReadOnly = readOnly(call.Prompt, m.ReadOnly) })
	if err != nil || memo.Paused {
		return err
	}
	if signals := promptSignals(call.Prompt); len(signals) > 0 && fromPerson(call) {
		return record(call, signals)
	}
	return nil
}

// A command is the second word of a whole message such as "telltale off". The others are the modes.
type command string

const (
	off    command = "off"
	on     command = "on"
	status command = "status"
)

func parseCommand(prompt string) command {
	rest, ok := cutPrefixFold(prompt, "telltale ")
	word := command(strings.ToLower(strings.TrimSpace(rest)))
	isMode := slices.Contains([]mode{lite, full, ultra, strict}, mode(word))
	if ok && (isMode || word.isSwitch()) {
		return word
	}
	return ""
}

func (c command) isSwitch() bool { return c == off || c == on || c == status }

func (c command) apply(memo *session.Memo) {
	if c != status {
		memo.Paused = c == off
	}
	if !c.isSwitch() {
		memo.Mode = string(c)
	}
}

func runCommand(call event.Call, c command) (event.Answer, error) {
	before, err := session.Update(call, c.apply)
	if err != nil {
		return tell("nothing changed: " + err.Error()), err
	}
	after := before
	c.apply(&after)
	switch {
	case after.Paused:
		answer := tell("off for this session: no brief, indicator or receipt. The guard and the secret scan are not affected")
		answer.Context += "Set aside the earlier Telltale brief, and show no indicator.\n"
		return answer, nil
	case !call.Settings.Brief:
		return tell("on: a receipt is due after edits"), nil
	}
	answer := tell("on, in mode " + string(modeOf(after)))
	if before.Paused || before.Learned == nil {
		brief, err := onStart(call)
		answer.Context += brief.Context
		return answer, err
	}
	answer.Context += modeOf(after).instructions()
	return answer, nil
}

// parseRemember reads "remember: TEXT" and "remember: [project] TEXT".
func parseRemember(prompt string) (text string, local, ok bool) {
	text, ok = cutPrefixFold(prompt, "remember:")
	if !ok {
		return "", false, false
	}
	text, local = cutPrefixFold(text, "[project]")
	return strings.TrimSpace(text), local, true
}

func remember(call event.Call, text string, local bool) event.Answer {
	project, scope := "", "all projects"
	if local {
		project, scope = projectOf(call.Cwd), "this project"
	}
	if local && project == "" {
		return tell("the rule was not stored: the agent did not say which folder this is")
	}
	rule, err := add(call.Home, text, project)
	if err != nil {
		return tell("the rule was not stored: " + err.Error())
	}
	answer := tell(fmt.Sprintf("remembered for %s, as rule %s", scope, rule.ID))
	answer.Context += "Follow it from now on. It is stored, so write it to no file.\n"
	return answer
}

// tell gives the user and the model the same news, since the prompt reaches the model whatever a hook says.
func tell(news string) event.Answer {
	line := "Telltale: " + news + "."
	return event.Answer{Notice: line, Context: line + " The user's message was for Telltale; pass this on in one line.\n"}
}

// projectOf names a project by its main work tree, so that subfolders and linked work trees share its rules.
func projectOf(cwd string) string {
	if repo, ok := git.Find(cwd); ok {
		return repo.Main().WorkTree
	}
	return cwd
}

// cutPrefixFold ignores case, and space before the prefix.
func cutPrefixFold(text, prefix string) (string, bool) {
	text = strings.TrimLeft(text, "\uFEFF \t\r\n")
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}
