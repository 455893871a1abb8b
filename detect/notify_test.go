package detect

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"telltale/sessions"
)

func TestWithNoWatchesLeftItPollsAndSaysSo(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	c.status("busy")
	th := w.threadOn(time.Now(), w.spawn("codex"), "two")
	var freed atomic.Bool
	w.run(func(ctx context.Context) {
		d := newDetector(ctx, formats(), w.logger)
		defer d.close()
		d.notifier.open = func(buffer uint) (*fsnotify.Watcher, error) {
			if freed.Load() {
				return fsnotify.NewBufferedWatcher(buffer)
			}
			return nil, syscall.EMFILE
		}
		d.run(w.homes, w.batches)
	})
	if troubles := w.board.Troubles(); len(troubles) != 1 || troubles[0].Cure == "" {
		t.Errorf("troubles %+v", troubles)
	}

	c.status("waiting")
	th.open()
	th.log(codexMeta(th.name, w.root, ""), codexStart())
	w.awaitState(c.id(), sessions.Asking)
	w.awaitState(th.id(), sessions.Working)
	th.log(codexComplete())
	w.awaitState(th.id(), sessions.Done)

	freed.Store(true)
	w.survey()
	if troubles := w.board.Troubles(); len(troubles) != 0 {
		t.Errorf("troubles %+v", troubles)
	}
	w.expectLogged("no more file watches")
}

func TestWatchesOutliveTheirFiles(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	for i := range 50 {
		// Renaming and then removing makes fsnotify report an error while it holds its lock.
		must(t, os.Rename(c.transcript(), c.transcript()+".old"))
		must(t, os.Remove(c.transcript()+".old"))
		c.log(claudePrompt(), claudeCall("c", "echo "+strconv.Itoa(i)))
		if i%25 == 0 {
			must(t, os.RemoveAll(filepath.Dir(c.file())))
			c.status("busy")
		}
		w.await("the new file", func() bool { return w.shown(c.id()).Detail.Command == "echo "+strconv.Itoa(i) })
	}
	c.status("waiting")
	w.awaitState(c.id(), sessions.Asking)
	w.expect(c.id(), sessions.Working, sessions.Asking)
}

func TestWakingUpCostsOneSurvey(t *testing.T) {
	w := parallelWorld(t)
	d := newDetector(t.Context(), formats(), w.logger)
	defer d.close()
	d.begin(w.agentHomes())
	for _, jump := range []time.Duration{8 * time.Hour, -8 * time.Hour} {
		woke := time.Now().Add(jump)
		d.pulse(woke)
		d.pulse(woke.Add(pulse))
		if !d.surveyed.Equal(woke) {
			t.Errorf("after a jump of %v to %v, the last survey was at %v", jump, woke, d.surveyed)
		}
	}
}

func TestSessionsThatComeAndGoLeaveNothingBehind(t *testing.T) {
	w := newWorld(t)
	c, holder := w.startClaude("first"), w.spawn("codex")
	w.threadOn(time.Now(), holder, "first")
	c.status("idle")
	d := newDetector(t.Context(), formats(), w.logger)
	defer d.close()
	look := func() {
		d.move(w.agentHomes(), time.Now())
		d.rewatch(time.Now())
		d.flush(time.Now())
	}
	look()
	watched, goroutines := len(d.notifier.active), runtime.NumGoroutine()
	for i := range 100 {
		c.name = strconv.Itoa(i)
		c.log(claudePrompt())
		c.status("busy")
		th := w.threadOn(time.Now().AddDate(0, 0, -2), holder, c.name)
		th.open()
		th.log(codexMeta(th.name, w.root, ""))
		if look(); len(d.roster.sessions) != 2 {
			t.Fatalf("%d sessions", len(d.roster.sessions))
		}
		th.close()
	}
	c.kill()
	look()
	held := len(d.roster.sessions) + len(d.claude.running) + len(d.codex.rollouts) + len(d.roster.unsettled) + len(d.journal.troubles)
	if held > 0 || len(d.notifier.active) != watched || runtime.NumGoroutine() > goroutines {
		t.Errorf("%d things held, watching %v, goroutines from %d to %d", held, d.notifier.active, goroutines, runtime.NumGoroutine())
	}
}

func TestBusyLogIsFollowedWhenItIsReplaced(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	runs := func(command string) {
		w.await(command, func() bool { return w.shown(c.id()).Detail.Command == command })
	}
	for i := range 10 {
		c.log(claudeCall("a", "grown"))
		runs("grown")
		replaced := "echo " + strconv.Itoa(i)
		w.write(c.transcript()+".new", claudePrompt()+claudeCall("b", replaced))
		must(t, os.Rename(c.transcript()+".new", c.transcript()))
		runs(replaced)
	}
}
