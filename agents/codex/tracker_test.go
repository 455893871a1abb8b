package codex

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"telltale/sessions"
)

// run is a board with one Codex session, its own clock, and what each source has said so far.
type run struct {
	board  *sessions.Board
	now    time.Time
	due    time.Time
	place  sessions.Place
	log    sessions.Log
	daemon DaemonStatus
}

func newRun() *run {
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	r := &run{board: sessions.NewBoard([]sessions.Profile{profile()}, sessions.Memory{}, now), now: now}
	r.place = sessions.Place{ID: "codex:one", Surface: CLI, Folder: "/shop", PID: 1, Started: now.Add(-time.Hour)}
	r.observe()
	return r
}

func (r *run) observe() {
	r.due = r.board.Apply(r.now, sessions.Found{Observation: sessions.Observation{Place: r.place, Log: r.log, Own: r.daemon}})
}

func (r *run) hook(s sessions.Signal) {
	if s.ID == "" {
		s.ID = r.place.ID
	}
	s.Verified = true
	r.due = r.board.Apply(r.now, s)
}

// wait wakes the board only when it has asked to be woken.
func (r *run) wait(d time.Duration) {
	end := r.now.Add(d)
	for !r.due.IsZero() && !r.due.After(end) {
		r.now = r.due
		r.due = r.board.Apply(r.now)
	}
	r.now = end
}

func (r *run) session() sessions.Session { return r.board.Listing().Sessions[0] }

// news is one thing that a source says. At is when it happened, which may be well before it is heard.
type news struct {
	at   time.Time
	tell func(r *run, at time.Time)
}

// sources are what the rollout, the daemon and the hooks each say of some turns, in order.
type sources struct {
	now                    time.Time
	rollout, daemon, hooks []news
}

func (s *sources) logs(change func(log *sessions.Log, at time.Time)) {
	s.now = s.now.Add(10 * time.Millisecond)
	s.rollout = append(s.rollout, news{s.now, func(r *run, at time.Time) {
		change(&r.log, at)
		r.observe()
	}})
}

func (s *sources) reports(activity activity, approval bool) {
	s.daemon = append(s.daemon, news{s.now, func(r *run, _ time.Time) {
		if activity != r.daemon.activity {
			r.daemon.since = r.now
		}
		r.daemon.Known, r.daemon.activity, r.daemon.Approval = true, activity, approval
		r.observe()
	}})
}

func (s *sources) signals(signal sessions.Signal) {
	s.hooks = append(s.hooks, news{s.now, func(r *run, at time.Time) {
		signal.Delay = r.now.Sub(at)
		r.hook(signal)
	}})
}

// addTurn makes up a turn. On the daemon, its ending may be one that the rollout's reader does not understand.
func (s *sources) addTurn(random *rand.Rand, id string, onDaemon bool) {
	s.logs(func(log *sessions.Log, at time.Time) { *log = sessions.Log{Turn: sessions.Turn{ID: id, Began: at}} })
	s.reports(runningActivity, false)
	s.signals(sessions.Signal{Kind: sessions.Prompted, Turn: id})
	for i := range random.IntN(3) {
		call := sessions.Call{ID: fmt.Sprint(id, i), Kind: sessions.CommandCall, Detail: sessions.Detail{Command: "make"}}
		s.logs(func(log *sessions.Log, at time.Time) {
			call.Began = at
			log.Calls, log.Moved = []sessions.Call{call}, at
		})
		s.signals(sessions.Signal{Kind: sessions.CallStarted, Turn: id, Call: call})
		s.signals(sessions.Signal{Kind: sessions.PermissionAsked, Turn: id, Call: call})
		s.reports(runningActivity, true)
		s.now = s.now.Add(time.Duration(random.IntN(2000)) * time.Millisecond)
		s.reports(runningActivity, false)
		if approved := random.IntN(2) == 0; approved {
			s.signals(sessions.Signal{Kind: sessions.CallEnded, Turn: id, Call: call})
		}
		s.logs(func(log *sessions.Log, at time.Time) { log.Calls, log.Moved = nil, at })
	}
	endings := []sessions.Ending{sessions.Answered, sessions.Unanswered, sessions.Interrupted, sessions.Errored}
	ending, rest := endings[random.IntN(len(endings))], idleActivity
	switch ending {
	case sessions.Answered:
		s.signals(sessions.Signal{Kind: sessions.Stopping, Turn: id})
	case sessions.Interrupted:
		s.signals(sessions.Signal{Kind: sessions.TurnInterrupted, Turn: id})
	case sessions.Errored:
		rest = failedActivity
	}
	if understood := !onDaemon || random.IntN(4) > 0; understood {
		s.logs(func(log *sessions.Log, at time.Time) { log.Turn.Ended, log.Turn.Ending = at, ending })
	}
	s.reports(rest, false)
	s.now = s.now.Add(time.Duration(random.IntN(1500)) * time.Millisecond)
}

