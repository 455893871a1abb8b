package install

import (
	"fmt"
	"path/filepath"

	"telltale/internal/home"
	"telltale/sessions"
)

// switchedOff finds the agent's own switch for all hooks.
func (i Installer) switchedOff(t Target) *Fault {
	if t.Agent == sessions.Codex {
		if config, _ := t.codexConfig(); config.hooksOff() {
			return &Fault{"Codex's hooks are switched off", "Set hooks = true under [features] in " + home.Abbreviate(t.configPath()) + "."}
		}
		return nil
	}
	files := []string{t.File}
	if t.Local {
		files = t.projectFiles()
		if users := i.UserTargets(t.Agent); len(users) > 0 {
			files = append(files, users[0].File)
		}
	}
	if file := disabler(files); file != "" {
		return &Fault{"Claude Code's hooks are switched off", fmt.Sprintf(`Remove "disableAllHooks" from %s.`, home.Abbreviate(file))}
	}
	return nil
}

// SilencedBy names the file, if any, by which the project around a folder switches all Claude Code's hooks off.
func SilencedBy(folder string) string {
	if file := disabler(LocalTarget(folder).projectFiles()); file != "" {
		return filepath.Join(".claude", filepath.Base(file))
	}
	return ""
}

func (t Target) projectFiles() []string {
	return []string{t.File, filepath.Join(t.folder(), "settings.json")}
}

// disabler returns the file whose disableAllHooks is in force. The first to set it, either way, overrides the rest.
func disabler(files []string) string {
	for _, file := range files {
		text, _ := read(file)
		d, err := text.parse()
		if err != nil {
			continue // Claude Code ignores it too.
		}
		if value := member(&d.root, "disableAllHooks"); isTrue(value) {
			return file
		} else if value != nil {
			break
		}
	}
	return ""
}
