package detect_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/detect"
	"telltale/detect/tail"
	"telltale/sessions"
)

// These are how much a tail reads at a time, and how many such chunks it looks back over.
const (
	chunkSize   = 256 << 10
	maxLookBack = 32
)

// followed is a log and its tail.
type followed struct {
	*tail.Tail
	problems *detect.Problems
}

func (f followed) summary() sessions.Log { return f.Summary(time.Time{}) }

func (f followed) open() bool { return f.summary().Turn.Open() }

func (w *world) tail(agent sessions.Agent, lines ...string) followed {
	problems := detect.NewProblems(w.logger)
	log := followed{tail.New(formatOf(agent), filepath.Join(w.root, "log.jsonl"), problems), problems}
	w.write(log.Path(), strings.Join(lines, ""))
	log.Read()
	return log
}

// filler is ordinary work of about the given size.
func filler(size int) string {
	pair := codexCall("c", "exec_command", `{"cmd":"ls"}`) + codexResult("c", strings.Repeat("output ", 600))
	return strings.Repeat(pair, size/len(pair))
}

func TestTailReadsOnlyTheLatestTurn(t *testing.T) {
	w := parallelWorld(t)
	log := w.tail(codex.ID, codexMeta("one", "/shop", ""), filler(chunkSize), "never read\n", filler(4*chunkSize),
		codexStart(), codexReviewer("auto_review"), filler(5<<20))
	if got := log.summary(); !log.open() || got.Turn.ID != "t1" || !got.AutoReview || got.Branch != "main" || w.logged() != "" {
		t.Errorf("got %+v, and logged %q", got, w.logged())
	}
	w.append(log.Path(), codexComplete(), codexStart(), codexReviewer("user"))
	if log.Read(); log.summary().AutoReview {
		t.Error("the reviewer is the last turn's")
	}
}

func TestTailOfATurnLongerThanTheLookBack(t *testing.T) {
	w := parallelWorld(t)
	result := codexResult("c", strings.Repeat("x", 4000))
	log := w.tail(codex.ID, codexStart(), "never read\n", strings.Repeat(result, (maxLookBack+1)*chunkSize/len(result)))
	if !log.open() || w.logged() != "" {
		t.Errorf("got %+v, and logged %q", log.summary(), w.logged())
	}
}

func TestTailRecallsWhatLiesBeforeTheLookBack(t *testing.T) {
	w := parallelWorld(t)
	const size = (maxLookBack + 2) * chunkSize
	meta, aside := codexMeta("one", "/shop", ""), codexEvent(`"type":"token_count","note":"`+strings.Repeat("x", 4000)+`"`)
	asides := strings.Repeat(aside, size/len(aside))
	if log := w.tail(codex.ID, meta, codexStart(), codexReviewer("auto_review"), filler(size)); !log.open() || !log.summary().AutoReview {
		t.Errorf("a long turn gave %+v", log.summary())
	}
	if log := w.tail(codex.ID, meta, codexStart(), asides); !log.open() {
		t.Errorf("a start far back gave %+v", log.summary())
	}
	if log := w.tail(codex.ID, meta, codexStart(), codexComplete(), asides); log.summary().Turn.Ending != sessions.Answered {
		t.Errorf("an ending far back gave %+v", log.summary())
	}
}

func TestTailPassesAHugeLine(t *testing.T) {
	w := parallelWorld(t)
	huge := strings.Repeat("x", 2*maxLookBack*chunkSize)
	log := w.tail(codex.ID, filler(2*chunkSize), codexStart(), codexReviewer("auto_review"),
		codexEvent(`"type":"task_complete","turn_id":"t1","last_agent_message":"`+huge+`"`))
	if got := log.summary(); got.Turn.Ending != sessions.Answered || !got.AutoReview {
		t.Errorf("got %+v", got)
	}
}

