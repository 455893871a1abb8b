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
	// The home is looked at every homeCheck while no event would tell of a change, and else every rareHomeCheck.
	homeCheck     = 5 * time.Second
	rareHomeCheck = time.Minute
	// savePause lets an editor finish saving: for a moment the file is empty or gone.
	savePause = 30 * time.Millisecond
)

// followHome applies changes to the settings and the list of machines. It returns when the leader should end.
func (l *leader) followHome(ctx context.Context) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
		err = watcher.Add(string(l.dir))
	}
	if l.lock != nil {
		l.report(watchTopic, err)
	}
	// The first look catches a change made before the watch began.
	check := time.NewTimer(savePause)
	defer check.Stop()
	// Retrying has its own pace, since an attempt that fails may itself raise events.
	var retry <-chan time.Time
	if l.socket == nil {
		retry = time.Tick(homeCheck)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if event.Name != l.dir.LogPath() {
				check.Reset(savePause)
			}
		case <-failures:
			check.Reset(savePause)
		case <-retry:
			if l.retryLock(ctx) {
				return
			}
		case <-check.C:
			check.Reset(l.nextCheck(watcher))
			if l.replaced() {
				return
			}
			l.reloadSettings()
			l.reloadMachines()
		}
	}
}

// nextCheck renews the watches, since the home or the settings' link may have been replaced.
func (l *leader) nextCheck(watcher *fsnotify.Watcher) time.Duration {
	if watcher == nil || l.watchSettings(watcher) != nil {
		return homeCheck
	}
	return rareHomeCheck
}

func (l *leader) watchSettings(watcher *fsnotify.Watcher) error {
	if err := watcher.Add(string(l.dir)); err != nil {
		return err
	}
	// The file may be a link into a dotfiles repository.
	if _, err := os.Readlink(l.dir.SettingsPath()); err != nil {
		return nil
	}
	target, err := filepath.EvalSymlinks(l.dir.SettingsPath())
	if err != nil {
		return err
	}
	return watcher.Add(filepath.Dir(target))
}

// replaced reports whether the home has a new token, or has lost its socket but not its token.
// A home that is simply gone was removed on purpose, and is not brought back.
func (l *leader) replaced() bool {
	token, err := l.dir.Token()
	if err != nil || l.socket == nil {
		return false
	}
	_, err = os.Lstat(l.dir.Socket())
	return token != l.token || errors.Is(err, fs.ErrNotExist)
}

// reloadSettings applies the settings file if it has changed and is sound.
func (l *leader) reloadSettings() {
	l.mu.Lock()
	defer l.mu.Unlock()
	settings, err := l.dir.SettingsAfter(l.settings.Private, l.options.Agents.Keys()...)
	l.report(settingsTopic, err)
	l.report(privateTopic, l.dir.RememberPrivate(settings.Private))
	if err != nil {
		private := settings.Private
		settings = l.settings
		settings.Private = private
	}
	if !reflect.DeepEqual(settings, l.settings) {
		replace(l.configs, l.options.Agents.DetectionConfig(settings))
		l.settings = settings
		l.loop.post(func(time.Time) { l.loop.settings, l.loop.stale = settings, true })
	}
	l.report(portTopic, l.openLoopback())
}
