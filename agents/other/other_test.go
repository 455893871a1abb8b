package other_test

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/agenttest"
	"telltale/agents/other"
	"telltale/detect"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
)

func TestAgent(t *testing.T) {
	agenttest.Run(t, agenttest.Suite{Agent: other.Agent(nil), Recordings: agenttest.SessionFileRecordings("nightly")})
}

// folder is the session files of a throw-away home.
type folder struct {
	t    *testing.T
	path string
	all  agents.List
}

func newFolder(t *testing.T) folder {
	dir := home.Dir(t.TempDir())
	t.Setenv("TELLTALE_HOME", string(dir))
	known := agents.List{{Profile: sessions.Profile{ID: "toy"}, WritesSessionFiles: true}}
	f := folder{t, dir.SessionFiles(), agents.List{other.Agent(known)}}
	f.must(os.Mkdir(f.path, 0o700))
	return f
}

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(name, text string) string {
	path := filepath.Join(f.path, name)
	f.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (f folder) scan() (found []sessions.Found) {
	config := f.all.DetectionConfig(home.Defaults())
	for _, fact := range detect.Scan(f.t.Context(), f.all.ForDetection(), config, slog.New(slog.DiscardHandler)) {
		session, ok := fact.(sessions.Found)
		if !ok {
			f.t.Fatalf("it raised %+v", fact)
		}
		found = append(found, session)
	}
	return found
}

// watch returns a function that waits for the next batch of facts.
func (f folder) watch() func() []sessions.Fact {
	configs, batches := make(chan detect.Config, 1), make(chan []sessions.Fact)
	configs <- f.all.DetectionConfig(home.Defaults())
	go detect.Watch(f.t.Context(), f.all.ForDetection(), configs, batches, slog.New(slog.DiscardHandler))
	return func() []sessions.Fact {
		select {
		case batch := <-batches:
			return batch
		case <-time.After(30 * time.Second):
			f.t.Fatal("nothing was reported")
			return nil
		}
	}
}

func file(agent string, pid int) string {
	return fmt.Sprintf(`{"version": 1, "agent": %q, "pid": %d, "state": "working"}`, agent, pid)
}

func TestABadFileMakesNoSessionAndHarmsNone(t *testing.T) {
	f := newFolder(t)
	good := file("nightly", os.Getpid())
	f.write("good.json", good)
	kept := []string{
		f.write("torn.json", good[:30]),
		f.write("empty.json", ""),
		f.write("list.json", "[1]"),
		f.write("huge.json", good+strings.Repeat(" ", 64<<10)),
		f.write("later.json", strings.Replace(good, `"version": 1`, `"version": 2`, 1)),
		f.write("state.json", strings.Replace(good, "working", "stopped", 1)),
		f.write("nameless.json", file("", os.Getpid())),
		f.write("group.json", file("nightly", -1)),
		f.write("draft.new", good),
		f.write("toy.json", file("toy", os.Getpid())),
	}
	f.must(syscall.Mkfifo(filepath.Join(f.path, "pipe.json"), 0o600))
	f.must(os.Mkdir(filepath.Join(f.path, "folder.json"), 0o700))

	if found := f.scan(); len(found) != 1 || found[0].Place.ID != "other:nightly.good" || found[0].Place.Name != "nightly" {
		t.Errorf("it found %+v", found)
	}
	for _, path := range kept {
		if !fsutil.Exists(path) {
			t.Errorf("%s was deleted", filepath.Base(path))
		}
	}
}

func TestAFailureIsBlamedOnAnAPIOnlyWithItsStatus(t *testing.T) {
	for status, want := range map[string]sessions.Fault{
		``:                     sessions.ProgramFault,
		`, "http_status": 400`: sessions.OtherFault,
		`, "http_status": 429`: sessions.RateLimited,
	} {
		f := newFolder(t)
		f.write("a.json", strings.Replace(file("nightly", os.Getpid()), `"working"`, `"failed"`+status, 1))
		if found := f.scan(); len(found) != 1 || found[0].Log.Turn.Fault != want {
			t.Errorf("with %q it found %+v", status, found)
		}
	}
}

func TestADeadFileIsDeleted(t *testing.T) {
	f := newFolder(t)
	ended := exec.Command("true")
	f.must(ended.Run())
	dead := f.write("dead.json", file("nightly", ended.Process.Pid))
	reused := f.write("reused.json", file("nightly", os.Getpid()))
	yesterday := time.Now().Add(-24 * time.Hour)
	f.must(os.Chtimes(reused, yesterday, yesterday))
	if found := f.scan(); len(found) > 0 || fsutil.Exists(dead) || fsutil.Exists(reused) {
		t.Errorf("it found %+v, or left a file", found)
	}
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	f := newFolder(t)
	text := strings.ReplaceAll(file("my job/a:b", os.Getpid()), ", ", ",\r\n\t") + "\r\n"
	f.write("a.json", "\uFEFF"+text)
	f.write("b c.json", "\xff\xfe"+strings.Join(strings.Split(text, ""), "\x00")+"\x00")
	found := f.scan()
	if len(found) != 2 {
		t.Fatalf("it found %+v", found)
	}
	for _, session := range found {
		if place := session.Place; place.Name != "my job/a:b" || strings.ContainsAny(place.ID.Native(), " /:") {
			t.Errorf("it found %+v", place)
		}
	}
}

func TestAtMostAHundredAreRead(t *testing.T) {
	f := newFolder(t)
	for n := range 130 {
		f.write(fmt.Sprint(n, ".json"), file("nightly", os.Getpid()))
	}
	if found := f.scan(); len(found) != 100 {
		t.Errorf("it found %d", len(found))
	}
}

func TestACrowdOfBadFilesHidesNoSession(t *testing.T) {
	f := newFolder(t)
	f.write("z.json", file("nightly", os.Getpid()))
	for n := range 150 {
		f.write(fmt.Sprint(n, ".json"), "{")
	}
	next := f.watch()
	facts := next()
	if len(facts) == 0 {
		facts = next()
	}
	if len(facts) != 1 {
		t.Errorf("it reported %+v", facts)
	}
}

func TestASessionOutlastsARewriteAndNotATornFile(t *testing.T) {
	f := newFolder(t)
	working := file("nightly", os.Getpid())
	f.write("a.json", working)
	next := f.watch()
	next()

	f.write("a.json", "")
	f.write("b.json", working)
	if facts := next(); len(facts) != 1 {
		t.Fatalf("while the file was empty it reported %+v", facts)
	}
	if facts := next(); facts[len(facts)-1] != (sessions.Left{ID: "other:nightly.a"}) {
		t.Errorf("once the file had stayed empty it reported %+v", facts)
	}
}
