//go:build lab

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
	"telltale/sessions"
)

// farCrowd starts stand-ins on the far machine. They are the benchmark's own processes, so the monitor
// there runs beside them, and the links share it: one hop more than a link that is the monitor.
func farCrowd(l *lab.Lab) (*lab.Far, []*standin.Session) {
	var crowd []*standin.Session
	for range 10 {
		s := standin.Start(l, claude.ID)
		s.Begin()
		crowd = append(crowd, s)
	}
	serve(l)
	return l.Far(""), crowd
}

func BenchmarkRemoteLatency(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		far, crowd := farCrowd(l)
		far.Telltale("machines", "add", lab.FarDirect)
		cmd := far.Command("watch", "--json", "--all")
		output, err := cmd.StdoutPipe()
		l.Check(err)
		l.Check(cmd.Start())
		boards := json.NewDecoder(output)
		await := func(state sessions.State) {
			for {
				var board sessions.Snapshot
				l.Check(boards.Decode(&board))
				if shown, _ := board.Session(crowd[0].ID.On(lab.FarDirect)); shown.State == state {
					return
				}
			}
		}
		await(sessions.Working)
		after := func(status string, state sessions.State) time.Duration {
			time.Sleep(50 * time.Millisecond)
			return timed(func() {
				crowd[0].Status(status)
				await(state)
			})
		}
		var changes samples
		for range 100 {
			changes = append(changes, after("waiting", sessions.Asking), after("busy", sessions.Working))
		}
		const name = "Another machine's session file to `watch --json --all`, over ssh on loopback, p95"
		figure{name: name, measured: changes.percentile(95)}.atMost(l, 20)
	})
}

// BenchmarkRemoteIdle runs a monitor with five machines beside one with none.
func BenchmarkRemoteIdle(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		far, _ := farCrowd(l)
		for i := range 5 {
			far.Telltale("machines", "add", fmt.Sprint("box", i), "--", "ssh", lab.FarDirect)
		}
		const aloneHome = "/home/alone"
		l.Check(os.Mkdir(aloneHome, 0o755))
		aloneCommand := far.Command("serve")
		aloneCommand.Env = append(aloneCommand.Env, "HOME="+aloneHome)
		alone, linked := l.StartCommand(aloneCommand), l.StartCommand(far.Command("serve"))
		allConnected := func() bool { return strings.Count(far.Telltale("machines"), "connected, 10 sessions") == 5 }
		l.Eventually("five links", allConnected)
		time.Sleep(3 * time.Second)

		shares := load(func() { time.Sleep(time.Minute) }, linked, alone)
		const name = "Five idle machines of 10 sessions each add to `serve`: "
		figure{name + "CPU", percent(shares[0].value - shares[1].value), "with none: " + shares[1].String()}.atMost(l, 0.05)
		figure{name + "memory", mb(linked.Memory() - alone.Memory()), "with none: " + mb(alone.Memory()).String()}.atMost(l, 5)
		l.Consistently("five links", time.Millisecond, allConnected)
	})
}
