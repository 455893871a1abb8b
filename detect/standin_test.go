package detect_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"telltale/detect/proc"
	"telltale/internal/fsutil"
)

const standInVariable = "TELLTALE_TEST_STAND_IN"

// TestMain lets the test binary stand in for an agent, which holds files open as it is told.
func TestMain(m *testing.M) {
	if os.Getenv(standInVariable) == "" {
		os.Exit(m.Run())
	}
	held := map[string]*os.File{}
	fmt.Println()
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		var err error
		switch verb, path, _ := strings.Cut(orders.Text(), " "); verb {
		case "write":
			held[path], err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		case "read":
			held[path], err = os.Open(path)
		case "close":
			err = held[path].Close()
		}
		if err != nil {
			panic(err)
		}
		fmt.Println()
	}
}

type standIn struct {
	proc.Process
	t       testing.TB
	command *exec.Cmd
	orders  io.Writer
	replies *bufio.Reader
}

// program gives the test binary another path.
func (w *world) program(name string) string {
	self, err := os.Executable()
	must(w.t, err)
	path := filepath.Join(w.root, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	if !fsutil.Exists(path) {
		// Another process makes the copy: a child forked while this one had it open would leave it too busy to run.
		must(w.t, exec.Command("cp", self, path).Run())
	}
	return path
}

func (w *world) spawn(name string, args ...string) *standIn {
	return startStandIn(w.t, exec.Command(w.program(name), args...))
}

func anyProcess(t testing.TB) *standIn { return startStandIn(t, exec.Command(os.Args[0])) }

func startStandIn(t testing.TB, command *exec.Cmd) *standIn {
	command.Env, command.Stderr = []string{standInVariable + "=1"}, os.Stderr
	orders, err := command.StdinPipe()
	must(t, err)
	replies, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	s := &standIn{t: t, command: command, orders: orders, replies: bufio.NewReader(replies)}
	t.Cleanup(s.kill)
	s.wait()
	s.Process, err = proc.Lookup(command.Process.Pid)
	must(t, err)
	return s
}

func (s *standIn) wait() {
	_, err := s.replies.ReadString('\n')
	must(s.t, err)
}

func (s *standIn) do(verb, path string) {
	_, err := fmt.Fprintln(s.orders, verb, path)
	must(s.t, err)
	s.wait()
}

func (s *standIn) kill() {
	_ = s.command.Process.Kill()
	_ = s.command.Wait()
}
