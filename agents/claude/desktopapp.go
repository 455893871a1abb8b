package claude

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/agents"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"

	"github.com/tidwall/gjson"
)

const appBundleID = "com.anthropic.claudefordesktop"

// maxAppRecord is far above the record of any conversation.
const maxAppRecord = 16 << 20

// folderOf is where a session's user thinks that it runs. Some conversations of the Claude app run in a
// scratch folder named outputs, and the app's record, two levels up, names the folder that the user chose.
func folderOf(file sessionFile) string {
	if !file.inApp() || filepath.Base(file.cwd) != "outputs" || !strings.Contains(file.cwd, "/local-agent-mode-sessions/") {
		return file.cwd
	}
	conversation := filepath.Dir(file.cwd)
	paths, _ := fsutil.List(filepath.Dir(conversation)) // With no record, the conversation's own folder will do.
	for _, path := range paths {
		if isRecord, _ := filepath.Match("local_*.json", filepath.Base(path)); !isRecord {
			continue
		}
		record, _ := fsutil.Read(path, maxAppRecord)
		if gjson.GetBytes(record, "cliSessionId").Str != file.id {
			continue
		}
		for _, chosen := range gjson.GetManyBytes(record, "resolvedFolderKinds.0.display", "userSelectedFolders.0") {
			if filepath.IsAbs(chosen.Str) {
				return chosen.Str
			}
		}
	}
	return conversation
}

// focus reaches the sessions of the Claude app, and those in the background. Any other has a window of its own process.
type focus struct{}

func (focus) MacApp(place sessions.Place) (agents.App, bool) {
	if !place.InApp {
		return agents.App{}, false
	}
	app := agents.App{BundleID: appBundleID}
	if id := appSessionID(home.Expand("~"), place.ID.Native()); id != "" {
		app.Link = "claude://code/continue?session=" + url.QueryEscape(id)
	}
	return app, true
}

// appSessionID finds the Claude app's own id for a session, which is the only one that its links take.
func appSessionID(userHome, session string) string {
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
		record, _ := fsutil.Read(file, maxAppRecord)
		ids := gjson.GetManyBytes(record, "cliSessionId", "sessionId")
		if ids[0].Str == session && strings.HasPrefix(ids[1].Str, "local_") {
			return ids[1].Str
		}
	}
	return ""
}
