package sessionfile

import (
	"time"

	"telltale/sessions"
)

// The proofs that the tracker names.
const (
	byFile    = "session file"
	byProcess = "process"
)

// Profile completes the profile of an agent whose sessions come from session files.
func Profile(profile sessions.Profile) sessions.Profile {
	profile.Proofs = map[string]string{byFile: "its session file", byProcess: "its process"}
	profile.NewTracker = func(place sessions.Place) sessions.Tracker {
		return &tracker{activity: sessions.NewActivity(place)}
	}
	return profile
}

// tracker shows what the file says. The first row that applies wins:
//
//	The finder has           State
//	a process, with no file  present, with the offer of a plugin
//	asking                   asking
//	working                  working
//	any other state          at rest
type tracker struct {
	activity sessions.Activity
	offer    offer
	status   sessions.Status
}

func (t *tracker) Observe(now time.Time, o sessions.Observation) {
	t.activity.Observe(now, o)
	t.offer, _ = o.Own.(offer)
}

// Signal does nothing, since the file says all that a hook could.
func (*tracker) Signal(time.Time, sessions.Signal) {}

func (t *tracker) Advance(time.Time, bool) {
	t.status = t.Final()
	log := t.activity.Log
	switch {
	case t.offer != "":
		t.status.State, t.status.Proof = sessions.Present, byProcess
		t.status.Reason, t.status.Since = "Needs its plugin", t.activity.Place.Started
		t.status.Caveats = []string{string(t.offer)}
	case log.Approval:
		asking := t.activity.Asking(byFile, log.Calls[0])
		t.status.State, t.status.Reason = asking.State, asking.Reason
		t.status.Detail, t.status.Since = asking.Detail, asking.Since
	case log.Turn.Open():
		working := t.activity.Working(byFile)
		t.status.State, t.status.Reason = working.State, working.Reason
		t.status.Detail, t.status.Since = working.Detail, working.Since
	}
}

func (t *tracker) Status() sessions.Status { return t.status }

func (t *tracker) Final() sessions.Status {
	status := t.activity.Status(sessions.Idle, byFile)
	status.Announced = true
	status.Caveats = []string{"No verdicts: Telltale does not read this program's log."}
	return status
}
