package lab

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Memory is the running process's resident memory, in bytes.
func (p *Process) Memory() int { return p.status("VmRSS") << 10 }

// PeakMemory is the most resident memory that the running process has had, in bytes.
func (p *Process) PeakMemory() int { return p.status("VmHWM") << 10 }

// Descriptors counts the running process's open files.
func (p *Process) Descriptors() int {
	p.lab.t.Helper()
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.PID()))
	p.lab.Check(err)
	return len(open)
}

// CPUTime is what the running process has used so far, to the nanosecond: /proc counts only hundredths of a second.
func (p *Process) CPUTime() time.Duration {
	p.lab.t.Helper()
	const schedulerClock = 2
	var used unix.Timespec
	p.lab.Check(unix.ClockGettime(^int32(p.PID())<<3|schedulerClock, &used)) // As clock_getcpuclockid does.
	return time.Duration(used.Nano())
}

func (p *Process) status(field string) (value int) {
	p.lab.t.Helper()
	_, rest, _ := strings.Cut(p.lab.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID())), field+":")
	_, err := fmt.Sscan(rest, &value)
	p.lab.Check(err)
	return value
}
