package detect

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// folderOf is where a session's user thinks that it runs. Some conversations of the Claude app run in a
// scratch folder named outputs, and the app's record, two levels up, names the folder that the user chose.
func folderOf(file sessionFile) string {
	if !file.inClaudeApp() || filepath.Base(file.cwd) != "outputs" || !strings.Contains(file.cwd, "/local-agent-mode-sessions/") {
		return file.cwd
	}
	conversation := filepath.Dir(file.cwd)
	paths, _ := list(filepath.Dir(conversation)) // With no record, the conversation's own folder will do.
	for _, path := range paths {
		if isRecord, _ := filepath.Match("local_*.json", filepath.Base(path)); !isRecord {
			continue
		}
		record, _ := os.ReadFile(path)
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
