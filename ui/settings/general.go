package settings

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"telltale/internal/textutil"
	"telltale/ui/focus"
)

func (w *Window) generalPage() []section {
	return []section{
		{heading: "Something is not working", rows: w.troubleRows()},
		{rows: []row{
			w.loginRow(),
			w.hotKeyRow(),
			w.switchRow(key("private"), "Private mode",
				"Shows only lamps and counts, and no names. For sharing your screen."),
		}},
		{heading: "The panel", rows: []row{
			w.switchRow(key("seen_by_looking"), "Mark an answer seen when you look at it",
				"Once its window or tab has been in front for 2 seconds. Warnings stay."),
			w.switchRow(key("show_empty_rows"), "Show rows with no sessions", ""),
			w.switchRow(key("show_headless"), "Show runs that a script or another agent started", ""),
		}},
		w.permissionsSection(),
		{heading: "Advanced", rows: []row{
			w.textRow(key("listen"), "Answer HTTP requests",
				"Lets your own programs read the status at an address on this computer, such as 127.0.0.1:7411.",
				"Off", 150),
		}},
	}
}

func (w *Window) troubleRows() []row {
	var rows []row
	for _, trouble := range w.facts.health.Troubles {
		if w.private() {
			return []row{w.faultRow("Turn private mode off to see what, since the cause may name a folder.", "")}
		}
		rows = append(rows, w.faultRow(textutil.Sentence(textutil.Flat(trouble.Cause)), textutil.Sentence(trouble.Cure)))
	}
	return append(rows, w.stoppedMachineRows()...)
}

func (w *Window) loginRow() row {
	return w.switchRow(key("start_at_login"), "Start at login", "")
}

func (w *Window) hotKeyRow() row {
	offered := []string{"ctrl+alt+space", "ctrl+shift+space", "ctrl+alt+n", "ctrl+alt+j", "ctrl+super+j"}
	if own := w.settings.HotKey; own != "" && !slices.Contains(offered, own) {
		offered = append(offered, own)
	}
	options := []option{{"off", "Off"}}
	for _, keys := range offered {
		options = append(options, option{keys, hotKeyLabel(keys, runtime.GOOS)})
	}
	return w.choiceRow(key("hot_key"), "Hot key", "From any app, goes to the next session that needs you.", options)
}

// hotKeyLabel writes a combination as the system's keyboards name its keys.
func hotKeyLabel(keys, system string) string {
	names, joint := map[string]string{}, "+"
	if system == "darwin" {
		names, joint = map[string]string{"ctrl": "Control", "alt": "Option", "super": "Command"}, "-"
	}
	parts := strings.Split(textutil.OneLine(keys), "+")
	for index, part := range parts {
		parts[index] = cmp.Or(names[part], textutil.Capitalised(part))
	}
	return strings.Join(parts, joint)
}

// permissionsSection lists what a click needs from macOS. Linux asks for nothing.
func (w *Window) permissionsSection() section {
	var rows []row
	for _, permission := range focus.Permissions() {
		name := string(permission)
		ask := button{label: "Allow…"}
		if w.facts.stored.granted[permission] {
			ask.label = "Allowed"
		} else if !w.options.Demo {
			ask.do = func() {
				w.ask(name, func() outcome { return failure("Could not ask for it.", permission.Request(w.ctx)) })
			}
		}
		rows = append(rows, w.actionRow(name, name, textutil.Sentence(permission.Purpose()), ask))
	}
	return section{heading: "Permissions", note: "A click on a session needs these to reach its window.", rows: rows}
}

// ask is act for a question of the system's. It may stay open for long, so writes do not wait behind it.
func (w *Window) ask(place string, question func() outcome) {
	later := w.later()
	go func() {
		result := question()
		later(func() {
			w.outcomes[place] = result
			w.loadFacts()
		})
	}()
}
