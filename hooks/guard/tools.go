package guard

// tool lists the dangerous ways to call some programs. Lists are separated by spaces.
type tool struct {
	names string
	// valued are the options that take a value, which is then not mistaken for a subcommand.
	valued string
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

const (
	kubeValued  = "-n --namespace --context --kube-context --kubeconfig --cluster --user --as -s --server --token --request-timeout"
	cloudValued = "-n --name -g --resource-group --query --filter --format -o --output -m --message --description --project --tags"
)

var tools = []tool{
	{names: "git", valued: "-b -B -c -C -m -o --push-option -e --exclude", forms: []form{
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
		{"branch -d|--delete -f|--force", &gitBranch},
		{"update-ref -d", &gitBranch},
		{"reflog expire|delete|drop !-n", &gitHistory},
		{"gc --prune=now|--prune=all", &gitHistory},
		{"prune !-n", &gitHistory},
		{"filter-branch|filter-repo !--analyze", &gitHistory},
	}},
	{names: "git-filter-repo bfg", forms: []form{{"!--analyze", &gitHistory}}},

	{names: "terraform tofu terragrunt", forms: []form{
		{"destroy|destroy-all", &infrastructure},
		{"run|run-all destroy", &infrastructure},
		{"... apply -destroy|--destroy", &infrastructure},
		{"state rm !-dry-run", &infrastructure},
		{"workspace delete", &infrastructure},
	}},
	{names: "pulumi", valued: "-C --cwd -s --stack", forms: []form{
		{"destroy|down", &infrastructure},
		{"stack|state rm|delete", &infrastructure},
	}},
	{names: "cdk aws-cdk cdktf sam serverless sls sst vagrant amplify azd copilot", valued: "--profile --stage -a --app -c", forms: []form{
		{"destroy|delete|remove|down", &infrastructure},
	}},

	{names: "kubectl oc k", valued: kubeValued, forms: []form{{"delete|drain", &kubernetes}, {"replace --force", &kubernetes}}},
	{names: "helm helmfile", valued: kubeValued + " -f -e", forms: []form{{"uninstall|delete|del|un|destroy", &kubernetes}}},
	{names: "eksctl kops flux", valued: kubeValued, forms: []form{{"delete|uninstall", &kubernetes}}},
	{names: "argocd velero", forms: []form{{"* delete", &kubernetes}}},

	{names: "aws", valued: "--profile --region --endpoint-url --output --query --color --ca-bundle", forms: []form{
		{"... help", harmless},
		{"--endpoint-url=*//localhost:*|--endpoint-url=*//127.0.0.1:*", harmless},
		{"sqs delete-message*", harmless},
		{"s3 rm|rb", &cloud},
		{"s3 sync --delete", &cloud},
		{"* delete-*|terminate-*|batch-delete-*|purge-*|deregister-*|schedule-key-deletion|close-account", &cloud},
	}},
	{names: "gcloud az doctl oci hcloud linode-cli ibmcloud scw openstack", valued: cloudValued, forms: []form{
		{"config|extension|components", harmless},
		{"... delete|delete-batch|destroy|purge|terminate|bulk-delete", &cloud},
		{"storage rm", &cloud},
		{"storage rsync --delete-unmatched-destination-objects", &cloud},
	}},
	{names: "gsutil s3cmd s5cmd mc azcopy bq", valued: "-o -u --project_id --location", forms: []form{
		{"rm|rb|del|remove", &cloud},
		{"rsync -d !-n", &cloud},
	}},
	{names: "rclone", valued: "--config", forms: []form{{"purge|delete|sync !-n", &cloud}}},
	{names: "heroku", forms: []form{{"destroy|*:destroy", &cloud}, {"pg:reset", &databaseDrop}}},
	{names: "fly flyctl railway", valued: "-a --app", forms: []form{{"destroy|delete|down", &cloud}, {"* destroy|delete", &cloud}}},
	{names: "vercel", forms: []form{{"rm|remove", &cloud}, {"project|projects|domains rm|remove", &cloud}}},
	{names: "netlify firebase", valued: "-P --project", forms: []form{{"*:delete|database:remove|hosting:disable", &cloud}}},
	{names: "wrangler supabase turso pscale neon neonctl atlas", valued: cloudValued, forms: []form{
		{"... delete|destroy", &cloud},
		{"db reset", &databaseDrop},
	}},
	{names: "vault", forms: []form{{"kv destroy", &cloud}, {"kv metadata delete", &cloud}, {"secrets disable", &cloud}}},

	{names: "gh glab", valued: "-R --repo -X --method", forms: []form{
		{"api */issues/*|*/pulls/*|*/actions/caches*", harmless},
		{"repo|release|issue|project|gist|secret delete", &hosted},
		{"api -X=delete|--method=delete", &hosted},
	}},
	{names: "npm pnpm yarn", forms: []form{{"unpublish", &hosted}}},
	{names: "gem", forms: []form{{"yank", &hosted}}},

	{names: "docker podman nerdctl docker-compose podman-compose", valued: "-H --host -c --context -f --file -p --project-name --profile --env-file", forms: []form{
		{"volume rm|remove|prune", &volumes},
		{"system prune --volumes", &volumes},
		{"system reset", &volumes},
		{"compose down -v|--volumes", &volumes},
		{"down -v|--volumes", &volumes},
	}},
	{names: "zfs", forms: []form{{"destroy !-n", &volumes}}},
	{names: "tmutil", forms: []form{{"delete", &volumes}}},

	{names: "dropdb dropuser pg_dropcluster", forms: []form{{"", &databaseDrop}}},
	{names: "pg_restore", forms: []form{{"-c|--clean -d|--dbname", &databaseDrop}}},
	{names: "mongorestore mongoimport", forms: []form{{"--drop", &databaseDrop}}},
	{names: "mysqladmin mariadb-admin", forms: []form{{"... drop", &databaseDrop}}},
	{names: "redis-cli valkey-cli keydb-cli", valued: "-h -p -a -n -u -s --user --pass", forms: []form{{"flushall|flushdb", &databaseDrop}}},
	{names: "prisma", forms: []form{{"migrate reset", &databaseDrop}, {"db push --force-reset|--accept-data-loss", &databaseDrop}}},
	{names: "rails rake", forms: []form{{"... db:drop*|db:reset|db:purge*|db:truncate_all|db:migrate:reset|db:schema:load|db:seed:replant", &databaseDrop}}},
	{names: "manage.py django-admin django", forms: []form{{"flush|reset_db", &databaseDrop}, {"migrate * zero", &databaseDrop}}},
	{names: "artisan", forms: []form{{"migrate:fresh|migrate:reset|migrate:refresh|db:wipe !--env=testing !--pretend", &databaseDrop}}},
	{names: "console", forms: []form{{"doctrine:database:drop|doctrine:schema:drop", &databaseDrop}}},
	{names: "alembic flask", forms: []form{{"... downgrade base !--sql", &databaseDrop}}},
	{names: "sequelize sequelize-cli typeorm", forms: []form{{"... db:drop|db:migrate:undo:all|schema:drop", &databaseDrop}}},
	{names: "drizzle-kit", forms: []form{{"push --force", &databaseDrop}}},
	{names: "knex", forms: []form{{"migrate:rollback --all", &databaseDrop}}},
	{names: "mix", forms: []form{{"ecto.drop|ecto.reset", &databaseDrop}}},
	{names: "flyway liquibase", forms: []form{{"... clean|dropall|drop-all", &databaseDrop}}},
	{names: "goose migrate dbmate diesel sqlx", forms: []form{{"... create|new|add|generate", harmless}, {"... drop|reset", &databaseDrop}}},
	{names: "dotnet", forms: []form{{"ef database drop", &databaseDrop}}},

	{names: "mke2fs", forms: []form{{"... /dev/* !-n", &wipeDisk}}},
	{names: "mkfs mkfs.* mkswap mkdosfs mkntfs newfs newfs_* blkdiscard pvcreate pvremove", forms: []form{{"... /dev/*", &wipeDisk}}},
	{names: "wipefs", forms: []form{{"... /dev/* -a|--all|-o|--offset !-n !--no-act", &wipeDisk}}},
	{names: "fdisk gdisk cfdisk sfdisk", forms: []form{{"... /dev/* !-l !--list !-d !--dump !-J !--json !-n", &wipeDisk}}},
	{names: "sgdisk", forms: []form{{"... /dev/* -Z|-z|-o|-d|-n|--zap|--zap-all|--clear|--delete|--new !-P !--pretend", &wipeDisk}}},
	{names: "parted", forms: []form{{"... /dev/* ... mklabel|mktable|mkpart|rm|resizepart", &wipeDisk}}},
	{names: "badblocks", forms: []form{{"... /dev/* -w", &wipeDisk}}},
	{names: "hdparm", forms: []form{{"--security-erase|--security-erase-enhanced", &wipeDisk}}},
	{names: "cryptsetup", forms: []form{{"... luksformat|lukserase|erase /dev/*", &wipeDisk}}},
	{names: "nvme", forms: []form{{"format|sanitize", &wipeDisk}}},
	{names: "lvremove vgremove", forms: []form{{"* !-t !--test", &wipeDisk}}},
	{names: "zpool gpt", forms: []form{{"destroy|labelclear", &wipeDisk}}},
	{names: "diskutil", forms: []form{
		{"erase*|zerodisk|randomdisk|secureerase|reformat|partitiondisk", &wipeDisk},
		{"apfs|ap|cs|corestorage delete*|erase*", &wipeDisk},
	}},
	{names: "asr", forms: []form{{"restore --erase", &wipeDisk}}},

	{names: "shutdown reboot halt poweroff", forms: []form{{"!-c", &machine}}},
	{names: "systemctl", forms: []form{{"poweroff|reboot|halt", &machine}}},
	{names: "crontab", forms: []form{{"-r", &machine}}},

	{names: "telltale", forms: []form{{"config set", &ownSettings}, {"install|uninstall", &ownSettings}, {"rules accept|forget", &ownSettings}}},
}
