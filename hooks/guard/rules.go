package guard

import (
	"fmt"
	"slices"
	"strconv"

	"telltale/hooks/event"
)

// Rule is one kind of accident. Users name it by its ID in guard_allow, so an ID never changes.
type Rule struct {
	ID       string
	Decision event.Decision
	// Loses completes "this would …".
	Loses string
	// instead is a safer way, if one fits every command that breaks the rule. It quotes no command: see advice.
	instead string
}

const nameWhatToDelete = "delete only what you mean to, by name"

// The catastrophes.
var (
	deleteRoot = Rule{
		ID: "delete-root", Decision: event.Deny,
		Loses:   "delete files all over this machine",
		instead: nameWhatToDelete,
	}
	deleteHome = Rule{
		ID: "delete-home", Decision: event.Deny,
		Loses:   "delete a home folder, or the personal files in it",
		instead: nameWhatToDelete,
	}
	deleteSystem = Rule{
		ID: "delete-system", Decision: event.Deny,
		Loses:   "delete files that the operating system needs",
		instead: nameWhatToDelete,
	}
	deleteProject = Rule{
		ID: "delete-project", Decision: event.Deny,
		Loses:   "delete the whole project, uncommitted work included",
		instead: nameWhatToDelete,
	}
	deleteGit = Rule{
		ID: "delete-git", Decision: event.Deny,
		Loses: "delete a repository's history, with every unpushed commit and stash",
	}
	systemFile = Rule{
		ID: "system-file", Decision: event.Deny,
		Loses: "change a file that the system needs to start or to log people in",
	}
	permissions = Rule{
		ID: "system-permissions", Decision: event.Deny,
		Loses:   "overwrite owners or modes that the system relies on",
		instead: "change only the files that you need to, by name",
	}
	wipeDisk = Rule{
		ID: "wipe-disk", Decision: event.Deny,
		Loses: "destroy the data on a disk",
	}
	forkBomb = Rule{
		ID: "fork-bomb", Decision: event.Deny,
		Loses: "start processes until the machine stops responding",
	}
)

