package proc

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"telltale/internal/home"
)

const (
	stopped  = 4      // SSTOP
	zombie   = 5      // SZOMB
	exiting  = 0x2000 // P_WEXIT
	noDevice = -1     // NODEV
)

var chosen struct {
	sync.Once
	inspector
}

func system() inspector {
	chosen.Do(func() { chosen.inspector = choose(home.Native(), loadLibproc) })
	return chosen.inspector
}

func loadLibproc() (inspector, error) {
	library, err := purego.Dlopen("/usr/lib/libSystem.B.dylib", purego.RTLD_LAZY)
	if err != nil {
		return nil, err
	}
	l := libproc{procargs: procargs}
	for name, function := range map[string]any{
		"proc_pidinfo":   &l.pidinfo,
		"proc_pidfdinfo": &l.pidfdinfo,
		"proc_pidpath":   &l.pidpath,
	} {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}
	return l, nil
}

func lookup(pid int) (Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, fmt.Errorf("cannot look at process %d: %w", pid, err)
	}
	if info.Proc.P_stat == zombie || info.Proc.P_flag&exiting != 0 {
		return Process{}, ErrGone
	}
	started := time.Unix(info.Proc.P_starttime.Unix())
	p := Process{
		PID:     pid,
		Parent:  int(info.Eproc.Ppid),
		Name:    unix.ByteSliceToString(info.Proc.P_comm[:]),
		Started: started,
		Ticks:   uint64(started.UnixMicro()),
		Stopped: info.Proc.P_stat == stopped,
	}
	if info.Eproc.Tdev != noDevice {
		p.terminal = uint64(info.Eproc.Tdev)
	}
	return p, nil
}

func procargs(pid int) ([]byte, error) { return unix.SysctlRaw("kern.procargs2", pid) }

func args(pid int) ([]string, error) {
	block, err := procargs(pid)
	if err != nil {
		return nil, err
	}
	return decodeArgs(block)
}

// programName uses the process table, so that a scan without libproc starts no program per process.
func programName(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Eproc.Ucred.Uid) != os.Getuid() {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}
