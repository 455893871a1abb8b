package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Schema names the format of the status document.
const Schema = "telltale.status/v1"

// Snapshot is the board at one moment. It is never changed, so goroutines may share it.
// All its text is filtered and, in private mode, already removed.
type Snapshot struct {
	Schema  string `json:"schema"`
	Private bool   `json:"private,omitempty"`
	// Rows always holds the four surfaces, in order, and then any others that have sessions.
	Rows []Row `json:"surfaces"`
	// Sessions are ordered by surface, then by arrival.
	Sessions []Session `json:"sessions"`
	// SnoozedUntil is when muted alerts resume.
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
	// Hidden are the sessions that the user has hidden. No row counts them.
	Hidden []Session `json:"hidden,omitempty"`
	// Limits are those that are nearly used up.
	Limits []AgentLimit `json:"limits,omitempty"`
	Names  Names        `json:"-"`
}

// Row sums up one surface.
type Row struct {
	Surface  Surface `json:"surface"`
	State    State   `json:"state,omitempty"`
	Sessions int     `json:"sessions"`
	// The rest is no part of the status document. Title and WhileInUse are as in SurfaceProfile.
	WhileInUse bool   `json:"while_in_use,omitempty"`
	Lamp       Lamp   `json:"lamp,omitempty"`
	Title      string `json:"title,omitempty"`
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
	// Machine is empty for this one. While its link is down, OutOfReach is set and the rest is what was last heard.
	Machine    string `json:"machine,omitempty"`
	OutOfReach bool   `json:"out_of_reach,omitempty"`

	Extras `json:"extras,omitzero"`
}

// Extras is what the panel knows of a session beyond the status document.
type Extras struct {
	// AgentTitle and RowTitle are the agent's name and the row's heading.
	AgentTitle string `json:"agent_title,omitempty"`
	RowTitle   string `json:"row_title,omitempty"`
	// Where says where it runs, as in "Codex CLI in tmux", and KnownFrom gives Proof in plain words.
	Where     string `json:"where,omitempty"`
	KnownFrom string `json:"known_from,omitempty"`
	// Home labels the agent's home, if it has sessions in several. In a Listing it is the home's path.
	Home string `json:"home,omitempty"`
	// MachineAlias takes the machine's place in the session's id, in private mode.
	MachineAlias string `json:"machine_alias,omitempty"`

	// These are what Compose names a session by. Project and Worktree are as in Place.
	// FirstID is its id before any /clear, and Arrived is when it began.
	FolderName string    `json:"folder_name,omitempty"`
	Project    string    `json:"project,omitempty"`
	Worktree   string    `json:"worktree,omitempty"`
	FirstID    ID        `json:"first_id,omitempty"`
	Arrived    time.Time `json:"arrived,omitzero"`

	// CurrentLimits are those of Limits that have not been reset yet.
	CurrentLimits []Limit `json:"current_limits,omitempty"`
	// ResetsAt is when the limit that stopped the session is lifted, and ResumesAt when the session will go on by itself.
	ResetsAt  time.Time `json:"resets_at,omitzero"`
	ResumesAt time.Time `json:"resumes_at,omitzero"`

	// Finding is the last ending's warning, which unlike Warning stays when the ending is seen.
	Finding Warning `json:"finding,omitempty"`
	// NeverRed is as in Profile. It holds for any row that the session is in.
	NeverRed bool `json:"never_red,omitempty"`
	// Basis is the run behind the verdict or the warning.
	Basis Basis `json:"basis,omitzero"`
	// Caveats are the card's closing lines: what this lamp cannot see.
	Caveats []string `json:"caveats,omitempty"`
	// Refusal is the guard's last refusal in this session.
	Refusal Refusal `json:"refusal,omitzero"`
	Muted   bool    `json:"muted,omitempty"`
	Hidden  bool    `json:"hidden,omitempty"`
	// Visited is as in Mark.
	Visited time.Time `json:"visited,omitzero"`
	// Looked is set once the user has had the session in front of them in this state.
	Looked bool `json:"looked,omitempty"`
	// Silent is set when the state must raise no alert: muted, looked at, headless or unverified.
	Silent bool `json:"silent,omitempty"`
	// Seen is set when the last turn has an ending that can be marked unseen again.
	Seen bool `json:"seen,omitempty"`
}

// Tags are the labels that follow the session's name.
func (s Session) Tags() []string {
	var tags []string
	for _, tag := range []string{s.Machine, s.Home} {
		if tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// Refusal is a command that the guard stopped.
type Refusal struct {
	Rule   string    `json:"rule"`
	Detail Detail    `json:"detail,omitzero"`
	At     time.Time `json:"at"`
}

// Status returns the public status document: the rows that are always there, and this machine's sessions on them.
func (s Snapshot) Status() Snapshot {
	narrow := s
	narrow.Rows, narrow.Sessions = nil, make([]Session, 0, len(s.Sessions))
	for _, row := range s.Rows {
		if row.WhileInUse {
			continue
		}
		first := len(narrow.Sessions)
		for i := range s.Sessions {
			if session := &s.Sessions[i]; session.Surface == row.Surface && session.ID.Machine() == "" {
				narrow.Sessions = append(narrow.Sessions, *session)
			}
		}
		narrow.Rows = append(narrow.Rows, row.summing(narrow.Sessions[first:]))
	}
	return narrow.stripped()
}

// StatusOfAll returns the status document with every row and every machine's sessions.
func (s Snapshot) StatusOfAll() Snapshot {
	s.Rows = slices.Clone(s.Rows)
	s.Sessions = append([]Session{}, s.Sessions...)
	return s.stripped()
}

// stripped leaves out what only Telltale's own displays get. It writes to the rows and sessions.
func (s Snapshot) stripped() Snapshot {
	s.SnoozedUntil, s.Hidden, s.Limits = time.Time{}, nil, nil
	for i, row := range s.Rows {
		s.Rows[i] = Row{Surface: row.Surface, State: row.State, Sessions: row.Sessions}
	}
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
	if i := indexOf(id, s.Sessions); i >= 0 {
		return s.Sessions[i], true
	}
	return Session{}, false
}

func indexOf(id ID, among []Session) int {
	for i := range among {
		if among[i].ID == id {
			return i
		}
	}
	return -1
}

// Title is what to call a session: its name or, in private mode, "Session 2".
func (s Snapshot) Title(session Session) string {
	if session.Name != "" {
		return session.Name
	}
	if session.Hidden {
		return fmt.Sprintf("Hidden %d", indexOf(session.ID, s.Hidden)+1)
	}
	return fmt.Sprintf("Session %d", indexOf(session.ID, s.Sessions)+1)
}

// Lamp is the most urgent row's.
func (s Snapshot) Lamp() Lamp {
	var lamp Lamp
	for _, row := range s.Rows {
		// A row of the status document has only its state.
		if own := cmp.Or(row.Lamp, Lamp(row.State)); own.Outranks(lamp) {
			lamp = own
		}
	}
	return lamp
}

// NeedingUser counts the sessions that are asking, failed or stopped, or have a warning.
func (s Snapshot) NeedingUser() int {
	count := 0
	for i := range s.Sessions {
		if s.Sessions[i].Lamp().NeedsUser() {
			count++
		}
	}
	return count
}
