//go:build lab

// Package bench measures the finished programs in the lab, each beside its baseline. `make bench` runs it.
// A benchmark fails only if Telltale gives a wrong answer: a missed target is a row of the table.
package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"telltale/e2e/lab"
)

// programs is where `make bench` puts the baselines, and reads the table from.
const programs = "../../bin/lab"

// An amount is a number with its unit.
type amount struct {
	value float64
	unit  string
}

func ms(d time.Duration) amount { return amount{d.Seconds() * 1000, " ms"} }
func mb(bytes int) amount       { return amount{float64(bytes) / 1e6, " MB"} }
func percent(p float64) amount  { return amount{p, "%"} }

func (a amount) over(b amount) amount { return amount{a.value / b.value, "×"} }

func (a amount) String() string {
	if a.value >= 1000 {
		return fmt.Sprintf("%.0f%s", a.value, a.unit)
	}
	return fmt.Sprintf("%.3g%s", a.value, a.unit)
}

// figure is a row of the table. Its target is in the unit of what was measured.
type figure struct {
	name     string
	measured amount
	baseline string
}

func (f figure) atMost(l *lab.Lab, target float64) {
	f.record(l, "≤", target, f.measured.value <= target)
}

func (f figure) atLeast(l *lab.Lab, target float64) {
	f.record(l, "≥", target, f.measured.value >= target)
}

func (f figure) record(l *lab.Lab, relation string, target float64, reached bool) {
	verdict := "**no**"
	if reached {
		verdict = "yes"
	}
	table, err := os.OpenFile(filepath.Join(programs, "figures.md"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	l.Check(err)
	fmt.Fprintf(table, "| %s | %v | %s | %s %v | %s |\n",
		f.name, f.measured, f.baseline, relation, amount{target, f.measured.unit}, verdict)
	l.Check(table.Close())
}

type samples []time.Duration

func take(count int, sample func() time.Duration) samples {
	taken := make(samples, count)
	for i := range taken {
		taken[i] = sample()
	}
	return taken
}

func (s samples) percentile(p int) amount {
	return ms(slices.Sorted(slices.Values(s))[len(s)*p/100])
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// load returns the share of a core that each process uses during work.
func load(work func(), processes ...*lab.Process) []amount {
	before := make([]time.Duration, len(processes))
	for i, p := range processes {
		before[i] = p.CPUTime()
	}
	elapsed := timed(work)
	shares := make([]amount, len(processes))
	for i, p := range processes {
		shares[i] = percent(100 * (p.CPUTime() - before[i]).Seconds() / elapsed.Seconds())
	}
	return shares
}

// idlePeriod spans three of the monitor's full scans.
const idlePeriod = 30 * time.Second

func idle() { time.Sleep(idlePeriod) }
