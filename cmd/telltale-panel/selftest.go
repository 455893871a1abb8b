package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"golang.org/x/term"

	"telltale/detect/proc"
	"telltale/hooks/event"
	"telltale/hooks/send"
	"telltale/sessions"
	"telltale/ui/alert"
	"telltale/ui/app"
	"telltale/ui/focus"
	"telltale/ui/native"
)

const (
	// selfTestTimeout is how long the system gets for each part. A window manager or a tray answers in its own time.
	selfTestTimeout = 4 * time.Second
	// keyPressTimeout is how long the user gets to press the hot key.
	keyPressTimeout = 8 * time.Second
	selfTestHotKey  = "ctrl+alt+shift+t"
)

// selfTest runs the demo, so it leaves a running Telltale and its home alone.
func selfTest(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	finished := make(chan results, 1)
	err := runDemo(ctx, func(running *app.App, options app.Options) {
		t := selfTester{ctx: ctx, inspect: running.Inspector()}
		t.run(running.WindowsError(), options)
		finished <- t.results
		stop()
	})
	if err != nil {
		return err
	}
	found := <-finished
	fmt.Print("\n", found.bugReport(describeSystem()))
	if found.failed() {
		return errors.New("the self-test failed")
	}
	return nil
}

type selfTester struct {
	ctx     context.Context
	inspect app.Inspector
	results results
}

// record prints each result as it comes, so that a crash shows how far the test got.
func (t *selfTester) record(name string, err error) {
	check := native.Check{Name: name, Err: err}
	t.results = append(t.results, check)
	fmt.Println(privateLine(check))
}

func (t *selfTester) run(noWindows error, options app.Options) {
	if noWindows == nil {
		t.record("OpenGL", nil)
		t.checkPanel()
		t.checkOrdinaryWindow()
	} else {
		t.record("OpenGL", fmt.Errorf("%w (%w)", native.Reading("no window can open, so none was tested"), noWindows))
	}
	t.record("menu-bar item", t.eventually(t.inspect.Tray))
	if runtime.GOOS == "darwin" {
		t.record("menu-bar item in sight", remark("the notch may hide it; opening Telltale again shows the panel"))
	}
	t.record("a turn of parking", t.inspect.Parking())
	t.record("permission to notify", checkAlerts(t.ctx))
	t.checkHotKey()
	method, err := proc.Probe()
	method, _, _ = strings.Cut(method, " (") // The log has the reason for a fallback, which may hold a path.
	t.record("open files, by "+method, err)
	t.record("the end of a process", checkExit(t.ctx))
	t.record("a signal from a hook", checkSignal(t.ctx, options))
}

// eventually tries until all is well or time runs out.
func (t *selfTester) eventually(try func() error) error {
	deadline := time.Now().Add(selfTestTimeout)
	for {
		err := try()
		settled := !isFailure(err) || errors.Is(err, native.ErrOrdinary)
		if settled || time.Now().After(deadline) || t.ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (t *selfTester) checkPanel() {
	var checks results
	_ = t.eventually(func() error { // The checks hold their own errors.
		checks = t.inspect.Panel()
		if checks.failed() {
			return errors.New("not yet")
		}
		return nil
	})
	for _, check := range checks {
		t.record(check.Name, check.Err)
	}
}

func (t *selfTester) checkOrdinaryWindow() {
	err := t.inspect.WithWindow(func() {
		t.record("a new window gets the keyboard", t.eventually(t.inspect.Keyboard))
		t.record("the front window is known", t.eventually(func() error { return checkFront(t.ctx) }))
	})
	if err == nil {
		// Fyne destroys the window at its next frame, and only then may the keyboard go astray.
		time.Sleep(300 * time.Millisecond)
		err = t.eventually(t.inspect.Keyboard)
	}
	t.record("the keyboard goes back when it closes", err)
}

// checkFront expects the self-test's own window to be in front.
func checkFront(ctx context.Context) error {
	switch pid, answered := focus.FrontProcess(ctx); {
	case !answered:
		return remark("not tested: the keyboard and mouse are at rest, or this desktop does not tell")
	case pid == 0:
		return native.Reading("the system named no process")
	case pid != os.Getpid():
		return native.Reading("the system named another process")
	default:
		return nil
	}
}

func checkAlerts(ctx context.Context) error {
	if advice := alert.CurrentPermission(ctx).Advice(); advice != "" {
		return remark(advice)
	}
	return nil
}

// checkHotKey asks for a real press, since a program may not fake one without a permission.
func (t *selfTester) checkHotKey() {
	var heard error = remark("not tested: nobody pressed it")
	err := t.inspect.WithHotKey(selfTestHotKey, func(pressed <-chan struct{}) {
		if !term.IsTerminal(int(os.Stdout.Fd())) {
			return
		}
		fmt.Printf("      Press %s now.\n", selfTestHotKey)
		select {
		case <-pressed:
			heard = nil
		case <-time.After(keyPressTimeout):
			heard = remark("no press was heard; if you pressed it, that is a fault")
		case <-t.ctx.Done():
		}
	})
	t.record("hot key registered", err)
	if err == nil {
		t.record("hot key heard", heard)
	}
}

// checkExit lets a child end, and waits for the kernel to say so.
func checkExit(ctx context.Context) error {
	child := exec.CommandContext(ctx, "cat")
	input, err := child.StdinPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	defer func() {
		input.Close()
		_ = child.Wait() // Only its end matters.
	}()
	process, err := proc.Lookup(child.Process.Pid)
	if err != nil {
		return err
	}
	watcher := proc.NewExitWatcher()
	defer watcher.Close()
	if !watcher.Watch([]proc.Process{process}) {
		return native.Reading("the kernel will not report it, so Telltale polls")
	}
	input.Close()
	select {
	case <-watcher.Exited:
		return nil
	case <-time.After(selfTestTimeout):
		return native.Reading("the kernel did not report it")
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
	return errors.Join(native.Reading("it did not reach the board"), unanswered)
}
