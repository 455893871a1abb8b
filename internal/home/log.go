package home

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"

	"telltale/internal/fsutil"
)

// maxLogSize caps the log. One older file of this size is kept beside it.
const maxLogSize = 512 << 10

// LogPath is the log's file.
func (d Dir) LogPath() string { return d.Path("telltale.log") }

// Logger returns a logger that touches the disk only when it is written to.
// Never give it text from a conversation.
func (d Dir) Logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(cappedLog(d.LogPath()), nil))
}

// cappedLog opens its file for each line, since hooks and the monitor share it.
type cappedLog string

func (l cappedLog) Write(line []byte) (int, error) {
	path := string(l)
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return 0, &fs.PathError{Op: "cannot write", Path: path, Err: fsutil.ErrNotRegular}
	}
	if err == nil && info.Size() > maxLogSize {
		if err := os.Rename(path, path+".1"); err != nil {
			return 0, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
