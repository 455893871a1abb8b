// Package home is Telltale's own folder: its paths, settings and stored files.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	osuser "os/user"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/textutil"
)

// MachinesFile lists the other machines whose sessions are shown.
const MachinesFile = "machines.json"

// Dir is the absolute path of a Telltale home.
type Dir string

// Find returns the home that holds this program if it is the hooks' copy,
// else $TELLTALE_HOME, else ~/.telltale. It creates nothing.
func Find() (Dir, error) {
	if dir, ok := aroundProgram(); ok {
		return dir, nil
	}
	if dir := os.Getenv("TELLTALE_HOME"); dir != "" {
		abs, err := filepath.Abs(Expand(dir))
		return Dir(abs), err
	}
	user, err := User()
	if err != nil {
		return "", fmt.Errorf("%w; set HOME or TELLTALE_HOME", err)
	}
	return Dir(filepath.Join(user, ".telltale")), nil
}

// currentUser is a variable so that a test need not depend on the machine's accounts.
var currentUser = osuser.Current

// User is the user's home folder. An agent may run its hooks with no HOME, and a shell then asks the user database too.
func User() (string, error) {
	if dir := os.Getenv("HOME"); dir != "" {
		return dir, nil
	}
	account, err := currentUser()
	if err != nil || account.HomeDir == "" {
		return "", errors.New("the user's home folder is unknown")
	}
	return account.HomeDir, nil
}

// aroundProgram tells the hooks' copy from /usr/bin/telltale by the token beside its bin folder.
// An agent's environment cannot be relied on to name the home.
func aroundProgram() (Dir, bool) {
	program, err := os.Executable()
	if err != nil {
		return "", false
	}
	dir := Dir(filepath.Dir(filepath.Dir(program)))
	if dir.Program() != program {
		return "", false
	}
	_, err = os.Lstat(dir.Path(tokenFile))
	return dir, err == nil
}

// Create makes the folder, private to the user, if it is missing.
func (d Dir) Create() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("cannot create Telltale's home: %w; set TELLTALE_HOME to a folder that you can write", err)
	}
	return nil
}

// Probe checks that a file can be written in the home, if there is one.
func (d Dir) Probe() error {
	if _, err := os.Stat(string(d)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	path := d.Path(fmt.Sprint(".probe", os.Getpid()))
	if err := WriteFile(path, []byte("probe")); err != nil {
		return err
	}
	return os.Remove(path)
}

// Path joins names to the home.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Program is the copy of the command-line program that hook entries run.
func (d Dir) Program() string { return d.Path("bin", "telltale") }

// Socket is where the monitor listens.
func (d Dir) Socket() string { return d.Path("telltale.sock") }

// SessionFiles is the folder in which any program can announce a session.
func (d Dir) SessionFiles() string { return d.Path("sessions") }

// Native reports whether calls into the system's own libraries are allowed. TELLTALE_NATIVE=off forbids them.
func Native() bool { return os.Getenv("TELLTALE_NATIVE") != "off" }

// Expand replaces a leading ~ with the user's home folder.
func Expand(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	user, err := User()
	if err != nil {
		return path
	}
	return filepath.Join(user, path[1:])
}

// Resolve follows the links in a path, if it exists.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// Abbreviate is the reverse of Expand.
func Abbreviate(path string) string {
	user, err := User()
	if err != nil || path != user && !strings.HasPrefix(path, user+"/") {
		return path
	}
	return "~" + path[len(user):]
}

// Display is a path as people are shown it: abbreviated, on one line, and safe for a terminal.
func Display(path string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(textutil.Printable(Abbreviate(path)))
}

// Concealer replaces each of some folders with an ellipsis, however a message spells it.
func Concealer(folders ...string) *strings.Replacer {
	var spellings []string
	for _, folder := range folders {
		for _, path := range []string{folder, Resolve(folder)} {
			spellings = append(spellings, path, Abbreviate(path), Display(path))
		}
	}
	// The longest goes first, since one folder may hold another.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range spellings {
		// "/", "~" and "." name nothing.
		if len(spelling) > 1 {
			pairs = append(pairs, spelling, "…")
		}
	}
	return strings.NewReplacer(pairs...)
}
