package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"telltale/internal/home"
	"telltale/sessions"
)

const (
	maxFileSize = 4 << 20
	byteOrder   = "\uFEFF"
)

// content is a file's bytes, or its absence.
type content struct {
	raw    []byte
	exists bool
}

func (c content) equal(other content) bool {
	return c.exists == other.exists && bytes.Equal(c.raw, other.raw)
}

func read(path string) (content, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, err
	case !info.Mode().IsRegular():
		return content{}, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return content{}, fmt.Errorf("it is over %d MiB", maxFileSize>>20)
	}
	raw, err := os.ReadFile(path)
	return content{raw, true}, err
}

func (c content) parse() (*document, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), c.raw)
	if err != nil {
		return nil, err
	}
	return parseDocument(text)
}

// rewritten encodes the edited document as UTF-8. Claude Code accepts a byte order mark, and Codex does not.
func (c content) rewritten(d *document, agent sessions.Agent) content {
	raw := d.root.Pack()
	if agent == sessions.Claude && bytes.HasPrefix(c.raw, []byte(byteOrder)) {
		raw = append([]byte(byteOrder), raw...)
	}
	return content{raw, true}
}

// write makes the file hold c, through any links.
func (c content) write(path string) error {
	path = destination(path)
	if !c.exists {
		return os.Remove(path)
	}
	return home.WriteFile(path, c.raw)
}

// destination follows links, even to a file that does not exist yet.
func destination(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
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

// backUp saves c in a new private file, named after the original and the time.
func (c content) backUp(folder, name string) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, name+".telltale-backup-"+time.Now().Format("20060102-150405")+"-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.raw)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
