package detect

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"telltale/sessions"
)

// crowd starts a detector on five sessions of each agent.
func crowd(b *testing.B) (*world, *detector) {
	w := newWorld(b)
	holder := w.spawn("codex")
	for i := range 5 {
		c := w.startClaude(strconv.Itoa(i))
		c.log(claudePrompt(), claudeAnswer())
		c.status("idle")
		w.openThread(holder, c.name, "").log(codexStart(), codexComplete())
	}
	d := newDetector(b.Context(), formats(), w.logger)
	b.Cleanup(d.close)
	d.begin(w.agentHomes())
	b.ReportAllocs()
	return w, d
}

func BenchmarkIdle(b *testing.B) {
	for name, step := range map[string]func(*detector, time.Time){"pulse": (*detector).pulse, "survey": (*detector).survey} {
		b.Run(name, func(b *testing.B) {
			_, d := crowd(b)
			for now := time.Now(); b.Loop(); {
				step(d, now)
				d.rewatch(now)
				d.flush(now)
			}
		})
	}
}

func BenchmarkScanBesideOldLogs(b *testing.B) {
	w, _ := crowd(b)
	for i := range 5000 {
		w.write(filepath.Join(w.claude, "projects", strconv.Itoa(i%100), strconv.Itoa(i)+"-old.jsonl"), claudePrompt())
		w.threadOn(time.Now().AddDate(0, 0, -i%100), nil, strconv.Itoa(i)+"-old").log(codexStart())
	}
	for b.Loop() {
		Scan(b.Context(), formats(), w.agentHomes(), w.logger)
	}
}

func BenchmarkLineToFact(b *testing.B) {
	w := newWorld(b)
	th := w.openThread(w.spawn("codex"), "one", "")
	w.watch()
	b.ReportAllocs()
	for b.Loop() {
		th.log(codexStart())
		<-w.batches
	}
}

func BenchmarkFirstReadOf400MB(b *testing.B) {
	const size = 50 << 20
	ordinary := filler(size)
	for name, end := range map[string]string{
		"short turn": ordinary + codexStart() + codexComplete(),
		"one turn":   ordinary,
		"50 MB line": codexStart() + codexResult("c", strings.Repeat(`a "quoted" line`+"\n", size/19)),
	} {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b)
			log := w.tail(sessions.Codex, codexMeta("one", "/shop", ""), codexStart())
			for range 7 {
				w.append(log.path, ordinary)
			}
			w.append(log.path, end)
			b.ReportAllocs()
			for b.Loop() {
				newTail(formatOf(sessions.Codex), log.path, log.journal).read()
			}
		})
	}
}
