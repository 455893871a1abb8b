package settings

import (
	"slices"

	"telltale/hooks/event"
	"telltale/hooks/guard"
	"telltale/hooks/guard/allow"
	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/ui/look"
)

// allowedList is the place for the outcome of taking an allowance back.
const allowedList = "allowed"

func (w *Window) checksPage() []section {
	notices := []option{
		{string(home.NoticeClaims), "After a claim"},
		{string(home.NoticeAlways), "Always"},
		{string(home.NoticeNever), "Never"},
	}
	return []section{
		{rows: w.noHooksRows()},
		{rows: []row{
			w.guardRow(),
			w.secretScanRow(),
			w.reportsRow(),
			w.choiceRow(key("report_notice"), "Mention the report in the session",
				"A claim is an answer such as “all tests pass”.", notices),
			w.receiptRow(),
		}},
		{heading: "Exceptions to the guard", rows: w.allowedRows()},
	}
}

// noHooksRows warns that the page's switches do nothing yet, if that is so.
func (w *Window) noHooksRows() []row {
	if w.facts.hooks == nil || w.options.Demo {
		return nil
	}
	for _, status := range w.facts.hooks {
		if status.State != install.NotFound && status.State != install.NotInstalled {
			return nil
		}
	}
	return []row{{
		icon:  "page-agents",
		title: "Nothing on this page runs until hooks are installed",
		lines: []line{soft("Install them under Agents.")},
	}}
}

func (w *Window) guardRow() row {
	return w.switchRow(key("guard"), "Guard",
		"Stops a command that would destroy work, such as uncommitted changes.")
}

func (w *Window) secretScanRow() row {
	return w.switchRow(key("secret_scan"), "Secret scan", "Warns the agent when it writes a key or a token into a file.")
}

func (w *Window) reportsRow() row {
	return w.switchRow(key("reports"), "Evidence reports",
		"After each turn, writes a page of what the agent claimed and what it ran.")
}

func (w *Window) receiptRow() row {
	return w.switchRow(key("receipt_gate"), "Ask how edits were checked",
		"Sends the agent back once if it edits files and names no check.")
}

// allowances has the stored ones, and those of the settings as they are now.
func (w *Window) allowances() []allow.Allowance {
	all := slices.DeleteFunc(slices.Clone(w.facts.stored.allowed), func(a allow.Allowance) bool {
		return a.Scope == allow.Everywhere
	})
	for _, rule := range w.settings.GuardAllow {
		all = append(all, allow.Allowance{Scope: allow.Everywhere, Rule: rule})
	}
	return all
}

func (w *Window) allowedRows() []row {
	rows := w.failureRows(allowedList)
	if err := w.facts.stored.allowedErr; err != nil {
		rows = append(rows, w.faultRow("Some of this list cannot be read.", textutil.Sentence(err.Error())))
	}
	allowances := w.allowances()
	for _, allowance := range allowances {
		subject := "Commands may "
		if allowance.Scope == allow.Once {
			subject = "One command may "
		}
		rows = append(rows, row{
			title:    subject + guard.Meaning(allowance.Rule),
			lines:    w.scopeLines(allowance),
			controls: []control{button{label: "Take back", do: func() { w.revoke(allowance) }}},
		})
	}
	more := row{
		lines:    []line{soft("After a refusal, the session's card offers to allow it.")},
		controls: []control{button{label: "Allow more…", do: func() { w.openDialog(w.allowScreen) }}},
	}
	if len(allowances) == 0 {
		more.title = "None"
	}
	return append(rows, more)
}

func (w *Window) scopeLines(a allow.Allowance) []line {
	switch {
	case a.Scope == allow.Once:
		until := a.Expires.In(w.now().Location()).Format("15:04")
		command := line{text: textutil.OneLine(a.Command), color: look.Soft, code: true}
		return []line{soft("Once, until " + until), w.unlessPrivate(command)}
	case a.Scope == allow.InRepository && w.private():
		return []line{soft("In one repository")}
	case a.Scope == allow.InRepository:
		return []line{soft("In " + home.Display(a.Repository))}
	default:
		return []line{soft("Everywhere")}
	}
}

func (w *Window) revoke(a allow.Allowance) {
	w.act(allowedList, func() outcome { return failure("Could not take it back.", allow.Revoke(w.options.Home, a)) })
	w.reloadSettings()
}

// allowScreen has a switch for each thing that the guard stops, with the worst last.
func (w *Window) allowScreen() screen {
	var asked, refused []row
	for _, rule := range guard.Rules() {
		r := row{
			title: textutil.Capitalised(guard.Meaning(rule.ID)),
			controls: []control{toggle{
				on:  slices.Contains(w.settings.GuardAllow, rule.ID),
				set: func(on bool) { w.allowEverywhere(rule.ID, on) },
			}},
		}
		if rule.Decision == event.Deny {
			refused = append(refused, r)
		} else {
			asked = append(asked, r)
		}
	}
	return screen{
		title: "Let commands do these things",
		lead:  "The guard stops none of what you switch on here, in any session or repository.",
		sections: []section{
			{rows: w.failureRows("guard_allow")},
			{heading: "Risky", note: "The guard asks you first. Where an agent cannot ask, it refuses.", rows: asked},
			{heading: "Dangerous", note: "The guard refuses these outright.", rows: refused},
		},
		answers: []button{{label: "Done", primary: true, do: w.closeDialog}},
		cancel:  w.closeDialog,
	}
}

func (w *Window) allowEverywhere(rule string, allowed bool) {
	w.change(key("guard_allow"), func(s *home.Settings) error {
		s.GuardAllow = slices.DeleteFunc(slices.Clone(s.GuardAllow), func(id string) bool { return id == rule })
		if allowed {
			s.GuardAllow = append(s.GuardAllow, rule)
		}
		return nil
	})
}
