package guard

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

// The programs that take statements in their arguments or on standard input.
const (
	sqlClients = "psql pgcli mysql mariadb mycli mysqlsh sqlite sqlite3 litecli duckdb sqlcmd sqlplus usql cqlsh " +
		"clickhouse clickhouse-client cockroach snowsql snow trino bq turso wrangler prisma"
	mongoClients = "mongo mongosh"
	redisClients = "redis-cli valkey-cli keydb-cli"
)

func (j *judge) judgeDatabase(c shell.Command) {
	switch {
	case shell.Listed(sqlClients, c.Name):
		j.judgeSQL(c.Input)
		for _, arg := range c.Args {
			j.judgeSQL(withoutOption(arg))
		}
	case shell.Listed(mongoClients, c.Name):
		script := strings.Join(strings.Fields(strings.Join(c.Args, " ")+c.Input), "")
		calls := func(call string) bool { return strings.Contains(script, call) }
		if anyOf(".dropDatabase( .drop(", calls) {
			j.hit(&databaseDrop, "")
		} else if anyOf(".deleteMany({}) .deleteMany() .remove({}) .updateMany({},", calls) {
			j.hit(&databaseRows, "")
		}
	case shell.Listed(redisClients, c.Name):
		for line := range strings.Lines(c.Input) {
			if named("flushall* flushdb*", strings.ToLower(strings.TrimSpace(line))) {
				j.hit(&databaseDrop, "")
			}
		}
	}
}

// usesScratchDatabase recognises a test suite's database, and one in memory or in a temp folder.
func (s Scene) usesScratchDatabase(c shell.Command) bool {
	setsTest := func(word string) bool { return strings.HasSuffix(word, "_ENV=test") }
	switch {
	case slices.ContainsFunc(c.Env, setsTest), slices.ContainsFunc(c.Args, setsTest):
		return true
	case shell.Listed("psql dropdb mysql mariadb", c.Name):
		return slices.ContainsFunc(c.Args.Operands("-c", "--command", "-e", "--execute", "-f", "-U", "--username", "-u", "--user", "-h", "--host"), isTestDatabase)
	case shell.Listed("sqlite sqlite3 duckdb", c.Name):
		operands := c.Args.Operands("-cmd", "-c", "-separator", "-init")
		return len(operands) == 0 || operands[0] == ":memory:" || s.isScratch(c.Path(operands[0]))
	}
	return false
}

func isTestDatabase(name string) bool { return strings.HasSuffix(name, "_test") }

// withoutOption strips the option from --command=… and -e….
func withoutOption(arg string) string {
	if name, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(name, "--") && !strings.ContainsAny(name, " \n") {
		return value
	}
	if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
		return arg[2:]
	}
	return arg
}
