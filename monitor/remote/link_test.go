package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	farNow   = `"now":"2020-01-01T00:10:00Z"`
	greeting = `echo '{` + farNow + `,"telltale":{"protocol":1,"oldest":1,"version":"1.0.0"}}'; `
	// oneSession has been asking for ten minutes by its own clock.
	oneSession = `echo '{` + farNow + `,"board":{"sessions":[` +
		`{"id":"toy:1","surface":"toys","state":"asking","since":"2020-01-01T00:00:00Z"}]}}'; `
	stays = `cat >/dev/null`
)

func toyProfiles() []sessions.Profile {
	return []sessions.Profile{{ID: "toy", Title: "Toy", NeverRed: true, Surfaces: []sessions.SurfaceProfile{{ID: "toys", Title: "Toys"}}}}
}

// rig is a hub with one machine, whose far side is a script that the test can change.
type rig struct {
	*Hub
	t      *testing.T
	folder string
}

func newRig(t *testing.T, script string, pace timing) *rig {
	r := &rig{t: t, folder: t.TempDir()}
	r.play(script)
	machine := Machine{Name: "box", Command: []string{"sh", "-c", `cd "$0" && echo >>attempts && . ./script`, r.folder}}
	if err := store(home.Dir(r.folder), machine); err != nil {
		t.Fatal(err)
	}
	r.start(pace)
	return r
}

func (r *rig) start(pace timing) {
	r.Hub = NewHub(home.Dir(r.folder), toyProfiles(), slog.New(slog.DiscardHandler), func() {})
	r.timing = pace
	r.t.Cleanup(r.Close)
	if err := r.Reload(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) play(script string) {
	if err := home.WriteFile(filepath.Join(r.folder, "script"), []byte(script)); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) attempts() int {
	text, _ := os.ReadFile(filepath.Join(r.folder, "attempts"))
	return len(text)
}

func (r *rig) until(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("still waiting for %s: %+v", what, r.Statuses())
		}
	}
}

func (r *rig) untilState(state api.LinkState, cause string) {
	r.t.Helper()
	r.until(fmt.Sprint(state, " ", cause), func() bool {
		status := r.Statuses()[0]
		return status.State == state && strings.Contains(status.Cause, cause)
	})
}

func (r *rig) session() sessions.Session { return r.Listings()[0].Sessions[0] }

func (r *rig) connect() error {
	_, err := r.Relay(r.t.Context(), api.Request{Kind: api.Connect, Machine: "box"})
	return err
}

func neverRetrying() timing {
	pace := usualTiming()
	pace.firstRetry = time.Hour
	return pace
}

func TestFaultsHaveTheirCauses(t *testing.T) {
	crowd := strings.Repeat("{},", maxSessions)
	for _, test := range []struct {
		script string
		state  api.LinkState
		cause  string
	}{
		{`echo 'me@box: Permission denied (publickey).' >&2; exit 255`, api.Stopped, "refused the login"},
		{`echo 'REMOTE HOST IDENTIFICATION HAS CHANGED' >&2; exit 255`, api.Stopped, "host key has changed"},
		{`echo 'sh: /home/me/.telltale/bin/telltale: not found' >&2; exit 127`, api.Stopped, "is not at"},
		{`echo 'Unauthorized use is forbidden. Connection reset' >&2; exit 255`, api.Retrying, "Connection reset"},
		{`echo 'sh: telltale: Exec format error' >&2; exit 126`, api.Stopped, "another kind of processor"},
		{`echo 'telltale: unknown command "link"' >&2; exit 1`, api.Stopped, "too old"},
		{`echo '{"telltale":{"protocol":9,"oldest":8}}'; ` + stays, api.Stopped, "too new"},
		{`yes noise`, api.Stopped, "did not start"},
		{`printf 'No route to \033[31mhost' >&2; exit 255`, api.Retrying, "No route to [31mhost"},
		{greeting + `echo '{"board":'; ` + stays, api.Retrying, "sent nonsense"},
		{greeting + `yes noise`, api.Retrying, "sent nonsense"},
		{greeting + `echo '{` + farNow + `,"BOARD":{"Sessions":[` + crowd + `{}]}}'; ` + stays, api.Retrying, "200 sessions"},
		{greeting + oneSession, api.Retrying, "the link dropped"},
	} {
		t.Run(test.cause, func(t *testing.T) {
			t.Parallel()
			newRig(t, test.script, neverRetrying()).untilState(test.state, test.cause)
		})
	}
}

