package packaging

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestRunOnAMacReplacesTheRunningPanel(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	app := filepath.Join(dir, "My Apps", "Telltale.app")
	must(os.MkdirAll(app+"/Contents/MacOS", 0o700))
	must(os.WriteFile(app+"/Contents/MacOS/telltale-panel", []byte("#!/bin/sh\necho ran \"$@\"\nexit 2\n"), 0o700))
	must(os.WriteFile(dir+"/open", []byte("#!/bin/sh\necho opened \"$@\"\n"), 0o700))
	run := func(args ...string) (string, int) {
		cmd := exec.Command("macos/run", append([]string{app}, args...)...)
		cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "TELLTALE_HOME=" + dir}
		output, _ := cmd.CombinedOutput()
		return string(output), cmd.ProcessState.ExitCode()
	}

	// The old panel is this test's program under that name, with the lock open.
	self, err := os.ReadFile(os.Args[0])
	must(err)
	must(os.WriteFile(dir+"/telltale-panel", self, 0o700))
	lock, err := os.Create(dir + "/panel.lock")
	must(err)
	defer lock.Close()
	old := exec.Command(dir+"/telltale-panel", "-test.run=^TestStandInPanel$")
	old.Env, old.ExtraFiles = []string{"STAND_IN_PANEL=1"}, []*os.File{lock}
	input, err := old.StdinPipe()
	must(err)
	must(old.Start())

	if output, code := run("--self-test"); output != "ran --self-test\n" || code != 2 {
		t.Errorf("the self-test gave %q and exit code %d", output, code)
	}
	if output, _ := run("--demo"); output != "opened -n "+app+" --args --demo\n" {
		t.Errorf("the demo gave %q", output)
	}
	if output, code := run(); !strings.HasPrefix(output, "Quitting the running Telltale.\nopened") || code != 0 {
		t.Errorf("a plain run gave %q and exit code %d", output, code)
	}
	input.Close()
	if err := old.Wait(); err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("the old panel ended with %v", err)
	}
}

func TestStandInPanel(t *testing.T) {
	if os.Getenv("STAND_IN_PANEL") == "" {
		t.Skip("it is a process for another test")
	}
	_, _ = os.Stdin.Read(make([]byte, 1))
}

func TestAMacBuildsItsAppOutsideTheCheckout(t *testing.T) {
	recipe, err := exec.Command("make", "-n", "-C", "..", "MAC=Darwin", "CACHE=/a cache", "install").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, recipe)
	}
	for _, step := range []string{`sign "/a cache/build/Telltale.app"`, `"/a cache/build/package/telltale/install.sh"`} {
		if !strings.Contains(string(recipe), step) {
			t.Errorf("no step has %s:\n%s", step, recipe)
		}
	}
}
