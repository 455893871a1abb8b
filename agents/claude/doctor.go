package claude

import (
	"fmt"
	"path/filepath"

	"telltale/agents"
	"telltale/hooks/install"
)

// diagnose looks at the project that doctor was run in, whose settings can silence the user's hooks.
func diagnose(seen agents.Checkup) []agents.Note {
	if seen.Folder == "" || !seen.Hooked {
		return nil
	}
	folder := filepath.Join(install.ProjectOf(seen.Folder), projectFolder)
	file := disablingFile(filepath.Join(folder, localSettingsFile), filepath.Join(folder, settingsFile))
	if file == "" {
		return nil
	}
	return []agents.Note{{
		Topic: "Claude Code",
		Text:  "runs no hooks in this project",
		Cure:  fmt.Sprintf("Remove %q from its %s.", disablingKey, filepath.Join(projectFolder, filepath.Base(file))),
	}}
}
