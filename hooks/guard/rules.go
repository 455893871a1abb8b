package guard

import (
	"fmt"
	"slices"

	"telltale/hooks/event"
)

// Rule is one kind of accident. Users name it by its ID in guard_allow, so an ID never changes.
type Rule struct {
	ID       string
	Decision event.Decision
	// Loses completes "this would …".
	Loses string
	// instead is a safer way, if there is one. The guard must allow any command that it quotes.
	instead string
}

const nameWhatToDelete = "delete only what you mean to, by name, as in `rm -rf ./build`"

// The catastrophes.
var (
	deleteRoot    = Rule{"delete-root", event.Deny, "delete files all over this machine", nameWhatToDelete}
	deleteHome    = Rule{"delete-home", event.Deny, "delete a home folder, or the personal files in it", nameWhatToDelete}
	deleteSystem  = Rule{"delete-system", event.Deny, "delete files that the operating system needs", nameWhatToDelete}
	deleteProject = Rule{"delete-project", event.Deny, "delete the whole project, uncommitted work included", nameWhatToDelete}
	deleteGit     = Rule{"delete-git", event.Deny, "delete a repository's history, with every unpushed commit and stash", "look for damage with `git fsck`"}
	systemFile    = Rule{"system-file", event.Deny, "change a file that the system needs to start or to log people in", ""}
	permissions   = Rule{"system-permissions", event.Deny, "overwrite owners or modes that the system relies on", "change only what you need, as in `chmod -R u+w ./build`"}
	wipeDisk      = Rule{"wipe-disk", event.Deny, "destroy the data on a disk", "work on an image file, as in `mkfs.ext4 disk.img`"}
	forkBomb      = Rule{"fork-bomb", event.Deny, "start processes until the machine stops responding", ""}
)

// The risks.
var (
	deleteOutside = Rule{"delete-outside", event.Ask, "delete files outside the project and the temp folders", "move them aside, as in `mv ../old ../old.bak`"}
	emptyVariable = Rule{"empty-variable", event.Ask, "delete far more than intended if a variable is empty", "make an empty variable an error, as in `rm -rf \"${DIR:?}\"/*`"}
	personalFile  = Rule{"personal-file", event.Ask, "replace or delete the user's keys or shell profile", "append, as in `echo 'export A=1' >> ~/.zshrc`"}
	projectModes  = Rule{"project-permissions", event.Ask, "give every file in the project the same mode", "change only what you need, as in `chmod +x scripts/build.sh`"}

	gitReset       = Rule{"git-reset-hard", event.Ask, "discard all uncommitted changes", "save them with `git stash -u`, or use `git reset --keep HEAD~1`"}
	gitDiscard     = Rule{"git-discard", event.Ask, "discard uncommitted changes in many files", "save them with `git stash -u`, or name one file, as in `git restore src/main.go`"}
	gitClean       = Rule{"git-clean", event.Ask, "delete untracked files, which git cannot bring back", "list them with `git clean -nd`, or save them with `git stash -u`"}
	gitStash       = Rule{"git-stash-drop", event.Ask, "delete stashed work", "leave it there, or apply it with `git stash pop`"}
	gitWorktree    = Rule{"git-worktree-force", event.Ask, "delete a work tree with its uncommitted changes", "commit there first, then run `git worktree remove ../tree`"}
	gitForcePush   = Rule{"git-force-push", event.Ask, "overwrite commits on the remote, other people's included", "use `git push --force-with-lease`"}
	gitDeleteRef   = Rule{"git-remote-delete", event.Ask, "delete a branch or tag on the remote", ""}
	gitBranch      = Rule{"git-branch-delete", event.Ask, "delete a branch whose commits may be nowhere else", "use `git branch -d name`, which refuses unmerged work"}
	gitHistory     = Rule{"git-history", event.Ask, "rewrite history, or erase the records that lost commits are recovered from", "tidy with plain `git gc`, or undo a commit with `git revert HEAD`"}
	infrastructure = Rule{"infra-destroy", event.Ask, "destroy managed infrastructure or its state", "preview it, as in `terraform plan -destroy`"}
	kubernetes     = Rule{"kubernetes-delete", event.Ask, "delete cluster resources and their data", "preview it, as in `kubectl delete -f app.yaml --dry-run=client`"}
	cloud          = Rule{"cloud-delete", event.Ask, "delete cloud resources or stored objects", ""}
	hosted         = Rule{"hosted-delete", event.Ask, "delete a hosted repository, release or package", ""}
	volumes        = Rule{"volume-delete", event.Ask, "delete volumes or backups, with the data in them", "keep the volumes, as in `docker compose down`"}
	databaseDrop   = Rule{"database-drop", event.Ask, "drop or empty a database, table or column", ""}
	databaseRows   = Rule{"database-all-rows", event.Ask, "delete or overwrite every row of a table", "add a condition, as in `psql -c 'DELETE FROM jobs WHERE id = 7'`"}
	machine        = Rule{"machine", event.Ask, "shut this machine down, end all its programs or erase its scheduled jobs", ""}

	ownSettings = Rule{"telltale-settings", event.Ask, "change Telltale's own settings or hooks, which are the user's to change", ""}
	unreadable  = Rule{"unreadable", event.Ask, "run a command that the guard cannot read", "correct its syntax, or split it into simpler commands"}
)

// Rules lists every rule.
func Rules() []Rule {
	return []Rule{
		deleteRoot, deleteHome, deleteSystem, deleteProject, deleteGit, systemFile, permissions, wipeDisk, forkBomb,
		deleteOutside, emptyVariable, personalFile, projectModes,
		gitReset, gitDiscard, gitClean, gitStash, gitWorktree, gitForcePush, gitDeleteRef, gitBranch, gitHistory,
		infrastructure, kubernetes, cloud, hosted, volumes, databaseDrop, databaseRows, machine,
		ownSettings, unreadable,
	}
}

// CheckIDs reports the first id that no rule has.
func CheckIDs(ids []string) error {
	for _, id := range ids {
		if !slices.ContainsFunc(Rules(), func(rule Rule) bool { return rule.ID == id }) {
			return fmt.Errorf("the guard has no rule %.80q; 'telltale guard --rules' lists the ids that guard_allow takes", id)
		}
	}
	return nil
}
