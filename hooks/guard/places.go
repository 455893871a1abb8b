package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// Places, in lower case and separated by spaces.
const (
	tempFolders   = "/tmp /var/tmp /var/folders /dev/shm"
	homeFolders   = "/home /users"
	systemFolders = "/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /media /mnt /nix /opt /proc /run /sbin /snap /srv /sys /tmp /usr /var " +
		"/applications /cores /library /system /volumes /opt/homebrew"
	// addOnFolders hold what was put on the system rather than the system itself.
	addOnFolders = "/usr/local /opt /srv /var/www /var/log /var/run /run /applications /mnt /media /volumes"
	systemCaches = "/var/cache /var/lib/apt/lists /library/caches"
	// vitalFolders hold only files that the system needs.
	vitalFolders = "/bin /boot /lib /lib64 /sbin /system /usr/bin /usr/lib /usr/sbin /etc/pam.d"
	vitalFiles   = "/etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/master.passwd /etc/sudoers /proc/sysrq-trigger " +
		"/bin/sh /bin/bash /bin/zsh /usr/bin/env /usr/bin/sudo"
	// amendableFiles are often added to, but must not be lost.
	amendableFiles = "/etc/fstab /etc/hosts /etc/resolv.conf /etc/profile /etc/environment /etc/crontab /etc/ssh/sshd_config"
	disks          = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/md* /dev/dm-* /dev/mapper/* /dev/disk* /dev/rdisk* /dev/mem"

	// These start from the home folder.
	personalFolders = ".ssh .gnupg .aws .kube .config .local .local/share documents desktop downloads pictures movies music videos library library/keychains"
	personalFiles   = ".bashrc .bash_profile .profile .zshrc .zprofile .zshenv .gitconfig .netrc .ssh/id_* .ssh/authorized_keys .ssh/config .aws/credentials .kube/config"
	homeCaches      = ".cache .npm .pnpm-store .yarn/cache .bun/install/cache .gradle/caches .m2/repository .ivy2/cache .nuget/packages .cargo/registry .cargo/git " +
		"go/pkg .pub-cache .cocoapods .trash .local/share/trash tmp library/caches library/logs library/developer/xcode/deriveddata"

	// disposable names can be built or fetched again, wherever they are.
	disposable = "node_modules __pycache__ .venv venv .tox .pytest_cache .mypy_cache .ruff_cache .cache .next .turbo .gradle .build " +
		"dist build target coverage .ds_store *.pyc"
	// gitVitals are the parts of .git that hold history.
	gitVitals = "objects refs logs head packed-refs"
)

// target is a normalised path or glob, read for what it reaches.
type target struct {
	// path has lost any trailing wildcard that means "everything in here".
	path string
	// sweeps is set when it had one.
	sweeps bool
	// picks is the name that is searched for anywhere under path, as by find.
	picks string
}

func (s Scene) target(file string) target {
	// No system takes a longer path, and the checks below would be slow on one.
	const maxPath = 4096
	t := target{path: s.normalise(file)}
	if len(t.path) > maxPath {
		return target{path: shell.Unknown}
	}
	if root, name, ok := strings.Cut(t.path, "/**/"); ok && strings.Trim(name, "*/") != "" {
		return target{path: path.Clean(root + "/"), picks: name}
	}
	for shell.Listed("* ** ?* *.*", path.Base(t.path)) {
		folder, _ := path.Split(t.path) // Unlike path.Dir, it does not clean the path again.
		if t.path, t.sweeps = folder, true; folder != "/" {
			t.path = strings.TrimSuffix(folder, "/")
		}
	}
	return t
}

// covers reports whether the target is a place or one of the folders above it.
func (t target) covers(place string) bool {
	if !strings.ContainsAny(t.path, "*?[") {
		return within(place, t.path)
	}
	names := strings.Split(place, "/")
	globs := strings.SplitN(t.path, "/", len(names)+1)
	return len(globs) <= len(names) && slices.EqualFunc(globs, names[:len(globs)], matchName)
}

