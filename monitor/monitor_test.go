package monitor

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/hooks/event"
	"telltale/hooks/send"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	shop    sessions.ID = "codex:shop"
	timeout             = 30 * time.Second
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// newHome is short enough to hold a socket, which a test's own folder on a Mac is not.
func newHome(t *testing.T) home.Dir {
	dir, err := os.MkdirTemp("/tmp", "tt") //nolint:usetesting // See above.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	t.Setenv("HOME", dir)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("CODEX_HOME", "")
	return home.Dir(dir + "/home")
}

// joined is a node whose source sends one Codex session, and then whatever the test does.
type joined struct {
	*Node
	t     *testing.T
	facts chan []sessions.Fact
	leave func()
}

func join(t *testing.T, dir home.Dir, log sessions.Log) joined {
	ctx, cancel := context.WithCancel(t.Context())
	facts := make(chan []sessions.Fact)
	source := func(ctx context.Context, out chan<- []sessions.Fact) {
		out <- []sessions.Fact{found(shop, log)}
		for {
			select {
			case batch := <-facts:
				out <- batch
			case <-ctx.Done():
				return
			}
		}
	}
	node, err := Join(ctx, dir, Options{Agents: known(), Source: source})
	check(t, err)
	leave := func() {
		cancel()
		node.Wait()
	}
	t.Cleanup(leave)
	return joined{node, t, facts, leave}
}

func (j joined) await(what string, holds func(api.View) bool) {
	j.t.Helper()
	ctx, cancel := context.WithTimeout(j.t.Context(), timeout)
	defer cancel()
	var view api.View
	for view = range j.Watch(ctx) {
		if holds(view) {
			return
		}
	}
	j.t.Fatalf("never %s: %+v", what, view)
}

func (j joined) awaitState(want sessions.State) {
	j.t.Helper()
	j.await(string(want), func(view api.View) bool {
		session, _ := view.Board.Session(shop)
		return session.State == want
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never " + what)
		}
	}
}

func (j joined) awaitTrouble(about topic, present bool) {
	j.t.Helper()
	eventually(j.t, "changed its word on "+about.name, func() bool {
		health, err := j.Health(j.t.Context())
		return err == nil && present == slices.ContainsFunc(health.Troubles, func(t sessions.Trouble) bool { return t.Topic == about.name })
	})
	j.await("showed whether it is troubled", func(view api.View) bool { return view.Troubled == present })
}

func openTurn() sessions.Log { return sessions.Log{Turn: sessions.Turn{Began: time.Now()}} }

func answered(log sessions.Log) sessions.Log {
	log.Turn.Ended, log.Turn.Ending = time.Now(), sessions.Answered
	return log
}

func set(t *testing.T, dir home.Dir, change func(*home.Settings)) {
	check(t, dir.UpdateSettings(func(s *home.Settings) error {
		change(s)
		return nil
	}))
}

func TestClientFollowsActsAndTakesOver(t *testing.T) {
	dir, log := newHome(t), openTurn()
	first := join(t, dir, log)
	first.awaitState(sessions.Working)
	log = answered(log)
	second := join(t, dir, log)
	second.awaitState(sessions.Working)

	first.facts <- []sessions.Fact{found(shop, log)}
	second.awaitState(sessions.Done)
	check(t, second.Act(t.Context(), sessions.Action{Verb: sessions.Rename, ID: shop, Name: "till"}))
	if _, err := second.Locate(t.Context(), "codex:none"); !errors.Is(err, sessions.ErrNoSession) {
		t.Fatal(err)
	}

	first.leave()
	second.facts <- nil // Only the monitor's source receives.
	reader, err := Open(t.Context(), dir, known())
	check(t, err)
	if got, _ := reader.View().Board.Session(shop); got.State != sessions.Done || got.Name != "till" {
		t.Fatalf("after the takeover the session is %+v", got)
	}
}

func TestHookSignalsReachTheBoard(t *testing.T) {
	dir := newHome(t)
	check(t, dir.Create(), os.WriteFile(dir.Socket(), nil, 0o600)) // As if left by a killed monitor.
	j := join(t, dir, openTurn())
	check(t, send.Send(dir, event.Event{Agent: codex.ID, Name: event.PermissionRequest, Session: shop.Native()}))
	j.awaitState(sessions.Asking)
}

func TestSettingsApplyLive(t *testing.T) {
	dir := newHome(t)
	j := join(t, dir, openTurn())
	j.awaitState(sessions.Working)
	set(t, dir, func(s *home.Settings) { s.Private = true })
	j.await("private", func(view api.View) bool { return view.Board.Private && view.Board.Sessions[0].Name == "" })

	check(t, os.WriteFile(dir.SettingsPath(), []byte("{ oops"), 0o600))
	j.awaitTrouble(settingsTopic, true)
	if reader, err := Open(t.Context(), dir, known()); err != nil || !reader.View().Board.Private {
		t.Fatalf("a damaged file ended private mode (%v)", err)
	}
	check(t, os.Remove(dir.SettingsPath()))
	j.awaitTrouble(settingsTopic, false)
	if reader, err := Open(t.Context(), dir, known()); err != nil || !reader.View().Board.Private {
		t.Fatalf("a missing file ended private mode (%v)", err)
	}
	check(t, os.WriteFile(dir.SettingsPath(), []byte("{}"), 0o600))
	j.await("public", func(view api.View) bool { return !view.Board.Private })
	j.awaitTrouble(settingsTopic, false)
}

