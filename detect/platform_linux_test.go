package detect_test

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// swap exchanges two paths, with no moment at which either is missing.
func swap(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// unlockTerminal readies the other end of /dev/ptmx, and returns its path.
func unlockTerminal(t testing.TB, master *os.File) string {
	must(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	must(t, err)
	return fmt.Sprintf("/dev/pts/%d", number)
}