func matchName(glob, name string) bool {
	if glob == name {
		return true
	}
	matched, _ := path.Match(strings.ReplaceAll(glob, "[!", "[^"), name)
	return matched && (strings.HasPrefix(glob, ".") || !strings.HasPrefix(name, "."))
}

func anyOf(list string, test func(item string) bool) bool {
	for item := range strings.SplitSeq(list, " ") {
		if test(item) {
			return true
		}
	}
	return false
}

func (t target) insideAny(folders string) bool {
	return anyOf(folders, t.inside)
}

// inside reports whether the target reaches only what a folder holds, and leaves the folder.
func (t target) inside(folder string) bool {
	return inside(t.path, folder) || t.path == folder && (t.sweeps || t.picks != "")
}

func withinAny(file, folders string) bool {
	return anyOf(folders, func(folder string) bool { return within(file, folder) })
}

func isSharedFolder(folder string) bool {
	return shell.Listed(systemFolders, folder) || shell.Listed(tempFolders, folder)
}

// deletion returns the rule that deleting a whole tree breaks, or nil.
func (s Scene) deletion(t target) *Rule {
	switch {
	case !path.IsAbs(t.path):
		return nil
	case t.path == "/":
		return &deleteRoot
	case t.picks != "":
		return s.search(t)
	case t.covers(s.home):
		return &deleteHome
	case t.covers(s.project):
		return &deleteProject
	case s.reachesHistory(t):
		return &deleteGit
	case inside(t.path, s.project):
		return nil
	}
	return s.outside(t)
}

// search judges deleting the files of one name under a folder.
func (s Scene) search(t target) *Rule {
	switch {
	case matchName(strings.TrimSuffix(t.picks, "/*"), ".git") && t.covers(s.project):
		return &deleteGit
	case within(t.path, s.project), named(disposable, t.picks):
		return nil
	case t.path == s.home:
		return &deleteOutside
	}
	return s.outside(t)
}

func (s Scene) reachesHistory(t target) bool {
	if s.project == "" {
		return false
	}
	dotGit := s.project + "/.git"
	part, _, _ := strings.Cut(strings.TrimPrefix(t.path, dotGit+"/"), "/")
	return t.covers(dotGit) || inside(t.path, dotGit) && shell.Listed(gitVitals, part) && !strings.HasSuffix(t.path, ".lock") &&
		!within(t.path, dotGit+"/refs/original") && !within(t.path, dotGit+"/refs/remotes")
}

// outside judges a tree that is no part of the project.
func (s Scene) outside(t target) *Rule {
	switch {
	case t.inside(s.temp):
		return nil
	case inside(t.path, s.home):
		return s.insideHome(t)
	case t.insideAny(tempFolders), withinAny(t.path, systemCaches):
		return nil
	case anyOf(homeFolders+" /root", t.covers), shell.Listed(homeFolders, path.Dir(t.path)):
		return &deleteHome
	case isSystem(t):
		return &deleteSystem
	}
	return unlessDisposable(t.path)
}

func isSystem(t target) bool {
	if anyOf(systemFolders, t.covers) {
		return true
	}
	if t.picks != "" && t.insideAny(addOnFolders) {
		return false
	}
	isVolume := shell.Listed("/volumes /mnt", path.Dir(t.path))
	isLocalRoot := path.Dir(t.path) == "/usr/local" && shell.Listed("bin lib etc share include", path.Base(t.path))
	return isVolume || isLocalRoot || t.insideAny(systemFolders) && !anyOf(addOnFolders, func(folder string) bool { return inside(t.path, folder) })
}

func (s Scene) insideHome(t target) *Rule {
	switch relative := t.path[len(s.home)+1:]; {
	case withinAny(relative, homeCaches):
		return nil
	case t.picks == "" && anyOf(personalFolders, func(folder string) bool { return t.covers(s.home + "/" + folder) }):
		return &deleteHome
	default:
		return unlessDisposable(relative)
	}
}

func unlessDisposable(file string) *Rule {
	if named(disposable, path.Base(file)) || strings.Contains(file, "/node_modules/") {
		return nil
	}
	return &deleteOutside
}
