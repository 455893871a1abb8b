package hotkey

import (
	"errors"
	"fmt"
	"sync"

	"github.com/ebitengine/purego"

	"telltale/internal/home"
	"telltale/internal/keys"
)

// Carbon's hot keys are the only global ones that need no permission.
const (
	keyboardEvents = 0x6B657962 // kEventClassKeyboard, 'keyb'
	hotKeyPressed  = 5          // kEventHotKeyPressed
	alreadyTaken   = -9878      // eventHotKeyExistsErr
	signature      = 0x54656C6C // ours: 'Tell'
)

// carbon is the part of HIToolbox that a hot key needs.
type carbon struct {
	target         func() uintptr
	installHandler func(target, handler uintptr, count uint, events *[2]uint32, data, installed uintptr) int32
	// The id is a struct of two 32-bit fields, which both architectures pass in one register.
	register   func(code, modifiers uint32, id uint64, target uintptr, options uint32, registered *uintptr) int32
	unregister func(registered uintptr) int32
}

// onPress belongs to the main thread, where Carbon calls the handler.
var onPress func()

var loadCarbon = sync.OnceValues(func() (*carbon, error) {
	if !home.Native() {
		return nil, errors.New("TELLTALE_NATIVE is off")
	}
	library, err := purego.Dlopen("/System/Library/Frameworks/Carbon.framework/Carbon", purego.RTLD_LAZY)
	if err != nil {
		return nil, err
	}
	var c carbon
	for name, function := range map[string]any{
		"GetApplicationEventTarget": &c.target,
		"InstallEventHandler":       &c.installHandler,
		"RegisterEventHotKey":       &c.register,
		"UnregisterEventHotKey":     &c.unregister,
	} {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}
	handler := purego.NewCallback(func(_, _, _ uintptr) uintptr {
		onPress()
		return 0
	})
	if status := c.installHandler(c.target(), handler, 1, &[2]uint32{keyboardEvents, hotKeyPressed}, 0, 0); status != 0 {
		return nil, fmt.Errorf("macOS refused the handler, with status %d", status)
	}
	return &c, nil
})

func register(combination keys.Combination, pressed func()) (release func(), err error) {
	c, err := loadCarbon()
	if err != nil {
		return nil, err
	}
	onPress = pressed
	code, modifiers := macCodes(combination)
	var registered uintptr
	switch status := c.register(code, modifiers, signature, c.target(), 0, &registered); status {
	case 0:
		return func() { c.unregister(registered) }, nil
	case alreadyTaken:
		return nil, errTaken
	default:
		return nil, fmt.Errorf("macOS refused it, with status %d", status)
	}
}
