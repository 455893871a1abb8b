package settings

import (
	"cmp"
	"log/slog"
	"strings"

	"fyne.io/fyne/v2"

	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/monitor/doctor"
	"telltale/ui/look"
)

// The places for the outcomes of the page's buttons.
const (
	diagnostics      = "diagnostics"
	removeEverything = "remove everything"
)

func (w *Window) aboutPage() []section {
	copyButton := button{label: "Copy diagnostics", do: w.copyDiagnostics}
	remove := button{label: "Remove everything…", do: w.planRemoval}
	if w.options.Demo {
		copyButton.do, remove.do = nil, nil
	}
	return []section{
		{rows: []row{{
			icon: "app", large: true, title: "Telltale",
			lines: []line{
				soft("Version " + w.options.Version),
				soft("It calls no model and sends no telemetry."),
			},
		}}},
		{rows: []row{{
			title: "Diagnostics",
			lines: []line{
				soft("What works and what does not, to paste into a bug report. It names no folder, project or session."),
				{text: w.outcomes[diagnostics].headline, color: look.Good},
			},
			controls: []control{copyButton},
		}}},
		{rows: []row{
			w.actionRow(removeEverything, "Take Telltale off this computer",
				"Its hooks, backups, login item and files.", remove),
		}},
	}
}

func (w *Window) copyDiagnostics() {
	delete(w.outcomes, diagnostics)
	w.refresh()
	later, view := w.later(), w.view
	go func() {
		text := w.diagnose(view)
		later(func() {
			fyne.CurrentApp().Clipboard().SetContent(text)
			w.outcomes[diagnostics] = outcome{headline: "Copied."}
		})
	}()
}

// diagnose gives what doctor prints, with no names in it. It runs the agents, so keep it off the main thread.
func (w *Window) diagnose(view api.View) string {
	health, err := w.options.Monitor.Health(w.ctx)
	if err != nil {
		slog.Warn("the monitor did not report its health", "cause", err) // The report then says that none is running.
	}
	input := doctor.Input{
		Installer: w.installer, Agents: w.options.Agents, View: view, Health: health, Version: w.options.Version,
	}
	return doctor.Examine(w.ctx, input).Diagnostics()
}

func (w *Window) planRemoval() {
	later := w.later()
	w.act(removeEverything, func() outcome {
		removal, err := w.installer.PlanRemoveEverything()
		if err != nil {
			return failure("Nothing was removed.", err)
		}
		later(func() {
			if len(w.dialogs) == 0 { // A double click plans twice.
				w.openDialog(func() screen { return w.removalScreen(removal) })
			}
		})
		return outcome{}
	})
}

func (w *Window) removalScreen(removal *install.Removal) screen {
	var rows []row
	for _, change := range removal.Changes {
		agent, _ := w.options.Agents.Find(change.Agent)
		rows = append(rows, row{
			title: "Its hooks in " + cmp.Or(agent.Title, string(change.Agent)) + ", and their backups",
			lines: []line{
				w.unlessPrivate(soft(home.Display(change.File))),
				w.unlessPrivate(amber(textutil.Flat(strings.Join(change.Notes, " ")))),
			},
		})
	}
	rows = append(rows, row{
		title: "Its login item, settings, rules and log",
		lines: []line{w.unlessPrivate(soft(home.Display(string(w.options.Home))))},
	})
	confirm := func() {
		w.removal = removal
		w.options.Quit()
	}
	return screen{
		icon:  "app",
		title: "Remove everything?",
		lead: "Telltale will quit and remove what is listed here. This cannot be undone. " +
			"The app itself stays until you delete it.",
		sections: []section{{rows: rows}},
		answers: []button{
			{label: "Remove and quit", danger: true, do: confirm},
			{label: "Cancel", primary: true, do: w.closeDialog},
		},
		cancel: w.closeDialog,
	}
}
