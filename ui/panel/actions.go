package panel

import (
	"log/slog"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/ui/focus"
	"telltale/verdict/report"
)

// doubleClick is how soon a second click is taken for half of the first.
// On a surface's row it would otherwise raise the next session.
const doubleClick = 400 * time.Millisecond

// background runs slow work off the main thread, and shows a notice if it fails.
func (p *Panel) background(failure string, work func() error) {
	go p.attempt(failure, work)
}

func (p *Panel) attempt(failure string, work func() error) {
	if err := work(); err != nil {
		slog.Warn(failure, "cause", err)
		p.do(func() {
			p.announce(notice{headline: failure, detail: textutil.Sentence(textutil.OneLine(err.Error()))})
		})
	}
}

// inOrder runs writes off the main thread, one after another. Quitting waits for them.
func (p *Panel) inOrder(write func()) {
	previous, done := p.lastWrite, make(chan struct{})
	p.lastWrite = done
	go func() {
		defer close(done)
		<-previous
		write()
	}()
}

func (p *Panel) act(action sessions.Action) {
	p.background("Could not change the session", func() error { return p.monitor.Act(p.ctx, action) })
}

// changeSettings saves a change. It shows once the monitor has read it back.
func (p *Panel) changeSettings(change func(*home.Settings)) {
	p.inOrder(func() {
		p.attempt("Could not save the setting", func() error {
			return p.home.UpdateSettings(func(s *home.Settings) error { change(s); return nil })
		})
	})
}

func (p *Panel) togglePrivate() {
	private := !p.view.Board.Private
	p.changeSettings(func(s *home.Settings) { s.Private = private })
}

func (p *Panel) allowRule(rule string, allowed bool) {
	p.changeSettings(func(s *home.Settings) {
		s.GuardAllow = slices.DeleteFunc(s.GuardAllow, func(each string) bool { return each == rule })
		if allowed {
			s.GuardAllow = append(s.GuardAllow, rule)
		}
	})
}

// withPlace runs work, off the main thread, on where a session lives.
func (p *Panel) withPlace(id sessions.ID, failure string, work func(sessions.Place) error) {
	p.background(failure, func() error {
		place, err := p.monitor.Locate(p.ctx, id)
		if err != nil {
			return err
		}
		return work(place)
	})
}

func (p *Panel) focus(id sessions.ID) {
	p.closePopup()
	if p.now().Sub(p.lastFocus).Abs() < doubleClick {
		return
	}
	p.lastFocus = p.now()
	if p.demo {
		p.act(sessions.Action{Verb: sessions.MarkSeen, ID: id})
		p.announce(notice{headline: "With a real session, this raises its window or tab."})
		return
	}
	go func() {
		outcome := focus.Session(p.ctx, p.agents, p.monitor, id)
		p.do(func() { p.tell(outcome) })
	}()
}

// tell shows what came of a click, unless it was all that the user asked for.
func (p *Panel) tell(outcome focus.Outcome) {
	if outcome.Reach == focus.Exact {
		p.dismissNotice()
		return
	}
	lead := "Could not raise the session. "
	if outcome.Reach == focus.AppOnly {
		lead = "Raised only the app. "
	}
	n := notice{headline: lead + outcome.Reason, detail: textutil.OneLine(outcome.Detail)}
	if outcome.Missing != "" {
		n.cure = entry{label: "Open " + string(outcome.Missing) + " settings", do: func() {
			p.background("Could not open System Settings", func() error { return outcome.Missing.OpenSettings(p.ctx) })
		}}
	}
	p.announce(n)
}

func (p *Panel) openReport(id sessions.ID) {
	p.closePopup()
	if p.demo {
		p.announce(notice{headline: "With a real session, this opens its evidence report."})
		return
	}
	p.withPlace(id, "Could not open the report", func(place sessions.Place) error {
		agent, _ := p.agents.Find(place.ID.Agent())
		page, err := report.ForPlace(p.ctx, p.home, agent.Title, agent.Logs, place)
		if err != nil {
			return err
		}
		return focus.Open(p.ctx, page)
	})
}

func (p *Panel) showFolder(id sessions.ID) {
	p.withPlace(id, "Could not show the folder", func(place sessions.Place) error { return focus.ShowFolder(p.ctx, place) })
}

func (p *Panel) copyResumeCommand(id sessions.ID) {
	p.withPlace(id, "Could not copy the command", func(place sessions.Place) error {
		p.do(func() { fyne.CurrentApp().Clipboard().SetContent(p.agents.ResumeCommand(place)) })
		return nil
	})
}

// followLogin keeps the login item as the setting says. A setting that has always been off removes
// nothing, since the item may belong to another home.
func (p *Panel) followLogin(on bool) {
	if on != p.view.Settings.StartAtLogin && !p.demo {
		p.inOrder(func() { p.attempt("Could not change the login item", func() error { return login.Set(on) }) })
	}
}
