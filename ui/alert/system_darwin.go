package alert

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"structs"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"telltale/sessions"
)

const (
	framework = "/System/Library/Frameworks/UserNotifications.framework/UserNotifications"

	authorizeSoundAndAlert    = uintptr(1<<1 | 1<<2)
	presentSoundListAndBanner = uintptr(1<<1 | 1<<3 | 1<<4)
)

// center is the app's UNUserNotificationCenter, or 0 outside a bundle, where asking for it ends the process.
var center = sync.OnceValue(func() (center objc.ID) {
	if _, err := purego.Dlopen(framework, purego.RTLD_GLOBAL|purego.RTLD_LAZY); err != nil {
		return 0
	}
	pooled(func() {
		bundle := send(class("NSBundle"), "mainBundle")
		if send(bundle, "bundleIdentifier") != 0 && strings.HasSuffix(goString(send(bundle, "bundlePath")), ".app") {
			center = send(send(class("UNUserNotificationCenter"), "currentNotificationCenter"), "retain")
		}
	})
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
	pooled(func() {
		send(center(), "requestAuthorizationWithOptions:completionHandler:", authorizeSoundAndAlert, handler)
	})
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
			request := send(send(response, "notification"), "request")
			go clicked(sessions.ID(goString(send(request, "identifier"))))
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
	pooled(func() {
		send(center(), "setDelegate:", send(objc.ID(delegate), "new"))
		// After a crash, the last run's alerts could never be withdrawn.
		send(center(), "removeAllDeliveredNotifications")
	})
	return bundled{}, func() {}, nil
}

// bundled uses the UserNotifications framework. A notification's identifier is its session's id.
type bundled struct{}

func (bundled) show(_ context.Context, a alert) error {
	pooled(func() {
		content := send(send(class("UNMutableNotificationContent"), "new"), "autorelease")
		send(content, "setTitle:", nsString(a.title))
		send(content, "setBody:", nsString(a.body))
		send(content, "setSound:", send(class("UNNotificationSound"), "defaultSound"))
		request := send(class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:",
			nsString(string(a.session)), content, objc.ID(0))
		send(center(), "addNotificationRequest:withCompletionHandler:", request, objc.ID(0))
	})
	return nil
}

func (bundled) withdraw(_ context.Context, session sessions.ID) error {
	pooled(func() {
		identifiers := send(class("NSArray"), "arrayWithObject:", nsString(string(session)))
		send(center(), "removePendingNotificationRequestsWithIdentifiers:", identifiers)
		send(center(), "removeDeliveredNotificationsWithIdentifiers:", identifiers)
	})
	return nil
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

// pooled runs work inside an autorelease pool, which belongs to one thread.
func pooled(work func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pool := send(class("NSAutoreleasePool"), "new")
	defer send(pool, "drain")
	work()
}

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func send(receiver objc.ID, selector string, args ...any) objc.ID {
	return receiver.Send(objc.RegisterName(selector), args...)
}

func nsString(text string) objc.ID {
	return send(class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(text, "?"))
}

func goString(text objc.ID) string { return objc.Send[string](text, objc.RegisterName("UTF8String")) }
