package watch_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"telltale/detect/watch"
	"telltale/detect/watch/watchtest"
	"telltale/internal/home"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rig is a folder, and a stand-in for kqueue that is either mended or bare.
type rig struct {
	watch.System
	t       *testing.T
	standIn *watchtest.Kqueue
	dir     string
}

func newRig(t *testing.T, mended bool) *rig {
	standIn, err := watchtest.NewKqueue()
	must(t, err)
	r := &rig{System: standIn, t: t, standIn: standIn, dir: home.Resolve(t.TempDir())}
	if mended {
		r.System = watch.MendKqueue(standIn)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func (r *rig) write(path string) { must(r.t, os.WriteFile(path, []byte("text"), 0o600)) }

// hearsWrite reports whether a write to the path is heard before the creation of another file, which is never lost.
func (r *rig) hearsWrite(path string) bool {
	marker := filepath.Join(filepath.Dir(path), "marker")
	r.write(marker)
	heard := false
	r.await(func(event fsnotify.Event) bool {
		heard = heard || event.Name == path && event.Has(fsnotify.Write)
		return event.Name == marker
	})
	return heard
}

func (r *rig) await(wanted func(fsnotify.Event) bool) {
	r.t.Helper()
	timeout := time.After(10 * time.Second)
	for {
		select {
		case event := <-r.Events():
			if wanted(event) {
				return
			}
		case <-timeout:
			r.t.Fatal("the event never came")
		}
	}
}

// eachWay runs a situation on the bare stand-in, where it must go wrong, and on the mended one, where it must not.
func eachWay(t *testing.T, goesWell func(r *rig, mended bool) bool) {
	if runtime.GOOS != "linux" {
		t.Skip("the stand-in needs a watcher that loses nothing")
	}
	for _, mended := range []bool{false, true} {
		if got := goesWell(newRig(t, mended), mended); got != mended {
			t.Errorf("with mended %v, going well is %v", mended, got)
		}
	}
}

func TestTheFirstWriteToANewFileIsHeard(t *testing.T) {
	eachWay(t, func(r *rig, mended bool) bool {
		r.standIn.OpenAfter = time.Hour
		must(t, r.Add(r.dir))
		log := r.dir + "/log"
		r.write(log)
		if !mended {
			return r.hearsWrite(log)
		}
		r.await(func(event fsnotify.Event) bool { return event.Name == log && event.Has(fsnotify.Write) })
		return true
	})
}

func TestAFileStaysHeardThroughItsFolder(t *testing.T) {
	eachWay(t, func(r *rig, _ bool) bool {
		log := r.dir + "/log"
		r.write(log)
		must(t, r.Add(log))
		must(t, r.Add(r.dir))
		must(t, r.Remove(log))
		r.write(log)
		heard := r.hearsWrite(log)
		must(t, r.Remove(r.dir))
		return heard && r.standIn.Descriptors() == 0
	})
}

func TestALinkedFolderIsHeardByItsNameAndLetGo(t *testing.T) {
	eachWay(t, func(r *rig, _ bool) bool {
		link := filepath.Join(t.TempDir(), "link")
		must(t, os.Symlink(r.dir, link))
		r.write(r.dir + "/log")
		must(t, r.Add(link))
		r.write(r.dir + "/log")
		heard := r.hearsWrite(link + "/log")
		return heard && r.Remove(link) == nil && r.standIn.Descriptors() == 0
	})
}

func TestAFolderIsWatchedThoughAnEntryWentAsItWasListed(t *testing.T) {
	eachWay(t, func(r *rig, _ bool) bool {
		r.standIn.Refuse = func(string) error {
			r.standIn.Refuse = nil
			return fs.ErrNotExist
		}
		return r.Add(r.dir) == nil
	})
}

func TestARefusedFolderIsClosedAgain(t *testing.T) {
	eachWay(t, func(r *rig, _ bool) bool {
		r.write(r.dir + "/log")
		r.standIn.Refuse = func(string) error { return syscall.EMFILE }
		return r.Add(r.dir) != nil && r.standIn.Descriptors() == 0
	})
}

func TestALogIsFollowedAfterItsFolderWasRefused(t *testing.T) {
	eachWay(t, func(r *rig, _ bool) bool {
		log := r.dir + "/log"
		r.write(log)
		r.standIn.Refuse = func(path string) error {
			if path == r.dir {
				return syscall.EMFILE
			}
			return nil
		}
		files := watch.New()
		files.Open = func() (watch.System, error) { return r.System, nil }
		ignore := func(watch.Change) {}
		wanted := watch.Set{r.dir: {Changed: ignore}, log: {Changed: ignore, File: true}}
		for range 2 { // The log may get its own watch only at the first poll.
			if files.Follow(wanted, time.Now()) == nil {
				t.Fatal("the refusal was not reported")
			}
		}
		r.standIn.Refuse = nil
		files.Verify()
		must(t, files.Follow(wanted, time.Now()))
		r.write(log)
		return r.hearsWrite(log)
	})
}
