package detect_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"telltale/agents/codex"
	"telltale/detect"
	"telltale/detect/tail"
	"telltale/detect/watch"
)

// crowd starts a detector on five sessions of each agent.
func crowd(b *testing.B) (*world, *detect.Detector) {
	w := newWorld(b)
	holder := w.spawn("codex")
	for i := range 5 {
		c := w.startClaude(strconv.Itoa(i))
		c.log(claudePrompt(), claudeAnswer())
		c.status("idle")
		w.openThread(holder, c.name, "").log(codexStart(), codexComplete())
	}
	d := detect.NewDetector(b.Context(), known().ForDetection(), w.logger, watch.New())
	b.Cleanup(d.Stop)
	d.FullScan(w.agentHomes(), time.Now())
	b.ReportAllocs()
	return w, d
}

func BenchmarkFullScan(b *testing.B) {
	w, d := crowd(b)
	for b.Loop() {
		d.FullScan(w.agentHomes(), time.Now())
	}
}

func BenchmarkScanBesideOldLogs(b *testing.B) {
	w, _ := crowd(b)
	for i := range 5000 {
		w.write(filepath.Join(w.claude, "projects", strconv.Itoa(i%100), strconv.Itoa(i)+"-old.jsonl"), claudePrompt())
		w.threadOn(time.Now().AddDate(0, 0, -i%100), nil, strconv.Itoa(i)+"-old").log(codexStart())
	}
	for b.Loop() {
		detect.Scan(b.Context(), known().ForDetection(), w.agentHomes(), w.logger)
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
			log := w.tail(codex.ID, codexMeta("one", "/shop", ""), codexStart())
			for range 7 {
				w.append(log.Path(), ordinary)
			}
			w.append(log.Path(), end)
			b.ReportAllocs()
			for b.Loop() {
				tail.New(formatOf(codex.ID), log.Path(), log.problems).Read()
			}
		})
	}
}