func TestANewerFarSideWorks(t *testing.T) {
	r := newRig(t, `echo '{`+farNow+`,"telltale":{"protocol":2,"oldest":1,"new":1}}'; echo '{`+farNow+`,"novel":{},"board":{"sessions":[`+
		`{"id":"toy:1","surface":"toys","state":"done","novel":1},{"id":"novel:1","surface":"novel","state":"done"}]}}'; `+stays, neverRetrying())
	r.untilState(api.Connected, "1 of its sessions are of a kind")
	if got := r.session().ID; got != "box/toy:1" {
		t.Errorf("got %s", got)
	}
}

func TestAStopOutlastsTheMonitorUntilTheUserAsks(t *testing.T) {
	eager := usualTiming()
	eager.firstRetry = time.Millisecond
	r := newRig(t, `echo 'Host key verification failed.' >&2; exit 255`, eager)
	r.untilState(api.Stopped, "host key")
	r.Close()
	r.start(eager)
	r.untilState(api.Stopped, "host key")
	if err := r.connect(); err == nil || r.attempts() != 2 || !r.Troubled() {
		t.Errorf("after %d attempts: %v", r.attempts(), err)
	}

	r.play(greeting + oneSession + stays)
	if err := r.connect(); err != nil || r.attempts() != 3 {
		t.Fatalf("after %d attempts: %v", r.attempts(), err)
	}
	if machine, err := Find(r.dir, "box"); err != nil || machine.Stopped != nil {
		t.Errorf("the stop is still stored: %+v, %v", machine, err)
	}
	if age := time.Since(r.session().Since); (age - 10*time.Minute).Abs() > time.Minute {
		t.Errorf("it has been asking for %v", age)
	}
}

func TestASilentLinkKeepsItsRowsAndReturns(t *testing.T) {
	pace := neverRetrying()
	pace.outOfReach = 50 * time.Millisecond
	r := newRig(t, greeting+oneSession+`until test -e thaw; do sleep 0.01; done; while echo '{`+farNow+`}'; do sleep 0.01; done`, pace)
	r.untilState(api.Retrying, "nothing has been heard")
	if s := r.session(); !s.OutOfReach || !s.Silent || s.Waits() || r.Troubled() {
		t.Errorf("the session is %+v", s)
	}
	if err := r.Act(t.Context(), sessions.Action{Verb: sessions.MarkSeen, ID: "box/toy:1"}); !errors.Is(err, errOutOfReach) {
		t.Errorf("marking it seen gives %v", err)
	}
	if err := r.Act(t.Context(), sessions.Action{Verb: sessions.Hide, ID: "@1/toy:1"}); err != nil || !r.session().Hidden {
		t.Errorf("it was not hidden: %v", err)
	}
	if err := os.WriteFile(filepath.Join(r.folder, "thaw"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.untilState(api.Connected, "")
	if r.attempts() != 1 {
		t.Errorf("it took %d connections", r.attempts())
	}
}

func TestAClickReplacesASilentConnection(t *testing.T) {
	pace := neverRetrying()
	pace.outOfReach = 50 * time.Millisecond
	r := newRig(t, greeting+oneSession+`sleep 600`, pace)
	r.untilState(api.Retrying, "nothing has been heard")
	if err := r.connect(); err != nil || r.attempts() != 2 {
		t.Errorf("after %d attempts: %v", r.attempts(), err)
	}
}

func TestTheFarSideEndsWhenThePingsStop(t *testing.T) {
	// Nothing reads its output either, as on a link that has frozen.
	input, _ := io.Pipe()
	_, output := io.Pipe()
	defer input.Close()
	defer output.Close()
	side := FarSide{timing: timing{giveUp: time.Millisecond}}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if err := side.Serve(ctx, input, output); err != nil || ctx.Err() != nil {
		t.Errorf("got %v, %v", err, ctx.Err())
	}
}

func TestALargeBoardKeepsItsMostUrgent(t *testing.T) {
	var view api.View
	for i := range maxSessions + 1 {
		view.Own.Sessions = append(view.Own.Sessions, sessions.Session{ID: sessions.ID(fmt.Sprint("toy:", i)), State: sessions.Idle})
	}
	view.Own.Sessions[maxSessions].State = sessions.Asking
	sent := boardOf(view)
	if len(sent.Sessions) != maxSessions || sent.Omitted != 1 || !slices.ContainsFunc(sent.Sessions, sessions.Session.Waits) {
		t.Errorf("%d were sent and %d omitted", len(sent.Sessions), sent.Omitted)
	}
}