func TestTailStartsAgainWhenTheFileDoes(t *testing.T) {
	longer := codexStart() + filler(1<<16)
	for name, change := range map[string]func(w *world, path string){
		"truncated":            func(w *world, path string) { w.write(path, codexStart()) },
		"rewritten and longer": func(w *world, path string) { w.write(path, longer) },
		"replaced": func(w *world, path string) {
			w.write(path+".new", longer)
			must(t, os.Rename(path+".new", path))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			log := w.tail(codex.ID, codexStart(), codexReviewer("auto_review"), codexComplete())
			change(w, log.Path())
			if log.Read(); !log.open() || log.summary().AutoReview {
				t.Errorf("got %+v", log.summary())
			}
			w.expectLogged("truncated or replaced")
		})
	}
}

func TestTailSurvivesBadLines(t *testing.T) {
	w := parallelWorld(t)
	end := codexComplete()
	log := w.tail(codex.ID, "\ufeff"+strings.ReplaceAll(codexStart(), "\n", "\r\n"), `{"type":"event_m`+"\n", "\x00\xff\n\n",
		strings.Repeat(`{"type":"novelty"}`+"\n", 2), end[:40])
	if !log.open() {
		t.Errorf("got %+v", log.summary())
	}
	w.append(log.Path(), strings.TrimSpace(end[40:]))
	if log.Read(); log.summary().Turn.Ending != sessions.Answered {
		t.Errorf("got %+v", log.summary())
	}
	w.expectLogged("cut off or is not JSON")
	w.expectLogged("type=novelty")
}

func TestTailKeepsItsFiguresWhenItCannotRead(t *testing.T) {
	w := parallelWorld(t)
	log := w.tail(claude.ID, claudePrompt(), claudeAnswer())
	before := log.summary()
	restore := w.obstruct(log.Path())
	log.Read()
	restore()
	must(t, os.Remove(log.Path()))
	log.Read()
	must(t, syscall.Mkfifo(log.Path(), 0o600))
	log.Read()
	if troubles := log.problems.Flush(); !reflect.DeepEqual(log.summary(), before) || before.Context.Tokens != 321 || len(troubles) != 3 {
		t.Errorf("got %+v, and the troubles %+v", log.summary(), troubles)
	}
	w.expectLogged("was removed")
}

func recordings(t testing.TB) map[string]sessions.Agent {
	all := map[string]sessions.Agent{}
	for _, agent := range []sessions.Agent{claude.ID, codex.ID} {
		paths, _ := filepath.Glob(recording(agent, "*"))
		if len(paths) == 0 {
			t.Fatalf("no recordings of %s", agent)
		}
		for _, path := range paths {
			all[path] = agent
		}
	}
	return all
}

func recording(agent sessions.Agent, name string) string {
	return filepath.Join("../sessions/transcript/testdata", string(agent), name+".jsonl")
}

func TestHowALogArrivesMakesNoDifference(t *testing.T) {
	w := parallelWorld(t)
	summary := func(log *tail.Tail) sessions.Log {
		got, _ := detect.NewSession(log, detect.Live{}).Summary(time.Time{})
		return got
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range slices.Sorted(maps.Keys(recordings(t))) {
		text, err := os.ReadFile(path)
		must(t, err)
		agent := recordings(t)[path]
		pieces := w.tail(agent)
		for sent := 0; sent < len(text); {
			next := min(len(text), sent+1+random.IntN(3000))
			w.append(pieces.Path(), string(text[sent:next]))
			sent = next
			whole := tail.New(formatOf(agent), pieces.Path(), pieces.problems)
			pieces.Read()
			whole.Read()
			if got, want := summary(pieces.Tail), summary(whole); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s at byte %d: got %+v, want %+v", path, sent, got, want)
			}
		}
	}
}

func FuzzDigest(f *testing.F) {
	f.Add(claudePrompt() + claudeCall("c", "ls") + claudeResult("c", `{"backgroundTaskId":"b"}`) + claudeNotice("b") + claudeAnswer())
	f.Add(codexStart() + codexCall("c", "request_user_input", "{}") + codexComplete())
	f.Fuzz(func(t *testing.T, text string) {
		for _, agent := range []sessions.Agent{claude.ID, codex.ID} {
			got, _ := detect.NewSession(newWorld(t).tail(agent, text).Tail, detect.Live{}).Summary(time.Now())
			if len(got.Calls) > 64 || got.Turn.Ending == sessions.NotEnded && !got.Turn.Ended.IsZero() {
				t.Errorf("got %+v", got)
			}
		}
	})
}
