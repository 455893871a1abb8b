package guard

import "telltale/internal/shell"

// Places, in lower case and separated by spaces.
const (
	tempFolders   = "/tmp /var/tmp /var/folders /dev/shm"
	homeFolders   = "/home /users"
	systemFolders = "/bin /boot /dev /etc /lib /lib32 /lib64 /libx32 /media /mnt /nix /opt /proc /run /sbin /snap /srv /sys /tmp /usr /var " +
		"/applications /cores /library /system /volumes /opt/homebrew"
	// addOnFolders hold what was put on the system rather than the system itself.
	addOnFolders = "/usr/local /opt /srv /var/www /var/log /var/run /run /usr/src /usr/share/nginx /applications /mnt /media /volumes"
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
		"go/pkg .pub-cache .cocoapods .trash .local/share/trash tmp library/caches library/logs library/developer/xcode/deriveddata " +
		"library/developer/coresimulator/caches library/pnpm/store .local/share/pnpm/store .gradle/daemon .gradle/wrapper .virtualenvs .local/share/virtualenvs"

	// disposable names can be built or fetched again, wherever they are.
	disposable = "node_modules __pycache__ .venv venv .tox .pytest_cache .mypy_cache .ruff_cache .cache .next .turbo .gradle .build " +
		".nuxt .svelte-kit .parcel-cache .vite .dart_tool dist build target coverage htmlcov .ds_store *.pyc *.egg-info"
	// gitVitals are the parts of .git that hold history.
	gitVitals = "objects refs logs head packed-refs"
)

func isSharedFolder(folder string) bool {
	return shell.Listed(systemFolders, folder) || shell.Listed(tempFolders, folder)
}

// isScratch reports whether a path is in a temp folder, and is neither the project's nor the user's.
func (s Scene) isScratch(file string) bool {
	t := s.target(file)
	return !within(t.path, s.project) && !within(t.path, s.home) && s.isTemporary(t)
}

func (s Scene) isTemporary(t target) bool { return t.insideAny(tempFolders) || t.inside(s.temp) }
