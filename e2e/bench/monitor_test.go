//go:build lab

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
	"telltale/hooks/send"
	"telltale/sessions"
)

func serve(l *lab.Lab) *lab.Process {
	monitor := l.Start("telltale", "serve")
	l.Eventually("the socket", func() bool { return l.Exists(lab.TelltaleHome.Socket()) })
	l.Telltale("status")
	return monitor
}

// watch starts `telltale watch --json`. Unlike the lab's watcher, await returns the moment that a board is printed.
func watch(l *lab.Lab) (await func(*standin.Session, sessions.State), stop func()) {
	cmd := l.Command("telltale", "watch", "--json")
	output, err := cmd.StdoutPipe()
	l.Check(err)
	l.Check(cmd.Start())
	boards := json.NewDecoder(output)
	await = func(s *standin.Session, state sessions.State) {
		for {
			var board sessions.Snapshot
			l.Check(boards.Decode(&board))
			if shown, _ := board.Session(s.ID); shown.State == state {
				return
			}
		}
	}
	return await, func() {
		l.Check(cmd.Process.Signal(os.Interrupt))
		l.Check(cmd.Wait())
	}
}

// signal sends what the hook would, without the cost of starting it.
func signal(l *lab.Lab, s *standin.Session, name string) {
	agent, _ := agents.List{claude.Agent(), codex.Agent()}.Find(s.ID.Agent())
	e, err := agent.ForHooks().Decode([]byte(s.Payload(name, "make deploy")), "")
	l.Check(err)
	l.Check(send.Send(lab.TelltaleHome, e))
}

// BenchmarkLatency watches through `serve`, which is one hop more than a watch that is the monitor.
func BenchmarkLatency(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 10)
		claude, codex := crowd[0], crowd[1]
		serve(l)
		await, _ := watch(l)
		await(codex, sessions.Working)
		after := func(change func(), s *standin.Session, state sessions.State) time.Duration {
			time.Sleep(10 * time.Millisecond)
			return timed(func() { change(); await(s, state) })
		}
		var signals, lines, files, arrivals, exits samples
		for range 100 {
			signals = append(signals,
				after(func() { signal(l, codex, "PermissionRequest") }, codex, sessions.Asking),
				after(func() { signal(l, codex, "PostToolUse") }, codex, sessions.Working))
			// An answer would measure the wait for a queued prompt, which is there by design.
			lines = append(lines, after(codex.Interrupt, codex, sessions.Idle), after(codex.Begin, codex, sessions.Working))
			files = append(files,
				after(func() { claude.Status("waiting") }, claude, sessions.Asking),
				after(func() { claude.Status("busy") }, claude, sessions.Working))
		}
		for i := range 40 {
			var s *standin.Session
			arrivals = append(arrivals, timed(func() {
				s = standin.Start(l, lab.Agents()[i%2])
				s.Begin()
				await(s, sessions.Working)
			}))
			exits = append(exits, after(s.Kill, s, ""))
		}
		figure{name: "Signal to `watch --json`, p95", measured: signals.percentile(95)}.atMost(l, 10)
		figure{name: "Log line to `watch --json`, p95", measured: lines.percentile(95)}.atMost(l, 10)
		figure{name: "Session file to `watch --json`, p95", measured: files.percentile(95)}.atMost(l, 10)
		figure{name: "New session to `watch --json`, slowest of 40", measured: arrivals.percentile(99)}.atMost(l, 1000)
		figure{name: "A killed agent leaves `watch --json`, slowest of 40", measured: exits.percentile(99)}.atMost(l, 50)
	})
}

