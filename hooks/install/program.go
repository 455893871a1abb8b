package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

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

// RefreshProgram replaces the hooks' copy if there is one and the installer's program is newer.
func (i Installer) RefreshProgram() error {
	theirs, missing := os.Stat(i.Home.Program())
	if missing != nil {
		return nil
	}
	ours, err := os.Stat(i.Program)
	if err != nil || !ours.ModTime().After(theirs.ModTime()) {
		return err
	}
	return i.CopyProgram()
}

func copyExecutable(from, to string) error {
	info, statErr := os.Stat(from)
	program, err := os.ReadFile(from)
	if err := errors.Join(statErr, err); err != nil {
		return err
	}
	if present, _ := os.ReadFile(to); bytes.Equal(present, program) && executable(to) {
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
	// The copy is as old as its build, for RefreshProgram to compare.
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}
