package guard

import (
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
)

// The programs that take statements in their arguments or on standard input.
var (
	sqlClients = []string{
		"psql", "pgcli", "mysql", "mariadb", "mycli", "mysqlsh", "sqlite", "sqlite3", "litecli", "duckdb",
		"sqlcmd", "sqlplus", "usql", "cqlsh", "clickhouse", "clickhouse-client", "cockroach", "snowsql", "snow",
		"trino", "bq", "turso", "wrangler", "prisma",
	}
	mongoClients = []string{"mongo", "mongosh"}
	redisClients = []string{"redis-cli", "valkey-cli", "keydb-cli"}
)

func (j *judge) judgeDatabase(c shell.Command) {
	switch {
	case slices.Contains(sqlClients, c.Name):
		j.judgeSQL(c.Input)
		for _, arg := range c.Args {
			j.judgeSQL(withoutOption(arg))
		}
	case slices.Contains(mongoClients, c.Name):
		script := strings.Join(strings.Fields(strings.Join(c.Args, " ")+c.Input), "")
		calls := func(methods ...string) bool {
			return slices.ContainsFunc(methods, func(method string) bool { return strings.Contains(script, method) })
		}
		if calls(".dropDatabase(", ".drop(") {
			j.hit(&databaseDrop, "")
		} else if calls(".deleteMany({})", ".deleteMany()", ".remove({})", ".updateMany({},") {
			j.hit(&databaseRows, "")
		}
	case slices.Contains(redisClients, c.Name):
		for line := range strings.Lines(c.Input) {
			if matchesAny(strings.ToLower(strings.TrimSpace(line)), "flushall*", "flushdb*") {
				j.hit(&databaseDrop, "")
			}
		}
	}
}

// usesScratchDatabase recognises a test suite's database, and one in memory or in a temp folder.
func (e environment) usesScratchDatabase(c shell.Command) bool {
	setsTest := func(word string) bool { return strings.HasSuffix(word, "_ENV=test") }
	switch {
	case slices.ContainsFunc(c.Env, setsTest), slices.ContainsFunc(c.Args, setsTest):
		return true
	case isOneOf(c.Name, "psql", "dropdb", "mysql", "mariadb"):
		operands := c.Args.Operands(
			"-c", "--command", "-e", "--execute", "-f", "-U", "--username", "-u", "--user", "-h", "--host",
		)
		return slices.ContainsFunc(operands, isTestDatabase)
	case c.Name == "artisan" && strings.EqualFold(c.Args.Value("--env"), "testing"):
		// Without a file for that environment, Laravel falls back to .env and its real database.
		return fsutil.Exists(c.Path(".env.testing")) || !fsutil.Exists(c.Path(".env"))
	case isOneOf(c.Name, "sqlite", "sqlite3", "duckdb"):
		operands := c.Args.Operands("-cmd", "-c", "-separator", "-init")
		return len(operands) == 0 || operands[0] == ":memory:" || e.isScratch(c.Path(operands[0]))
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