// BenchmarkIdle measures for a whole minute, so that it counts one full scan.
func BenchmarkIdle(b *testing.B) {
	for _, target := range []struct {
		sessions int
		cpu      float64
	}{{10, 0.03}, {200, 0.15}} {
		b.Run(fmt.Sprint(target.sessions), func(b *testing.B) {
			lab.Measure(b, func(l *lab.Lab) {
				for range 500 {
					l.Check(l.Command("sleep", "infinity").Start())
				}
				for _, s := range standin.Crowd(l, target.sessions) {
					s.WorkFor(1e7 / target.sessions)
					s.Answer()
				}
				monitor := serve(l)
				time.Sleep(3 * time.Second)
				name := fmt.Sprintf("`serve` at rest, %d sessions, 500 other processes: ", target.sessions)
				figure{name: name + "CPU", measured: load(func() { time.Sleep(time.Minute) }, monitor)[0]}.atMost(l, target.cpu)
				if target.sessions == 10 {
					figure{name: name + "memory", measured: mb(monitor.Memory())}.atMost(l, 20)
				}
			})
		})
	}
}

func BenchmarkBusy(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		cpu, memory, bare := busy(l, 40)
		const name = "`serve`, 40 sessions each logging a line a second: "
		figure{name + "CPU", cpu, "bare tailer: " + bare.String()}.atMost(l, 2)
		figure{name: name + "CPU against a bare tailer", measured: cpu.over(bare)}.atMost(l, 1.8)
		figure{name: name + "memory", measured: memory}.atMost(l, 25)

		moreCPU, moreMemory, bare := busy(l, 400)
		figure{"400 sessions against 40: CPU, " + moreCPU.String(), moreCPU.over(cpu), "bare tailer: " + bare.String()}.atMost(l, 10)
		figure{name: "400 sessions against 40: memory, " + moreMemory.String(), measured: moreMemory.over(memory)}.atMost(l, 10)
	})
}

// busy spreads the lines evenly over each second, so that none can be handled together with another.
func busy(l *lab.Lab, size int) (cpu, memory, tailerCPU amount) {
	crowd := standin.Crowd(l, size)
	var logs []string
	for _, s := range crowd {
		logs = append(logs, s.Log)
	}
	monitor, tailer := serve(l), l.Start("tailer", logs...)
	work := func(seconds int) {
		began := time.Now()
		for line := range seconds * size {
			time.Sleep(time.Until(began.Add(time.Duration(line) * time.Second / time.Duration(size))))
			crowd[line%size].Work()
		}
	}
	work(3)
	shares := load(func() { work(20) }, monitor, tailer)
	memory = mb(monitor.Memory())
	if working := strings.Count(l.Telltale("status", "--json"), `"state":"working","since"`); working != size {
		l.Check(fmt.Errorf("%d of %d sessions show as working", working, size))
	}
	monitor.Stop()
	tailer.Stop()
	for _, s := range crowd {
		s.Exit()
	}
	return shares[0], memory, shares[1]
}

func BenchmarkStart(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 10)
		firstBoard := func() time.Duration {
			l.Check(os.RemoveAll(string(lab.TelltaleHome)))
			began := time.Now()
			await, stop := watch(l)
			defer stop()
			await(crowd[1], sessions.Working)
			return time.Since(began)
		}
		for i := range 5000 {
			l.WriteFile(fmt.Sprintf("%s/.claude/projects/-old-%d/%d.jsonl", lab.Home, i%100, i), "{}\n")
			l.WriteFile(fmt.Sprintf("%s/sessions/%s/rollout-%d.jsonl", lab.CodexHome, time.Now().AddDate(0, 0, -i%100).Format("2006/01/02"), i), "{}\n")
		}
		figure{name: "Start to first board, 10,000 old logs", measured: take(9, firstBoard).percentile(50)}.atMost(l, 200)

		crowd[1].WorkFor(350e6)
		crowd[1].Dump(50e6)
		const name = "Start to first board, a live 400 MB rollout with a 50 MB line"
		figure{name: name, measured: take(9, firstBoard).percentile(50)}.atMost(l, 200)
		figure{name: "The same: peak memory", measured: mb(serve(l).PeakMemory())}.atMost(l, 40)
	})
}
