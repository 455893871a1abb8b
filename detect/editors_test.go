package detect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/detect/proc"
)

func (w *world) lock(port string, pid int, folder string, age time.Duration) {
	path := filepath.Join(w.claude, "ide", port+".lock")
	w.write(path, fmt.Sprintf(`{"pid":%d,"workspaceFolders":[%q,""],"ideName":"Visual Studio Code","authToken":"private token"}`, pid, folder))
	must(w.t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func TestEditorWindowsComeAndGo(t *testing.T) {
	w := parallelWorld(t)
	w.watch()
	editor, link := anyProcess(t), filepath.Join(w.root, "link")
	must(t, os.Symlink(w.root, link))
	w.lock("1", editor.PID, link+"/", 7*24*time.Hour)
	w.await("the window", func() bool { return len(w.editors) == 1 })
	if got := w.editors[0]; got.PID != editor.PID || got.Host != proc.VSCode || !slices.Equal(got.Folders, []string{link, w.root}) {
		t.Errorf("got %+v", got)
	}

	restore := w.obstruct(filepath.Join(w.claude, "ide"))
	w.fullScan()
	if len(w.editors) != 1 || len(w.board.Troubles()) != 1 {
		t.Errorf("windows %+v, troubles %+v", w.editors, w.board.Troubles())
	}
	restore()
	editor.kill()
	w.await("no window", func() bool { return len(w.editors) == 0 })
	if strings.Contains(fmt.Sprintf("%+v%s", w.facts, w.logged()), "private token") {
		t.Error("the token got out")
	}
}

func TestALockWithNoPidIsJudgedByAge(t *testing.T) {
	w := parallelWorld(t)
	w.lock("1", 0, "/fresh", time.Hour)
	w.lock("2", 0, "/stale", 48*time.Hour)
	w.write(filepath.Join(w.claude, "ide", "3.lock"), `{"pid":1,"workspaceFolders":["/cut`)
	w.scan()
	if got := w.editors; len(w.board.Troubles()) > 0 || len(got) != 1 || got[0].Folders[0] != "/fresh" {
		t.Errorf("got %+v, %v", got, w.board.Troubles())
	}
}
