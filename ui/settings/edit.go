package settings

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/doctor"
)

const hiddenText = "Hidden in private mode"

// key looks up a name that is written in this package. A test draws every page, so none can be wrong.
func key(name string) home.Key {
	found, err := home.FindKey(name)
	if err != nil {
		panic(err)
	}
	return found
}

// change shows a change at once and then saves it. If that fails, the setting's row says why.
func (w *Window) change(setting home.Key, apply func(*home.Settings) error) {
	_ = apply(&w.settings) // The same error comes from the file, below.
	delete(w.outcomes, setting.Name)
	update := w.installer.UpdateSettings
	if w.options.Demo {
		update = w.options.Home.UpdateSettings // The demo touches no agent's home.
	}
	later := w.later()
	w.options.Write(func() {
		if err := update(apply); err != nil {
			later(func() { w.outcomes[setting.Name] = failure("Could not save this setting.", err) })
		}
	})
	w.reloadSettings()
	w.refresh()
}

func (w *Window) set(setting home.Key, value string) {
	w.change(setting, func(s *home.Settings) error { return setting.Set(s, value) })
}

// reloadSettings reads the file once the writes before it are done. A view may be older than they are.
func (w *Window) reloadSettings() {
	w.reloads++
	reload, later := w.reloads, w.later()
	w.options.Write(func() {
		settings, err := w.options.Home.Settings()
		later(func() {
			if reload != w.reloads {
				return
			}
			if err != nil {
				settings = w.view.Settings
			}
			w.settings = settings
		})
	})
}

func (w *Window) switchRow(setting home.Key, title, help string) row {
	return w.actionRow(setting.Name, title, help, toggle{
		on:  setting.On(w.settings),
		set: func(on bool) { w.set(setting, strconv.FormatBool(on)) },
	})
}

func (w *Window) choiceRow(setting home.Key, title, help string, options []option) row {
	return w.actionRow(setting.Name, title, help, choice{
		options: options,
		value:   setting.Get(w.settings),
		set:     func(value string) { w.set(setting, value) },
	})
}

// textRow is saved by Return, or by leaving its field. An empty field means off.
func (w *Window) textRow(setting home.Key, title, help, example string, width float32) row {
	stored := setting.Get(w.settings)
	if stored == setting.Get(home.Settings{}) {
		stored = ""
	}
	input := w.draftField(setting, stored, example, width)
	input.submit = func() { w.saveDraft(setting) }
	input.left = func(self fyne.Focusable) {
		// Going to another app also takes the keyboard, and must not save half a command.
		w.later()(func() {
			if w.window.Canvas().Focused() != self {
				w.saveDraft(setting)
			}
		})
	}
	return w.actionRow(setting.Name, title, help, input)
}

func (w *Window) draftField(setting home.Key, stored, example string, width float32) field {
	text, typed := w.drafts[setting.Name]
	if !typed {
		text = stored
	}
	return field{text: text, example: example, width: width, changed: func(text string) { w.drafts[setting.Name] = text }}
}

// saveDraft saves what was typed for a text setting. A value that will not do stays in its field, with the reason.
func (w *Window) saveDraft(setting home.Key) {
	text, typed := w.drafts[setting.Name]
	if !typed {
		return
	}
	if err := doctor.CheckSetting(setting, text); err != nil {
		w.outcomes[setting.Name] = outcome{headline: "Not saved. " + refusal(err)}
		w.refresh()
		return
	}
	delete(w.drafts, setting.Name)
	w.set(setting, text)
}

// refusal gives the reason that a value was refused, without the value or the setting's name in the file.
func refusal(err error) string {
	return textutil.Sentence(textutil.Flat(cmp.Or(errors.Unwrap(err), err).Error()))
}

// saveDrafts is for leaving a page. What was typed and not added to an agent's list is dropped.
func (w *Window) saveDrafts() {
	for name := range w.drafts {
		delete(w.outcomes, name)
	}
	for _, setting := range home.Keys() {
		w.saveDraft(setting)
	}
	clear(w.drafts)
}

// A list is a setting that holds several items.
type list struct {
	setting home.Key
	// items are those of the setting's items that are shown.
	items []string
	// addTitle, addHelp and example describe the row in which an item is added.
	addTitle, addHelp, example string
	// parse, if set, checks a typed item off the main thread, and returns it as it is stored.
	parse func(string) (string, error)
}

func (w *Window) listRows(l list) []row {
	if w.private() {
		return []row{{title: l.addTitle, lines: []line{soft(hiddenText)}}}
	}
	var rows []row
	for _, item := range l.items {
		remove := func(s *home.Settings) error {
			kept := slices.DeleteFunc(slices.Clone(l.setting.List(*s)), func(each string) bool { return each == item })
			return l.setting.SetList(s, kept)
		}
		rows = append(rows, row{
			title:    home.Display(item),
			controls: []control{button{label: "Remove", do: func() { w.change(l.setting, remove) }}},
		})
	}
	input := w.draftField(l.setting, "", l.example, 170)
	input.submit = func() { w.addDraft(l) }
	return append(rows, w.actionRow(l.setting.Name, l.addTitle, l.addHelp, input, button{label: "Add", do: input.submit}))
}

func (w *Window) addDraft(l list) {
	name := l.setting.Name
	item := strings.TrimSpace(w.drafts[name])
	if item == "" {
		return
	}
	later := w.later()
	w.options.Write(func() {
		var err error
		if l.parse != nil {
			item, err = l.parse(item)
		}
		later(func() {
			if err != nil {
				w.outcomes[name] = outcome{headline: "Not added.", detail: textutil.Sentence(textutil.Flat(err.Error()))}
				return
			}
			delete(w.drafts, name)
			w.change(l.setting, func(s *home.Settings) error {
				return l.setting.SetList(s, append(slices.Clone(l.setting.List(*s)), item))
			})
		})
	})
}
