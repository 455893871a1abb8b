package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"telltale/internal/secrets"
	"telltale/internal/textutil"
)

// The exit codes of a shell that cannot run a program, and cannot find it.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// Fault is why a machine cannot be reached, and what to do about it.
type Fault struct {
	Cause string `json:"cause"`
	Cure  string `json:"cure"`
	// needsUser is set where trying again could prompt someone or lock an account, or could not help.
	needsUser bool
	// outdated is set if the program there is too old to speak with this one.
	outdated bool
}

func (f *Fault) Error() string { return strings.TrimSuffix(f.Cause, ".") + ". " + f.Cure }

// asFault keeps a Fault as it is, and takes any other error for a link that dropped.
func asFault(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	return &Fault{Cause: "the link dropped: " + quoted(err.Error()), Cure: waitCure}
}

const waitCure = "Telltale tries again by itself. Check that the machine is on, and that you are on its network."

// quoted makes another program's words fit to show.
func quoted(text string) string { return textutil.OneLine(secrets.Mask(textutil.OneLine(text))) }

func (m Machine) thenConnect() string {
	return fmt.Sprintf("Then run 'telltale machines connect %s'.", m.Name)
}

func (m Machine) addAgain() string { return fmt.Sprintf("Run 'telltale machines add %s'", m.Name) }

// ending is how a command that failed to reach the program there ended.
type ending struct {
	code   int
	stderr string
	// proxied is set if ssh ran a ProxyCommand of the user's, which may open a sign-in page each time.
	proxied bool
}

func (e ending) says(phrases ...string) bool {
	stderr := strings.ToLower(e.stderr)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(stderr, phrase) })
}

// lastWords is the last line that says more than that the connection closed.
func (e ending) lastWords() string {
	lines := slices.Collect(strings.Lines(strings.TrimSpace(e.stderr)))
	for _, line := range slices.Backward(lines) {
		if !strings.Contains(line, "Connection closed by UNKNOWN") && !strings.HasPrefix(line, "kex_exchange_identification") {
			return quoted(line)
		}
	}
	return ""
}

// explain names the cause of an ending, and its cure.
func (m Machine) explain(e ending) *Fault {
	said := cmp.Or(e.lastWords(), fmt.Sprint("exit code ", e.code))
	stop := func(cause, cure string) *Fault { return &Fault{Cause: cause, Cure: cure, needsUser: true} }
	// These are whole phrases, since a login banner comes on the same stream and likes the same words.
	refused := e.says("permission denied (", "too many authentication failures", "authentication failed.", "server (unauthorized)")
	loggedIn := e.code == exitCannotRun || e.code == exitNotFound
	switch {
	case e.says("host identification has changed"):
		return stop("its host key has changed",
			"Find out why, and if all is well, mend ~/.ssh/known_hosts. "+m.thenConnect())
	case e.says("host key verification failed"):
		return stop("its host key is not known yet", "Log in once with ssh, and check the key. "+m.thenConnect())
	case refused && !loggedIn:
		return stop("it refused the login, and Telltale never asks for a password: "+said,
			"Set up a key (ssh-copy-id), or name your key agent with IdentityAgent in ~/.ssh/config. For a password or "+
				"a second factor, set ControlMaster, ControlPath and ControlPersist there, and log in once. "+m.thenConnect())
	case e.says("exec format error"):
		return stop("the program there is for another kind of processor", m.addAgain()+" to replace it.")
	case e.code == exitCannotRun && e.says("permission denied"):
		return stop(m.ProgramPath()+" is not allowed to run there; is its file system mounted noexec?",
			m.addAgain()+" with --program and a path where programs may run.")
	case e.code == exitNotFound && e.says("telltale", m.ProgramPath()):
		return stop("Telltale is not at "+m.ProgramPath()+" there", m.addAgain()+" to copy it.")
	case e.says(`unknown command "` + Subcommand + `"`):
		return m.outdated("")
	case e.proxied:
		return stop("it could not be reached through its ProxyCommand: "+said,
			"Telltale does not try again, since that command may ask you to sign in. Check that ssh reaches it. "+m.thenConnect())
	default:
		return &Fault{Cause: "it could not be reached: " + said, Cure: waitCure}
	}
}

func (m Machine) outdated(version string) *Fault {
	return &Fault{
		Cause:     strings.TrimSpace("the Telltale there "+version) + " is too old to work with this one",
		Cure:      m.addAgain() + " to upgrade it.",
		needsUser: true, outdated: true,
	}
}

// checkProtocol says which side to upgrade, if the two have no protocol in common.
func (m Machine) checkProtocol(far hello) error {
	version := "(" + quoted(far.Version) + ")"
	switch {
	case far.Protocol < oldestProtocol:
		return m.outdated(version)
	case far.Oldest > protocol:
		return &Fault{
			Cause:     "the Telltale there " + version + " is too new to work with this one",
			Cure:      "Upgrade Telltale on this machine. " + m.thenConnect(),
			needsUser: true,
		}
	}
	return nil
}

// neverGreeted needs the user, since a command that hangs may be waiting for them.
func (m Machine) neverGreeted() *Fault {
	return &Fault{
		Cause: "Telltale did not start there in time",
		Cure: "See that the shell's start-up files there neither wait for input, print without end nor exec another shell " +
			"when they run a command. " + m.thenConnect(),
		needsUser: true,
	}
}

// misbehaved is for a far side that breaks the protocol.
func (m Machine) misbehaved(how string) *Fault {
	return &Fault{
		Cause: "the link was cut because the program there " + how,
		Cure:  m.addAgain() + " with --replace. If it happens again, something there is posing as Telltale.",
	}
}
