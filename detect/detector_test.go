package detect_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"telltale/detect"
	"telltale/detect/watch"
	"telltale/sessions"
)

func TestWithNoWatchesLeftItPollsAndSaysSo(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	c.status("busy")
	th := w.threadOn(time.Now(), w.spawn("codex"), "two")
	var freed atomic.Bool
	w.run(func(ctx context.Context) {
		files := w.newWatcher()
		d := detect.NewDetector(ctx, known().ForDetection(), w.logger, files)
		defer d.Stop()
		open := files.Open
		files.Open = func() (watch.System, error) {
			if freed.Load() {
				return open()
			}
			return nil, syscall.EMFILE
		}
		d.Run(w.homes, w.batches)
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
	w.fullScan()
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

func TestSessionsThatComeAndGoLeaveNothingBehind(t *testing.T) {
	w := newWorld(t)
	c, holder := w.startClaude("first"), w.spawn("codex")
	w.threadOn(time.Now(), holder, "first")
	c.status("idle")
	files := w.newWatcher()
	d := detect.NewDetector(t.Context(), known().ForDetection(), w.logger, files)
	defer d.Stop()
	look := func() { d.FullScan(w.agentHomes(), time.Now()) }
	look()
	watched, goroutines := len(files.Watched()), runtime.NumGoroutine()
	for i := range 100 {
		c.name = strconv.Itoa(i)
		c.log(claudePrompt())
		c.status("busy")
		th := w.threadOn(time.Now().AddDate(0, 0, -2), holder, c.name)
		th.open()
		th.log(codexMeta(th.name, w.root, ""))
		look()
		if live, _ := d.Held(); live != 2 {
			t.Fatalf("%d sessions", live)
		}
		th.close()
	}
	c.kill()
	look()
	live, others := d.Held()
	held := live + others
	if held > 0 || len(files.Watched()) != watched || runtime.NumGoroutine() > goroutines {
		t.Errorf("%d things held, watching %v, goroutines from %d to %d", held, files.Watched(), goroutines, runtime.NumGoroutine())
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

func TestAHomeAppearsWhereItsParentMayNotBeWatched(t *testing.T) {
	w := parallelWorld(t)
	files := w.newWatcher()
	files.AnyAncestor = false
	w.run(func(ctx context.Context) {
		d := detect.NewDetector(ctx, known().ForDetection(), w.logger, files)
		defer d.Stop()
		d.Run(w.homes, w.batches)
	})
	if watched := files.Watched(); len(watched) > 0 {
		t.Errorf("watching %v", watched)
	}
	c := w.startClaude("one")
	c.status("idle")
	w.awaitState(c.id(), sessions.Idle)
}

func TestAStoppedProcessIsNotWorking(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	th := w.openThread(w.spawn("codex"), "two", "")
	th.log(codexStart())
	for id, process := range map[sessions.ID]*standIn{c.id(): c.standIn, th.id(): th.holder} {
		w.awaitState(id, sessions.Working)
		must(t, process.command.Process.Signal(syscall.SIGSTOP))
		w.awaitState(id, sessions.Idle)
		if got := w.shown(id).Reason; got != "Suspended" {
			t.Errorf("%s says %q", id, got)
		}
		must(t, process.command.Process.Signal(syscall.SIGCONT))
		w.awaitState(id, sessions.Working)
	}
}

func TestAStoppedProcessIsFoundInACrowd(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	holder := w.spawn("codex")
	for i := range 45 {
		th := w.openThread(holder, fmt.Sprint("thread-", i), "")
		th.log(codexStart())
		w.awaitState(th.id(), sessions.Working)
	}
	must(t, c.command.Process.Signal(syscall.SIGSTOP))
	w.awaitState(c.id(), sessions.Idle)
}
