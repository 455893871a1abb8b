package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

const (
	maxFileSize = 4 << 20
	// backupInfix stands between a file's name and the time, in the name of its backup.
	backupInfix = ".telltale-backup-"
)

// content is a file's bytes, or its absence.
type content struct {
	raw    []byte
	exists bool
}

func (c content) equal(other content) bool {
	return c.exists == other.exists && bytes.Equal(c.raw, other.raw)
}

// read gives errors that leave the naming of the file to the caller.
func read(path string) (content, error) {
	raw, err := fsutil.Read(path, maxFileSize)
	switch failure, _ := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case errors.Is(err, fsutil.ErrTooLarge):
		return content{}, fmt.Errorf("it is over %d MiB", maxFileSize>>20)
	case failure != nil:
		return content{}, failure.Err
	}
	return content{raw: raw, exists: true}, err
}

// write makes the file hold c, through any links.
func (c content) write(path string) error {
	if !c.exists {
		return os.Remove(home.Destination(path))
	}
	return home.WriteFile(path, c.raw)
}

// backUp saves c in a new private file, named after the original and the time.
func (c content) backUp(folder, name string) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, name+backupInfix+time.Now().Format("20060102-150405")+"-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.raw)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// backupsIn lists a file's backups by their names, so that it finds one which a killed install did not record.
func backupsIn(folder, name string) []string {
	paths, _ := fsutil.List(folder)
	return slices.DeleteFunc(paths, func(path string) bool {
		stamp, ok := strings.CutPrefix(filepath.Base(path), name+backupInfix)
		return !ok || strings.Trim(stamp, "0123456789-") != ""
	})
}

// readOnly reports whether someone has protected a file. Replacing it by rename would succeed all the same.
func readOnly(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o200 == 0 || unix.Access(path, unix.W_OK) != nil)
}

// refuseDanglingLink finds a link to nothing on the way to a file, as when dotfiles have not been checked out.
func refuseDanglingLink(path string) error {
	for ; !fsutil.Exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if target, err := os.Readlink(path); err == nil {
			return fmt.Errorf("%s is a link to %s, which does not exist; create that or remove the link, and try again",
				home.Display(path), home.Display(target))
		}
	}
	return nil
}
