#!/bin/sh
# usage: enter.sh SCRATCH VISIBLE COMMAND...
# Runs as process 1 of a lab's namespaces. It puts folders of SCRATCH over /home and /tmp, keeps
# the folders in VISIBLE (one a line) where they were, and runs COMMAND as the ordinary user "dev".
set -eu
scratch=$1 visible=$2
shift 2

ip link set lo up
mkdir -p "$scratch/home/dev" "$scratch/tmp"
echo "$visible" | while read -r folder; do
	case $folder in /home/* | /tmp/*)
		mkdir -p "$scratch$folder"
		mount --rbind "$folder" "$scratch$folder"
		;;
	esac
done

# Codex takes the shell from the account, and D-Bus refuses a user who has none.
printf '%s\n' root:x:0:0::/root:/bin/sh dev:x:1000:1000::/home/dev:/bin/bash >"$scratch/passwd"
mount --bind "$scratch/passwd" /etc/passwd

# SCRATCH may itself lie in /home or /tmp, so reach it through the working directory.
start=$PWD
cd "$scratch"
mount --no-canonicalize --rbind home /home
mount --no-canonicalize --rbind tmp /tmp
cd "$start"

# No exec: this shell stays to reap orphans, and all that is left ends with it.
unshare --map-user=1000 --map-group=1000 "$@"
exit
