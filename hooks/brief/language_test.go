package brief

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// The prompts in this file are model-labelled.

func TestScope(t *testing.T) {
	for want, prompts := range map[bool][]string{
		true: {
			"Why does the build fail?", "Explain how the cache works.", "Can you please review parser.go?",
			"Read-only: list the callers of Load.", "Find the leak. Don't change anything.", "Look at the diff, no changes please",
			"What does this function do? Do not edit any files.", "How do I add a flag?", "Check the logs without changing anything",
			"Just explain the design, don’t modify anything.", "This is read-only. Go through the logs.",
		},
		false: {
			"Fix the build.", "Why does it fail? Fix it.", "Review the parser and fix what you find", "Can you add a flag?",
			"Make the field read-only.", "Rename it, but don't change anything else.", "yes", "Go ahead.", "",
			"How about moving it to util?", "Explain the bug, then write a test.", "What is wrong here? I want you to fix it.",
			"The page shows no changes after saving", "> Why does it fail?\nTake care of this ticket.",
		},
	} {
		for _, prompt := range prompts {
			if got := readOnly(prompt, !want); got != want {
				t.Errorf("readOnly(%q) = %v", prompt, got)
			}
		}
	}
	if !readOnly("Please continue.", true) || readOnly("continue", false) {
		t.Error("a follow-up changed the scope")
	}
}

func TestPromptSignals(t *testing.T) {
	for prompt, want := range map[string][]signal{
		"Add a flag. Always run gofmt first.":           {{Kind: directive, Text: "Always run gofmt first."}},
		"From now on, write British English":            {{Kind: directive, Text: "From now on, write British English"}},
		"No, use pnpm instead of npm.":                  {{Kind: correction, Text: "use pnpm instead of npm."}},
		"That's wrong.":                                 {{Kind: correction, Text: "That's wrong."}},
		"Always log in with --password hunter2hunter2":  {{Kind: directive, Text: "Always log in with --password ***"}},
		"The test always fails. It never ends.":         nil,
		"Never mind. Should we always lint?":            nil,
		"```\nAlways do this\n```\n> Never do that":     nil,
		"<system-reminder>\nAlways\n</system-reminder>": nil,
	} {
		if diff := cmp.Diff(want, promptSignals(prompt)); diff != "" {
			t.Errorf("%q: %s", prompt, diff)
		}
	}
}

func TestGists(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Always run gofmt before committing", "run gofmt before committing, please"}: true,
		{"use pnpm instead of npm", "Don't use npm, use pnpm"}:                        true,
		{"use pnpm, not npm", "use npm, not pnpm"}:                                    false,
		{"Always squash commits on main", "Never squash commits on main"}:             false,
		{"Always use tabs", "Always use spaces"}:                                      false,
		{"Always", "Always"}:                                                          false,
	} {
		if got := keywordsOf(pair[0]).matches(keywordsOf(pair[1])); got != want {
			t.Errorf("%q match: %v", pair, got)
		}
	}
}

func TestCommandsAreWholeMessages(t *testing.T) {
	for prompt, want := range map[string]command{
		"telltale off": off, " Telltale  ULTRA\n": "ultra", "telltale status": status,
		"telltale off please": "", "say telltale off": "", "telltale": "", "telltale loud": "", "off": "",
	} {
		if got := parseCommand(prompt); got != want {
			t.Errorf("parseCommand(%q) = %q", prompt, got)
		}
	}
}

func FuzzPrompt(f *testing.F) {
	for _, seed := range []string{"remember: [project] a", "telltale off", "No, always\x1b[2J use <a> x", "<a\n```", "can you , ,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		readOnly(prompt, false)
		if _, _, isRule := parseRemember(prompt); isRule && parseCommand(prompt) != "" {
			t.Error("both a rule and a command")
		}
		for _, s := range promptSignals(prompt) {
			if utf8.RuneCountInString(s.Text) > 200 || strings.ContainsAny(s.Text, "\n\x1b") {
				t.Errorf("signal %q", s.Text)
			}
		}
	})
}
