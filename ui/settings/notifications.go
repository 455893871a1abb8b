package settings

import (
	"strconv"

	"telltale/ui/alert"
)

func (w *Window) notificationsPage() []section {
	return []section{
		{rows: []row{
			w.alertsRow(),
			w.switchRow(key("alert_on_done"), "Also when a session is done", "For every answer that you have not seen."),
		}},
		{
			heading: "Your own command",
			note: "A program or a shell command, run for each notification: to play a sound, or to reach your phone. " +
				"The text is in $TELLTALE_TITLE and $TELLTALE_BODY, with no names in private mode.",
			rows: []row{w.alertCommandRow()},
		},
	}
}

func (w *Window) alertsRow() row {
	const permission = "permission to notify"
	setting := key("alerts")
	set := func(on bool) {
		w.set(setting, strconv.FormatBool(on))
		if on && !w.options.Demo {
			w.ask(permission, w.requestAlerts)
		}
	}
	r := w.actionRow(setting.Name, "Notify me when a session needs me",
		"When it asks something, fails, or ends with a warning.", toggle{on: setting.On(w.settings), set: set})
	if setting.On(w.settings) {
		r.lines = append(r.lines, amber(w.facts.stored.alerts.Advice()))
	}
	return r
}

// requestAlerts has no outcome of its own: the answer shows once the facts have been read again.
func (w *Window) requestAlerts() outcome {
	alert.RequestPermission(w.ctx)
	return outcome{}
}

func (w *Window) alertCommandRow() row {
	const title = "Command"
	if w.private() {
		return row{title: title, lines: []line{soft(hiddenText)}}
	}
	return w.textRow(key("alert_command"), title, "", "Off", 380)
}
