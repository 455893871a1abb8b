package detect_test

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// swap exchanges two paths, with no moment at which either is missing.
func swap(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// unlockTerminal readies the other end of /dev/ptmx, and returns its path.
func unlockTerminal(t testing.TB, master *os.File) string {
	fd := int(master.Fd())
	must(t, unix.IoctlSetInt(fd, unix.TIOCPTYGRANT, 0))
	must(t, unix.IoctlSetInt(fd, unix.TIOCPTYUNLK, 0))
	var device unix.Stat_t
	must(t, unix.Fstat(fd, &device))
	return fmt.Sprintf("/dev/ttys%03d", unix.Minor(uint64(device.Rdev)))
}
