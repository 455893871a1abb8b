#!/bin/sh
set -eu
umask 022
here=$(dirname "$0")
prefix=${PREFIX:-$HOME/.local}
app=${APPDIR:-$HOME/Applications}/Telltale.app

usage="usage: install.sh [--uninstall]
Installs or upgrades Telltale from this folder, or removes it with its hooks and settings.

  PREFIX   holds bin and share (default ~/.local)
  APPDIR   holds Telltale.app on macOS (default ~/Applications)"

files='bin/telltale
bin/telltale-panel
share/applications/telltale.desktop
share/bash-completion/completions/telltale
share/doc/telltale/copyright
share/fish/vendor_completions.d/telltale.fish
share/icons/hicolor/scalable/apps/telltale.svg
share/telltale/telltale_linux_amd64.gz
share/telltale/telltale_linux_arm64.gz
share/zsh/site-functions/_telltale'

fail() {
	printf 'install.sh: %s\n' "$*" >&2
	exit 2
}

writable() {
	{ mkdir -p "$1" 2>/dev/null && [ -w "$1" ]; } || fail "cannot write to $1; set $2 to a folder of your own"
}

# put replaces by rename, which a running program survives. It keeps the time of the
# build, by which the panel knows that the hooks' copy is older.
put() {
	mkdir -p "$(dirname "$2")"
	install -p -m "$3" "$1" "$2.new"
	mv -f "$2.new" "$2"
}

put_app() {
	writable "$(dirname "$app")" APPDIR
	rm -rf "$app.new"
	cp -Rp "$here/Telltale.app" "$app.new"
	rm -rf "$app"
	mv "$app.new" "$app"
	ln -sf "$app/Contents/MacOS/telltale" "$prefix/bin/telltale"
}

# A desktop's PATH may lack the prefix. Exec is unescaped twice: as a value, then as a quoted word.
point_entry_at_panel() {
	panel=$(printf '%s\n' "$prefix/bin/telltale-panel" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
	{
		grep -v '^Exec=' "$here/$1"
		printf 'Exec="%s"\n' "$panel"
	} >"$prefix/$1"
}

add() {
	[ -d "$here/share" ] || fail "there is nothing to install in $here; in a checkout, run 'make install'"
	writable "$prefix/bin" PREFIX
	start=$prefix/bin/telltale-panel
	if [ -d "$here/Telltale.app" ]; then
		put_app
		start="open $app"
	fi
	for file in $files; do
		[ -f "$here/$file" ] || continue
		case $file in
		bin/*) put "$here/$file" "$prefix/$file" 755 ;;
		*.desktop) mkdir -p "$prefix/share/applications" && point_entry_at_panel "$file" ;;
		*) put "$here/$file" "$prefix/$file" 644 ;;
		esac
	done
	printf 'Installed %s. If Telltale is running, quit it. Start it with: %s\n' "$("$prefix/bin/telltale" --version)" "$start"
	case :$PATH: in
	*:"$prefix/bin":*) ;;
	*) printf 'To use the telltale command, add %s to your PATH.\n' "$prefix/bin" ;;
	esac
}

remove() {
	telltale=$prefix/bin/telltale
	[ -x "$telltale" ] || fail "there is no telltale in $prefix/bin; set PREFIX as it was for the install"
	# A monitor would write its files again.
	if "$telltale" doctor --json 2>/dev/null | grep -q '"running": *true'; then
		fail "Telltale is running; quit the panel and any 'telltale watch' or 'telltale serve', then try again"
	fi
	"$telltale" uninstall --all || fail "the hooks could not be removed, so Telltale stays; mend that and try again"
	# The link says where the app went, whatever APPDIR is now.
	case $(readlink "$telltale" || :) in
	*/Telltale.app/Contents/MacOS/telltale) app=$(readlink "$telltale") && rm -rf "${app%/Contents/MacOS/telltale}" ;;
	esac
	for file in $files; do
		rm -f "$prefix/$file"
	done
	rmdir "$prefix/share/doc/telltale" "$prefix/share/telltale" 2>/dev/null || :
	echo "Removed Telltale."
}

for folder in "$prefix" "$app"; do
	case $folder in /*) ;; *) fail "$folder is not an absolute path; write PREFIX and APPDIR in full, with \$HOME for ~" ;; esac
done
case $* in
'') add ;;
--uninstall) remove ;;
-h | --help) echo "$usage" ;;
*) echo "$usage" >&2 && exit 1 ;;
esac
