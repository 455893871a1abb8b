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
	case shell.Listed(sqlClients, c.Name) && !j.isScratchDatabase(c):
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

// isScratchDatabase recognises a database in memory or in a temp folder.
func (j *judge) isScratchDatabase(c shell.Command) bool {
	if !shell.Listed("sqlite sqlite3 duckdb", c.Name) {
		return false
	}
	operands := c.Args.Operands("-cmd", "-c", "-separator", "-init")
	if len(operands) == 0 || operands[0] == ":memory:" {
		return true
	}
	t := j.target(c.Path(operands[0]))
	return !within(t.path, j.project) && !within(t.path, j.home) && (t.insideAny(tempFolders) || t.inside(j.temp))
}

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

func (j *judge) judgeSQL(script string) {
	for statement := range strings.SplitSeq(bareSQL(script), ";") {
		words := strings.Fields(statement)
		if len(words) < 2 {
			continue
		}
		switch words[0] {
		case "drop":
			if shell.Listed("table tables database schema keyspace owned tablespace user role", words[1]) {
				j.hit(&databaseDrop, "")
			}
		case "truncate":
			j.hit(&databaseDrop, "")
		case "alter":
			if at := slices.Index(words[:len(words)-1], "drop"); at > 0 && !shell.Listed("constraint default not index key foreign primary check", words[at+1]) {
				j.hit(&databaseDrop, "")
			}
		case "delete", "update":
			if (words[1] == "from" || slices.Contains(words, "set")) && !isConditional(words) {
				j.hit(&databaseRows, "")
			}
		}
	}
}

func isConditional(words []string) bool {
	at := slices.Index(words, "where")
	if at < 0 {
		return slices.Contains(words, "limit")
	}
	return !shell.Listed("1 1=1 true", strings.Join(words[at+1:], ""))
}

// bareSQL lower-cases a script, and blanks its strings, quoted names, comments and client commands such as \c and .mode.
func bareSQL(script string) string {
	var bare strings.Builder
	lineStart := true
	for len(script) > 0 {
		opener, closer, filler := script[:1], "", " "
		switch {
		case opener == "'" || opener == `"` || opener == "`":
			closer, filler = opener, " _ "
		case strings.HasPrefix(script, "/*"):
			closer = "*/"
		case strings.HasPrefix(script, "--"), lineStart && strings.ContainsAny(opener, `\.#`):
			closer = "\n"
		}
		if closer == "" {
			bare.WriteString(opener)
			script, lineStart = script[1:], opener == "\n" || lineStart && strings.TrimSpace(opener) == ""
			continue
		}
		_, script, _ = strings.Cut(script[1:], closer)
		bare.WriteString(filler)
		lineStart = closer == "\n"
	}
	return strings.ToLower(bare.String())
}
