package home

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"telltale/internal/fsutil"
)

const (
	lockTimeout = 3 * time.Second
	// maxText is far above any settings or stored file.
	maxText = 16 << 20
)

// ReadText reads a file that a person may have saved, as UTF-8 with no byte order mark.
func ReadText(path string) ([]byte, error) { return fsutil.ReadText(path, maxText) }

// WriteFile replaces a file atomically, creating its folder if need be. It writes
// through a link and keeps the file's mode; a new file is private to the user.
func WriteFile(path string, data []byte) error { return writeFile(path, data, renameio.WriteFile) }

// A replacer is renameio.WriteFile or replaceQuickly.
type replacer func(path string, data []byte, mode fs.FileMode, options ...renameio.Option) error

// replaceQuickly does not wait for the drive to empty its own cache, as Go's Sync does on macOS.
func replaceQuickly(path string, data []byte, mode fs.FileMode, options ...renameio.Option) error {
	options = append(options, renameio.WithPermissions(mode), renameio.WithExistingPermissions())
	pending, err := renameio.NewPendingFile(path, options...)
	if err != nil {
		return err
	}
	_, err = pending.Write(data)
	err = errors.Join(err, syscall.Fsync(int(pending.Fd())), pending.Close())
	if err == nil {
		err = os.Rename(pending.Name(), path)
	}
	if err != nil {
		_ = os.Remove(pending.Name()) // The first failure is the one to report.
	}
	return err
}

func writeFile(path string, data []byte, replace replacer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	path = Destination(path)
	err := replace(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	// The temporary file's name means nothing to the user, and would make each failure look like a new one.
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "cannot write", Path: path, Err: failure.Err}
	}
	return err
}

// Destination is the file that a write to path changes. It follows links, even to a file that does not exist yet.
func Destination(path string) string {
	const maxLinks = 40
	for range maxLinks {
		path = filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// UnfinishedPattern matches the hidden copies of a file that a killed WriteFile left.
// They end in a random number of 63 bits, which is longer than any date that a person might add.
func UnfinishedPattern(path string) string {
	const fewestDigits = 15
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+strings.Repeat("[0-9]", fewestDigits)+"*")
}

// Unfinished lists those copies.
func Unfinished(path string) []string {
	folder, name := filepath.Split(Destination(path))
	copies, _ := fs.Glob(os.DirFS(folder), UnfinishedPattern(name))
	for n, found := range copies {
		copies[n] = filepath.Join(folder, found)
	}
	return copies
}

// LockPath is the file that is locked while another is changed.
func LockPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
}

// locked runs change while no other process is changing path.
func locked(path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	// Without O_NONBLOCK, opening a pipe waits for a writer.
	lock := flock.New(LockPath(path), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return errors.Join(change(), lock.Close())
}

// File is a versioned JSON file that holds one T.
type File[T any] struct {
	Path    string
	Version int
	// Quick is for a file that hooks write, and whose last change a power cut may take.
	Quick bool
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Load returns the stored value, or the zero T if there is no file yet.
func (f File[T]) Load() (T, error) {
	var none T
	text, err := ReadText(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return none, nil
	}
	if err != nil {
		return none, err
	}
	var stored envelope[T]
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Version > f.Version:
		return none, newerError(f.Path, stored.Version)
	case err != nil:
		return none, damagedError(f.Path, text, err)
	case stored.Version < 1:
		return none, damagedError(f.Path, text, errors.New("it has no version"))
	}
	return stored.Data, nil
}

// Update loads, changes and saves the value under a lock, so concurrent updates lose nothing.
// A file that does not load is left as it is.
func (f File[T]) Update(change func(*T) error) error {
	return locked(f.Path, func() error {
		value, err := f.Load()
		if err != nil {
			return err
		}
		if err := change(&value); err != nil {
			return err
		}
		text, err := json.MarshalIndent(envelope[T]{f.Version, value}, "", "  ")
		if err != nil {
			return err
		}
		replace := renameio.WriteFile
		if f.Quick {
			replace = replaceQuickly
		}
		return writeFile(f.Path, append(text, '\n'), replace)
	})
}

func newerError(path string, version int) error {
	return fmt.Errorf("%s has format version %d, from a newer Telltale; upgrade this one", path, version)
}

func damagedError(path string, text []byte, cause error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](cause); ok {
		cause = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), cause)
	}
	return fmt.Errorf("%s is damaged (%w); mend it or move it away", path, cause)
}
