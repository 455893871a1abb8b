package focus

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/ebitengine/purego"

	"telltale/internal/home"
)

const (
	systemEvents = "com.apple.systemevents"
	byBundleID   = 0x62756E64 // typeApplicationBundleID, 'bund'
	anyEvent     = 0x2A2A2A2A // typeWildCard, '****'
	notRunning   = -600       // procNotFound
)

// services is opened on first use, and without purego's objc package, whose start-up every hook call would pay for.
var services = sync.OnceValues(func() (uintptr, error) {
	if !home.Native() {
		return 0, errors.New("TELLTALE_NATIVE is off")
	}
	return purego.Dlopen("/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices", purego.RTLD_LAZY)
})

// Permissions lists those that this system asks for.
func Permissions() []Permission { return []Permission{Accessibility, Automation} }

// Granted reports whether the permission is held, without prompting. For Automation it asks about
// System Events, which editors need. macOS answers only while that runs, so the last answer stands.
func (p Permission) Granted() bool {
	if p == Accessibility {
		var trusted func() bool
		return bind(&trusted, "AXIsProcessTrusted") && trusted()
	}
	return systemEventsGrant.update(askAutomation(systemEvents))
}

var systemEventsGrant lastGrant

// mayAutomate reports whether scripting a running app is already allowed. It never prompts.
func mayAutomate(bundleID string) bool {
	granted, _ := askAutomation(bundleID)
	return granted
}

func askAutomation(bundleID string) (granted, known bool) {
	var (
		address   [2]uint64 // room for an AEDesc
		create    func(kind uint32, data string, size int, result *[2]uint64) int16
		dispose   func(*[2]uint64) int16
		determine func(target *[2]uint64, class, id uint32, ask bool) int32
	)
	bound := bind(&create, "AECreateDesc") &&
		bind(&dispose, "AEDisposeDesc") &&
		bind(&determine, "AEDeterminePermissionToAutomateTarget")
	if !bound || create(byBundleID, bundleID, len(bundleID), &address) != 0 {
		return false, false
	}
	defer dispose(&address)
	status := determine(&address, anyEvent, anyEvent, false)
	return status == 0, status != notRunning
}

// Request has macOS ask the user. It asks only once, so after a refusal this opens System Settings.
// A grant of Accessibility comes later and sends no event: poll Granted.
func (p Permission) Request(ctx context.Context) error {
	if p == Accessibility && promptForAccessibility() {
		return nil
	}
	if p == Automation {
		probe := Step{Command: []string{osascript, "-e", `tell application "System Events" to count processes`}}
		if probe.run(ctx) == nil {
			return nil
		}
	}
	return p.OpenSettings(ctx)
}

// promptForAccessibility reports whether the permission is already held. Asking also puts Telltale in the pane's list.
func promptForAccessibility() bool {
	var (
		dictionary func(allocator, keys, values uintptr, count int, keyCallbacks, valueCallbacks uintptr) uintptr
		release    func(uintptr)
		trusted    func(options uintptr) bool
	)
	// The address of a constant is an array of one.
	keys, values := symbol("kAXTrustedCheckOptionPrompt"), symbol("kCFBooleanTrue")
	if keys == 0 || values == 0 ||
		!bind(&dictionary, "CFDictionaryCreate") || !bind(&release, "CFRelease") || !bind(&trusted, "AXIsProcessTrustedWithOptions") {
		return false
	}
	options := dictionary(0, keys, values, 1, symbol("kCFTypeDictionaryKeyCallBacks"), symbol("kCFTypeDictionaryValueCallBacks"))
	defer release(options)
	return trusted(options)
}

func bind(function any, name string) bool {
	address := symbol(name)
	if address != 0 {
		purego.RegisterFunc(function, address)
	}
	return address != 0
}

// symbol is 0 for a name that the system lacks.
func symbol(name string) (address uintptr) {
	library, err := services()
	if err == nil {
		address, err = purego.Dlsym(library, name)
	}
	if err != nil {
		slog.Warn("macOS lacks a function", "symbol", name, "cause", err)
	}
	return address
}
