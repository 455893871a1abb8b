package detect

import (
	"time"

	"telltale/sessions"
)

const (
	// Past smallCrowd sessions at work, each further one makes events wait gatherPerSession longer, up to longestGathering.
	smallCrowd       = 15
	gatherPerSession = 10 * time.Millisecond
	longestGathering = 200 * time.Millisecond
	// catchUp is how long events are then taken as they come, so that none of those that waited is left.
	catchUp = 2 * time.Millisecond
)

// gathering lets file events wait while a crowd of sessions writes lines that change no lamp.
// Waking costs more than reading a line, and one wake-up then serves several.
type gathering struct {
	until time.Time
	// lastNews is when a finder last had something to look at.
	lastNews time.Time
}

// holds reports whether file events are to wait.
func (g *gathering) holds(now time.Time) bool { return now.Before(g.until) }

// noteNews ends the gathering for a while: a tracker that waits for one source to bear another out must hear of it in time.
func (g *gathering) noteNews(now time.Time) { *g = gathering{lastNews: now} }

func (g *gathering) noteRoutineGrowth(now time.Time, atWork int) {
	quiet := now.Sub(g.lastNews) > sessions.LogLag
	caughtUp := now.Sub(g.until) > catchUp
	if atWork > smallCrowd && quiet && caughtUp {
		wait := time.Duration(atWork-smallCrowd) * gatherPerSession
		g.until = now.Add(min(wait, longestGathering))
	}
}
