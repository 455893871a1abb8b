//go:build lab

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
	"telltale/monitor/api"
	"telltale/sessions"
)

// allShow matches a board that holds these sessions and no others, all in one state.
func allShow(state sessions.State, crowd ...*standin.Session) func(sessions.Snapshot) bool {
	return func(board sessions.Snapshot) bool {
		return len(board.Sessions) == len(crowd) && !slices.ContainsFunc(crowd, func(s *standin.Session) bool {
			shown, _ := board.Session(s.ID)
			return shown.State != state
		})
	}
}

// logStragglers says why a board does not match allShow.
func logStragglers(t *testing.T, board sessions.Snapshot, state sessions.State, crowd []*standin.Session) {
	t.Logf("the board has %d sessions", len(board.Sessions))
	for _, s := range crowd {
		if shown, _ := board.Session(s.ID); shown.State != state {
			t.Logf("%s is shown as %+v", s.ID, shown)
		}
	}
}

func answerAll(crowd []*standin.Session) {
	for _, s := range crowd {
		s.Answer()
	}
}

// sendHook runs the hook as the session's agent would, and returns its reply.
func sendHook(l *lab.Lab, s *standin.Session, event, command string) string {
	return l.Telltale("hook", "--agent", string(s.ID.Agent()), s.Payload(event, command))
}

// monitorHealth is what doctor says of the monitor.
func monitorHealth(l *lab.Lab) api.Health {
	var doctor struct{ Monitor api.Health }
	l.Check(json.Unmarshal([]byte(l.Exec("telltale", "doctor", "--json").Stdout), &doctor))
	return doctor.Monitor
}

func TestStressSessionsComeAndGo(t *testing.T) {
	lab.RunAlone(t, func(l *lab.Lab) {
		monitor := l.Start("telltale", "serve")
		l.Eventually("the monitor", func() bool { return monitorHealth(l).Running })
		await := func(state sessions.State, crowd ...*standin.Session) {
			var board sessions.Snapshot
			defer func() {
				if t.Failed() {
					logStragglers(t, board, state, crowd)
				}
			}()
			l.Eventually(fmt.Sprint(len(crowd), " sessions ", state), func() bool {
				board = sessions.Snapshot{}
				l.Check(json.Unmarshal([]byte(l.Telltale("status", "--json")), &board))
				return allShow(state, crowd...)(board)
			})
		}
		wave := func() {
			crowd := standin.Crowd(l, 250)
			await(sessions.Working, crowd...)
			answerAll(crowd)
			await(sessions.Done, crowd...)
			for _, s := range crowd {
				s.Exit()
			}
			await(lab.Gone)
		}
		// The first waves grow the heap, and fill the stored state to its cap.
		for range 5 {
			wave()
		}
		memory, descriptors := monitor.Memory(), monitor.Descriptors()
		for range 15 {
			wave()
		}
		l.Eventually("the descriptors to be closed", func() bool { return monitor.Descriptors() <= descriptors })
		t.Logf("memory went from %d to %d KB", memory>>10, monitor.Memory()>>10)
		if monitor.Memory() > memory*5/4 {
			t.Error("the monitor kept growing")
		}
	})
}

// Each monitor is killed while it stores a new session, whose turn then ends with nobody watching.
func TestStressKilledMidWrite(t *testing.T) {
	lab.RunAlone(t, func(l *lab.Lab) {
		l.Telltale("config", "set", "alert_on_done", "true")
		random := rand.New(rand.NewPCG(1, 2))
		var shown []*standin.Session
		for round := range 100 {
			s := standin.Start(l, lab.Agents()[round%2])
			s.Begin()
			watch := l.Command("telltale", "watch", "--json")
			boards, err := watch.StdoutPipe()
			l.Check(err)
			l.Check(watch.Start())
			first, err := bufio.NewReader(boards).ReadString('\n')
			l.Check(err)
			if !strings.Contains(first, string(s.ID)) || strings.Count(first, `"state":"done","since"`) != len(shown) {
				t.Fatalf("after %d kills, the board is %s", round, first)
			}
			passing := standin.Start(l, claude.ID)
			time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
			l.Kill(watch.Process.Pid)
			_ = watch.Wait() // It reports the kill.
			passing.Exit()
			s.Answer()
			shown = append(shown, s)
		}
		l.Watch().Until("every answer", allShow(sessions.Done, shown...))
		leftovers, err := filepath.Glob(lab.TelltaleHome.Path(".*.json[0-9]*"))
		l.Check(err)
		if troubles := monitorHealth(l).Troubles; len(troubles)+len(leftovers) > 0 {
			t.Errorf("troubles %v, unfinished files %v", troubles, leftovers)
		}
	})
}

func TestStressStartsAtOnce(t *testing.T) {
	lab.RunAlone(t, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 2)
		var members []*lab.Process
		for range 8 {
			members = append(members, l.Start("telltale", "serve"))
		}
		board := l.Watch()
		board.Until("work", allShow(sessions.Working, crowd...))
		answerAll(crowd)
		board.Until("the answers", allShow(sessions.Done, crowd...))
		for killed := 0; ; {
			var monitor int
			l.Eventually("the next monitor", func() bool {
				monitor = monitorHealth(l).PID
				return monitor != 0 && monitor != killed
			})
			if monitor == board.PID() {
				break
			}
			if !slices.ContainsFunc(members, func(p *lab.Process) bool { return p.PID() == monitor }) {
				t.Fatalf("the monitor is the stranger %d", monitor)
			}
			l.Kill(monitor)
			killed = monitor
		}
		if !allShow(sessions.Done, crowd...)(board.Board()) {
			t.Error("a takeover lost an answer")
		}
	})
}

