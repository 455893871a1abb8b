package agents_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/sessions"
)

// claudeStory is what Claude Code's three sources say of some turns. Each source is in order, and late by its own delay.
type claudeStory struct {
	*scene
	random  *rand.Rand
	hooked  bool
	team    claude.TeamStatus
	written time.Time
	// reports holds what the session file, the transcript and the hooks say, each with when it arrives.
	reports []report
	arrived [3]time.Time
	lags    [3]time.Duration
}

type report struct {
	at      time.Time
	what    string
	deliver func()
}

func (c *claudeStory) add(source int, what string, deliver func()) {
	at := c.written.Add(time.Duration(c.random.Int64N(int64(c.lags[source]))))
	if at.Before(c.arrived[source]) {
		at = c.arrived[source]
	}
	c.arrived[source] = at
	c.reports = append(c.reports, report{at, what, deliver})
}

func (c *claudeStory) pass(most time.Duration) {
	c.written = c.written.Add(time.Millisecond + time.Duration(c.random.Int64N(int64(most))))
}

func (c *claudeStory) writeFile(status, waitingFor string) {
	own := claude.SessionStatus{Status: status, WaitingFor: waitingFor, At: c.written, Team: c.team}
	c.add(0, "file "+status+" "+waitingFor, func() {
		c.own = own
		c.apply(c.found())
	})
}

func (c *claudeStory) writeLog(turn sessions.Turn, closed bool) {
	log := sessions.Log{Turn: turn, Moved: c.written, Closed: closed}
	c.add(1, fmt.Sprint("log ", turn.ID, " ending ", turn.Ending), func() {
		c.log = log
		c.apply(c.found())
	})
}

func (c *claudeStory) sendHook(kind sessions.SignalKind, turn string) {
	if c.hooked {
		signal := sessions.Signal{ID: claudeID, Verified: true, Kind: kind, Turn: turn}
		c.add(2, fmt.Sprint("hook ", kind), func() { c.apply(signal) })
	}
}

func (c *claudeStory) writeTurn(id string) sessions.Ending {
	c.pass(5 * time.Second)
	turn := sessions.Turn{ID: id, Began: c.written}
	c.sendHook(sessions.Prompted, id)
	c.writeLog(turn, false)
	c.writeFile(fileBusy, "")
	if c.random.IntN(2) == 0 {
		c.pass(time.Second)
		c.writeFile(fileWaiting, []string{"permission prompt", "input needed", "dialog open"}[c.random.IntN(3)])
		c.pass(6 * time.Second)
		c.sendHook(sessions.PermissionAsked, id)
		c.pass(time.Second)
		c.writeFile(fileBusy, "")
	}
	c.pass(3 * time.Second)
	turn.Ended = c.written
	turn.Ending = []sessions.Ending{sessions.Answered, sessions.Interrupted, sessions.Errored}[c.random.IntN(3)]
	c.writeLog(turn, turn.Ending == sessions.Answered)
	switch turn.Ending {
	case sessions.Answered:
		c.sendHook(sessions.Stopping, id)
	case sessions.Errored:
		c.sendHook(sessions.TurnFailed, id)
	}
	c.pass(50 * time.Millisecond)
	switch {
	case c.team.Open > 0:
	case c.random.IntN(3) == 0:
		c.writeFile(fileWaiting, "dialog open")
	default:
		c.writeFile(fileIdle, "")
	}
	return turn.Ending
}

func TestClaudeRestsOnceEverySourceHasEndedTheTurn(t *testing.T) {
	lags := []time.Duration{time.Millisecond, 200 * time.Millisecond, 2 * time.Second, 10 * time.Second}
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := &claudeStory{scene: claudeScene(t), random: random, hooked: random.IntN(2) == 0}
		c.written, c.team.Open = c.now, random.IntN(4)/3
		for source := range c.lags {
			c.lags[source] = lags[random.IntN(len(lags))]
		}
		var ending sessions.Ending
		for n := range 1 + random.IntN(3) {
			ending = c.writeTurn(fmt.Sprint("turn-", n))
		}

		slices.SortStableFunc(c.reports, func(a, b report) int { return a.at.Compare(b.at) })
		var order []string
		for _, report := range c.reports {
			c.wait(report.at.Sub(c.now))
			report.deliver()
			order = append(order, fmt.Sprintf("\n%s %s: %s", c.now.Format("05.000"), report.what, c.session().State))
		}
		c.wait(4 * time.Second)

		state := c.session().State
		active := state == sessions.Working || state == sessions.Background || state == sessions.Asking
		if active || ending != sessions.Answered && state == sessions.Done {
			t.Fatalf("seed %d, team %v: it is %s after %v", seed, c.team, state, order)
		}
	}
}
