package settings

import (
	"slices"

	"telltale/hooks/install"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/look"
)

func (w *Window) legendPage() []section {
	return []section{lampsSection("Lamps", 1), warningsSection(), verdictsSection(), w.blindSpotsSection()}
}

func lampsSection(heading string, columns int) section {
	var rows []row
	for _, lamp := range sessions.Lamps() {
		rows = append(rows, row{
			icon:  string(lamp),
			title: textutil.Capitalised(lamp.Word()),
			lines: []line{soft(textutil.Sentence(lamp.Meaning()))},
		})
	}
	rows = append(rows, row{icon: "unlit", title: "Unlit", lines: []line{soft("No sessions.")}})
	return section{
		heading: heading,
		note:    "Each row of the panel shows its most urgent session. No lamp is lit without proof.",
		rows:    rows,
		columns: columns,
	}
}

func warningsSection() section {
	var rows []row
	for _, warning := range sessions.Warnings() {
		rows = append(rows, row{
			icon:  string(sessions.WarningLamp),
			title: warning.Sentence(sessions.Tests),
			lines: []line{soft(textutil.Sentence(warning.Meaning()))},
		})
	}
	return section{
		heading: "Warnings",
		note:    "A warning stays until you click the session or send it a prompt.",
		rows:    rows,
	}
}

func verdictsSection() section {
	var rows []row
	for _, verdict := range slices.Backward(sessions.Verdicts()) {
		example := sessions.Session{State: sessions.Done}
		example.Verdict, example.Claim = verdict, sessions.Tests
		rows = append(rows, row{
			title:      example.Line().Text,
			titleColor: look.OfTone(example.Line().Tone),
			lines:      []line{soft(textutil.Sentence(verdict.Meaning()))},
		})
	}
	return section{
		heading: "Verdicts",
		note: "When an answer says that the tests, the build, the linter or the type check passed, " +
			"Telltale compares that with the agent's own log of what it ran.",
		rows: rows,
	}
}

func (w *Window) blindSpotsSection() section {
	var rows []row
	for _, surface := range sessions.SurfacesOf(w.options.Agents.Profiles()) {
		r := row{title: surface.Title}
		// Agents may share a row, and each says what cannot be seen of its own sessions there.
		for _, agent := range w.options.Agents {
			absent := surface.WhileInUse && w.facts.hooks[agent.ID].State == install.NotFound
			for _, own := range agent.Surfaces {
				if own.ID == surface.ID && own.Blind != "" && !absent {
					r.lines = append(r.lines, soft(own.Blind))
				}
			}
		}
		if len(r.lines) > 0 {
			rows = append(rows, r)
		}
	}
	return section{heading: "What each row cannot see", rows: rows}
}
