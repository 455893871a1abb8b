package login

import (
	"bytes"
	"fmt"
	"html"
	"strings"
)

// BundleID is the app's bundle identifier, by which System Settings names the item.
const BundleID = "app.telltale.panel"

// launchAgent is macOS's login item. SMAppService is the newer way, but it
// leaves an orphan behind each time that an ad hoc signature changes.
func launchAgent(command []string) []byte {
	var arguments bytes.Buffer
	for _, word := range command {
		fmt.Fprintf(&arguments, "\t\t<string>%s</string>\n", html.EscapeString(word))
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>%[1]s</string>
	<key>AssociatedBundleIdentifiers</key>
	<string>%[1]s</string>
	<key>ProgramArguments</key>
	<array>
%[2]s	</array>
	<key>RunAtLoad</key>
	<true/>
	<key>LimitLoadToSessionType</key>
	<string>Aqua</string>
	<key>ProcessType</key>
	<string>Interactive</string>
</dict>
</plist>
`, BundleID, &arguments)
}

// desktopEntry is the freedesktop.org autostart item. Exec is unescaped twice: as a value, then as a quoted word.
func desktopEntry(command []string) []byte {
	escape := strings.NewReplacer(
		`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`,
		"%", "%%", "\n", `\n`, "\r", `\r`, "\t", `\t`,
	)
	var words []string
	for _, word := range command {
		words = append(words, `"`+escape.Replace(word)+`"`)
	}
	return fmt.Appendf(nil, `[Desktop Entry]
Type=Application
Name=Telltale
Comment=Status of your coding agents
Icon=telltale
Exec=%s
Terminal=false
`, strings.Join(words, " "))
}

// disablingLines are those that a desktop adds to an entry when the user switches it off there.
func disablingLines(entry []byte) string {
	var kept strings.Builder
	for line := range strings.Lines(string(entry)) {
		line = strings.Join(strings.Fields(line), "")
		switch line {
		case "Hidden=true", "X-GNOME-Autostart-enabled=false", "X-MATE-Autostart-enabled=false":
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}
