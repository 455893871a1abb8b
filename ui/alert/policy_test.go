package alert

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// bench runs the alert loop on a fake clock, with one session, and records what the system is told.
type bench struct {
	view    api.View
	session sessions.Session
	views   chan api.View
	start   time.Time
	told    []string
	// ran counts the alerts that the command was run for, and shown those that the system was given.
	ran, shown int
}

func (b *bench) show(_ context.Context, a alert) error {
	b.shown++
	b.told = append(b.told, fmt.Sprintf("%v %s", time.Since(b.start), a.title))
	return nil
}

func (b *bench) withdraw(context.Context, sessions.ID) error {
	b.told = append(b.told, fmt.Sprintf("%v withdrawn", time.Since(b.start)))
	return nil
}

func (b *bench) run(context.Context, string, alert) { b.ran++ }

// judge gives the ending a warning.
func (b *bench) judge(warning sessions.Warning, seconds float64) {
	b.session.Warning = warning
	b.publish(seconds)
}

// publish sends the view as it now stands, and lets time pass.
func (b *bench) publish(seconds float64) {
	view := b.view
	if b.session.State != "" {
		view.Board.Sessions = []sessions.Session{b.session}
	}
	b.views <- view
	synctest.Wait()
	time.Sleep(time.Duration(seconds * float64(time.Second)))
	synctest.Wait()
}

// stay puts the session in a state, dated as the board dates it.
func (b *bench) stay(state sessions.State, seconds float64) {
	b.session.State, b.session.Since = state, time.Now().Truncate(time.Second)
	b.session.Warning = ""
	b.publish(seconds)
}

