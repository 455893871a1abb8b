package guard

// tool lists the dangerous ways to call some programs.
type tool struct {
	names []string
	// valued are the options that take a value, which is then not mistaken for a subcommand.
	valued []string
	forms  []form
}

// form is one way to call a tool. The terms of its pattern are:
//
//	word    the next operand, in lower case; * and ? are wildcards
//	...     any number of operands
//	-x      an option that must be given
//	-x=v    the same, with this value
//	!-x     an option that must not be
//	a|b     either
//
// Further operands and options are ignored. A request for help or a --dry-run never matches.
type form struct {
	pattern string
	rule    *Rule
}

// harmless marks an exception to the forms that follow it.
var harmless *Rule

var (
	kubeValued = []string{
		"-n", "--namespace", "--context", "--kube-context", "--kubeconfig", "--cluster", "--user", "--as", "-s",
		"--server", "--token", "--request-timeout",
	}
	helmValued  = []string{"-n", "--namespace", "--kube-context", "--kubeconfig", "-f", "-e"}
	cloudValued = []string{
		"-n", "--name", "-g", "--resource-group", "--query", "--filter", "--format", "-o", "--output", "-m",
		"--message", "--description", "--project", "--tags",
	}
)

var tools = []tool{
	{
		names:  []string{"git"},
		valued: []string{"-b", "-B", "-c", "-C", "-m", "-o", "--push-option", "-e", "--exclude", "-s", "--source"},
		forms: []form{
			{"reset --hard", &gitReset},
			{"checkout -f|--force", &gitDiscard},
			{"switch -f|--force|--discard-changes", &gitDiscard},
			{"read-tree --reset -u", &gitDiscard},
			{"checkout-index -f|--force -a|--all", &gitDiscard},
			{"submodule deinit -f|--force", &gitDiscard},
			{"stash drop|clear", &gitStash},
			{"worktree remove -f|--force", &gitWorktree},
			{"push -f|--force|--mirror !-n", &gitForcePush},
			{"push ... +* !-n", &gitForcePush},
			{"push -d|--delete|--prune !-n", &gitDeleteRef},
			{"push ... :?* !-n", &gitDeleteRef},
			{"branch -D !-r", &gitBranch},
			{"branch -d|--delete -f|--force !-r", &gitBranch},
			{"update-ref -d", &gitBranch},
			{"reflog expire|delete|drop !-n", &gitHistory},
			{"gc --prune=now|--prune=all", &gitHistory},
			{"prune !-n", &gitHistory},
			{"filter-branch|filter-repo !--analyze", &gitHistory},
		},
	},
	{names: []string{"git-filter-repo", "bfg"}, forms: []form{{"!--analyze", &gitHistory}}},

	{names: []string{"terraform", "tofu", "terragrunt"}, forms: []form{
		{"destroy|destroy-all", &infrastructure},
		{"run|run-all destroy", &infrastructure},
		{"... apply -destroy|--destroy", &infrastructure},
		{"state rm !-dry-run", &infrastructure},
		{"workspace delete", &infrastructure},
	}},
	{names: []string{"pulumi"}, valued: []string{"-C", "--cwd", "-s", "--stack"}, forms: []form{
		{"destroy|down", &infrastructure},
		{"stack|state rm|delete", &infrastructure},
	}},
	{
		names: []string{
			"cdk", "aws-cdk", "cdktf", "sam", "serverless", "sls", "sst", "vagrant", "amplify", "azd", "copilot",
		},
		valued: []string{"--profile", "--stage", "-a", "--app", "-c"},
		forms: []form{
			{"destroy|delete|remove|down", &infrastructure},
		},
	},

	{names: []string{"kubectl", "oc", "k"}, valued: kubeValued, forms: []form{
		{"delete|drain", &kubernetes},
		{"replace --force", &kubernetes},
	}},
	{names: []string{"helm", "helmfile"}, valued: helmValued, forms: []form{
		{"uninstall|delete|del|un|destroy", &kubernetes},
	}},
	{names: []string{"eksctl", "kops", "flux"}, valued: kubeValued, forms: []form{{"delete|uninstall", &kubernetes}}},
	{names: []string{"argocd", "velero"}, forms: []form{{"* delete", &kubernetes}}},

	{
		names:  []string{"aws"},
		valued: []string{"--profile", "--region", "--endpoint-url", "--output", "--query", "--color", "--ca-bundle"},
		forms: []form{
			{"... help", harmless},
			{"--endpoint-url=*//localhost:*|--endpoint-url=*//127.0.0.1:*", harmless},
			{"sqs delete-message*", harmless},
			{"s3 rm|rb", &cloud},
			{"s3 sync --delete", &cloud},
			{"* delete-*|terminate-*|batch-delete-*|purge-*|deregister-*|schedule-key-deletion|close-account", &cloud},
		},
	},
	{
		names:  []string{"gcloud", "az", "doctl", "oci", "hcloud", "linode-cli", "ibmcloud", "scw", "openstack"},
		valued: cloudValued,
		forms: []form{
			{"config|extension|components", harmless},
			{"... delete|delete-batch|destroy|purge|terminate|bulk-delete", &cloud},
			{"storage rm", &cloud},
			{"storage rsync --delete-unmatched-destination-objects", &cloud},
		},
	},
	{
		names:  []string{"gsutil", "s3cmd", "s5cmd", "mc", "azcopy", "bq"},
		valued: []string{"-o", "-u", "-x", "--project_id", "--location"},
		forms: []form{
			{"rm|rb|del|remove", &cloud},
			{"rsync -d !-n", &cloud},
		},
	},
	{names: []string{"rclone"}, valued: []string{"--config"}, forms: []form{{"purge|delete|sync !-n", &cloud}}},
	{names: []string{"heroku"}, forms: []form{{"destroy|*:destroy", &cloud}, {"pg:reset", &databaseDrop}}},
	{names: []string{"fly", "flyctl", "railway"}, valued: []string{"-a", "--app"}, forms: []form{
		{"destroy|delete|down", &cloud},
		{"* destroy|delete", &cloud},
	}},
	{names: []string{"vercel"}, forms: []form{{"rm|remove", &cloud}, {"project|projects|domains rm|remove", &cloud}}},
	{names: []string{"netlify", "firebase"}, valued: []string{"-P", "--project"}, forms: []form{
		{"*:delete|database:remove|hosting:disable", &cloud},
	}},
	{
		names:  []string{"wrangler", "supabase", "turso", "pscale", "neon", "neonctl", "atlas"},
		valued: cloudValued,
		forms: []form{
			{"... delete|destroy", &cloud},
			{"db reset", &databaseDrop},
		},
	},
	{names: []string{"vault"}, forms: []form{
		{"kv destroy", &cloud},
		{"kv metadata delete", &cloud},
		{"secrets disable", &cloud},
	}},

	{names: []string{"gh", "glab"}, valued: []string{"-R", "--repo", "-X", "--method"}, forms: []form{
		{"api */issues/*|*/pulls/*|*/actions/caches*", harmless},
		{"repo|release|issue|project|gist|secret delete", &hosted},
		{"api -X=delete|--method=delete", &hosted},
	}},
	{names: []string{"npm", "pnpm", "yarn"}, forms: []form{{"unpublish", &hosted}}},
	{names: []string{"gem"}, forms: []form{{"yank", &hosted}}},

	{
		names: []string{"docker", "podman", "nerdctl", "docker-compose", "podman-compose"},
		valued: []string{
			"-H", "--host", "-c", "--context", "-f", "--file", "-p", "--project-name", "--profile", "--env-file",
		},
		forms: []form{
			{"volume rm|remove|prune", &volumes},
			{"system prune --volumes", &volumes},
			{"system reset", &volumes},
			{"compose down -v|--volumes", &volumes},
			{"down -v|--volumes", &volumes},
		},
	},
	{names: []string{"zfs"}, forms: []form{{"destroy !-n", &volumes}}},
	{names: []string{"tmutil"}, forms: []form{{"delete", &volumes}}},

	{names: []string{"dropdb", "dropuser", "pg_dropcluster"}, valued: []string{"-h"}, forms: []form{
		{"", &databaseDrop},
	}},
	{
		names:  []string{"pg_restore"},
		valued: []string{"-d", "-F", "-U", "-h", "-p", "-j", "-n", "-N", "-t", "-f", "-L"},
		forms:  []form{{"-c|--clean -d|--dbname", &databaseDrop}},
	},
	{names: []string{"mongorestore", "mongoimport"}, forms: []form{{"--drop", &databaseDrop}}},
	{names: []string{"mysqladmin", "mariadb-admin"}, valued: []string{"-h"}, forms: []form{
		{"... drop", &databaseDrop},
	}},
	{
		names:  []string{"redis-cli", "valkey-cli", "keydb-cli"},
		valued: []string{"-h", "-p", "-a", "-n", "-u", "-s", "--user", "--pass"},
		forms:  []form{{"flushall|flushdb", &databaseDrop}},
	},
	{names: []string{"prisma"}, forms: []form{
		{"migrate reset", &databaseDrop},
		{"db push --force-reset|--accept-data-loss", &databaseDrop},
	}},
	{names: []string{"rails", "rake"}, forms: []form{
		{"... db:drop*|db:reset|db:purge*|db:truncate_all", &databaseDrop},
		{"... db:migrate:reset|db:schema:load|db:seed:replant", &databaseDrop},
	}},
	{names: []string{"manage.py", "django-admin", "django"}, forms: []form{
		{"flush|reset_db", &databaseDrop},
		{"migrate * zero", &databaseDrop},
	}},
	{names: []string{"artisan"}, forms: []form{
		{"migrate:fresh|migrate:reset|migrate:refresh|db:wipe !--pretend", &databaseDrop},
	}},
	{names: []string{"console"}, forms: []form{{"doctrine:database:drop|doctrine:schema:drop", &databaseDrop}}},
	{names: []string{"alembic", "flask"}, forms: []form{{"... downgrade base !--sql", &databaseDrop}}},
	{names: []string{"sequelize", "sequelize-cli", "typeorm"}, forms: []form{
		{"... db:drop|db:migrate:undo:all|schema:drop", &databaseDrop},
	}},
	{names: []string{"drizzle-kit"}, forms: []form{{"push --force", &databaseDrop}}},
	{names: []string{"knex"}, forms: []form{{"migrate:rollback --all", &databaseDrop}}},
	{names: []string{"mix"}, forms: []form{{"ecto.drop|ecto.reset", &databaseDrop}}},
	{names: []string{"flyway", "liquibase"}, forms: []form{{"... clean|dropall|drop-all", &databaseDrop}}},
	{names: []string{"goose", "migrate", "dbmate", "diesel", "sqlx"}, valued: []string{"-h"}, forms: []form{
		{"... create|new|add|generate", harmless},
		{"... drop|reset", &databaseDrop},
	}},
	{names: []string{"dotnet"}, forms: []form{{"ef database drop", &databaseDrop}}},

	{names: []string{"mke2fs"}, forms: []form{{"... /dev/* !-n", &wipeDisk}}},
	{
		names: []string{
			"mkfs", "mkfs.*", "mkswap", "mkdosfs", "mkntfs", "newfs", "newfs_*", "blkdiscard", "pvcreate",
			"pvremove",
		},
		forms: []form{{"... /dev/*", &wipeDisk}},
	},
	{names: []string{"wipefs"}, forms: []form{{"... /dev/* -a|--all|-o|--offset !-n !--no-act", &wipeDisk}}},
	{names: []string{"fdisk", "gdisk", "cfdisk", "sfdisk"}, forms: []form{
		{"... /dev/* !-l !--list !-d !--dump !-J !--json !-n", &wipeDisk},
	}},
	{names: []string{"sgdisk"}, forms: []form{
		{"... /dev/* -Z|-z|-o|-d|-n|--zap|--zap-all|--clear|--delete|--new !-P !--pretend", &wipeDisk},
	}},
	{names: []string{"parted"}, forms: []form{{"... /dev/* ... mklabel|mktable|mkpart|rm|resizepart", &wipeDisk}}},
	{names: []string{"badblocks"}, forms: []form{{"... /dev/* -w", &wipeDisk}}},
	{names: []string{"hdparm"}, forms: []form{{"--security-erase|--security-erase-enhanced", &wipeDisk}}},
	{names: []string{"cryptsetup"}, forms: []form{{"... luksformat|lukserase|erase /dev/*", &wipeDisk}}},
	{names: []string{"nvme"}, forms: []form{{"format|sanitize", &wipeDisk}}},
	{names: []string{"lvremove", "vgremove"}, forms: []form{{"* !-t !--test", &wipeDisk}}},
	{names: []string{"zpool", "gpt"}, forms: []form{{"destroy|labelclear", &wipeDisk}}},
	{names: []string{"diskutil"}, forms: []form{
		{"erase*|zerodisk|randomdisk|secureerase|reformat|partitiondisk", &wipeDisk},
		{"apfs|ap|cs|corestorage delete*|erase*", &wipeDisk},
	}},
	{names: []string{"asr"}, forms: []form{{"restore --erase", &wipeDisk}}},

	{names: []string{"shutdown", "reboot", "halt", "poweroff"}, forms: []form{{"!-c", &machine}}},
	{names: []string{"systemctl"}, forms: []form{{"poweroff|reboot|halt", &machine}}},
	{names: []string{"crontab"}, valued: []string{"-u"}, forms: []form{{"-r", &machine}}},

	{names: []string{"telltale"}, forms: []form{
		{"config set", &ownSettings},
		{"install|uninstall", &ownSettings},
		{"rules accept|forget", &ownSettings},
		{"machines add|remove", &ownSettings},
	}},
}
