package sessions

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Schema names the format of the status document.
const Schema = "telltale.status/v1"

// Snapshot is the board at one moment. It is never changed, so goroutines may share it.
// All its text is filtered and, in private mode, already removed.
type Snapshot struct {
	Schema  string `json:"schema"`
	Private bool   `json:"private,omitempty"`
	// Rows always holds the four surfaces, in order.
	Rows []Row `json:"surfaces"`
	// Sessions are ordered by surface, then by arrival.
	Sessions []Session `json:"sessions"`
	// SnoozedUntil is when muted alerts resume.
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

// Row sums up one surface.
type Row struct {
	Surface  Surface `json:"surface"`
	State    State   `json:"state,omitempty"`
	Sessions int     `json:"sessions"`
	// Title is the row's heading. It is no part of the status document.
	Title string `json:"title,omitempty"`
}

// Session is what is shown of one session.
type Session struct {
	ID      ID        `json:"id"`
	Agent   Agent     `json:"agent"`
	Surface Surface   `json:"surface"`
	State   State     `json:"state"`
	Since   time.Time `json:"since"`
	Proof   string    `json:"proof,omitempty"`
	Name    string    `json:"name,omitempty"`
	Folder  string    `json:"folder,omitempty"`
	Host    string    `json:"host,omitempty"`
	// Detail is the open tool call. It belongs on an asking line and on the card, and nowhere else.
	Detail   Detail     `json:"detail,omitzero"`
	Reason   string     `json:"reason,omitempty"`
	Verdict  Verdict    `json:"verdict,omitempty"`
	Claim    Check      `json:"claim,omitempty"`
	Warning  Warning    `json:"warning,omitempty"`
	Tests    TestResult `json:"tests,omitempty"`
	Branch   string     `json:"branch,omitempty"`
	Model    string     `json:"model,omitempty"`
	Context  Context    `json:"context,omitzero"`
	Limits   []Limit    `json:"limits,omitempty"`
	Headless bool       `json:"headless,omitempty"`

	Extras `json:"extras,omitzero"`
}

// Extras is what the panel knows of a session beyond the status document.
type Extras struct {
	// RowTitle is the heading of the session's row, and Where says where it runs, as in "Claude Code in tmux".
	RowTitle string `json:"row_title,omitempty"`
	Where    string `json:"where,omitempty"`
	// Project and Worktree are as in Place.
	Project  string `json:"project,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// NeverRed is as in Profile. It holds for any row that the session is in.
	NeverRed bool `json:"never_red,omitempty"`
	// Basis is the run behind the verdict or the warning.
	Basis Basis `json:"basis,omitzero"`
	// Caveats are the card's closing lines: what this lamp cannot see.
	Caveats []string `json:"caveats,omitempty"`
	// Refusal is the guard's last refusal in this session.
	Refusal Refusal `json:"refusal,omitzero"`
	Muted   bool    `json:"muted,omitempty"`
	// Silent is set when the state must raise no alert: muted, headless or unverified.
	Silent bool `json:"silent,omitempty"`
	// Seen is set when the last turn has an ending that can be marked unseen again.
	Seen bool `json:"seen,omitempty"`
}

// Refusal is a command that the guard stopped.
type Refusal struct {
	Rule   string    `json:"rule"`
	Detail Detail    `json:"detail,omitzero"`
	At     time.Time `json:"at"`
}

// Status returns the public status document.
func (s Snapshot) Status() Snapshot {
	s.SnoozedUntil = time.Time{}
	s.Rows = slices.Clone(s.Rows)
	for i := range s.Rows {
		s.Rows[i].Title = ""
	}
	s.Sessions = append([]Session{}, s.Sessions...)
	for i := range s.Sessions {
		session := &s.Sessions[i]
		session.Extras = Extras{}
		if session.State != Asking {
			session.Detail = Detail{}
		}
	}
	return s
}

// On returns the sessions of one surface.
func (s Snapshot) On(surface Surface) []Session {
	var on []Session
	for _, session := range s.Sessions {
		if session.Surface == surface {
			on = append(on, session)
		}
	}
	return on
}

// Session looks a session up by its id.
func (s Snapshot) Session(id ID) (Session, bool) {
	if i := s.index(id); i >= 0 {
		return s.Sessions[i], true
	}
	return Session{}, false
}

func (s Snapshot) index(id ID) int {
	return slices.IndexFunc(s.Sessions, func(session Session) bool { return session.ID == id })
}

// Title is what to call a session: its name or, in private mode, "Session 2".
func (s Snapshot) Title(session Session) string {
	if session.Name != "" {
		return session.Name
	}
	return fmt.Sprintf("Session %d", s.index(session.ID)+1)
}

// Lamp is the most urgent row's state.
func (s Snapshot) Lamp() State {
	var lamp State
	for _, row := range s.Rows {
		if row.State.Outranks(lamp) {
			lamp = row.State
		}
	}
	return lamp
}

// NeedingUser counts the sessions that are asking, failed or stopped.
func (s Snapshot) NeedingUser() int {
	count := 0
	for _, session := range s.Sessions {
		if session.State.NeedsUser() {
			count++
		}
	}
	return count
}

// MostUrgent picks the session in the most urgent state; of equals, the one that has been so longest.
func MostUrgent(among []Session) (Session, bool) {
	var best Session
	for _, session := range among {
		if session.State.Outranks(best.State) || session.State == best.State && session.Since.Before(best.Since) {
			best = session
		}
	}
	return best, len(among) > 0
}

// Tally counts sessions by state, as "1 asking · 2 working".
func Tally(among []Session) string {
	counts := map[State]int{}
	for _, session := range among {
		counts[session.State]++
	}
	var parts []string
	for _, state := range byUrgency {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return strings.Join(parts, " · ")
}
