package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"telltale/detect/proc"
	"telltale/hooks/event"
	"telltale/hooks/send"
	"telltale/sessions"
	"telltale/ui/native"
	"telltale/ui/panel"
)

// selfTestPatience is how long the system gets for each part. A window manager or a tray answers in its own time.
const selfTestPatience = 4 * time.Second

// selfTest runs the demo, so it leaves a running Telltale and its home alone.
func selfTest(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	results := make(chan []native.Check, 1)
	err := runDemo(ctx, func(app *panel.Panel, options panel.Options) {
		method, err := proc.Probe()
		results <- append(settled(ctx, app),
			native.Check{Name: "open files, by " + method, Err: err},
			native.Check{Name: "a signal through the route", Err: checkRoute(ctx, options)},
		)
		stop()
	})
	if err != nil {
		return err
	}

	var failure error
	for _, check := range <-results {
		if check.Err == nil {
			fmt.Println("ok   ", check.Name)
			continue
		}
		fmt.Printf("FAIL  %s: %v\n", check.Name, check.Err)
		failure = errors.New("the self-test failed")
	}
	return failure
}

// settled inspects the app until all is well or patience runs out.
func settled(ctx context.Context, app *panel.Panel) []native.Check {
	checks := app.Inspect()
	for start := time.Now(); time.Since(start) < selfTestPatience && ctx.Err() == nil; checks = app.Inspect() {
		if !slices.ContainsFunc(checks, func(check native.Check) bool { return check.Err != nil }) {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return checks
}

// checkRoute prompts the demo's idle session, as a hook would, and waits for it to turn blue.
func checkRoute(ctx context.Context, options panel.Options) error {
	const idle sessions.ID = "claude:design-system"
	prompt := event.Event{Agent: idle.Agent(), Name: event.UserPromptSubmit, Session: idle.Native()}
	// A busy machine can outlast a hook's patience with the signal delivered, so the board has the last word.
	unanswered := send.Send(options.Home, prompt)
	ctx, cancel := context.WithTimeout(ctx, selfTestPatience)
	defer cancel()
	for view := range options.Monitor.Watch(ctx) {
		if session, _ := view.Board.Session(idle); session.State == sessions.Working && !session.Silent {
			return nil
		}
	}
	return errors.Join(errors.New("it did not reach the board"), unanswered)
}
