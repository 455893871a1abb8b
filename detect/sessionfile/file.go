// Package sessionfile finds the sessions that programs announce themselves, each by a JSON file in Telltale's home.
package sessionfile

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	formatVersion = 1
	maxSize       = 64 << 10
)

// report is what one file says.
type report struct {
	agent, session string
	pid            int
	folder         string
	state          sessions.State
	detail         sessions.Detail

	interrupted, headless, daemon bool
	httpStatus                    int
	context                       sessions.Context
}

// readReport reads a file. Its errors never quote it.
func readReport(path string) (report, error) {
	text, err := fsutil.ReadText(path, maxSize)
	if err != nil {
		return report{}, err
	}
	if !gjson.ValidBytes(text) {
		return report{}, errors.New("it is cut off or is not JSON")
	}
	fields := transcript.ObjectOf(gjson.ParseBytes(text))
	r := report{
		agent:       strings.TrimSpace(fields.Get("agent").Str),
		session:     cmp.Or(fields.Get("session").String(), strings.TrimSuffix(filepath.Base(path), ".json")),
		pid:         int(fields.Get("pid").Int()),
		folder:      fields.Get("folder").Str,
		state:       sessions.State(fields.Get("state").Str),
		detail:      sessions.Filter([]byte(fields.Get("detail").Raw)),
		interrupted: fields.Get("interrupted").Bool(),
		headless:    fields.Get("headless").Bool(),
		daemon:      fields.Get("daemon").Bool(),
		httpStatus:  int(fields.Get("http_status").Int()),
		context: sessions.Context{
			Tokens: max(0, int(fields.Get("context.tokens").Int())),
			Window: max(0, int(fields.Get("context.window").Int())),
		},
	}
	switch {
	case fields.Get("version").Num != formatVersion:
		return report{}, fmt.Errorf(`its "version" must be %d`, formatVersion)
	case r.agent == "":
		return report{}, errors.New(`it has no "agent"`)
	case r.pid <= 0:
		return report{}, errors.New(`its "pid" must be a process id`)
	}
	switch r.state {
	case sessions.Working, sessions.Asking, sessions.Done, sessions.Failed, sessions.Idle:
		return r, nil
	default:
		return report{}, errors.New(`its "state" must be working, asking, done, failed or idle`)
	}
}

// plain gives a name as it is if an id can hold it, and else a digest of it.
func plain(name string) string {
	if transcript.PlainID(name) {
		return name
	}
	digest := fnv.New64a()
	digest.Write([]byte(name))
	return fmt.Sprintf("%x", digest.Sum64())
}
