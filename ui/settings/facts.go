package settings

import (
	"log/slog"

	"telltale/hooks/brief"
	"telltale/hooks/guard/allow"
	"telltale/hooks/install"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/alert"
	"telltale/ui/focus"
)

// facts are what the pages show beyond the view. They are read off the main thread when the window
// opens, acts or regains the keyboard, and never on a clock.
type facts struct {
	// loads counts the times that they were asked for, so that a slow answer cannot replace a later one.
	loads  int
	stored storedFacts
	// hooks has each agent that takes hooks. It is nil until they have been looked at.
	hooks  map[sessions.Agent]install.Status
	health api.Health
	// healthLoading is set while the monitor is being asked, and healthStale if a view has come meanwhile.
	healthLoading, healthStale bool
}

// storedFacts are the facts that are quick to read.
type storedFacts struct {
	rules      []brief.Rule
	rulesErr   error
	allowed    []allow.Allowance
	allowedErr error
	granted    map[focus.Permission]bool
	alerts     alert.Permission
}

func (w *Window) loadFacts() {
	w.facts.loads++
	load, later := w.facts.loads, w.later()
	ifLatest := func(apply func()) {
		later(func() {
			if load == w.facts.loads {
				apply()
			}
		})
	}
	go func() {
		stored := w.readStored()
		ifLatest(func() { w.facts.stored = stored })
		hooks := w.readHooks()
		ifLatest(func() { w.facts.hooks = hooks })
	}()
	w.loadHealth()
}

func (w *Window) readStored() storedFacts {
	dir := w.options.Home
	stored := storedFacts{granted: map[focus.Permission]bool{}}
	stored.rules, stored.rulesErr = brief.Rules(dir)
	settings, _ := dir.Settings() // The monitor reports a damaged file as a trouble.
	stored.allowed, stored.allowedErr = allow.List(dir, settings, w.now())
	for _, permission := range focus.Permissions() {
		stored.granted[permission] = permission.Granted()
	}
	stored.alerts = alert.CurrentPermission(w.ctx)
	return stored
}

// readHooks runs each agent for its version, so it can take a moment.
func (w *Window) readHooks() map[sessions.Agent]install.Status {
	hooks := map[sessions.Agent]install.Status{}
	if w.options.Demo {
		return hooks
	}
	for _, agent := range w.installer.Agents {
		status, err := w.installer.Status(w.ctx, agent.ID)
		if err != nil {
			slog.Warn("some installs may be missing from the settings window", "cause", err)
		}
		hooks[agent.ID] = status
	}
	return hooks
}

// loadHealth asks the monitor, one request at a time.
func (w *Window) loadHealth() {
	if w.options.Demo {
		return
	}
	if w.facts.healthLoading {
		w.facts.healthStale = true
		return
	}
	w.facts.healthLoading, w.facts.healthStale = true, false
	later := w.later()
	go func() {
		health, err := w.options.Monitor.Health(w.ctx)
		if err != nil {
			slog.Warn("the monitor did not report its health", "cause", err)
		}
		later(func() {
			w.facts.health, w.facts.healthLoading = health, false
			if w.facts.healthStale {
				w.loadHealth()
			}
		})
	}()
}

// An outcome is what came of an action. Its headline names nothing, and its detail may.
type outcome struct {
	headline, detail string
}

func failure(headline string, err error) outcome {
	if err == nil {
		return outcome{}
	}
	slog.Warn(headline, "cause", err)
	return outcome{headline: headline, detail: textutil.Sentence(textutil.Flat(err.Error()))}
}

// act does slow work that changes the facts, and shows its outcome in the named place.
func (w *Window) act(place string, work func() outcome) {
	later := w.later()
	w.options.Write(func() {
		result := work()
		later(func() {
			w.outcomes[place] = result
			w.loadFacts()
		})
	})
}

func (w *Window) outcomeLines(place string) []line {
	result := w.outcomes[place]
	return []line{amber(result.headline), w.unlessPrivate(soft(result.detail))}
}

// actionRow is a row whose controls' outcome shows under its help.
func (w *Window) actionRow(place, title, help string, controls ...control) row {
	return row{title: title, lines: append([]line{soft(help)}, w.outcomeLines(place)...), controls: controls}
}

// failureRows is a row for the failure in a place that has no row of its own, if there was one.
func (w *Window) failureRows(place string) []row {
	if result := w.outcomes[place]; result.headline != "" {
		return []row{w.faultRow(result.headline, result.detail)}
	}
	return nil
}

func (w *Window) faultRow(headline, detail string) row {
	return row{icon: "warning", title: headline, lines: []line{w.unlessPrivate(soft(textutil.Flat(detail)))}}
}

// unlessPrivate guards a line that may name a folder or a project.
func (w *Window) unlessPrivate(l line) line {
	if w.private() {
		return line{}
	}
	return l
}
