package term

import (
	"context"
	"io"
	"regexp"
	"slices"
	"sync"

	"telltale/agents"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/ui/focus"
)

const keyHelp = "↑↓ choose · Enter go there · n next that needs you · s seen · m mute · q quit"

// key is what a key press asks for.
type key int

const (
	keyUp key = iota
	keyDown
	keyGo
	keyNext
	keySeen
	keyMute
	keyQuit
)

// keystroke matches one key: an escape sequence, or else a single character.
var keystroke = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\x1b[\[O][0-9;]*.|.`) })

func parseKeys(typed string) []key {
	var keys []key
	for _, stroke := range keystroke().FindAllString(typed, -1) {
		switch stroke {
		case "\x1b[A", "\x1bOA", "k":
			keys = append(keys, keyUp)
		case "\x1b[B", "\x1bOB", "j":
			keys = append(keys, keyDown)
		case "\r", "\n":
			keys = append(keys, keyGo)
		case "n":
			keys = append(keys, keyNext)
		case "s":
			keys = append(keys, keySeen)
		case "m":
			keys = append(keys, keyMute)
		case "q", "\x03", "\x04":
			keys = append(keys, keyQuit)
		}
	}
	return keys
}

// readKeys sends each key until the input or ctx ends. The end of the input quits.
func readKeys(ctx context.Context, in io.Reader, keys chan<- key) {
	typed := make([]byte, 256)
	for {
		n, err := in.Read(typed)
		pressed := parseKeys(string(typed[:n]))
		if err != nil {
			pressed = append(pressed, keyQuit)
		}
		for _, k := range pressed {
			select {
			case keys <- k:
			case <-ctx.Done():
				return
			}
		}
	}
}

// controls turns keys into actions on the chosen session.
type controls struct {
	agents  agents.List
	monitor api.Monitor
	// chosen is empty until the user has chosen.
	chosen sessions.ID
}

// selection is the chosen session or, while there is none, the most urgent.
func (c *controls) selection(board sessions.Snapshot) (sessions.Session, bool) {
	if session, ok := board.Session(c.chosen); ok {
		return session, true
	}
	return sessions.MostUrgent(board.Sessions)
}

// press returns the slow work that a key asks for, if any. The work's result is a line for the user, or "".
func (c *controls) press(ctx context.Context, k key, board sessions.Snapshot) (work func() string) {
	session, ok := c.selection(board)
	if !ok {
		return nil
	}
	c.chosen = session.ID
	switch k {
	case keyUp:
		c.move(board, -1)
	case keyDown:
		c.move(board, 1)
	case keyGo:
		return func() string { return wordsFor(focus.Session(ctx, c.agents, c.monitor, session.ID), board) }
	case keyNext:
		next, waiting := sessions.Next(board.Sessions)
		if !waiting {
			return func() string { return "No session is waiting for you." }
		}
		c.chosen = next.ID
		return func() string { return wordsFor(focus.Next(ctx, c.agents, c.monitor, next.ID), board) }
	case keySeen:
		return c.toggle(ctx, session.Seen, sessions.MarkSeen, sessions.MarkUnseen)
	case keyMute:
		return c.toggle(ctx, session.Muted, sessions.Mute, sessions.Unmute)
	}
	return nil
}

func wordsFor(outcome focus.Outcome, board sessions.Snapshot) string {
	if outcome.Command == "" || board.Private {
		return outcome.Reason
	}
	return "No terminal shows it. Run: " + textutil.Flat(outcome.Command)
}

func (c *controls) move(board sessions.Snapshot, by int) {
	at := slices.IndexFunc(board.Sessions, func(s sessions.Session) bool { return s.ID == c.chosen })
	c.chosen = board.Sessions[min(max(at+by, 0), len(board.Sessions)-1)].ID
}

func (c *controls) toggle(ctx context.Context, isOn bool, on, off sessions.Verb) func() string {
	action := sessions.Action{Verb: on, ID: c.chosen}
	if isOn {
		action.Verb = off
	}
	return func() string {
		if err := c.monitor.Act(ctx, action); err != nil {
			return "That did not work. Try again."
		}
		return ""
	}
}
