package codex

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/detect/proc"
)

func TestParseArgs(t *testing.T) {
	for _, test := range []struct {
		line, folder string
		role         role
	}{
		{"codex", "", terminalRole},
		{"codex fix=this", "", terminalRole},
		{"codex -m exec -C ../shop resume --last", "../shop", terminalRole},
		{"codex --cd=/shop -- exec", "/shop", terminalRole},
		{"codex -c a=b exec hello", "", headlessRole},
		{"codex review", "", headlessRole},
		{"codex app-server --listen stdio://", "", otherRole},
		{"codex app-server --listen unix://", "", daemonRole},
		{"codex app-server --listen unix:///x --managed-daemon", "", daemonRole},
		{"codex -C", "", terminalRole},
	} {
		if role, folder := parseArgs(strings.Fields(test.line)); role != test.role || folder != test.folder {
			t.Errorf("%s: role %d in %q", test.line, role, folder)
		}
	}
}

func FuzzParseArgs(f *testing.F) {
	f.Add("codex -c a=b --cd=/shop exec -C")
	f.Fuzz(func(t *testing.T, line string) {
		if _, folder := parseArgs(strings.Split(line, " ")); !strings.Contains(line, folder) {
			t.Errorf("%q gave the folder %q", line, folder)
		}
	})
}

func FuzzDaemonNotice(f *testing.F) {
	f.Add([]byte(`{"method":"thread/status/changed","params":{"threadId":"t","status":{"type":"active","activeFlags":["waitingOnApproval"]}}}`))
	f.Add([]byte(`{"method":"thread/closed","params":{"threadId":"t"}}`))
	f.Add([]byte(`{"method":"thread/status/changed","params":{"status":{"type":"active","activeFlags":7`))
	f.Fuzz(func(t *testing.T, message []byte) {
		server := appServer{threads: map[string]DaemonStatus{"t": {}}}
		if server.notice(message); server.notice(message) {
			t.Errorf("%q was news twice", message)
		}
	})
}

func TestWatchMovesOnAtMidnight(t *testing.T) {
	f := finder{homes: []string{"/h"}}
	got := slices.Sorted(maps.Keys(f.watches(time.Date(2027, 1, 1, 0, 0, 0, 0, time.Local))))
	if !slices.Equal(got, []string{"/h/sessions/2027/01/01", "/h/thread-writer-locks"}) {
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
