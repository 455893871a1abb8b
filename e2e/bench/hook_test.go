//go:build lab

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
)

const payloadFile = "/tmp/payload.json"

// call runs a program on the payload, with no shell or pipe in between, and times it from fork to exit.
func call(l *lab.Lab, name string, args ...string) time.Duration {
	payload, err := os.Open(payloadFile)
	l.Check(err)
	defer payload.Close()
	cmd := l.Command(name, args...)
	files := []uintptr{payload.Fd(), os.Stdout.Fd(), os.Stderr.Fd()}
	attributes := &syscall.ProcAttr{Dir: cmd.Dir, Env: cmd.Env, Files: files}
	var status syscall.WaitStatus
	took := timed(func() {
		var pid int
		if pid, err = syscall.ForkExec(cmd.Path, cmd.Args, attributes); err == nil {
			_, err = syscall.Wait4(pid, &status, 0, nil)
		}
	})
	if l.Check(err); status != 0 {
		l.Check(fmt.Errorf("%s ended with status %d", name, status.ExitStatus()))
	}
	return took
}

func callHook(l *lab.Lab) time.Duration {
	return call(l, lab.TelltaleHome.Program(), "hook", "--agent", "claude")
}

func BenchmarkHook(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		s := standin.Crowd(l, 10)[0]
		l.Telltale("install", "claude")
		// A copy starts sooner than a file straight from the linker, and the installed hook is one.
		l.Must("cp", l.Must("which", "empty"), "/tmp/empty")
		serve(l)
		peer, err := filepath.Abs(programs + "/peer/node_modules/.bin/cc-safety-net")
		l.Check(err)
		l.WriteFile(payloadFile, s.Payload("PreToolUse", "git status --short && go test ./... 2>&1 | tail -20"))

		// They take turns, so that noise falls on all alike.
		var empties, hooks, peers samples
		for range 40 {
			for range 25 {
				empties, hooks = append(empties, call(l, "/tmp/empty")), append(hooks, callHook(l))
			}
			peers = append(peers, call(l, peer, "hook", "--claude-code"))
		}
		empty, hook, other := empties.percentile(50), hooks.percentile(50), peers.percentile(50)
		name := "Hook call, guard on, monitor running: " + hook.String()
		figure{name, hook.over(empty), "empty Go program: " + empty.String()}.atMost(l, 3)
		name = "The same, times faster than a peer"
		figure{name, other.over(hook), "cc-safety-net 2.4.5: " + other.String()}.atLeast(l, 20)

		content := strings.Repeat(`a line of some text\n`, 1<<20)
		write := `"Write","tool_input":{"file_path":"big.txt","content":"` + content + `"},"other":`
		shellCall := regexp.MustCompile(`"Bash".*"tool_input":`)
		l.WriteFile(payloadFile, shellCall.ReplaceAllLiteralString(s.Payload("PostToolUse", ""), write))
		calls := take(5, func() time.Duration { return callHook(l) })
		figure{name: "Hook call with a 20 MB payload", measured: calls.percentile(50)}.atMost(l, 1000)
	})
}

// BenchmarkParts runs the packages' own benchmarks that have a target.
func BenchmarkParts(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		slowest := func(program, benchmark string) amount {
			var cases samples
			output := l.Must(program, "-test.run=^$", "-test.bench="+benchmark)
			for _, match := range regexp.MustCompile(`(\d+) ns/op`).FindAllStringSubmatch(output, -1) {
				nanoseconds, err := strconv.Atoi(match[1])
				l.Check(err)
				cases = append(cases, time.Duration(nanoseconds))
			}
			return cases.percentile(99)
		}
		figure{name: "Secret scan of a 1 MB write", measured: slowest("guard.test", "ScanMegabyteWrite")}.atMost(l, 20)
		figure{name: "A click's own work", measured: slowest("focus.test", "Click")}.atMost(l, 100)
	})
}
