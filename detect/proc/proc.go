// Package proc looks at the user's processes, on macOS and Linux. It never decodes their environments.
package proc

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"
)

// maxAncestors ends a walk that reused pids have turned into a loop.
const maxAncestors = 64

// ErrGone says that a process has ended. Any other error means that it could not be looked at.
var ErrGone = errors.New("the process has ended")

// Process is one life of a pid.
type Process struct {
	PID    int
	Parent int
	// Name is the kernel's short name, cut to 15 or 16 bytes.
	Name    string
	Started time.Time
	// Ticks is the start time as the kernel keeps it, which setting the clock does not change:
	// clock ticks since boot on Linux, microseconds since 1970 on macOS.
	Ticks uint64
	// Stopped is set if it was suspended, as by Ctrl-Z, when it was looked up.
	Stopped bool

	terminal uint64
}

// inspector reads what each platform keeps outside its process table.
type inspector interface {
	fmt.Stringer
	executable(pid int) (string, error)
	dir(pid int) (string, error)
	writing(pid int) ([]string, error)
}

// Lookup returns the process that has the pid now. One that is exiting, or is a zombie, is gone.
func Lookup(pid int) (Process, error) {
	if pid <= 0 || pid != int(int32(pid)) {
		return Process{}, ErrGone
	}
	p, err := lookup(pid)
	if err != nil && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
		err = ErrGone
	}
	return p, err
}

// Find returns the process with this pid and these Ticks, or ErrGone if the pid has been reused.
func Find(pid int, ticks uint64) (Process, error) {
	p, err := Lookup(pid)
	if err == nil && p.Ticks != ticks {
		return Process{}, ErrGone
	}
	return p, err
}

// Named lists the user's processes whose executable's name starts with prefix, by rising pid.
func Named(prefix string) ([]Process, error) {
	return Matching(func(name string) bool { return strings.HasPrefix(name, prefix) })
}

// Matching lists the user's processes whose executable has a name that is wanted, by rising pid.
func Matching(wanted func(name string) bool) ([]Process, error) {
	pids, err := process.Pids()
	if err != nil {
		return nil, fmt.Errorf("cannot list processes: %w", err)
	}
	var named []Process
	for _, pid := range pids {
		if !wanted(unwrapped(programName(int(pid)))) {
			continue
		}
		switch p, err := Lookup(int(pid)); {
		case err == nil:
			named = append(named, p)
		case !errors.Is(err, ErrGone):
			return nil, err
		}
	}
	return named, nil
}

// unwrapped is the name of a program that Nix has wrapped, which moves its executable to .NAME-wrapped.
func unwrapped(name string) string {
	hidden, isHidden := strings.CutPrefix(name, ".")
	if program, _, wrapped := strings.Cut(hidden, "-wrapped"); isHidden && wrapped {
		return program
	}
	return name
}

// Alive reports whether the process still runs. One that cannot be looked at is taken to.
func (p Process) Alive() bool {
	now, err := Lookup(p.PID)
	if err != nil {
		return !errors.Is(err, ErrGone)
	}
	return now.Ticks == p.Ticks
}

// Ancestry lists the process and then its ancestors, nearest first.
func (p Process) Ancestry() []Process {
	line := []Process{p}
	for len(line) < maxAncestors {
		parent, err := Lookup(line[len(line)-1].Parent)
		if err != nil {
			break
		}
		line = append(line, parent)
	}
	return line
}

// Executable is the path of the program, with links resolved.
func (p Process) Executable() (string, error) {
	path, err := system().executable(p.PID)
	return path, p.explain(err)
}

// Args is the command line, starting with the name that the program was run by.
func (p Process) Args() ([]string, error) {
	line, err := args(p.PID)
	return line, p.explain(err)
}

// Dir is the working directory, with links resolved.
func (p Process) Dir() (string, error) {
	dir, err := system().dir(p.PID)
	return dir, p.explain(err)
}

// Writing lists the files that the process holds open for writing, with links resolved.
func (p Process) Writing() ([]string, error) {
	paths, err := system().writing(p.PID)
	return paths, p.explain(err)
}

// TTY is the controlling terminal, as /dev/ttys003 or /dev/pts/3. It is empty if there is none.
func (p Process) TTY() string {
	if p.terminal == 0 {
		return ""
	}
	for _, format := range []string{"/dev/ttys%03d", "/dev/pts/%d", "/dev/tty%d"} {
		path := fmt.Sprintf(format, unix.Minor(p.terminal))
		var device unix.Stat_t
		if unix.Stat(path, &device) == nil && uint64(device.Rdev) == p.terminal { //nolint:unconvert // Rdev is an int32 on macOS.
			return path
		}
	}
	return ""
}

// LastInput is the latest that anything can have been typed into a terminal, or zero if that cannot be told.
// It is up to eight seconds late, since Linux keeps the time no closer than that.
func LastInput(tty string) time.Time {
	const precision = 8 * time.Second
	var device unix.Stat_t
	if unix.Stat(tty, &device) != nil {
		return time.Time{}
	}
	return time.Unix(device.Atim.Unix()).Truncate(precision).Add(precision)
}

func (p Process) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case !p.Alive():
		return ErrGone
	default:
		return fmt.Errorf("cannot look at process %d: %w", p.PID, err)
	}
}

// Probe checks that open files can be listed, on this very process. It names the method in use.
func Probe() (method string, err error) {
	return system().String(), probe(system())
}

func probe(with inspector) error {
	file, err := os.CreateTemp("", "telltale-probe-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()

	paths, err := with.writing(os.Getpid())
	if err != nil {
		return err
	}
	want, err := file.Stat()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if got, err := os.Stat(path); err == nil && os.SameFile(got, want) {
			return nil
		}
	}
	return fmt.Errorf("%s does not list a file that Telltale holds open", with)
}
