package app

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"telltale/ui/hotkey"
	"telltale/ui/native"
)

// Inspector tries the running app's native parts, for the self-test. Call its methods off the main thread.
type Inspector struct{ app *App }

// Inspector returns the app's inspector.
func (a *App) Inspector() Inspector { return Inspector{a} }

// onMain runs work on the main thread and waits for it, unless the app quits first.
func (i Inspector) onMain(work func() error) error {
	done := make(chan error, 1)
	i.app.do(func() { done <- work() })
	select {
	case err := <-done:
		return err
	case <-i.app.ctx.Done():
		return i.app.ctx.Err()
	}
}

// Panel reads back what was set on the panel's window.
func (i Inspector) Panel() []native.Check {
	var checks []native.Check
	err := i.onMain(func() error {
		checks = i.app.panel.Window().Inspect()
		return nil
	})
	if err != nil {
		return []native.Check{{Name: "the app", Err: err}}
	}
	return checks
}

// Tray checks that the menu-bar item is there.
func (i Inspector) Tray() error { return i.onMain(i.app.desktop.InspectTray) }

// Keyboard checks that an ordinary window has the keyboard if one is open, and that another app has it if not.
func (i Inspector) Keyboard() error { return i.onMain(i.app.desktop.InspectKeyboard) }

// Parking checks that the event loop can sleep and be woken.
func (i Inspector) Parking() error { return i.onMain(i.app.desktop.InspectParking) }

// WithWindow opens an ordinary window as Settings does, calls meanwhile, and closes the window.
func (i Inspector) WithWindow(meanwhile func()) error {
	var window fyne.Window
	err := i.onMain(func() error {
		window = fyne.CurrentApp().NewWindow("Telltale self-test")
		window.SetContent(widget.NewLabel("This window closes by itself."))
		i.app.desktop.Center(window)
		window.Show()
		window.RequestFocus()
		i.app.windowOpened()
		return nil
	})
	if err != nil {
		return err
	}
	meanwhile()
	return i.onMain(func() error {
		window.Close()
		return nil
	})
}

// WithHotKey holds a combination while meanwhile runs. The channel receives when it is pressed.
func (i Inspector) WithHotKey(keys string, meanwhile func(pressed <-chan struct{})) error {
	var listener hotkey.Listener
	pressed := make(chan struct{}, 1)
	report := func() {
		select {
		case pressed <- struct{}{}:
		default:
		}
	}
	if err := i.onMain(func() error { return listener.Set(keys, report) }); err != nil {
		return err
	}
	meanwhile(pressed)
	return i.onMain(func() error {
		listener.Close()
		return nil
	})
}
