package app

import (
	"context"
	"log/slog"
	"time"

	"fyne.io/fyne/v2"

	"telltale/agents"
	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/internal/textutil"
	"telltale/monitor/remote"
	"telltale/sessions"
	"telltale/ui/focus"
	"telltale/ui/internal/menu"
	"telltale/ui/panel"
	"telltale/verdict/report"
)

// doubleClick is how soon a second click is taken for half of the first.
// On a folded row it would otherwise raise the next session.
const doubleClick = 400 * time.Millisecond

// background runs slow work off the main thread, and shows a notice if it fails.
func (a *App) background(failure string, work func() error) {
	go func() { a.reportFailure(failure, work()) }()
}

// inOrder runs writes off the main thread, one after another. Quitting waits for them.
func (a *App) inOrder(write func()) {
	previous, done := a.lastWrite, make(chan struct{})
	a.lastWrite = done
	go func() {
		defer close(done)
		<-previous
		write()
	}()
}

// reportFailure shows a notice, if there is an error. Any goroutine may call it.
func (a *App) reportFailure(headline string, err error) {
	if err == nil {
		return
	}
	slog.Warn(headline, "cause", err)
	notice := panel.Notice{Headline: headline, Detail: textutil.Sentence(textutil.OneLine(err.Error()))}
	a.do(func() { a.announce(notice) })
}

func (a *App) act(action sessions.Action) {
	a.background("Could not change the session", func() error { return a.options.Monitor.Act(a.ctx, action) })
}

func (a *App) showHidden() { a.act(sessions.Action{Verb: sessions.UnhideAll}) }

// togglePrivate saves the change. It shows once the monitor has read it back.
func (a *App) togglePrivate() {
	private := !a.view.Board.Private
	a.inOrder(func() {
		err := a.options.Home.UpdateSettings(func(settings *home.Settings) error {
			settings.Private = private
			return nil
		})
		a.reportFailure("Could not save the setting", err)
	})
}

// loadChoices waits its turn behind any grant, so that it reads what the last click wrote.
func (a *App) loadChoices(session sessions.Session, loaded func(allow.Choices)) {
	now := a.now()
	a.inOrder(func() {
		settings, _ := a.options.Home.Settings() // The monitor reports a fault in them.
		choices, err := allow.ChoicesFor(a.options.Home, settings, session.ID, session.Refusal, now)
		if err != nil {
			slog.Warn("a card may lack some ways to allow a command", "cause", err)
		}
		a.do(func() { loaded(choices) })
	})
}

func (a *App) toggleOffer(offer allow.Offer) {
	now := a.now()
	a.inOrder(func() {
		if offer.Granted {
			a.reportFailure("Could not take that back", allow.Revoke(a.options.Home, offer.Allowance))
		} else {
			a.reportFailure("Could not allow that", allow.Grant(a.options.Home, offer.Allowance, now))
		}
	})
}

// withPlace runs work, off the main thread, on where a session lives.
func (a *App) withPlace(id sessions.ID, failure string, work func(sessions.Place) error) {
	a.background(failure, func() error {
		place, err := a.options.Monitor.Locate(a.ctx, id)
		if err != nil {
			return err
		}
		return work(place)
	})
}

func (a *App) focus(id sessions.ID) {
	if a.now().Sub(a.lastFocus).Abs() < doubleClick {
		return
	}
	a.lastFocus = a.now()
	a.raise(id, focus.Session)
}

func (a *App) followHotKey() {
	err := a.hotKey.Set(a.view.Settings.HotKey, func() { a.do(a.focusNext) })
	a.reportFailure("Could not set the hot key", err)
}

func (a *App) focusNext() {
	next, found := sessions.Next(a.view.Board.Sessions)
	if !found {
		a.announce(panel.Notice{Headline: "No session is waiting for you."})
		return
	}
	a.raise(next.ID, focus.Next)
}

// A raiser is focus.Session or focus.Next.
type raiser func(context.Context, agents.List, focus.Board, sessions.ID) focus.Outcome

func (a *App) raise(id sessions.ID, raise raiser) {
	if a.options.Demo {
		a.act(sessions.Action{Verb: sessions.MarkSeen, ID: id})
		a.announce(panel.Notice{Headline: "With a real session, this raises its window or tab."})
		return
	}
	go func() {
		outcome := raise(a.ctx, a.options.Agents, a.options.Monitor, id)
		a.do(func() { a.showOutcome(outcome) })
	}()
}

// showOutcome says what came of a click, unless it was all that the user asked for.
func (a *App) showOutcome(outcome focus.Outcome) {
	if outcome.Reach == focus.Exact {
		a.dismiss()
		return
	}
	lead := "Could not raise the session. "
	if outcome.Reach == focus.AppOnly {
		lead = "Raised only the app. "
	}
	notice := panel.Notice{Headline: lead + outcome.Reason, Detail: textutil.OneLine(outcome.Detail)}
	if permission := outcome.Missing; permission != "" {
		notice.Remedy = menu.Item{Label: "Open " + string(permission) + " settings", Do: func() {
			a.background("Could not open System Settings", func() error { return a.seekPermission(permission) })
		}}
	}
	if command := outcome.Command; command != "" {
		notice.Remedy = menu.Item{Label: "Copy the command to attach", Do: func() {
			fyne.CurrentApp().Clipboard().SetContent(command)
		}}
	}
	a.announce(notice)
}

// seekPermission opens the permission's pane. Accessibility lists only the apps that have asked for it.
func (a *App) seekPermission(permission focus.Permission) error {
	if permission == focus.Accessibility {
		return permission.Request(a.ctx)
	}
	return permission.OpenSettings(a.ctx)
}

func (a *App) openReport(id sessions.ID) {
	if a.options.Demo {
		a.announce(panel.Notice{Headline: "With a real session, this opens its evidence report."})
		return
	}
	if id.Machine() != "" {
		a.background("Could not open the report", func() error {
			page, err := remote.ReportPage(a.ctx, a.options.Home, a.options.Agents, a.options.Monitor, id)
			if err != nil {
				return err
			}
			return focus.Open(a.ctx, page)
		})
		return
	}
	a.withPlace(id, "Could not open the report", func(place sessions.Place) error {
		agent, _ := a.options.Agents.Find(place.ID.Agent())
		page, err := report.ForPlace(a.ctx, a.options.Home, agent.Title, agent.Logs, place)
		if err != nil {
			return err
		}
		return focus.Open(a.ctx, page)
	})
}

func (a *App) showFolder(id sessions.ID) {
	a.withPlace(id, "Could not show the folder", func(place sessions.Place) error {
		return focus.ShowFolder(a.ctx, place)
	})
}

func (a *App) copyResumeCommand(id sessions.ID) {
	a.withPlace(id, "Could not copy the command", func(place sessions.Place) error {
		a.do(func() { fyne.CurrentApp().Clipboard().SetContent(a.options.Agents.ResumeCommand(place)) })
		return nil
	})
}

// followLogin keeps the login item as the setting says. A setting that has always been off removes
// nothing, since the item may belong to another home.
func (a *App) followLogin(on bool) {
	if on != a.view.Settings.StartAtLogin && !a.options.Demo {
		a.inOrder(func() { a.reportFailure("Could not change the login item", login.Set(on)) })
	}
}
