package transcript

import (
	"errors"
	"io/fs"
	"path"
)

// Continued is a Format whose log may carry on from other files, and hold none of what they do.
type Continued interface {
	// EarlierParts lists those files, oldest first. With an error it lists those that it found.
	EarlierParts(home fs.FS, log string) ([]Part, error)
}

// Part is the first Size bytes of a file.
type Part struct {
	Name string
	Size int64
}

// ErrCompressed is the reason for not reading a log that its agent has compressed.
var ErrCompressed = errors.New("it is compressed, and Telltale reads only plain logs: unpack a copy with `zstd -d`")

// CheckName gives an error if a log's name shows that it cannot be read.
func CheckName(name string) error {
	if path.Ext(name) == ".zst" {
		return &fs.PathError{Op: "read", Path: path.Base(name), Err: ErrCompressed}
	}
	return nil
}
