package sessions

import (
	"cmp"
	"slices"
)

// Profile is what the board and the displays know of an agent.
type Profile struct {
	ID Agent
	// Title is the agent's name as its maker writes it.
	Title string
	// Program is the command that starts it.
	Program string
	// Surfaces are the rows that its sessions can appear in. Agents may share one.
	Surfaces []SurfaceProfile
	// Tested are the releases that Telltale has been run against.
	Tested VersionRange
	// Proofs puts the proofs that its tracker names into words for the card, to follow "Known from".
	Proofs map[string]string
	// NeverRed makes an error read as Stopped, for an agent that does not record every failure.
	NeverRed bool
	// NewTracker makes the state machine for one session in one process. If it is nil, the log decides.
	NewTracker func(Place) Tracker
}

// SurfaceProfile describes one row of the board.
type SurfaceProfile struct {
	ID    Surface
	Title string
	// Where says where this agent's sessions in the row run, if Title does not.
	Where string
	// OwnApp is set if the surface is itself the app that hosts its sessions.
	OwnApp bool
	// Blind says what cannot be seen of this agent's sessions there.
	Blind string
	// WhileInUse makes the row appear only while it has sessions, after those that are always there.
	// The status document has such a row only when it is asked for everything.
	WhileInUse bool
}

func (p Profile) surface(id Surface) SurfaceProfile {
	for _, surface := range p.Surfaces {
		if surface.ID == id {
			return surface
		}
	}
	return SurfaceProfile{ID: id, Title: string(id)}
}

func (p Profile) inPlainWords(proof string) string {
	switch proof {
	case byLog:
		return "its log"
	case ByHook, ByPermissionHook:
		return "its hooks"
	case byUnverified:
		return "a hook call that could not be verified"
	default:
		return cmp.Or(p.Proofs[proof], proof)
	}
}

func (p Profile) newTracker(place Place) Tracker {
	if p.NewTracker == nil {
		return &logTracker{activity: NewActivity(place)}
	}
	return p.NewTracker(place)
}

// SurfacesOf lists the agents' surfaces in the order of their rows. A shared one follows those of every agent that shares it.
func SurfacesOf(profiles []Profile) []SurfaceProfile {
	var surfaces []SurfaceProfile
	for _, profile := range profiles {
		for _, surface := range profile.Surfaces {
			surfaces = slices.DeleteFunc(surfaces, func(earlier SurfaceProfile) bool { return earlier.ID == surface.ID })
			surfaces = append(surfaces, surface)
		}
	}
	var always, whileInUse []SurfaceProfile
	for _, surface := range surfaces {
		if surface.WhileInUse {
			whileInUse = append(whileInUse, surface)
		} else {
			always = append(always, surface)
		}
	}
	return append(always, whileInUse...)
}
