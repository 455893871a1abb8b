package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"telltale/internal/fsutil"
	"telltale/sessions"
)

const (
	versionTimeout = 3 * time.Second
	maxProgramSize = 512 << 20
)

// findProgram returns the agent's program and its version. Either may be unknown.
func (a Agent) findProgram(ctx context.Context) (path string, version sessions.Version) {
	path, err := exec.LookPath(a.Program)
	if err != nil {
		return "", sessions.Version{}
	}
	return path, versionOf(ctx, path, a.VersionEnv...)
}

func versionOf(ctx context.Context, program string, env ...string) sessions.Version {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.Output()
	if err != nil {
		return sessions.Version{}
	}
	return sessions.ParseVersion(string(output))
}

// CopyProgram makes the hooks' copy the same as the installer's program. It is
// replaced by rename, so a hook that is running finishes undisturbed.
func (i Installer) CopyProgram() error {
	// The copy recognises its home by the token.
	if _, err := i.Home.EnsureToken(); err != nil {
		return err
	}
	if err := copyExecutable(i.Program, i.Home.Program()); err != nil {
		return fmt.Errorf("cannot copy the program for the hooks: %w", err)
	}
	return nil
}

// ProgramNote is what the user must be told if CopyProgram would replace another build. Otherwise it is empty.
func (i Installer) ProgramNote(ctx context.Context) string {
	switch {
	case !executable(i.Home.Program()) || sameBytes(i.Program, i.Home.Program()):
		return ""
	case isOlder(ctx, i.Program, i.Home.Program()):
		return "Warning: this Telltale is older than the copy that the hooks ran, and takes its place. " +
			"To undo that, run 'telltale install' with the newer one."
	}
	return "This Telltale takes the place of the copy that the hooks ran."
}

// RefreshProgram replaces the hooks' copy if there is one and the installer's program is newer.
func (i Installer) RefreshProgram() error {
	copied := i.Home.Program()
	if !fsutil.Exists(copied) || sameBytes(i.Program, copied) || !isOlder(context.Background(), copied, i.Program) {
		return nil
	}
	return i.CopyProgram()
}

// isOlder compares two builds by their versions, and where those do not tell, by their dates.
func isOlder(ctx context.Context, program, other string) bool {
	version, otherVersion := versionOf(ctx, program), versionOf(ctx, other)
	if version.Known() && otherVersion.Known() && version != otherVersion {
		return version.Before(otherVersion)
	}
	info, err := os.Stat(program)
	otherInfo, otherErr := os.Stat(other)
	return err == nil && otherErr == nil && info.ModTime().Before(otherInfo.ModTime())
}

// sameBytes reads neither program if the copy still has the size and the date that it was given.
func sameBytes(program, copied string) bool {
	info, err := os.Stat(program)
	copiedInfo, copiedErr := os.Stat(copied)
	if err != nil || copiedErr != nil || info.Size() != copiedInfo.Size() {
		return false
	}
	if info.ModTime().Equal(copiedInfo.ModTime()) {
		return true
	}
	ours, _ := fsutil.Read(program, maxProgramSize)
	theirs, err := fsutil.Read(copied, maxProgramSize)
	return err == nil && bytes.Equal(ours, theirs)
}

func copyExecutable(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	program, err := fsutil.Read(from, maxProgramSize)
	if err != nil {
		return err
	}
	if present, _ := fsutil.Read(to, maxProgramSize); bytes.Equal(present, program) && executable(to) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(to, program, 0o700, renameio.WithTempDir(filepath.Dir(to))); err != nil {
		return err
	}
	// A replaced file keeps its mode, which may be what was wrong with it.
	if err := os.Chmod(to, 0o700); err != nil {
		return err
	}
	// The copy is as old as its build, for isOlder to compare.
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}
