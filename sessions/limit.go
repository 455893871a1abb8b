package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// pressingPercent is the use from which a limit is shown.
	pressingPercent = 75
	// resetJitter is how far apart two sessions may date the same reset.
	resetJitter = 5 * time.Minute
)

// Limit is the use of one of the account's rate limits.
type Limit struct {
	UsedPercent   float64   `json:"used_percent"`
	WindowMinutes int       `json:"window_minutes"`
	ResetsAt      time.Time `json:"resets_at,omitzero"`
}

// AgentLimit is a limit that is nearly used up.
type AgentLimit struct {
	// Title says whose it is and how long it lasts, as in "Codex, 5 hours".
	Title string `json:"title"`
	Limit
}

// window words how long the limit lasts.
func (l Limit) window() string {
	const hour, day, week = 60, 24 * 60, 7 * 24 * 60
	switch minutes := l.WindowMinutes; {
	case minutes <= 0:
		return "usage"
	case minutes%week == 0:
		return counted(minutes/week, "week")
	case minutes%day == 0:
		return counted(minutes/day, "day")
	case minutes%hour == 0:
		return counted(minutes/hour, "hour")
	default:
		return counted(minutes, "minute")
	}
}

// currentLimits leaves out the limits that have been reset since they were logged. It returns when the next will be.
func currentLimits(limits []Limit, now time.Time) (current []Limit, nextReset time.Time) {
	for _, limit := range limits {
		if limit.ResetsAt.IsZero() || limit.ResetsAt.After(now) {
			current = append(current, limit)
			nextReset = Earliest(nextReset, limit.ResetsAt)
		}
	}
	return current, nextReset
}

// resetOf is when the limit that ended a turn is lifted, if that is known.
func resetOf(fault Fault, limits []Limit) time.Time {
	if len(limits) == 0 {
		return time.Time{}
	}
	fullest := slices.MaxFunc(limits, func(a, b Limit) int {
		return cmp.Or(cmp.Compare(min(a.UsedPercent, 100), min(b.UsedPercent, 100)), a.ResetsAt.Compare(b.ResetsAt))
	})
	// A plain "too many requests" has nothing to do with a limit that is not full.
	if fault == UsageLimited && fullest.UsedPercent >= pressingPercent {
		return fullest.ResetsAt
	}
	if fault == RateLimited && fullest.UsedPercent >= 100 {
		return fullest.ResetsAt
	}
	return time.Time{}
}

// pressingLimits lists the limits that are nearly used up. Each session knows only what its own last turn was told.
func pressingLimits(all []Session) []AgentLimit {
	var limits []AgentLimit
	for i := range all {
		for _, limit := range all[i].CurrentLimits {
			title := all[i].account() + ", " + limit.window()
			at := slices.IndexFunc(limits, func(known AgentLimit) bool { return known.Title == title })
			if at < 0 {
				limits = append(limits, AgentLimit{title, limit})
			} else if limit.newerThan(limits[at].Limit) {
				limits[at].Limit = limit
			}
		}
	}
	return slices.DeleteFunc(limits, func(limit AgentLimit) bool { return limit.UsedPercent < pressingPercent })
}

// account names whose limits a session's are: each of an agent's homes has its own sign-in.
func (s *Session) account() string {
	if s.Home == "" {
		return s.AgentTitle
	}
	return fmt.Sprintf("%s (%s)", s.AgentTitle, s.Home)
}

// newerThan relies on use only rising until the reset.
func (l Limit) newerThan(other Limit) bool {
	if l.ResetsAt.Sub(other.ResetsAt).Abs() > resetJitter {
		return l.ResetsAt.After(other.ResetsAt)
	}
	return l.UsedPercent > other.UsedPercent
}

// Clock writes a time of day in the local zone, with its day if that is not the day of now.
func Clock(at, now time.Time) string {
	at, now = at.Local(), now.Local()
	switch {
	case at.Year() == now.Year() && at.YearDay() == now.YearDay():
		return at.Format("15:04")
	case at.Sub(now).Abs() < 6*24*time.Hour:
		return at.Format("Mon 15:04")
	default:
		return at.Format("2 Jan 15:04")
	}
}