func TestAlerts(t *testing.T) {
	const asking, working, failed, idle = sessions.Asking, sessions.Working, sessions.Failed, sessions.Idle
	for name, test := range map[string]struct {
		play func(b *bench)
		want []string
	}{
		"a question answered within four seconds": {
			func(b *bench) { b.stay(working, 0.9); b.stay(asking, 3.9); b.stay(working, 10) }, nil,
		},
		"a question left alone alerts once, with no later view": {
			func(b *bench) { b.stay(working, 0.5); b.stay(asking, 600); b.publish(10); b.stay(working, 1) },
			[]string{"4.5s shop needs you", "10m10.5s withdrawn"},
		},
		"each question waits its own four seconds": {
			func(b *bench) { b.stay(working, 1); b.stay(asking, 0.3); b.stay(working, 0.3); b.stay(asking, 5) },
			[]string{"5.6s shop needs you", "6.6s withdrawn"},
		},
		"a second question, with the view between them skipped": {
			func(b *bench) { b.stay(working, 1); b.stay(asking, 5); b.stay(asking, 5) },
			[]string{"5s shop needs you", "6s withdrawn", "10s shop needs you", "11s withdrawn"},
		},
		"a failure alerts at once, and not again when marked unseen": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(failed, 1)
				ending := b.session
				b.stay(idle, 1)
				b.session = ending
				b.publish(5)
			},
			[]string{"1s shop has failed", "2s withdrawn"},
		},
		"a second failure in the same second is news": {
			func(b *bench) { b.stay(working, 1); b.stay(failed, 0.2); b.stay(working, 0.2); b.stay(failed, 1) },
			[]string{"1s shop has failed", "1.2s withdrawn", "1.4s shop has failed", "2.4s withdrawn"},
		},
		"a stop is withdrawn when the session leaves": {
			func(b *bench) { b.stay(working, 1); b.stay(sessions.Stopped, 1); b.stay("", 5) },
			[]string{"1s shop has stopped", "2s withdrawn"},
		},
		"done is quiet until it is asked for": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(sessions.Done, 4)
				b.view.Settings.AlertOnDone = true
				b.publish(1)
				b.stay(sessions.Done, 4)
			},
			[]string{"9s shop is done", "10s withdrawn"},
		},
		"a warning that follows its ending is the only alert": {
			func(b *bench) {
				b.view.Settings.AlertOnDone = true
				b.stay(working, 1)
				b.stay(sessions.Done, 0.5)
				b.judge(sessions.ClaimContradicted, 5)
			},
			[]string{"4s shop needs checking", "6.5s withdrawn"},
		},
		"a late warning still alerts, and not again when marked unseen": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(sessions.Done, 5)
				b.judge(sessions.TestsWeakened, 1)
				ending := b.session
				b.stay(idle, 1)
				b.session = ending
				b.publish(5)
			},
			[]string{"6s shop needs checking", "7s withdrawn"},
		},
		"a refusal that a verdict then outranks alerts once": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(sessions.Done, 0)
				b.judge(sessions.CommandRefused, 0.5)
				b.judge(sessions.ClaimContradicted, 5)
			},
			[]string{"4s shop needs checking", "6.5s withdrawn"},
		},
		"failing tests alert only when done does": {
			func(b *bench) {
				for _, on := range []bool{false, true} {
					b.view.Settings.AlertOnDone = on
					b.stay(working, 1)
					b.stay(sessions.Done, 1)
					b.judge(sessions.TestsFailing, 3)
				}
			},
			[]string{"9s shop needs checking", "10s withdrawn"},
		},
		"an ending that the user is looking at": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(sessions.Done, 0.5)
				b.judge(sessions.ClaimContradicted, 2)
				b.session.Looked, b.session.Silent = true, true
				b.publish(30)
			}, nil,
		},
		"a warning on an ending from before start-up": {
			func(b *bench) {
				b.session.State, b.session.Since = sessions.Done, b.start.Add(-time.Second)
				b.publish(1)
				b.judge(sessions.ClaimContradicted, 5)
			}, nil,
		},
		"asking at start-up": {func(b *bench) { b.stay(asking, 10); b.publish(10) }, nil},
		"failed before start-up, and found a moment after": {
			func(b *bench) {
				b.publish(1)
				b.session.State, b.session.Since = failed, b.start.Add(-time.Second)
				b.publish(10)
			}, nil,
		},
		"old news on waking": {
			func(b *bench) {
				b.stay(working, 3600)
				b.session.State, b.session.Since = asking, b.start.Add(time.Second)
				b.publish(10)
			}, nil,
		},
		"alerts turned on while it is asking": {
			func(b *bench) {
				b.view.Settings.Alerts = false
				b.stay(working, 1)
				b.stay(asking, 5)
				b.view.Settings.Alerts = true
				b.publish(10)
			}, nil,
		},
		"muted, and then unmuted": {
			func(b *bench) {
				b.session.Extras = sessions.Extras{Muted: true, Silent: true}
				b.stay(working, 1)
				b.stay(asking, 5)
				b.session.Extras = sessions.Extras{}
				b.publish(10)
			}, nil,
		},
		"an unverified colour alerts only once it is proven": {
			func(b *bench) {
				b.stay(working, 1)
				b.session.Silent = true
				b.stay(asking, 6)
				b.session.Silent = false
				b.publish(5)
			},
			[]string{"11s shop needs you", "12s withdrawn"},
		},
		"an hour's mute withdraws, holds and ends by itself": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(failed, 1)
				b.view.Board.SnoozedUntil = time.Now().Add(time.Hour)
				b.publish(1)
				b.stay(asking, 3600)
				b.stay(failed, 1)
			},
			[]string{"1s shop has failed", "2s withdrawn", "1h0m3s shop has failed", "1h0m4s withdrawn"},
		},
		"private mode withdraws what is shown, and later alerts have no name": {
			func(b *bench) {
				b.stay(working, 1)
				b.stay(asking, 5)
				b.view.Board.Private, b.session.Name = true, ""
				b.publish(10)
				b.stay(failed, 1)
				b.publish(1)
			},
			[]string{"5s shop needs you", "6s withdrawn", "16s Session 1 has failed", "18s withdrawn"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := &bench{
					view:    api.View{Settings: home.Defaults()},
					session: sessions.Session{ID: "claude:1", Name: "shop"},
					views:   make(chan api.View), start: time.Now(),
				}
				go follow(t.Context(), b.views, b, b.run)
				test.play(b)
				close(b.views)
				synctest.Wait()
				if diff := cmp.Diff(test.want, b.told); diff != "" {
					t.Errorf("the system was told (-want +got):\n%s", diff)
				}
				if b.ran != b.shown {
					t.Errorf("the command ran %d times for %d alerts", b.ran, b.shown)
				}
			})
		})
	}
}

func TestSleepDuringTheFourSeconds(t *testing.T) {
	now := time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)
	view := api.View{Settings: home.Defaults()}
	var p policy
	p.step(view, now)
	view.Board.Sessions = []sessions.Session{{ID: "claude:1", State: sessions.Asking, Since: now}}
	if again := p.step(view, now).again; !again.Equal(now.Add(askingDelay)) {
		t.Fatalf("the next step is at %v", again)
	}
	if o := p.step(view, now.Add(8*time.Hour)); len(o.show) > 0 || !o.again.IsZero() {
		t.Errorf("on waking: %+v", o)
	}
}

func TestOnlyAnAskingAlertQuotesTheCall(t *testing.T) {
	for _, state := range sessions.States() {
		session := sessions.Session{State: state, Detail: sessions.Detail{Command: "git push"}}
		session.RowTitle = "Codex CLI"
		body := compose(sessions.Snapshot{}, session).body
		if !strings.HasPrefix(body, "Codex CLI") || strings.Contains(body, "git push") != (state == sessions.Asking) {
			t.Errorf("%s: %q", state, body)
		}
	}
}
