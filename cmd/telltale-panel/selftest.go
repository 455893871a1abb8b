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
	"telltale/ui/app"
	"telltale/ui/native"
)

// selfTestTimeout is how long the system gets for each part. A window manager or a tray answers in its own time.
const selfTestTimeout = 4 * time.Second

// selfTest runs the demo, so it leaves a running Telltale and its home alone.
func selfTest(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	results := make(chan []native.Check, 1)
	err := runDemo(ctx, func(running *app.App, options app.Options) {
		method, err := proc.Probe()
		results <- append(settled(ctx, running),
			native.Check{Name: "open files, by " + method, Err: err},
			native.Check{Name: "a signal from a hook", Err: checkSignal(ctx, options)},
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

// settled inspects the app until all is well or time runs out.
func settled(ctx context.Context, running *app.App) []native.Check {
	deadline := time.Now().Add(selfTestTimeout)
	for {
		checks := running.Inspect()
		failing := slices.ContainsFunc(checks, func(check native.Check) bool { return check.Err != nil })
		if !failing || time.Now().After(deadline) || ctx.Err() != nil {
			return checks
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// checkSignal prompts the demo's idle session, as a hook would, and waits for it to turn blue.
func checkSignal(ctx context.Context, options app.Options) error {
	const idle sessions.ID = "claude:design-system"
	prompt := event.Event{Agent: idle.Agent(), Name: event.UserPromptSubmit, Session: idle.Native()}
	// A busy machine can outlast a hook's timeout with the signal delivered, so the board has the last word.
	unanswered := send.Send(options.Home, prompt)
	ctx, cancel := context.WithTimeout(ctx, selfTestTimeout)
	defer cancel()
	for view := range options.Monitor.Watch(ctx) {
		if session, _ := view.Board.Session(idle); session.State == sessions.Working && !session.Silent {
			return nil
		}
	}
	return errors.Join(errors.New("it did not reach the board"), unanswered)
}
