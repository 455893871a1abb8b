package native

import (
	"context"
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"
)

// newLoop makes a desktop whose frames the test makes, with bookTurn. As in a Fyne that
// has stopped, fyne.Do runs its work at once, and a call to GLFW panics.
func newLoop(t *testing.T) (*Desktop, context.CancelFunc) {
	test.NewTempApp(t)
	ctx, quit := context.WithCancel(t.Context())
	t.Cleanup(quit)
	return &Desktop{loop: loop{ctx: ctx}}, quit
}

func TestWorkRunsOnlyAfterAFrameAndInOrder(t *testing.T) {
	d, _ := newLoop(t)
	var ran []string
	d.Do(func() {
		ran = append(ran, "first")
		d.Do(func() { ran = append(ran, "third") })
	})
	d.Do(func() { ran = append(ran, "second") })

	for frames, want := range [][]string{nil, {"first", "second"}, {"first", "second", "third"}} {
		if !slices.Equal(ran, want) {
			t.Errorf("after %d frames %q ran, want %q", frames, ran, want)
		}
		d.bookTurn()
	}
}

func TestWorkIsDroppedAfterQuitting(t *testing.T) {
	d, quit := newLoop(t)
	d.Do(quit)
	d.Do(func() { t.Error("work that was waiting ran after the quit") })
	d.bookTurn()
	d.Do(func() { t.Error("new work ran after the quit") })
	d.bookTurn()

	if d.loop.ctx.Err() == nil {
		t.Error("the work before the quit did not run")
	}
}

func TestFyneHasNothingToWaitForWhenItStops(t *testing.T) {
	lifecycle := test.NewTempApp(t).Lifecycle()
	hooks, ok := lifecycle.(interface {
		SetOnStoppedHookExecuted(hook func())
		OnStopped() func()
	})
	if !ok {
		t.Fatal("Fyne's lifecycle has changed; check whether it can still hang when it stops")
	}
	hooks.SetOnStoppedHookExecuted(func() {})

	dropStopHook(lifecycle)

	if hooks.OnStopped() != nil {
		t.Error("a hook is left")
	}
}
