package brief

import (
	"slices"
	"strings"
	"time"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
	"telltale/internal/home"
	"telltale/internal/secrets"
	"telltale/internal/shell"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	maxSignals = 300
	// maxAlike keeps one session's hundredth failure of a command from pushing out other sessions' signals.
	maxAlike = 3
	// maxPerPrompt keeps a pasted list of instructions from doing the same.
	maxPerPrompt = 3
)

// A signal is something in a session that may call for a rule.
type signal struct {
	Kind kind `json:"kind"`
	// Text is a masked sentence of the user's, a program and its subcommand, or a guard rule's id.
	Text    string      `json:"text"`
	Session sessions.ID `json:"session"`
	Project string      `json:"project"`
	At      time.Time   `json:"at"`
}

type kind string

const (
	directive  kind = "directive"
	correction kind = "correction"
	failure    kind = "failure"
	guardHit   kind = "guard"
)

func signalFile(dir home.Dir) home.File[[]signal] {
	return home.File[[]signal]{Path: dir.Path("signals.json"), Version: 1}
}

func (s signal) expired() bool { return time.Since(s.At) > session.MaxAge }

func (s signal) repeats(other signal) bool {
	return s.Session == other.Session && s.Kind == other.Kind && s.Text == other.Text
}

func (s signal) countIn(signals []signal) int {
	count := 0
	for _, other := range signals {
		if s.repeats(other) {
			count++
		}
	}
	return count
}

// record adds signals, and keeps the file within its bounds.
func record(call event.Call, signals []signal) error {
	return signalFile(call.Home).Update(func(stored *[]signal) error {
		kept := slices.DeleteFunc(*stored, signal.expired)
		for _, s := range signals {
			s.Session = call.ID()
			s.Project = projectOf(call.Cwd)
			s.At = time.Now().UTC().Truncate(time.Second)
			if s.countIn(kept) < maxAlike {
				kept = append(kept, s)
			}
		}
		// The user's words are rarer than failures, and worth more.
		for len(kept) > maxSignals {
			oldest := max(0, slices.IndexFunc(kept[:maxSignals/2], func(s signal) bool { return s.Kind == failure }))
			kept = slices.Delete(kept, oldest, oldest+1)
		}
		*stored = kept
		return nil
	})
}

func promptSignals(prompt string) []signal {
	// Masking comes before any cut, which could leave half a secret unrecognised.
	const longestSecret = 8 << 10
	if !slices.ContainsFunc(sentences(prompt), func(sentence string) bool { return kindOf(sentence) != "" }) {
		return nil
	}
	var signals []signal
	for _, sentence := range sentences(secrets.Mask(prompt[:min(len(prompt), maxPromptRead+longestSecret)])) {
		if kind := kindOf(sentence); kind != "" && len(signals) < maxPerPrompt {
			signals = append(signals, signal{Kind: kind, Text: textutil.OneLine(withoutProtest(sentence))})
		}
	}
	return signals
}

func sentences(prompt string) []string {
	text := strings.NewReplacer(". ", ".\n", "! ", "!\n", "? ", "?\n").Replace(strings.Join(ownLines(prompt), "\n"))
	return strings.Split(text, "\n")
}

var (
	// dismissals look like directives or corrections, and are neither.
	dismissals = []string{
		"never mind", "no thanks", "dont worry", "dont know",
	}
	// lastingWords make a directive anywhere in a sentence.
	lastingWords = []string{
		"from now on", "going forward", "in future", "in the future", "you should always", "you should never",
		"you must always", "you must never",
	}
	// correctionOpenings make a correction at the start of a clause.
	correctionOpenings = []string{
		"i told you", "i said", "thats wrong", "that is wrong", "thats not", "stop using", "stop adding",
		"dont use", "do not use",
	}
)

func kindOf(sentence string) kind {
	text := newPhrase(sentence)
	clauseOpens := func(alternatives ...string) bool {
		return slices.ContainsFunc(text.clauses(), func(clause phrase) bool { return clause.opens(alternatives...) })
	}
	switch {
	case strings.HasSuffix(sentence, "?"), text.has(dismissals...):
		return ""
	case text.has(lastingWords...), clauseOpens("always", "never", "we always", "we never"):
		return directive
	case text.opens("no ,", "nope", "wrong"), clauseOpens(correctionOpenings...):
		return correction
	case clauseOpens("use") && text.has("not", "instead"):
		return correction
	}
	return ""
}

// withoutProtest turns "No, use pnpm" into "use pnpm", which reads as a rule.
func withoutProtest(sentence string) string {
	protests := []string{"no,", "nope,", "wrong,", "that's wrong,", "i told you to ", "i told you,", "i told you:", "i said "}
	for _, protest := range protests {
		sentence, _ = cutPrefixFold(sentence, protest)
	}
	return sentence
}

func toolSignals(call event.Call) []signal {
	switch {
	case call.Name == event.PreToolUse && call.Earlier.Rule != "":
		return []signal{{Kind: guardHit, Text: call.Earlier.Rule}}
	case call.Name == event.PostToolUseFailure, call.Name == event.PostToolUse && failedInLog(call):
		return []signal{{Kind: failure, Text: textutil.OneLine(secrets.Mask(toolName(call)))}}
	}
	return nil
}

// failedInLog asks the log, for an agent whose hooks carry no exit status.
func failedInLog(call event.Call) (failed bool) {
	const longestRecord = 256 << 10
	if !call.Traits().NoFailureEvent || call.Tool.Kind != sessions.CommandCall {
		return false
	}
	// With no log there is no signal.
	_ = session.Tail(call, longestRecord, func(e transcript.Event) {
		if e.Kind == transcript.Ran && e.ID == call.ToolUseID {
			failed = e.Outcome().Status == transcript.Failed
		}
	})
	return failed
}

// toolName names what failed without its arguments: a tool, "pytest" or "npm test".
func toolName(call event.Call) string {
	withSubcommands := []string{"git", "go", "cargo", "make", "npm", "pnpm", "yarn", "bun", "swift", "docker"}
	commands, _ := call.Commands()
	for _, command := range slices.Backward(commands) {
		if command.Status == shell.Hidden || command.Name == "" {
			continue
		}
		operands := command.Args.Operands()
		if len(operands) > 0 && slices.Contains(withSubcommands, command.Name) {
			return command.Name + " " + operands[0]
		}
		return command.Name
	}
	return call.Tool.Name
}
