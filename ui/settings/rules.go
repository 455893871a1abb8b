package settings

import (
	"telltale/hooks/brief"
	"telltale/internal/home"
	"telltale/internal/textutil"
)

// rulesList is the place for the outcome of accepting or forgetting a rule.
const rulesList = "rules"

func (w *Window) rulesPage() []section {
	return []section{
		{rows: w.noHooksRows()},
		{rows: []row{w.briefRow()}},
		{
			heading: "Your rules",
			note: "Add one by starting a prompt with “remember:”. " +
				"Telltale proposes one when you make the same correction in two sessions.",
			rows: append(w.failureRows(rulesList), w.ruleRows()...),
		},
	}
}

func (w *Window) briefRow() row {
	return w.switchRow(key("brief"), "Give agents working rules",
		"Starts each session with a few rules for careful work, and with your own.")
}

func (w *Window) ruleRows() []row {
	stored := w.facts.stored
	switch {
	case stored.rulesErr != nil:
		return []row{w.faultRow("The rules cannot be read.", textutil.Sentence(stored.rulesErr.Error()))}
	case len(stored.rules) == 0:
		return []row{placeholder("No rules yet")}
	case w.private():
		return []row{placeholder(hiddenText)}
	}
	var rows []row
	for _, rule := range stored.rules {
		rows = append(rows, w.ruleRow(rule))
	}
	return rows
}

func (w *Window) ruleRow(rule brief.Rule) row {
	answer := func(label, headline string, change func(home.Dir, string) error) button {
		return button{label: label, do: func() {
			w.act(rulesList, func() outcome { return failure(headline, change(w.options.Home, rule.ID)) })
		}}
	}
	forget := answer("Forget", "Could not forget the rule.", brief.Forget)
	scope := "all projects"
	if rule.Project != "" {
		scope = home.Display(rule.Project)
	}
	if rule.Status != brief.Proposed {
		return row{title: rule.Text, lines: []line{soft("For " + scope)}, controls: []control{forget}}
	}
	accept := answer("Accept", "Could not accept the rule.", brief.Accept)
	accept.primary = true
	return row{title: rule.Text, lines: []line{amber("Proposed for " + scope)}, controls: []control{forget, accept}}
}
