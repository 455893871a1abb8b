package focus

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"telltale/detect/proc"
	"telltale/internal/fsutil"
)

// socketOf asks the kernel where a process listens. Its flags would not say:
// a socket can also be named by its configuration or its environment.
func socketOf(ctx context.Context, process proc.Process, wanted func(path string) bool) string {
	paths := listening(ctx, process.PID)
	i := slices.IndexFunc(paths, wanted)
	if i < 0 {
		return ""
	}
	if abstract := strings.HasPrefix(paths[i], "@"); abstract || filepath.IsAbs(paths[i]) {
		return paths[i]
	}
	dir, _ := process.Dir()
	return filepath.Join(dir, paths[i])
}

func listening(ctx context.Context, pid int) []string {
	if runtime.GOOS == macOS {
		// lsof exits 1 whenever anything was amiss, and what it printed is still good.
		listing, _ := Step{Command: []string{"/usr/sbin/lsof", "-bnPw", "-a", "-U", "-p", strconv.Itoa(pid), "-Fn"}}.output(ctx)
		return parseLsofSockets(listing)
	}
	var held []string
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		held = append(held, target)
	}
	const maxTable = 16 << 20
	table, _ := fsutil.Read(fmt.Sprintf("/proc/%d/net/unix", pid), maxTable)
	return parseSocketTable(string(table), held)
}

// parseLsofSockets returns the sockets that have a name. lsof shows the others by their peer, as "->0x1f".
func parseLsofSockets(listing string) []string {
	var paths []string
	for line := range strings.Lines(listing) {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "n"); ok && name != "" && !strings.HasPrefix(name, "->") {
			paths = append(paths, name)
		}
	}
	return paths
}

// parseSocketTable returns the listening sockets in /proc/net/unix that are among a process's descriptors.
func parseSocketTable(table string, held []string) []string {
	const flags, inode, accepting = 3, 6, "00010000"
	var paths []string
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) > inode+1 && fields[flags] == accepting && slices.Contains(held, "socket:["+fields[inode]+"]") {
			_, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "+fields[inode]+" ")
			paths = append(paths, path)
		}
	}
	return paths
}
