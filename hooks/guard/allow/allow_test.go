package allow

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"telltale/internal/home"
	"telltale/sessions"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func refusal() Refusal {
	return Refusal{
		Session: "agent:1", Rule: "git-reset-hard", Summary: "This would discard 1 changed file.",
		Detail: sessions.Detail{Command: "git reset --hard"}, Digest: "d1", Repository: "/home/dev/shop", At: noon,
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func offers(t *testing.T, dir home.Dir, r Refusal) []Offer {
	t.Helper()
	settings, err := dir.Settings()
	must(t, err)
	choices, err := ChoicesFor(dir, settings, r.Session, sessions.Refusal{Rule: r.Rule, Detail: r.Detail}, noon)
	must(t, err)
	return choices.Offers
}

func TestEachOfferCanBeGrantedListedAndTakenBack(t *testing.T) {
	dir := home.Dir(t.TempDir())
	must(t, Remember(dir, refusal()))
	for i, scope := range []Scope{Once, InRepository, Everywhere} {
		offer := offers(t, dir, refusal())[i]
		if offer.Scope != scope || offer.Granted {
			t.Fatalf("offer %d is %+v", i, offer)
		}
		must(t, Grant(dir, offer.Allowance, noon))
		must(t, Grant(dir, offer.Allowance, noon))
		settings, _ := dir.Settings()
		listed, err := List(dir, settings, noon)
		if err != nil || len(listed) != 1 || !offers(t, dir, refusal())[i].Granted {
			t.Fatalf("after granting %s: %+v, %v", scope, listed, err)
		}
		must(t, Revoke(dir, listed[0]))
		if offers(t, dir, refusal())[i].Granted {
			t.Errorf("%s was not taken back", scope)
		}
	}
}

func TestOnlyTheCommandOnTheCardIsOffered(t *testing.T) {
	dir := home.Dir(t.TempDir())
	later := refusal()
	later.Detail.Command = "git reset --hard HEAD~9"
	must(t, Remember(dir, refusal()))
	must(t, Remember(dir, later))
	if got := offers(t, dir, refusal()); len(got) != 1 || got[0].Scope != Everywhere {
		t.Errorf("got %+v", got)
	}
}

func TestOnceIsForOneCommandInOneSessionForTenMinutes(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Refusal)
		after  time.Duration
		want   bool
	}{
		"in time":         {func(*Refusal) {}, OnceTimeout - time.Second, true},
		"too late":        {func(*Refusal) {}, OnceTimeout, false},
		"clock set back":  {func(*Refusal) {}, -time.Hour, false},
		"another session": {func(r *Refusal) { r.Session = "agent:2" }, 0, false},
		"another command": {func(r *Refusal) { r.Digest = "d2" }, 0, false},
		"another rule":    {func(r *Refusal) { r.Rule = "delete-home" }, 0, false},
	} {
		dir := home.Dir(t.TempDir())
		must(t, Grant(dir, refusal().once(), noon))
		r := refusal()
		c.change(&r)
		if got, err := UseOnce(dir, r, noon.Add(c.after)); got != c.want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestOnlyOneOfManyCallsUsesIt(t *testing.T) {
	dir := home.Dir(t.TempDir())
	must(t, Grant(dir, refusal().once(), noon))
	var used atomic.Int32
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			if ok, _ := UseOnce(dir, refusal(), noon); ok {
				used.Add(1)
			}
		})
	}
	calls.Wait()
	if used.Load() != 1 {
		t.Errorf("used %d times", used.Load())
	}
}

func TestTheFirstFormatOpens(t *testing.T) {
	dir := home.Dir(t.TempDir())
	const stored = `{"version": 1, "data": [{"scope": "repository", "rule": "git-clean", "repository": "/home/dev/shop"}]}`
	must(t, os.WriteFile(dir.Path(FileName), []byte(stored), 0o600))
	here, err := RulesIn(dir, "/home/dev/shop")
	elsewhere, _ := RulesIn(dir, "/home/dev/shop/vendor")
	if err != nil || !slices.Equal(here, []string{"git-clean"}) || len(elsewhere) > 0 {
		t.Errorf("got %v and %v, %v", here, elsewhere, err)
	}
}

func TestADamagedStoreAllowsNothingAndIsKept(t *testing.T) {
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.Path(FileName), []byte("{"), 0o600))
	used, useErr := UseOnce(dir, refusal(), noon)
	grantErr := Grant(dir, refusal().once(), noon)
	text, _ := os.ReadFile(dir.Path(FileName))
	if used || useErr == nil || grantErr == nil || string(text) != "{" {
		t.Errorf("got %v, %v, %v and %q", used, useErr, grantErr, text)
	}
}
