package proc

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"
)

// tick is the unit of start times, USER_HZ, which is the same on every architecture that Go supports.
const tick = 10 * time.Millisecond

// procfs asks gopsutil. Its constructor would read each process's status, so bare values are used.
type procfs struct{}

func system() inspector { return procfs{} }

func handle(pid int) *process.Process { return &process.Process{Pid: int32(pid)} }

func (procfs) String() string { return "/proc" }

func (procfs) executable(pid int) (string, error) {
	path, err := handle(pid).Exe()
	return undeleted(path), err
}

func (procfs) dir(pid int) (string, error) {
	path, err := handle(pid).Cwd()
	return undeleted(path), err
}

func (procfs) writing(pid int) ([]string, error) {
	files, err := handle(pid).OpenFiles()
	var paths []string
	for _, file := range files {
		if !filepath.IsAbs(file.Path) {
			continue
		}
		// The mode of a descriptor's link is the mode that it was opened in.
		link, err := os.Lstat(fmt.Sprintf("/proc/%d/fd/%d", pid, file.Fd))
		if err == nil && link.Mode()&unix.S_IWUSR != 0 {
			paths = append(paths, undeleted(file.Path))
		}
	}
	return paths, err
}

// undeleted removes the mark that the kernel puts on a file that an upgrade or a rename has replaced.
func undeleted(path string) string { return strings.TrimSuffix(path, " (deleted)") }

func args(pid int) ([]string, error) { return handle(pid).CmdlineSlice() }

func programName(pid int) string {
	// This runs for every process, where gopsutil's building of the path would cost more than the call.
	path, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe") // Other users' processes are refused, and so have no name.
	return filepath.Base(path)
}

// lookup reads the status line itself, since gopsutil drops the ticks that Claude
// records and gives start times that are up to two seconds early.
func lookup(pid int) (Process, error) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Process{}, fmt.Errorf("cannot look at process %d: %w", pid, err)
	}
	defer unix.Close(fd)
	var line [1024]byte
	n, err := unix.Read(fd, line[:])
	if err != nil {
		return Process{}, fmt.Errorf("cannot look at process %d: %w", pid, err)
	}
	p, err := parseStat(line[:n])
	if err != nil {
		return Process{}, err
	}
	// The time is read first, so that a pause between the two clocks dates the start early, and never after the process's work.
	now := time.Now()
	var uptime unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime); err != nil {
		return Process{}, err
	}
	age := time.Duration(uptime.Nano()) - time.Duration(p.Ticks)*tick
	p.PID, p.Started = pid, now.Add(-age).Truncate(tick)
	return p, nil
}

// parseStat reads /proc/PID/stat. The name comes in brackets and may hold anything.
func parseStat(line []byte) (Process, error) {
	const state, parent, terminal, flags, start = 0, 1, 4, 6, 19
	const exiting = 0x4 // PF_EXITING
	open, shut := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	fields := strings.SplitN(strings.TrimSpace(string(line[shut+1:])), " ", start+2)
	if open < 0 || shut < open || len(fields) <= start {
		return Process{}, errors.New("a process's status line is cut short")
	}
	if bits, _ := strconv.ParseUint(fields[flags], 10, 64); fields[state] == "Z" || bits&exiting != 0 {
		return Process{}, ErrGone
	}
	ppid, badParent := strconv.Atoi(fields[parent])
	device, badDevice := strconv.ParseInt(fields[terminal], 10, 32)
	ticks, badStart := strconv.ParseUint(fields[start], 10, 64)
	p := Process{Parent: ppid, Name: string(line[open+1 : shut]), Ticks: ticks, terminal: uint64(uint32(device))}
	p.Stopped = fields[state] == "T"
	return p, errors.Join(badParent, badDevice, badStart)
}
