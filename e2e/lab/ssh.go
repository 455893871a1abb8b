package lab

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"telltale/sessions"
)

// NearHome is the home of the user's own machine, in a test that has a Far. The lab's usual home is then the far one's.
const NearHome = "/home/near"

// The ssh aliases of a Far.
const (
	FarDirect = "devbox"
	// FarShared has a master connection that persists, and FarSharedLogin one that is the user's first login.
	FarShared      = "shared"
	FarSharedLogin = "shared-login"
	FarJumped      = "jumped"
	// FarJumpedLogin jumps through FarSharedLogin.
	FarJumpedLogin = "jumped-login"
	// FarPassword takes only a password, and FarBehindPassword jumps through it.
	FarPassword       = "password"
	FarBehindPassword = "behind-password"
	// FarStranger has a host key that is not known.
	FarStranger = "stranger"
	// FarClosed is a port that nothing listens on.
	FarClosed = "closed"
)

const (
	sshFolder  = "/tmp/sshd"
	authorized = sshFolder + "/authorized_keys"
)

const sshdConfig = `ListenAddress 127.0.0.1:2201
ListenAddress 127.0.0.1:2202
HostKey /tmp/sshd/host
PidFile none
AuthorizedKeysFile /tmp/sshd/authorized_keys
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
LogLevel VERBOSE
SetEnv LANG=C.UTF-8
Match LocalPort 2202
  PubkeyAuthentication no
  PasswordAuthentication yes
`

const sshConfig = `Host shared
  ControlMaster auto
  ControlPath /tmp/sshd/master
  ControlPersist yes
Host shared-login
  ControlMaster auto
  ControlPath /tmp/sshd/login
Host jumped
  ProxyJump devbox
Host jumped-login
  ProxyJump shared-login
Host behind-password
  ProxyJump password
Host password
  Port 2202
Host closed
  Port 2203
Host stranger
  HostKeyAlias stranger
Host devbox shared* jumped* *password closed stranger
  HostName 127.0.0.1
  Port 2201
  HostKeyAlias lab
  IdentityFile /tmp/sshd/user
  IdentitiesOnly yes
  IdentityAgent none
  GlobalKnownHostsFile /dev/null
  UserKnownHostsFile /tmp/sshd/known_hosts
`

// farScript is process 1 of the far machine. sshd insists on giving each terminal to the group tty,
// which it cannot do here, so the machine has terminals of its own and no such group.
const farScript = `set -e
mount -t devpts -o newinstance,ptmxmode=666,mode=620 devpts /dev/pts
mount --bind /dev/pts/ptmx /dev/ptmx
echo dev:x:1000: >/tmp/sshd/group
mount --bind /tmp/sshd/group /etc/group
eval "$1"
unshare --map-user=1000 --map-group=1000 /usr/sbin/sshd -D -e -f /tmp/sshd/config
exit`

// Far is another machine: a real sshd with keys of its own, in its own user, mount and process namespaces.
type Far struct {
	lab  *Lab
	sshd *Process
}

// Far starts the machine, after running a command as its root. Terminals that start from now on are on it,
// since it runs the lab's tmux server.
func (l *Lab) Far(prepare string) *Far {
	l.t.Helper()
	l.WriteFile(sshFolder+"/config", sshdConfig)
	l.WriteFile(Home+"/.ssh/config", sshConfig) // ssh goes by the account's home, not by HOME.
	l.Check(os.MkdirAll(NearHome, 0o755))
	for _, key := range []string{"host", "user"} {
		l.Must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", sshFolder+"/"+key)
	}
	l.WriteFile(sshFolder+"/known_hosts", "lab "+l.ReadFile(sshFolder+"/host.pub"))
	f := &Far{lab: l}
	f.AcceptKey(true)
	f.sshd = l.Start("unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", farScript, "far", prepare)
	l.Eventually("sshd to listen", func() bool {
		if !f.sshd.Running() {
			l.t.Fatal("sshd has exited; `make lab` installs it")
		}
		conn, err := net.Dial("tcp", "127.0.0.1:2201")
		return err == nil && conn.Close() == nil
	})
	l.Must("ssh", FarDirect, fmt.Sprintf("PATH=%q tmux new-session -d -s keep", os.Getenv("PATH")))
	l.exhibit("the near side's log", func() string {
		log, _ := os.ReadFile(NearHome + "/.telltale/telltale.log")
		return string(log)
	})
	return f
}

// AcceptKey lets the user's key in, or stops doing so.
func (f *Far) AcceptKey(accept bool) {
	keys := ""
	if accept {
		keys = f.lab.ReadFile(sshFolder + "/user.pub")
	}
	f.lab.WriteFile(authorized, keys)
}

// Connections counts the connections that sshd has taken.
func (f *Far) Connections() int { return strings.Count(f.sshd.stderr.String(), "Connection from ") }

// Enter is the command that runs a program on the machine with no ssh, as `docker exec -i` does in a container.
func (f *Far) Enter() []string {
	first := f.lab.Must("pgrep", "--parent", strconv.Itoa(f.sshd.PID()))
	return []string{"nsenter", "--target", first, "--user", "--mount", "--pid", "--preserve-credentials", "env", "HOME=" + Home}
}

// Command prepares a telltale command on the user's own machine.
func (f *Far) Command(args ...string) *exec.Cmd {
	cmd := f.lab.Command("telltale", args...)
	cmd.Dir, cmd.Env = NearHome, append(cmd.Env, "HOME="+NearHome)
	return cmd
}

// Exec runs that command to its end.
func (f *Far) Exec(args ...string) Result {
	f.lab.t.Helper()
	return f.lab.spawn(f.Command(args...)).Wait()
}

// Telltale is Exec for a command that has to succeed. It returns its output.
func (f *Far) Telltale(args ...string) string {
	f.lab.t.Helper()
	result := f.Exec(args...)
	if result.Code != 0 {
		f.lab.t.Fatalf("telltale %q: %+v", args, result)
	}
	return result.Stdout
}

// Watch is Lab.Watch on the user's own machine, with --all.
func (f *Far) Watch() *Watcher {
	f.lab.t.Helper()
	w := &Watcher{Process: f.lab.spawn(f.Command("watch", "--json", "--all"))}
	f.lab.exhibit("boards", w.history)
	w.Until("the first board", func(sessions.Snapshot) bool { return true })
	return w
}

// PIDs lists the lab's processes whose command lines match a pattern, oldest first.
func (l *Lab) PIDs(pattern string) []int {
	var pids []int
	for field := range strings.FieldsSeq(l.Exec("pgrep", "--full", pattern).Stdout) {
		pid, err := strconv.Atoi(field)
		l.Check(err)
		pids = append(pids, pid)
	}
	return pids
}
