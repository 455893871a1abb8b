package detect_test

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"telltale/detect"
	"telltale/detect/watch"
	"telltale/detect/watch/watchtest"
)

const kqueueVariable = "TELLTALE_TEST_KQUEUE"

// TestUnderKqueue repeats this package's tests, with a watcher that has the ways of macOS.
func TestUnderKqueue(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("here the tests themselves run on kqueue")
	}
	again := exec.Command(os.Args[0], "-test.skip=^TestUnderKqueue$|^TestTail|^TestHowALogArrives|^Fuzz")
	again.Env = append(os.Environ(), kqueueVariable+"=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func underKqueue() bool { return os.Getenv(kqueueVariable) != "" }

func (w *world) newWatcher() *watch.Watcher {
	files := watch.New()
	if underKqueue() {
		files.Open, files.AnyAncestor = watchtest.OpenMended, false
	}
	return files
}

func (w *world) watchWith(files *watch.Watcher) {
	w.run(func(ctx context.Context) {
		d := detect.NewDetector(ctx, known().ForDetection(), w.logger, files)
		defer d.Stop()
		d.Run(w.homes, w.batches)
	})
}
