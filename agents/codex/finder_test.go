package codex

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect/proc"
)

func TestParseArgs(t *testing.T) {
	for _, test := range []struct {
		line string
		want commandLineFacts
	}{
		{"codex", commandLineFacts{role: terminalRole}},
		{"codex fix=this", commandLineFacts{role: terminalRole}},
		{"codex -m exec -C ../shop resume --last", commandLineFacts{role: terminalRole, folder: "../shop"}},
		{"codex resume -m gpt one hello", commandLineFacts{role: terminalRole, resumes: "one"}},
		{"codex fork one", commandLineFacts{role: terminalRole, forks: true}},
		{"codex --cd=/shop -- exec", commandLineFacts{role: terminalRole, folder: "/shop"}},
		{"codex --remote ws://box:1", commandLineFacts{role: terminalRole, avoidsDaemon: true}},
		{"codex --remote unix://", commandLineFacts{role: terminalRole}},
		{"codex -C", commandLineFacts{role: terminalRole}},
		{"codex -c a=b exec --ephemeral hello", commandLineFacts{role: headlessRole, ephemeral: true}},
		{"codex review", commandLineFacts{role: headlessRole}},
		{"codex queue --thread one", commandLineFacts{role: otherRole}},
		{"codex app-server --listen stdio://", commandLineFacts{role: otherRole}},
		{"codex app-server --listen unix://", commandLineFacts{role: daemonRole}},
		{"codex app-server --listen unix:///x --managed-daemon", commandLineFacts{role: daemonRole}},
	} {
		if got := parseArgs(strings.Fields(test.line)); got != test.want {
			t.Errorf("%s: got %+v", test.line, got)
		}
	}
}

func FuzzParseArgs(f *testing.F) {
	f.Add("codex -c a=b --cd=/shop exec -C")
	f.Fuzz(func(t *testing.T, line string) {
		if folder := parseArgs(strings.Split(line, " ")).folder; !strings.Contains(line, folder) {
			t.Errorf("%q gave the folder %q", line, folder)
		}
	})
}

func FuzzDaemonNotice(f *testing.F) {
	f.Add([]byte(`{"method":"thread/status/changed","params":{"threadId":"t","status":{"type":"active","activeFlags":["waitingOnApproval"]}}}`))
	f.Add([]byte(`{"method":"thread/closed","params":{"threadId":"t"}}`))
	f.Add([]byte(`{"method":"thread/status/changed","params":{"status":{"type":"active","activeFlags":7`))
	f.Fuzz(func(t *testing.T, message []byte) {
		server := appServer{threads: map[string]daemonThread{"t": {activity: idleActivity}}}
		server.notice(message)
		isEvent := gjson.GetBytes(message, "method").Str == "thread/goal/cleared"
		if !isEvent && server.notice(message) {
			t.Errorf("%q was news twice", message)
		}
	})
}

func TestWatchMovesOnAtMidnight(t *testing.T) {
	f := finder{homes: []string{"/h"}}
	got := slices.Sorted(maps.Keys(f.watches(time.Date(2027, 1, 1, 0, 0, 0, 0, time.Local))))
	if !slices.Equal(got, []string{"/h/sessions/2027/01/01", "/h/thread-writer-locks", "/h/tmp"}) {
		t.Errorf("watching %v", got)
	}
}

func TestAProcessThatCannotBeLookedAtKeepsItsFiles(t *testing.T) {
	self, err := proc.Lookup(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	var f finder
	for _, step := range []struct {
		open, want []string
		err        error
	}{
		{open: []string{"/rollout"}, want: []string{"/rollout"}},
		{err: errors.New("lsof timed out"), want: []string{"/rollout"}},
		{},
	} {
		f.writing = func(proc.Process) ([]string, error) { return step.open, step.err }
		if err := f.inspect([]proc.Process{self}); !errors.Is(err, step.err) || !slices.Equal(f.processes[0].files, step.want) {
			t.Errorf("%+v: it holds %v, with the error %v", step, f.processes[0].files, err)
		}
	}
}
