package focus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// claudeAppID finds the Claude app's own id for a session, which is the only one that its links take.
func claudeAppID(userHome, session string) string {
	records := filepath.Join(userHome, "Library", "Application Support", "Claude", "claude-code-sessions")
	files, _ := filepath.Glob(filepath.Join(records, "*", "*", "local_*.json"))
	// A live session's record is among the newest, and there may be hundreds.
	changed := map[string]time.Time{}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			changed[file] = info.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return changed[b].Compare(changed[a]) })
	for _, file := range files {
		record, _ := os.ReadFile(file)
		ids := gjson.GetManyBytes(record, "cliSessionId", "sessionId")
		if ids[0].Str == session && strings.HasPrefix(ids[1].Str, "local_") {
			return ids[1].Str
		}
	}
	return ""
}
