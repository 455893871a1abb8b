package secrets

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	digits = "0123456789"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base62 = upper + "abcdefghijklmnopqrstuvwxyz" + digits
)

// Keys are made up when the tests run, so that the repository holds none.
func randomText(r *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

type sample struct{ file, before, secret, after, kind string }

func samples(r *rand.Rand) []sample {
	random := func(length int) string { return randomText(r, base62, length) }
	const assigned, begin = "hard-coded secret", "-----BEGIN "
	return []sample{
		{"a.py", `client = Anthropic("`, "sk-ant-api03-" + randomText(r, base62+"-_", 95), `")`, "Anthropic API key"},
		{".env", "CLAUDE_CODE_OAUTH_TOKEN=", "sk-ant-oat01-" + random(95), "", "Anthropic OAuth token"},
		{"a.md", "use ", "sk-proj-" + randomText(r, base62+"-_", 156), ".", "OpenAI API key"},
		{"a.js", "f('", "sk-" + random(48), "')", "OpenAI API key"},
		{"a.tf", `id = "`, "AKIA" + randomText(r, upper+"234567", 16), `"`, "AWS access key"},
		{"a.sh", "git clone https://", "ghp_" + random(36), "@host/a", "GitHub token"},
		{"a.txt", "", "github_pat_" + random(22) + "_" + random(59), "", "GitHub token"},
		{"a.json", `["a\n`, "xoxb-" + randomText(r, digits, 12) + "-" + random(24), `"]`, "Slack token"},
		{"a.rb", "Stripe.key = '", "sk_live_" + random(24), "'", "Stripe live key"},
		{"id", begin + "OPENSSH PRIVATE KEY-----\n", random(70), "\n", "private key"},
		{"a.json", `{"k": "` + begin + `PRIVATE KEY-----\n`, random(64), `\n"}`, "private key"},
		{"a.go", `dbPassword := "`, random(11) + "7!", `"`, assigned},
		{"a.go", `var apiKey string = "`, random(32), `"`, assigned},
		{"a.ts", `const clientSecret: string = '`, random(32), `';`, assigned},
		{"a.php", `'api_key' => '`, randomText(r, "0123456789abcdef", 32), `',`, assigned},
		{"a.py", `os.environ["AUTH_TOKEN"] = "`, random(32), `"`, assigned},
		{"a.json", `{"password":"`, "Tr0ub4dor&3", `"}`, assigned},
		{"a.yml", "  client_secret: ", random(32), " # live", assigned},
		{"compose.yml", "  - DB_PASSWORD=", "Winter2031!rain", "\r", assigned},
		{".env", "export AWS_SECRET_ACCESS_KEY=", "w" + randomText(r, base62+"/+", 39), "", assigned},
		{"a.py", `password = "`, "!Qa" + randomText(r, upper+"abcdefghijklm", 14), `"`, assigned},
		{".env", "DATABASE_URL=postgres://app:", random(24), "@db/shop", "password in a URL"},
		{"a.py", `login("`, "hf_" + random(34), `")`, "Hugging Face token"},
		{"a.py", `api_key: Optional[str] = "`, random(32), `"`, assigned},
		{"a.rs", `const API_KEY: &'static str = "`, random(32), `";`, assigned},
		{"a.go", `jwtSecret := []byte("`, random(32), `")`, assigned},
		{"a.py", `key = os.getenv("API_KEY", "`, random(32), `")`, assigned},
		{"a.ts", `const key = process.env.JWT_SECRET ?? "`, random(32), `"`, assigned},
		{"a.py", `headers = {"Authorization": "Bearer `, random(40), `"}`, assigned},
		{"a.sh", `curl -H "Authorization: Bearer `, random(40), `" host`, assigned},
		{"a.sh", "docker run -e API_KEY=", random(32), " image", assigned},
		{"a.json", `"Db": "Server=db;Password=`, random(20), `;Encrypt=true"`, assigned},
		{".env", "MAPS_KEY=", random(40), "", assigned},
		{".env", "PRIVATE_KEY=0x", randomText(r, "0123456789abcdef", 64), "", assigned},
		{"login.test.ts", `const token = "`, random(32), `"`, assigned},
		{"pom.xml", "<password>", random(24), "</password>", assigned},
		{"a.h", `#define API_KEY "`, random(32), `"`, assigned},
		{"a.properties", "spring.datasource.password = ", "k9" + random(12), "", assigned},
	}
}

func TestFindsEachKindAndMasksIt(t *testing.T) {
	for _, s := range samples(rand.New(rand.NewPCG(1, 1))) {
		text := "one\ntwo\n" + s.before + s.secret + s.after + "\n"
		if got, want := Find(s.file, text), []Finding{{s.kind, 3}}; !slices.Equal(got, want) {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
		if masked := Mask(text); strings.Contains(masked, s.secret[len(s.secret)-6:]) {
			t.Errorf("Mask left %q", masked)
		}
	}
}

func TestRandomKeysAreSeldomTakenForPlaceholders(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	missed, total := 0, 0
	for range 500 {
		for _, s := range samples(r) {
			total++
			if len(Find(s.file, s.before+s.secret+s.after)) == 0 {
				missed++
			}
		}
	}
	if missed*500 > total {
		t.Errorf("missed %d of %d", missed, total)
	}
}

var harmless = []string{
	`ANTHROPIC_API_KEY=sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`,
	`OPENAI_API_KEY=sk-your-openai-api-key-goes-right-here-please`,
	`aws_access_key_id = AKIAIOSFODNN7EXAMPLE`,
	`class="sk-folding-cube-with-a-long-descriptive-class-name"`,
	`task-4f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c4d3e2f1a`,
	`if strings.HasPrefix(pem, "-----BEGIN RSA PRIVATE KEY-----") {`,
	`password = os.environ["DB_PASSWORD"]`,
	`password: ${DB_PASSWORD}`,
	`token: "{{ secrets.DEPLOY_TOKEN_2 }}"`,
	`"password": "Enter your password"`,
	`password: "password123"`,
	`POSTGRES_PASSWORD: postgres`,
	`api_key = "<api key from the dashboard>"`,
	`SECRET_KEY=change-me-in-production-1`,
	`const accessToken = "oauth2_access_token_name"`,
	`secret: "kubernetesServiceAccountSecret"`,
	`password_hash = "5f4dcc3b5aa765d61d8327deb882cf99"`,
	`password: "$2b$12$R9h/cIPz0gi.URNNX3kh2OPST9/PgBkqquzi.Ss7KIUgO2t0jWMUW"`,
	`"integrity": "sha512-9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3gK9sV2bN5"`,
	`token_url = "https://id.example.com/oauth2/token"`,
	`nextPageToken: "Cg0KC2F1dGhvcl9pZBIHCgUx9Q"`,
	`private_key: /etc/ssl/private/site2.key`,
	`DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop`,
	`password: *shared_password1`,
	`"jsonwebtoken": "9.0.2-beta.1+a1b2c3d", "@inquirer/password": "workspace:*"`,
	`password: "required|min:8", newPassword: "#password-input", oldPassword: "Password*"`,
	`MYSQL_ROOT_PASSWORD: rootpass123`,
	`secret: my-app-tls-2024-01-15`,
	`ENV GPG_KEY=A035C8C19219BA821ECEA86B64E628F8D684696D`,
	`RECAPTCHA_SITE_KEY=9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3gK9sV2bN5`,
	`required = ["DB_PASSWORD", "OAUTH2_CLIENT_ID"]`,
	`"Authorization": "Bearer ${token}"`,
	`NODE_GPG_KEY=a035c8c19219ba821ecea86b64e628f8d684696d`,
	`API_TOKEN_ID=9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3g`,
	`private_key: /Users/Ann/Keys/2024/Site2/PrivateKey`,
	`https://badges.host/graph.svg?token=9Xk3mQ7vB2nL5pR8tY1wZ4cF`,
	`https://discord.com/api/webhooks/112233445566778899001/${TOKEN}`,
	"iVBORw0KGgo/EAAA9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3gK9sV2bN59Xk3mQ7vB2nL5pR8tY1w",
	`bypass = "9Xk3mQ7vB2nL5pR8"`,
}

func TestHarmlessTextPasses(t *testing.T) {
	for _, text := range harmless {
		if found := Find("settings", text); len(found) > 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
	}
	if found := Find("a.py", "password = b64Pw2Str"); len(found) > 0 {
		t.Errorf("an expression in code was reported: %v", found)
	}
}

func TestInventedPasswordsPassOnlyInTests(t *testing.T) {
	for _, text := range []string{`password: "SecurePass123!"`, `password="S3cr3t!!"`, `token = "abc123def456ghi789"`} {
		for name, want := range map[string]int{"src/login.test.ts": 0, "tests/login.py": 0, "login_test.go": 0, "src/latest.py": 1} {
			if found := Find(name, text); len(found) != want {
				t.Errorf("Find(%s, %s) = %v", name, text, found)
			}
		}
	}
}

var maskCases = [][2]string{
	{`mysql -u root -phunter2 shop`, `mysql -u root -p*** shop`},
	{`mysql -p'a b' shop`, `mysql -p'***' shop`},
	{`docker login -u me -p hunter2 && mkdir -p out`, `docker login -u me -p *** && mkdir -p out`},
	{`tool --password hunter2 --api-key=abc --token "a b" --out x`, `tool --password *** --api-key=*** --token "***" --out x`},
	{`curl -u me:pw -H "Authorization: Basic a b" -H 'X-Api-Key: k' host`, `curl -u *** -H "Authorization: ***" -H 'X-Api-Key: ***' host`},
	{`PGPASSWORD=a STRIPE_KEY='b c' DB_PASS=d; psql`, `PGPASSWORD=*** STRIPE_KEY='***' DB_PASS=***; psql`},
	{`curl -d "{\"password\":\"a b\"}"`, `curl -d "{\"password\":\"***\"}"`},
	{`psql postgres://me:p@ss@db:5432/shop?sslmode=off`, `psql postgres://***@db:5432/shop?***`},
	{`nats://a:b@one,nats://c:d@two`, `nats://***@one,nats://***@two`},
	{`amqp://me:p/s#s@mq`, `amqp://***@mq`},
	{`open https://host/a#access`, `open https://host/a#***`},
	{`https://hooks.slack.com/services/T/B/x`, `https://hooks.slack.com/***`},
	{`aws configure set aws_secret_access_key abc`, `aws configure set aws_secret_access_key ***`},
	{`password: a b = c`, `password: *** b = c`},
	{`npm config set //host/:_authToken abc`, `npm config set //host/:_authToken ***`},
	{`git config --global github.token abc`, `git config --global github.token ***`},
	{`API_TOKEN_PROD=abcdefghijklmnop TOKEN_LIMIT=5 run`, `API_TOKEN_PROD=*** TOKEN_LIMIT=5 run`},
	{`redis-cli -a pw ping`, `redis-cli -a *** ping`},
	{`psql -c "alter user a password 'b'"`, `psql -c "alter user a password '***'"`},
	{`create user a identified by 'b'`, `create user a identified by '***'`},
	{`kubectl create secret generic a --from-literal=b=c`, `kubectl create secret generic a --from-literal=***`},
	{`SSHPASS=a keytool -storepass b; vault login c`, `SSHPASS=*** keytool -storepass ***; vault login ***`},
	{`ALTER USER a WITH PASSWORD 'b'`, `ALTER USER a WITH PASSWORD '***'`},
}

var unmasked = []string{
	`git push -u origin main`,
	`mysql -p shop`,
	`git commit -m 'Hash the password first'`,
	`rg 'reset password' src`,
	`docker run -p 80:80 --password-stdin image`,
	"--- PASS: TestToken (0.00s)\nok  \tshop/auth\t0.2s",
	`tests/test_auth.py::test_token PASSED`,
	`echo $npm_package_version re_compile_every_pattern_in_the_folder path.to.a_rather_long_module`,
	`PWD=/tmp TOKEN= make`,
	`http://localhost:3000/@me`,
}

func TestMask(t *testing.T) {
	cases := slices.Clone(maskCases)
	for _, text := range unmasked {
		cases = append(cases, [2]string{text, text})
	}
	for _, c := range cases {
		if got := Mask(c[0]); got != c[1] || Mask(got) != got {
			t.Errorf("Mask(%s)\n got %s\nthen %s\nwant %s", c[0], got, Mask(got), c[1])
		}
	}
}

func FuzzFindAndMask(f *testing.F) {
	for _, text := range harmless {
		f.Add(text)
	}
	for _, c := range maskCases {
		f.Add(c[0])
	}
	key := "ghp_" + randomText(rand.New(rand.NewPCG(3, 3)), base62, 36)
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n" + key
		for _, finding := range Find(".env", text) {
			if finding.Line < 1 || finding.Line > 1+strings.Count(text, "\n") {
				t.Errorf("line %d is outside the text", finding.Line)
			}
		}
		if strings.Contains(Mask(text), key) {
			t.Error("the text before a key kept it from being masked")
		}
	})
}

func BenchmarkFindMegabyte(b *testing.B) {
	for name, line := range map[string]string{
		"code":    "\tif result, err := client.Do(ctx, Request{Name: name, Limit: 10}); err != nil {\n",
		"json":    `{"id":1,"name":"a","tags":["x"],"url":"https://host/a","ok":true},`,
		"near":    strings.Join(harmless, "\n"),
		"hostile": "token=sk-gh:",
		"tags":    `<token>("token",`,
	} {
		text := strings.Repeat(line, 1<<20/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find("a.txt", text)
			}
		})
	}
}
