package panel

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"mvdan.cc/sh/v3/syntax"

	"telltale/internal/home"
	"telltale/sessions"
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
		p.do(func() { p.announce(notice{headline: failure, detail: sessions.OneLine(err.Error())}) })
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
	p.act(sessions.Action{Verb: sessions.MarkSeen, ID: id})
}

func (p *Panel) openReport(id sessions.ID) {
	p.closePopup()
	p.withPlace(id, "Could not open the report", func(sessions.Place) error { return errors.ErrUnsupported })
}

func (p *Panel) showFolder(id sessions.ID) {
	p.withPlace(id, "Could not show the folder", func(place sessions.Place) error { return openPath(place.Folder) })
}

func openPath(path string) error {
	return fyne.CurrentApp().OpenURL(&url.URL{Scheme: "file", Path: path})
}

func (p *Panel) copyResumeCommand(id sessions.ID) {
	p.withPlace(id, "Could not copy the command", func(place sessions.Place) error {
		command, err := resumeCommand(place)
		if err == nil {
			p.do(func() { fyne.CurrentApp().Clipboard().SetContent(command) })
		}
		return err
	})
}

// resumeCommand is a line for the user's shell that reopens a session.
func resumeCommand(place sessions.Place) (string, error) {
	var faults error
	quote := func(word string) string {
		quoted, err := syntax.Quote(word, syntax.LangBash)
		faults = errors.Join(faults, err)
		return quoted
	}
	resume, variable, usualHome := "claude --resume", "CLAUDE_CONFIG_DIR", "~/.claude"
	if place.ID.Agent() == sessions.Codex {
		resume, variable, usualHome = "codex resume", "CODEX_HOME", "~/.codex"
	}
	if place.AgentHome != "" && place.AgentHome != home.Expand(usualHome) {
		resume = fmt.Sprintf("%s=%s %s", variable, quote(place.AgentHome), resume)
	}
	command := fmt.Sprintf("cd %s && %s %s", quote(place.Folder), resume, quote(place.ID.Native()))
	return command, faults
}
