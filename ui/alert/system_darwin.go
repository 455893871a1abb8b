package alert

import (
	"context"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"structs"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/internal/apple"
)

const (
	framework = "/System/Library/Frameworks/UserNotifications.framework/UserNotifications"

	authorizeSoundAndAlert    = uintptr(1<<1 | 1<<2)
	presentSoundListAndBanner = uintptr(1<<1 | 1<<3 | 1<<4)
)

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
		if apple.Send(bundle, "bundleIdentifier") != 0 && strings.HasSuffix(goString(apple.Send(bundle, "bundlePath")), ".app") {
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
	handler := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { answer <- granted })
	defer handler.Release()
	err := attempt(func() {
		apple.Send(center(), "requestAuthorizationWithOptions:completionHandler:", authorizeSoundAndAlert, handler)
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

func connect(clicked func(sessions.ID)) (notifier, func(), error) {
	if center() == 0 {
		return scripted{}, func() {}, nil
	}
	delegate, err := objc.RegisterClass("TelltaleAlertDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, response objc.ID, done *systemBlock) {
			logFailure(attempt(func() {
				request := apple.Send(apple.Send(response, "notification"), "request")
				go clicked(sessions.ID(goString(apple.Send(request, "identifier"))))
			}))
			done.call(0)
		},
	}, {
		// Without this, macOS drops alerts while the panel is the active app.
		Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, _ objc.ID, done *systemBlock) {
			done.call(presentSoundListAndBanner)
		},
	}})
	if err != nil {
		return nil, nil, err
	}
	return bundled{}, func() {}, attempt(func() {
		apple.Send(center(), "setDelegate:", apple.Send(objc.ID(delegate), "new"))
		// After a crash, the last run's alerts could never be withdrawn.
		apple.Send(center(), "removeAllDeliveredNotifications")
	})
}

// bundled uses the UserNotifications framework. A notification's identifier is its session's id.
type bundled struct{}

func (bundled) show(_ context.Context, a alert) error {
	return attempt(func() {
		content := apple.Send(apple.Send(apple.Class("UNMutableNotificationContent"), "new"), "autorelease")
		apple.Send(content, "setTitle:", nsString(a.title))
		apple.Send(content, "setBody:", nsString(a.body))
		apple.Send(content, "setSound:", apple.Send(apple.Class("UNNotificationSound"), "defaultSound"))
		request := apple.Send(apple.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:",
			nsString(string(a.session)), content, objc.ID(0))
		apple.Send(center(), "addNotificationRequest:withCompletionHandler:", request, objc.ID(0))
	})
}

func (bundled) withdraw(_ context.Context, session sessions.ID) error {
	return attempt(func() {
		identifiers := apple.Send(apple.Class("NSArray"), "arrayWithObject:", nsString(string(session)))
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

func nsString(text string) objc.ID {
	return apple.Send(apple.Class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(text, "?"))
}

func goString(text objc.ID) string { return apple.Ask[string](text, "UTF8String") }