func TestATurnThatEverySourceHasEndedIsAtRest(t *testing.T) {
	delays := []time.Duration{0, 0, 0, time.Millisecond, 100 * time.Millisecond, 900 * time.Millisecond, 3 * time.Second}
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRun()
		onDaemon, hooked := random.IntN(2) == 0, random.IntN(4) > 0
		s := sources{now: r.now}
		for i := range 1 + random.IntN(3) {
			s.addTurn(random, fmt.Sprint("turn", i), onDaemon)
		}
		queues := [][]news{s.rollout}
		if onDaemon {
			queues = append(queues, s.daemon)
		}
		if hooked {
			queues = append(queues, s.hooks)
		}
		for len(queues) > 0 {
			queue := &queues[random.IntN(len(queues))]
			next := (*queue)[0]
			*queue = (*queue)[1:]
			queues = only(queues, func(queue []news) bool { return len(queue) > 0 })
			r.wait(max(next.at.Sub(r.now), 0) + delays[random.IntN(len(delays))])
			next.tell(r, next.at)
		}
		r.wait(2 * sessions.LogLag)
		if got := r.session(); got.State == sessions.Working || got.State == sessions.Asking {
			t.Fatalf("seed %d: it is %s by its %s; the log says %+v", seed, got.State, got.Proof, r.log.Turn)
		}
	}
}

func TestAnApprovalNamesTheRightCommandOrNone(t *testing.T) {
	command := func(text, owner string) sessions.Call {
		return sessions.Call{ID: text, Kind: sessions.CommandCall, Detail: sessions.Detail{Command: text}, Owner: owner}
	}
	script := command("first", "")
	script.Several = true
	both := []sessions.Call{command("own", ""), command("child's", "child")}
	for name, test := range map[string]struct {
		calls  []sessions.Call
		daemon DaemonStatus
		want   string
	}{
		"its own, beside a subagent's": {both, DaemonStatus{}, "own"},
		"a subagent's, beside its own": {both, DaemonStatus{Asker: "child"}, "child's"},
		"both wait":                    {both, DaemonStatus{Asker: "child", SeveralAsk: true}, ""},
		"a side chat with no log":      {both, DaemonStatus{Asker: "side"}, ""},
		"two calls at once":            {[]sessions.Call{command("one", ""), command("two", "")}, DaemonStatus{}, ""},
		"a script of several":          {[]sessions.Call{script}, DaemonStatus{}, ""},
	} {
		r := newRun()
		r.log, r.daemon = sessions.Log{Turn: sessions.Turn{Began: r.now}, Calls: test.calls}, test.daemon
		r.daemon.Known, r.daemon.Approval = true, true
		r.observe()
		if got := r.session(); got.State != sessions.Asking || got.Detail.Command != test.want {
			t.Errorf("%s: it is %s about %q", name, got.State, got.Detail.Command)
		}
	}
}

func TestOnlyASideChatsHookReachesASession(t *testing.T) {
	for name, test := range map[string]struct {
		daemon DaemonStatus
		signal sessions.Signal
		want   sessions.State
	}{
		"a known side chat":         {DaemonStatus{sideChats: "side"}, sessions.Signal{}, sessions.Asking},
		"no log, and in its folder": {DaemonStatus{hidesSideChats: true}, sessions.Signal{Folder: "/shop/web"}, sessions.Asking},
		"in another folder":         {DaemonStatus{hidesSideChats: true}, sessions.Signal{Folder: "/blog"}, sessions.Present},
		"with a log of its own":     {DaemonStatus{hidesSideChats: true}, sessions.Signal{Folder: "/shop", Transcript: "/log"}, sessions.Present},
		"beside no terminal":        {DaemonStatus{}, sessions.Signal{Folder: "/shop"}, sessions.Present},
	} {
		r := newRun()
		r.daemon = test.daemon
		r.observe()
		test.signal.ID, test.signal.Kind = "codex:side", sessions.PermissionAsked
		r.hook(test.signal)
		r.wait(time.Second)
		if got := r.session().State; got != test.want {
			t.Errorf("%s: it is %s", name, got)
		}
	}
}

func TestAPlanIsAskedAboutOnlyWhereItWasProposed(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*run)
		want   sessions.State
	}{
		"in its terminal":   {func(*run) {}, sessions.Asking},
		"headless":          {func(r *run) { r.place.Headless = true }, sessions.Done},
		"its terminal gone": {func(r *run) { r.daemon.unattended = true }, sessions.Done},
		"resumed since":     {func(r *run) { r.daemon.shownSince = r.now.Add(time.Second) }, sessions.Done},
	} {
		r := newRun()
		r.log = sessions.Log{Turn: sessions.Turn{Began: r.now, Ended: r.now, Ending: sessions.Answered}, Plan: true}
		test.change(r)
		r.observe()
		if got := r.session().State; got != test.want {
			t.Errorf("%s: it is %s", name, got)
		}
	}
}
