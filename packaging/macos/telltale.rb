cask "telltale" do
  version "@VERSION@"
  sha256 "@SHA256@"

  url "https://github.com/@REPOSITORY@/releases/download/v#{version}/Telltale_#{version}_macos.zip"
  name "Telltale"
  desc "Menu-bar status panel for Claude Code and Codex"
  homepage "https://github.com/@REPOSITORY@"

  depends_on macos: :monterey

  app "Telltale.app"
  binary "#{appdir}/Telltale.app/Contents/MacOS/telltale"
  bash_completion "#{appdir}/Telltale.app/Contents/Resources/share/bash-completion/completions/telltale"
  fish_completion "#{appdir}/Telltale.app/Contents/Resources/share/fish/vendor_completions.d/telltale.fish"
  zsh_completion "#{appdir}/Telltale.app/Contents/Resources/share/zsh/site-functions/_telltale"

  # An upgrade runs this too, so it must leave the hooks alone.
  uninstall quit: "app.telltale.panel"

  # The app has gone by now, but the hooks' copy of the program has not.
  zap script: {
        executable:   "/bin/sh",
        args:         ["-c", "[ ! -x ~/.telltale/bin/telltale ] || ~/.telltale/bin/telltale uninstall --all"],
      },
      trash:  [
        "~/.telltale",
        "~/Library/LaunchAgents/app.telltale.panel.plist",
      ]
end