func TestStressMonitorStoppedAndResumed(t *testing.T) {
	lab.RunAlone(t, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 10)
		stopped := l.Watch()
		early := l.Watch()
		early.Until("work", allShow(sessions.Working, crowd...))
		l.Check(syscall.Kill(stopped.PID(), syscall.SIGSTOP))

		// These signals wait in the socket, and are old news by the time that they are read.
		for _, s := range crowd {
			s.Answer()
			s.Begin()
			sendHook(l, s, "UserPromptSubmit", "")
			sendHook(l, s, "PermissionRequest", "make")
			s.Answer()
			s.Begin()
			s.Answer()
		}
		early.Until("a client to watch for itself", allShow(sessions.Done, crowd...))
		late := l.Watch()
		late.Until("a new client to", allShow(sessions.Done, crowd...))

		l.Check(syscall.Kill(stopped.PID(), syscall.SIGCONT))
		caughtUp := func() bool { return allShow(sessions.Done, crowd...)(stopped.Board()) }
		l.Eventually("the monitor to catch up", caughtUp)
		l.Consistently("old signals to change nothing", 2*time.Second, caughtUp)

		// Only the monitor hears hooks, so a client that shows this one follows it again.
		codex := crowd[1]
		codex.Begin()
		sendHook(l, codex, "PermissionRequest", "make")
		early.WaitState(sessions.Asking)
		late.WaitState(sessions.Asking)
	})
}

func TestStressHomeThatCannotBeWritten(t *testing.T) {
	faults := map[string]func(*testing.T, *lab.Lab) (spoil, mend func()){
		"permission denied": readOnlyHome,
		"no space left":     fullDisk,
	}
	for cause, prepare := range faults {
		for _, age := range []string{"new", "used"} {
			t.Run(cause+"/"+age, func(t *testing.T) {
				lab.RunAlone(t, func(l *lab.Lab) {
					l.Check(lab.TelltaleHome.Create())
					spoil, mend := prepare(t, l)
					if age == "used" {
						l.Watch().Stop()
					}
					spoil()
					outlastFault(t, l, cause, mend)
				})
			})
		}
	}
}

func readOnlyHome(_ *testing.T, l *lab.Lab) (spoil, mend func()) {
	return func() { l.Check(os.Chmod(string(lab.TelltaleHome), 0o500)) },
		func() { l.Check(os.Chmod(string(lab.TelltaleHome), 0o700)) }
}

// fullDisk puts the home on a small disk. Mounting one takes namespaces of its own, which Telltale then has to run in.
func fullDisk(t *testing.T, l *lab.Lab) (spoil, mend func()) {
	disk := l.Start("unshare", "--map-root-user", "--mount", "sh", "-c",
		"mount -t tmpfs -o size=256k small ~/.telltale && echo mounted && exec sleep infinity")
	l.Eventually("the small disk", func() bool { return disk.Stdout() != "" })
	l.WriteFile("/tmp/bin/telltale", fmt.Sprintf("#!/bin/sh\nexec nsenter --target %d --user --mount --preserve-credentials %q \"$@\"\n",
		disk.PID(), l.Must("which", "telltale")))
	l.Check(os.Chmod("/tmp/bin/telltale", 0o755))
	t.Setenv("PATH", "/tmp/bin:"+os.Getenv("PATH"))
	filler := fmt.Sprintf("/proc/%d/root%s", disk.PID(), lab.TelltaleHome.Path("filler"))
	return func() { l.Exec("dd", "if=/dev/zero", "of="+filler, "bs=4k", "count=100") },
		func() { l.Check(os.Remove(filler)) }
}

// outlastFault checks that the board and the guard work through a fault, and that all is stored once it is mended.
func outlastFault(t *testing.T, l *lab.Lab, cause string, mend func()) {
	s := standin.Start(l, claude.ID)
	s.Begin()
	first, second := l.Watch(), l.Watch()
	s.Answer()
	first.WaitState(sessions.Done)
	second.WaitState(sessions.Done)
	reply := sendHook(l, s, "PreToolUse", "git push --force origin main")
	if !strings.Contains(reply, "permissionDecision") {
		t.Errorf("the guard answered %q", reply)
	}
	result := l.Exec("telltale", "config", "set", "private", "true")
	if result.Code != 2 || !strings.Contains(result.Stderr, cause) {
		t.Errorf("config set gave %+v", result)
	}
	if doctor := l.Exec("telltale", "doctor").Stdout; !strings.Contains(doctor, cause) {
		t.Errorf("doctor does not name the cause:\n%s", doctor)
	}

	mend()
	l.Eventually("a sound monitor", func() bool {
		health := monitorHealth(l)
		return health.Running && len(health.Troubles) == 0
	})
	first.Stop()
	second.Stop()
	if board := l.Watch().Board(); !allShow(sessions.Done, s)(board) {
		t.Errorf("after a restart the board is %+v", board)
	}
}
