package focus

import "context"

// FrontProcess asks, as seen-by-looking does, whose window has the keyboard. Answered is false if the
// system does not tell, or was not asked because the user is away.
func FrontProcess(ctx context.Context) (pid int, answered bool) {
	var watcher frontWatcher
	defer watcher.close()
	found := watcher.front(ctx)
	return found.pid, found.known && (found.pid != 0 || !found.away)
}
