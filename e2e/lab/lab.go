// Package lab runs Telltale beside the real Claude Code and Codex, which talk to scripted models.
// Each test gets an empty environment, a throw-away /home and /tmp, and private network and
// process namespaces, so whatever it starts ends with it. It needs Linux.
//
// Methods fail the test instead of returning errors. A failed test prints the screens, the
// boards and Telltale's log.
package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"telltale/internal/home"
)

// The folders of every lab.
const (
	Home         = "/home/dev"
	TelltaleHome = home.Dir(Home + "/.telltale")
	// Project is a git repository with one commit. Commands and agents start in it.
	Project = Home + "/shop"
)

const (
	// waitTimeout bounds every wait. It is long because the agents start slowly on a busy machine.
	waitTimeout  = 90 * time.Second
	pollInterval = 25 * time.Millisecond
)

// Lab is one test's private machine.
type Lab struct {
	t        testing.TB
	env      []string // added to the environment of every program
	versions Versions
	exhibits []exhibit
}

// exhibit is something to print when the test fails.
type exhibit struct {
	title string
	text  func() string
}

func open(t testing.TB) *Lab {
	l := &Lab{t: t, versions: DefaultVersions()}
	t.Cleanup(l.printExhibits)
	l.exhibit("Telltale's log", func() string {
		log, _ := os.ReadFile(TelltaleHome.LogPath())
		return string(log)
	})
	l.WriteFile(Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	// Agents run commands in login shells, which reset PATH.
	l.WriteFile(Home+"/.profile", fmt.Sprintf("export PATH=%q\n", os.Getenv("PATH")))
	l.WriteFile(Home+"/.tmux.conf", "set -g remain-on-exit on\nset -s escape-time 0\n")
	l.Repo(Project, map[string]string{"README.md": "# Shop\n"})
	return l
}

// Setenv sets a variable for the programs that start from now on.
func (l *Lab) Setenv(name, value string) { l.env = append(l.env, name+"="+value) }

// WriteFile writes a file and the folders above it. A relative path starts at Project.
func (l *Lab) WriteFile(path, text string) {
	l.t.Helper()
	path = inProject(path)
	l.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	l.Check(os.WriteFile(path, []byte(text), 0o644))
}

// ReadFile returns a file's text. A relative path starts at Project.
func (l *Lab) ReadFile(path string) string {
	l.t.Helper()
	text, err := os.ReadFile(inProject(path))
	l.Check(err)
	return string(text)
}

// Exists reports whether there is a file at path. A relative path starts at Project.
func (l *Lab) Exists(path string) bool {
	_, err := os.Lstat(inProject(path))
	return err == nil
}

func inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(Project, path)
}

// Repo commits files, given by relative path, to the repository in dir, which it creates if need be.
func (l *Lab) Repo(dir string, files map[string]string) {
	l.t.Helper()
	l.Check(os.MkdirAll(dir, 0o755))
	for name, text := range files {
		l.WriteFile(filepath.Join(dir, name), text)
	}
	l.Must("git", "-C", dir, "init")
	l.Must("git", "-C", dir, "add", "--all")
	l.Must("git", "-C", dir, "commit", "--allow-empty", "--message", "Add files")
}

// Check fails the test on an error.
func (l *Lab) Check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// Eventually waits until the condition holds.
func (l *Lab) Eventually(what string, holds func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(waitTimeout); !holds(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			l.t.Fatalf("waited %v for %s", waitTimeout, what)
		}
	}
}

// Consistently fails if the condition stops holding within the period. It shows that something does not happen.
func (l *Lab) Consistently(what string, period time.Duration, holds func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(period); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if !holds() {
			l.t.Fatalf("no longer true: %s", what)
		}
	}
}

func (l *Lab) exhibit(title string, text func() string) {
	l.exhibits = append(l.exhibits, exhibit{title, text})
}

func (l *Lab) printExhibits() {
	if !l.t.Failed() {
		return
	}
	for _, exhibit := range l.exhibits {
		if text := strings.TrimSpace(exhibit.text()); text != "" {
			fmt.Fprintf(l.t.Output(), "\n──── %s\n%s\n", exhibit.title, text)
		}
	}
}

// journal is a list that one goroutine extends while the test reads it.
type journal[T any] struct {
	mu      sync.Mutex
	entries []T
}

func (j *journal[T]) add(entries ...T) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, entries...)
}

func (j *journal[T]) all() []T {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.entries[:len(j.entries):len(j.entries)]
}