func TestPrivateModeSetByHandOutlivesTheFileTheMonitorAndTheHome(t *testing.T) {
	dir := newHome(t)
	check(t, home.WriteFile(dir.SettingsPath(), []byte(`{"private": true}`)))
	first := join(t, dir, openTurn())
	_, err := api.NewClient(dir).View(t.Context())
	check(t, err)
	first.leave()

	check(t, os.Truncate(dir.SettingsPath(), 0))
	second := join(t, dir, openTurn())
	second.await("private", func(view api.View) bool { return view.Board.Private })
	second.awaitStored(dir)
	check(t, os.Rename(string(dir), string(dir)+".old"))
	_, err = dir.EnsureToken()
	check(t, err)
	eventually(t, "served again", func() bool {
		view, err := api.NewClient(dir).View(t.Context())
		if err == nil && !view.Board.Private {
			t.Fatal("removing the home ended private mode")
		}
		return err == nil
	})
}

func (j joined) awaitStored(dir home.Dir) {
	eventually(j.t, "stored", func() bool {
		memory, _ := stateFile(dir).Load()
		return len(memory.Marks) == 1
	})
}

func TestLoopbackFollowsTheSetting(t *testing.T) {
	dir := newHome(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address := taken.Addr().String()
	set(t, dir, func(s *home.Settings) { s.Listen = address })
	if _, err := Join(t.Context(), dir, Options{Agents: known(), MustServe: true}); err == nil || !strings.Contains(err.Error(), address) {
		t.Fatalf("serving on a taken port gave %v", err)
	}
	j := join(t, dir, openTurn())
	j.awaitTrouble(portTopic, true)

	answers := func() bool {
		response, err := http.Get("http://" + address + "/v1/status")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusUnauthorized
	}
	check(t, taken.Close())
	set(t, dir, func(s *home.Settings) { s.Brief = true })
	eventually(t, "listened", answers)
	set(t, dir, func(s *home.Settings) { s.Listen = "" })
	eventually(t, "stopped listening", func() bool { return !answers() })
}

func TestDamagedStateIsReportedAndKept(t *testing.T) {
	dir := newHome(t)
	path := stateFile(dir).Path
	check(t, home.WriteFile(path, []byte("{ cut")))
	j := join(t, dir, openTurn())
	j.awaitState(sessions.Working)
	j.awaitTrouble(stateTopic, true)
	j.leave()
	if kept, err := os.ReadFile(path); string(kept) != "{ cut" {
		t.Fatalf("the file became %q (%v)", kept, err)
	}
}

func TestRemovedHomeStaysRemovedUntilItIsMadeAgain(t *testing.T) {
	dir := newHome(t)
	j := join(t, dir, openTurn())
	j.awaitStored(dir)
	check(t, os.RemoveAll(string(dir)), j.Act(t.Context(), sessions.Action{Verb: sessions.Mute, ID: shop}))
	j.awaitTrouble(stateTopic, true)
	if _, err := os.Stat(string(dir)); err == nil {
		t.Fatal("the monitor brought its home back")
	}
	_, err := dir.EnsureToken()
	check(t, err)
	eventually(t, "served again", func() bool {
		_, err := api.NewClient(dir).Health(t.Context())
		return err == nil
	})
}

func TestDisplayWorksWhereNoSocketCan(t *testing.T) {
	dir := home.Dir(newHome(t).Path(strings.Repeat("deep/", 30)))
	j := join(t, dir, openTurn())
	j.awaitState(sessions.Working)
	j.awaitTrouble(homeTopic, true)
}

func FuzzStoredState(f *testing.F) {
	f.Add(`{"version": 1, "data": {"sessions": {"codex:shop": {"first_seen": "2026-01-02T15:04:05Z", "name": "till\u001b[2J", "hidden": "x"}}}}`)
	f.Add(`{"version": 1, "data": {"sessions": null, "signalled": {"codex-cli": null}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		dir := home.Dir(t.TempDir())
		check(t, os.WriteFile(stateFile(dir).Path, []byte(text), 0o600))
		memory, err := stateFile(dir).Load()
		if err != nil {
			return
		}
		board := sessions.NewBoard(known().Profiles(), memory, time.Now())
		board.Apply(time.Now(), append(arrival(shop, openTurn()), sessions.Signal{ID: shop, Verified: true})...)
		if got, _ := viewOf(board, sessions.SurfacesOf(known().Profiles()), nil, home.Settings{}).Board.Session(shop); got.Name != textutil.OneLine(got.Name) {
			t.Errorf("shows the name %q", got.Name)
		}
		check(t, saveState(dir, board.Memory(time.Now())))
	})
}

func known() agents.List { return agents.List{claude.Agent(), codex.Agent()} }

// found is a Codex session in a folder named after it.
func found(id sessions.ID, log sessions.Log) sessions.Found {
	place := sessions.Place{ID: id, Surface: codex.CLI, Folder: "/work/" + id.Native()}
	if id == shop {
		place.Folder = "/work/shop"
	}
	return sessions.Found{Observation: sessions.Observation{Place: place, Log: log}}
}
