package alert

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"structs"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/internal/apple"
)

const (
	framework = "/System/Library/Frameworks/UserNotifications.framework/UserNotifications"

	authorizeSound = 1 << 1 // UNAuthorizationOptions.Sound
	authorizeAlert = 1 << 2 // UNAuthorizationOptions.Alert

	presentSound  = 1 << 1 // UNNotificationPresentationOptions.Sound
	presentList   = 1 << 3 // UNNotificationPresentationOptions.List
	presentBanner = 1 << 4 // UNNotificationPresentationOptions.Banner

	notDetermined = 0 // UNAuthorizationStatus.NotDetermined
	denied        = 1 // UNAuthorizationStatus.Denied
)

// permissionTimeout leaves the rest of systemTimeout for showing the alert.
const permissionTimeout = time.Second

// center is the app's UNUserNotificationCenter, or 0 outside a bundle, where asking for it ends the process.
var center = sync.OnceValue(func() (center objc.ID) {
	if !home.Native() {
		return 0
	}
	if _, err := purego.Dlopen(framework, purego.RTLD_GLOBAL|purego.RTLD_LAZY); err != nil {
		logFailure(err)
		return 0
	}
	logFailure(attempt(func() {
		bundle := apple.Send(apple.Class("NSBundle"), "mainBundle")
		path := apple.Text(apple.Send(bundle, "bundlePath"))
		if apple.Send(bundle, "bundleIdentifier") != 0 && strings.HasSuffix(path, ".app") {
			center = apple.Send(apple.Send(apple.Class("UNUserNotificationCenter"), "currentNotificationCenter"), "retain")
		}
	}))
	return center
})

// RequestPermission reports whether Telltale may show alerts. The first time, macOS asks the user and this waits.
func RequestPermission(ctx context.Context) bool {
	if center() == 0 {
		return true
	}
	answer := make(chan bool, 1)
	handler := objc.NewBlock(func(_ objc.Block, granted bool, refusal objc.ID) {
		logFailure(errorOf(refusal))
		answer <- granted
	})
	defer handler.Release()
	err := attempt(func() {
		apple.Send(center(), "requestAuthorizationWithOptions:completionHandler:", authorizeSound|authorizeAlert, handler)
	})
	if err != nil {
		logFailure(err)
		return false
	}
	select {
	case granted := <-answer:
		return granted
	case <-ctx.Done():
		return false
	}
}

// CurrentPermission says whether Telltale may show alerts, without asking the user.
func CurrentPermission(ctx context.Context) Permission {
	if center() == 0 {
		return Undecided
	}
	ctx, cancel := context.WithTimeout(ctx, permissionTimeout)
	defer cancel()
	answer := make(chan int, 1)
	handler := objc.NewBlock(func(_ objc.Block, settings objc.ID) {
		logFailure(attempt(func() { answer <- apple.Ask[int](settings, "authorizationStatus") }))
	})
	defer handler.Release()
	logFailure(attempt(func() { apple.Send(center(), "getNotificationSettingsWithCompletionHandler:", handler) }))
	status := notDetermined
	select {
	case status = <-answer:
	case <-ctx.Done():
	}
	switch status {
	case notDetermined:
		return Undecided
	case denied:
		return Denied
	default:
		return Allowed
	}
}

func connect(clicked func(sessions.ID)) (notifier, func(), error) {
	if center() == 0 {
		return scripted{}, func() {}, nil
	}
	delegate, err := objc.RegisterClass("TelltaleAlertDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, response objc.ID, done *systemBlock) {
			logFailure(attempt(func() {
				request := apple.Send(apple.Send(response, "notification"), "request")
				go clicked(sessions.ID(apple.Text(apple.Send(request, "identifier"))))
			}))
			done.call(0)
		},
	}, {
		// Without this, macOS drops alerts while the panel is the active app.
		Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, _ objc.ID, done *systemBlock) {
			done.call(presentSound | presentList | presentBanner)
		},
	}})
	if err != nil {
		return nil, nil, err
	}
	system := withFallback{system: bundled{}, fallback: scripted{}, permission: CurrentPermission}
	return system, func() {}, attempt(func() {
		apple.Send(center(), "setDelegate:", apple.Send(objc.ID(delegate), "new"))
		// After a crash, the last run's alerts could never be withdrawn.
		apple.Send(center(), "removeAllDeliveredNotifications")
	})
}

// bundled uses the UserNotifications framework. A notification's identifier is its session's id.
type bundled struct{}

func (bundled) show(ctx context.Context, a alert) error {
	answer := make(chan error, 1)
	handler := objc.NewBlock(func(_ objc.Block, refusal objc.ID) { answer <- errorOf(refusal) })
	defer handler.Release()
	err := attempt(func() {
		content := apple.Send(apple.Send(apple.Class("UNMutableNotificationContent"), "new"), "autorelease")
		apple.Send(content, "setTitle:", apple.String(a.title))
		apple.Send(content, "setBody:", apple.String(a.body))
		apple.Send(content, "setSound:", apple.Send(apple.Class("UNNotificationSound"), "defaultSound"))
		request := apple.Send(apple.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:",
			apple.String(string(a.session)), content, objc.ID(0))
		apple.Send(center(), "addNotificationRequest:withCompletionHandler:", request, handler)
	})
	if err != nil {
		return err
	}
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (bundled) withdraw(_ context.Context, session sessions.ID) error {
	return attempt(func() {
		identifiers := apple.Send(apple.Class("NSArray"), "arrayWithObject:", apple.String(string(session)))
		apple.Send(center(), "removePendingNotificationRequestsWithIdentifiers:", identifiers)
		apple.Send(center(), "removeDeliveredNotificationsWithIdentifiers:", identifiers)
	})
}

// scripted uses osascript, whose notifications can be neither clicked through nor withdrawn.
type scripted struct{}

func (scripted) show(ctx context.Context, a alert) error {
	// The first argument ends the options, since a title may start with a dash.
	const script = "on run {theSender, theTitle, theBody}\ndisplay notification theBody with title theTitle\nend run"
	return exec.CommandContext(ctx, "/usr/bin/osascript", "-e", script, "Telltale", a.title, a.body).Run()
}

func (scripted) withdraw(context.Context, sessions.ID) error { return nil }

// systemBlock is the head of a block that macOS made. objc.Block can invoke only those made in Go.
type systemBlock struct {
	_      structs.HostLayout
	_      uintptr  // isa
	_      [2]int32 // flags, reserved
	invoke uintptr
}

func (b *systemBlock) call(argument uintptr) {
	purego.SyscallN(b.invoke, uintptr(unsafe.Pointer(b)), argument)
}

// attempt runs work in an autorelease pool, and turns a selector that the system lacks into an error.
func attempt(work func()) (err error) {
	defer apple.Pool()()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	work()
	return nil
}

func logFailure(err error) {
	if err != nil {
		slog.Warn("a call to the notification center failed", "cause", err)
	}
}

// errorOf reads an NSError, which may be nil.
func errorOf(refusal objc.ID) (err error) {
	if refusal == 0 {
		return nil
	}
	unreadable := attempt(func() {
		domain, code := apple.Text(apple.Send(refusal, "domain")), apple.Ask[int](refusal, "code")
		err = fmt.Errorf("%s (%s %d)", apple.Text(apple.Send(refusal, "localizedDescription")), domain, code)
	})
	return errors.Join(err, unreadable)
}
