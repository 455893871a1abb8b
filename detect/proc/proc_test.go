package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for any program: it then waits for its input to close.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "stand-in" {
		_, _ = os.Stdout.WriteString(".")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	os.Exit(m.Run())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func realTempDir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func copyOfSelf(t testing.TB, name string) string {
	self, err := os.ReadFile(os.Args[0])
	must(t, err)
	path := filepath.Join(realTempDir(t), name)
	must(t, os.WriteFile(path, self, 0o755))
	return path
}

type child struct {
	Process
	command *exec.Cmd
}

func startChild(t testing.TB, program string, files ...*os.File) child {
	command := exec.Command(program, "stand-in", "two words")
	command.Dir, command.ExtraFiles = realTempDir(t), files
	_, err := command.StdinPipe()
	must(t, err)
	ready, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	c := child{command: command}
	t.Cleanup(c.end)
	_, err = ready.Read(make([]byte, 1))
	must(t, err)
	c.Process, err = Lookup(command.Process.Pid)
	must(t, err)
	return c
}

func (c child) end() {
	_ = c.command.Process.Kill()
	_ = c.command.Wait()
}

func checkInspector(t *testing.T, with inspector) {
	dir := realTempDir(t)
	open := func(name string, mode int) *os.File {
		file, err := os.OpenFile(filepath.Join(dir, name), mode|os.O_CREATE, 0o600)
		must(t, err)
		t.Cleanup(func() { file.Close() })
		return file
	}
	written, both, read := open("my café 日本.jsonl", os.O_WRONLY|os.O_APPEND), open("both", os.O_RDWR), open("read", os.O_RDONLY)
	program := copyOfSelf(t, "a program")
	c := startChild(t, program, written, both, read)

	paths, err := with.writing(c.PID)
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Dir(path) != dir })
	slices.Sort(paths)
	if err != nil || !slices.Equal(paths, []string{both.Name(), written.Name()}) {
		t.Errorf("writing = %q, %v", paths, err)
	}
	if got, err := with.executable(c.PID); err != nil || got != program {
		t.Errorf("executable = %q, %v", got, err)
	}
	if got, err := with.dir(c.PID); err != nil || got != c.command.Dir {
		t.Errorf("dir = %q, %v", got, err)
	}
	must(t, probe(with))
}

func TestTheSystemsInspector(t *testing.T) {
	checkInspector(t, system())
	if method, err := Probe(); err != nil || method != "/proc" && method != "libproc" {
		t.Errorf("Probe = %q, %v", method, err)
	}
}

func TestAProcess(t *testing.T) {
	program := copyOfSelf(t, "telltale-named-test")
	before := time.Now()
	c := startChild(t, program)

	if c.Started.Before(before.Add(-50*time.Millisecond)) || c.Started.After(time.Now()) {
		t.Errorf("started at %v, just after %v", c.Started, before)
	}
	if line := c.Ancestry(); len(line) < 2 || line[0].PID != c.PID || line[1].PID != os.Getpid() {
		t.Errorf("ancestry = %+v", line)
	}
	if got, err := c.Args(); err != nil || !slices.Equal(got, c.command.Args) {
		t.Errorf("args = %q, %v", got, err)
	}
	if named, err := Named("telltale-named"); err != nil || len(named) != 1 || named[0].PID != c.PID {
		t.Errorf("named = %+v, %v", named, err)
	}
}

func TestAReusedPidIsAnotherProcess(t *testing.T) {
	c := startChild(t, os.Args[0])
	if _, err := Find(c.PID, c.Ticks); err != nil || !c.Alive() {
		t.Errorf("a running process is not found: %v", err)
	}
	earlier := c.Process
	earlier.Ticks--
	if _, err := Find(c.PID, c.Ticks-1); !errors.Is(err, ErrGone) || earlier.Alive() {
		t.Errorf("an earlier life of the pid is found: %v", err)
	}
}

func TestAZombieIsGone(t *testing.T) {
	c := startChild(t, os.Args[0])
	must(t, c.command.Process.Kill())
	for deadline := time.Now().Add(10 * time.Second); c.Alive(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a killed process that nobody has waited for is alive")
		}
	}
	c.end()
	if _, err := c.Writing(); !errors.Is(err, ErrGone) {
		t.Errorf("Writing gave %v", err)
	}
}

// Only root may signal the first process, and a refusal is no sign of death.
func TestAnotherUsersProcessIsAlive(t *testing.T) {
	if p, err := Lookup(1); err != nil || !p.Alive() {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestImpossiblePidsAreGone(t *testing.T) {
	for _, pid := range []int{0, -1, 1<<31 - 1, 1<<32 + 1} {
		if _, err := Lookup(pid); !errors.Is(err, ErrGone) {
			t.Errorf("pid %d gave %v", pid, err)
		}
	}
}

func BenchmarkAlive(b *testing.B) {
	c := startChild(b, os.Args[0])
	b.ReportAllocs()
	for b.Loop() {
		c.Alive()
	}
}