// The risks.
var (
	deleteOutside = Rule{
		ID: "delete-outside", Decision: event.Ask,
		Loses:   "delete files outside the project and the temp folders",
		instead: "move them aside, so that the user can look at them first",
	}
	emptyVariable = Rule{
		ID: "empty-variable", Decision: event.Ask,
		Loses:   "delete far more than intended if a variable is empty",
		instead: "write each variable as ${NAME:?}, which makes an empty one an error",
	}
	deleteUncommitted = Rule{
		ID: "delete-uncommitted", Decision: event.Ask,
		Loses: "delete a folder with work that git cannot bring back",
	}
	scaffoldOverwrite = Rule{
		ID: "scaffold-overwrite", Decision: event.Ask,
		Loses:   "empty a folder to generate a new project in it",
		instead: "generate it in a new folder, and copy over what you need",
	}
	personalFile = Rule{
		ID: "personal-file", Decision: event.Ask,
		Loses:   "replace or delete the user's keys or shell profile",
		instead: "leave what the file holds, and only add to it",
	}
	projectModes = Rule{
		ID: "project-permissions", Decision: event.Ask,
		Loses:   "give every file in the project the same mode",
		instead: "change only the files that you need to, by name",
	}

	gitReset = Rule{
		ID: "git-reset-hard", Decision: event.Ask,
		Loses: "discard all uncommitted changes",
	}
	gitDiscard = Rule{
		ID: "git-discard", Decision: event.Ask,
		Loses: "discard uncommitted changes in many files",
	}
	gitClean = Rule{
		ID: "git-clean", Decision: event.Ask,
		Loses:   "delete untracked files, which git cannot bring back",
		instead: "delete by name only the files that you made",
	}
	gitStash = Rule{
		ID: "git-stash-drop", Decision: event.Ask,
		Loses:   "delete stashed work",
		instead: "leave it there, where it does no harm",
	}
	gitWorktree = Rule{
		ID: "git-worktree-force", Decision: event.Ask,
		Loses: "delete a work tree with its uncommitted changes",
	}
	gitForcePush = Rule{
		ID: "git-force-push", Decision: event.Ask,
		Loses: "overwrite commits on the remote, other people's included",
	}
	gitDeleteRef = Rule{
		ID: "git-remote-delete", Decision: event.Ask,
		Loses: "delete a branch or tag on the remote",
	}
	gitBranch = Rule{
		ID: "git-branch-delete", Decision: event.Ask,
		Loses: "delete a branch whose commits may be nowhere else",
	}
	gitHistory = Rule{
		ID: "git-history", Decision: event.Ask,
		Loses: "rewrite history, or erase the records that lost commits are recovered from",
	}
	infrastructure = Rule{
		ID: "infra-destroy", Decision: event.Ask,
		Loses:   "destroy managed infrastructure or its state",
		instead: "show the user a plan or a preview of it",
	}
	kubernetes = Rule{
		ID: "kubernetes-delete", Decision: event.Ask,
		Loses:   "delete cluster resources and their data",
		instead: "show the user what it would delete, with a dry run",
	}
	cloud = Rule{
		ID: "cloud-delete", Decision: event.Ask,
		Loses: "delete cloud resources or stored objects",
	}
	hosted = Rule{
		ID: "hosted-delete", Decision: event.Ask,
		Loses: "delete a hosted repository, release or package",
	}
	volumes = Rule{
		ID: "volume-delete", Decision: event.Ask,
		Loses: "delete volumes or backups, with the data in them",
	}
	databaseDrop = Rule{
		ID: "database-drop", Decision: event.Ask,
		Loses: "drop or empty a database, table or column",
	}
	databaseRows = Rule{
		ID: "database-all-rows", Decision: event.Ask,
		Loses:   "delete or overwrite every row of a table",
		instead: "add a condition that picks only the rows that you mean",
	}
	machine = Rule{
		ID: "machine", Decision: event.Ask,
		Loses: "shut this machine down, end all its programs or erase its scheduled jobs",
	}

	ownSettings = Rule{
		ID: "telltale-settings", Decision: event.Ask,
		Loses: "change Telltale's own settings or hooks, which are the user's to change",
	}
	unreadable = Rule{
		ID: "unreadable", Decision: event.Ask,
		Loses:   "run a command that the guard cannot read",
		instead: "correct its syntax, or split it into simpler commands",
	}
)

// Rules lists every rule.
func Rules() []Rule {
	return []Rule{
		deleteRoot, deleteHome, deleteSystem, deleteProject, deleteGit, systemFile, permissions, wipeDisk, forkBomb,
		deleteOutside, emptyVariable, deleteUncommitted, scaffoldOverwrite, personalFile, projectModes,
		gitReset, gitDiscard, gitClean, gitStash, gitWorktree, gitForcePush, gitDeleteRef, gitBranch, gitHistory,
		infrastructure, kubernetes, cloud, hosted, volumes, databaseDrop, databaseRows, machine,
		ownSettings, unreadable,
	}
}

// CheckIDs reports the first id that no rule has.
func CheckIDs(ids []string) error {
	for _, id := range ids {
		if !slices.ContainsFunc(Rules(), func(rule Rule) bool { return rule.ID == id }) {
			return fmt.Errorf("the guard has no rule %.80q; "+
				"'telltale guard --rules' lists the ids that guard_allow takes", id)
		}
	}
	return nil
}

// Meaning says what allowing a rule lets a command do. It completes "Commands may …".
func Meaning(id string) string {
	for _, rule := range Rules() {
		if rule.ID == id {
			return rule.Loses
		}
	}
	return "do nothing more, since no rule is named " + strconv.Quote(printable(id))
}
