// Package apple sends Objective-C messages, with the care that Go needs.
package apple

import (
	"runtime"
	"strings"

	"github.com/ebitengine/purego/objc"
)

// Class is the receiver of a class's own messages. It is nil if the system has no such class.
func Class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

// Send is Ask for a message that returns an object, or nothing.
func Send(receiver objc.ID, selector string, args ...any) objc.ID {
	return Ask[objc.ID](receiver, selector, args...)
}

// Ask sends a message. An unknown selector would raise an exception that Go
// cannot catch, so it panics first. A message to nil returns zero.
func Ask[T any](receiver objc.ID, selector string, args ...any) T {
	name := objc.RegisterName(selector)
	if receiver != 0 && !objc.Send[bool](receiver, objc.RegisterName("respondsToSelector:"), name) {
		panic("this macOS has no " + selector)
	}
	return objc.Send[T](receiver, name, args...)
}

// String makes an NSString, which lasts until the pool is drained.
func String(text string) objc.ID {
	return Send(Class("NSString"), "stringWithUTF8String:", strings.ToValidUTF8(text, "?"))
}

// Text reads an NSString.
func Text(text objc.ID) string { return Ask[string](text, "UTF8String") }

// Pool opens an autorelease pool, and returns what drains it. A pool
// belongs to one thread, so the goroutine stays on it until then.
func Pool() (drain func()) {
	runtime.LockOSThread()
	pool := Send(Class("NSAutoreleasePool"), "new")
	return func() {
		Send(pool, "drain")
		runtime.UnlockOSThread()
	}
}
