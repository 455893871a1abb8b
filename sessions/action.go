package sessions

// Action is something that the user does to the board.
type Action struct {
	Verb Verb `json:"verb"`
	// ID is empty for MarkAllSeen, Snooze and Unsnooze.
	ID ID `json:"id,omitempty"`
	// Name is the new name, for Rename. An empty one restores the folder's.
	Name string `json:"name,omitempty"`
}

// Verb is the kind of an Action.
type Verb string

// The verbs. Hide lasts until the session next changes, and Snooze mutes all alerts for an hour.
const (
	MarkSeen    Verb = "seen"
	MarkUnseen  Verb = "unseen"
	MarkAllSeen Verb = "all-seen"
	Rename      Verb = "rename"
	Mute        Verb = "mute"
	Unmute      Verb = "unmute"
	Hide        Verb = "hide"
	Snooze      Verb = "snooze"
	Unsnooze    Verb = "unsnooze"
)
