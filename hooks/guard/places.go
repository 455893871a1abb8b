package guard

import (
	"slices"
	"strings"
)

// Places, in lower case.
var (
	tempFolders   = []string{"/tmp", "/var/tmp", "/var/folders", "/dev/shm"}
	homeFolders   = []string{"/home", "/users"}
	systemFolders = []string{
		"/bin", "/boot", "/dev", "/etc", "/lib", "/lib32", "/lib64", "/libx32", "/media", "/mnt", "/nix", "/opt",
		"/proc", "/run", "/sbin", "/snap", "/srv", "/sys", "/tmp", "/usr", "/var", "/applications", "/cores",
		"/library", "/system", "/volumes", "/opt/homebrew",
	}
	// addOnFolders hold what was put on the system rather than the system itself.
	addOnFolders = []string{
		"/usr/local", "/opt", "/srv", "/var/www", "/var/log", "/var/run", "/run", "/usr/src", "/usr/share/nginx",
		"/applications", "/mnt", "/media", "/volumes",
	}
	systemCaches = []string{"/var/cache", "/var/lib/apt/lists", "/library/caches"}
	// vitalFolders hold only files that the system needs.
	vitalFolders = []string{
		"/bin", "/boot", "/lib", "/lib64", "/sbin", "/system", "/usr/bin", "/usr/lib", "/usr/sbin", "/etc/pam.d",
	}
	vitalFiles = []string{
		"/etc/passwd", "/etc/shadow", "/etc/group", "/etc/gshadow", "/etc/master.passwd", "/etc/sudoers",
		"/proc/sysrq-trigger", "/bin/sh", "/bin/bash", "/bin/zsh", "/usr/bin/env", "/usr/bin/sudo",
	}
	// amendableFiles are often added to, but must not be lost.
	amendableFiles = []string{
		"/etc/fstab", "/etc/hosts", "/etc/resolv.conf", "/etc/profile", "/etc/environment", "/etc/crontab",
		"/etc/ssh/sshd_config",
	}
	disks = []string{
		"/dev/sd*", "/dev/hd*", "/dev/vd*", "/dev/xvd*", "/dev/nvme*", "/dev/mmcblk*", "/dev/md*", "/dev/dm-*",
		"/dev/mapper/*", "/dev/disk*", "/dev/rdisk*", "/dev/mem",
	}

	// These start from the home folder.
	personalFolders = []string{
		".ssh", ".gnupg", ".aws", ".kube", ".config", ".local", ".local/share", "documents", "desktop",
		"downloads", "pictures", "movies", "music", "videos", "library", "library/keychains",
	}
	personalFiles = []string{
		".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".gitconfig", ".netrc",
		".ssh/id_*", ".ssh/authorized_keys", ".ssh/config", ".aws/credentials", ".kube/config",
	}
	homeCaches = []string{
		".cache", ".npm", ".pnpm-store", ".yarn/cache", ".bun/install/cache", ".gradle/caches", ".m2/repository",
		".ivy2/cache", ".nuget/packages", ".cargo/registry", ".cargo/git", "go/pkg", ".pub-cache", ".cocoapods",
		".trash", ".local/share/trash", "tmp", "library/caches", "library/logs",
		"library/developer/xcode/deriveddata", "library/developer/coresimulator/caches", "library/pnpm/store",
		".local/share/pnpm/store", ".gradle/daemon", ".gradle/wrapper", ".virtualenvs", ".local/share/virtualenvs",
	}

	// credentialFolders start from the home folder, and hold what no tool makes again.
	credentialFolders = []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".config", ".local", ".password-store",
		".dotfiles",
	}
	// toolParents start from the home folder, and hold a folder for each tool.
	toolParents = []string{".config", ".local/share", ".local/state", "library/application support"}

	// generated names are made by tools alone, wherever they are.
	generated = []string{
		"node_modules", "__pycache__", ".venv", "venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache",
		".cache", ".next", ".turbo", ".gradle", ".build", ".nuxt", ".svelte-kit", ".parcel-cache", ".vite",
		".dart_tool", "htmlcov", ".ds_store", "*.pyc", "*.egg-info",
	}
	// leftovers are the files that tools leave behind them.
	leftovers = []string{"*.orig", "*.rej", "*.tmp", "*.log", "*.pid", "*.sock", "*.swp"}
	// transientFolders are where a tool keeps what it does not need again.
	transientFolders = []string{"cache", "caches", "log", "logs", "tmp", "temp"}
	// builtFolders nearly always hold what can be built again.
	builtFolders = []string{"dist", "build", "target", "coverage"}
	// gitVitals are the parts of .git that hold history.
	gitVitals = []string{"objects", "refs", "logs", "head", "packed-refs"}
)

func isSharedFolder(folder string) bool {
	return slices.Contains(systemFolders, folder) || slices.Contains(tempFolders, folder)
}

func isGenerated(name string) bool { return matchesAny(strings.ToLower(name), generated...) }

func isDisposable(name string) bool { return isGenerated(name) || slices.Contains(builtFolders, name) }

func isLeftover(name string) bool { return matchesAny(strings.ToLower(name), leftovers...) }
