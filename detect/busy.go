package detect

import (
	"io/fs"
	"os"
)

// maxBusyLogs leaves most descriptors to the watches, which on macOS need one for each file.
const maxBusyLogs = 64

// busyLogs keeps growing logs open until the next survey, since opening one costs more than reading a line of it.
type busyLogs map[string]*os.File

func (b busyLogs) open(path string) (*os.File, fs.FileInfo, error) {
	if file := b[path]; file != nil {
		info, err := file.Stat()
		return file, info, err
	}
	return openRegular(path)
}

func (b busyLogs) release(path string, file *os.File, grew bool) {
	switch {
	case b[path] == file:
	case grew && b != nil && len(b) < maxBusyLogs:
		b[path] = file
	default:
		file.Close()
	}
}

// forget is for a path that may now name another file.
func (b busyLogs) forget(path string) {
	if file := b[path]; file != nil {
		file.Close()
		delete(b, path)
	}
}

func (b busyLogs) forgetAll() {
	for path := range b {
		b.forget(path)
	}
}
