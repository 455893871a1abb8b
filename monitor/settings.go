package monitor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// homeCheck is how often the home is looked at when no event says to.
	homeCheck = 5 * time.Second
	// savePause lets an editor finish saving: for a moment the file is empty or gone.
	savePause = 30 * time.Millisecond
)

// followHome applies changes to the settings. It returns when the host should end.
func (h *host) followHome(ctx context.Context) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	watcher, err := h.watchSettings()
	if err == nil {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
	}
	if h.lock != nil {
		h.report(watchTopic, err)
	}
	// The first look catches a change made before the watch began.
	check := time.NewTimer(savePause)
	defer check.Stop()
	// Mending has its own pace, since an attempt that fails may itself raise events.
	var mend <-chan time.Time
	if h.socket == nil {
		mend = time.Tick(homeCheck)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if event.Name != h.dir.LogPath() {
				check.Reset(savePause)
			}
		case <-failures:
			check.Reset(savePause)
		case <-mend:
			if h.mend(ctx) {
				return
			}
		case <-check.C:
			if h.replaced() {
				return
			}
			h.reloadSettings()
			check.Reset(homeCheck)
		}
	}
}

func (h *host) watchSettings() (*fsnotify.Watcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	err = watcher.Add(string(h.dir))
	// The file may be a link into a dotfiles repository.
	if target, linkErr := filepath.EvalSymlinks(h.dir.SettingsPath()); err == nil && linkErr == nil {
		err = watcher.Add(filepath.Dir(target))
	}
	if err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	return watcher, nil
}

// replaced reports whether the home has a new token, or has lost its socket but not its token.
// A home that is simply gone was removed on purpose, and is not brought back.
func (h *host) replaced() bool {
	token, err := h.dir.Token()
	if err != nil || h.socket == nil {
		return false
	}
	_, err = os.Lstat(h.dir.Socket())
	return token != h.token || errors.Is(err, fs.ErrNotExist)
}

// reloadSettings applies the settings file if it has changed and is sound.
func (h *host) reloadSettings() {
	h.mu.Lock()
	defer h.mu.Unlock()
	settings, err := h.dir.Settings(h.options.Agents.Keys()...)
	if h.settings.Private && !settings.Private {
		// A half-saved file reads as the defaults, and must not uncover a shared screen.
		time.Sleep(savePause)
		settings, err = h.dir.Settings(h.options.Agents.Keys()...)
	}
	h.report(settingsTopic, err)
	if err != nil {
		private := h.settings.Private || settings.Private
		settings = h.settings
		settings.Private = private
	}
	if !reflect.DeepEqual(settings, h.settings) {
		replace(h.configs, h.options.Agents.DetectionConfig(settings))
		h.settings = settings
		h.loop.post(func(time.Time) { h.loop.settings, h.loop.stale = settings, true })
	}
	h.report(portTopic, h.openLoopback())
}
