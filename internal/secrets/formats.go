package secrets

// format is a credential that can be known by its prefix.
type format struct {
	prefix string
	kind   string
	// least is the shortest body, after the prefix, that Find takes for real.
	least int
	shape shape
}

// shape is what the body of a credential is made of.
type shape int

const (
	// anyWord follows a prefix that little else has, so Mask hides it whatever it looks like.
	anyWord shape = iota
	// dotted is anyWord with dots in it.
	dotted
	// upperCase is exactly the least number of capitals and digits.
	upperCase

	// The rest follow a prefix that ordinary names have too, so the body must look random.

	hexadecimal
	// lowerCase is exactly the least number of small letters and digits.
	lowerCase
	mixedCase
	mixedDotted
	mixedBase64
	// notInBase64 is mixedCase, for a prefix that encoded data is full of.
	notInBase64
)

// maskOnly is the kind of a format that is hidden from view, but often public or short-lived.
const maskOnly = ""

// formats are tried in order, and the first that fits wins.
var formats = []format{
	// Models.
	{"sk-ant-oat", "Anthropic OAuth token", 32, anyWord},
	{"sk-ant-ort", "Anthropic OAuth token", 32, anyWord},
	{"sk-ant-", "Anthropic API key", 24, anyWord},
	{"sk-or-", "OpenRouter API key", 32, anyWord},
	{"sk-lf-", "Langfuse secret key", 32, anyWord},
	{"sk-", "OpenAI API key", 32, anyWord},
	{"hf_", "Hugging Face token", 34, anyWord},
	{"gsk_", "Groq API key", 40, mixedCase},
	{"xai-", "xAI API key", 60, mixedCase},
	{"pplx-", "Perplexity API key", 40, anyWord},
	{"r8_", "Replicate token", 34, mixedCase},
	{"nvapi-", "NVIDIA API key", 40, anyWord},
	{"pcsk_", "Pinecone API key", 40, anyWord},
	{"lsv2_", "LangSmith API key", 32, anyWord},
	{"csk-", "Cerebras API key", 48, lowerCase},
	{"fw_", "Fireworks API key", 22, mixedCase},
	{"tgp_v1_", "Together API key", 40, anyWord},
	{"sk_", "ElevenLabs API key", 48, hexadecimal},
	{"fc-", "Firecrawl API key", 32, hexadecimal},
	{"apify_api_", "Apify token", 32, mixedCase},
	{"e2b_", "E2B API key", 40, hexadecimal},
	{"tvly-", "Tavily API key", 28, anyWord},

	// Clouds and hosting.
	{"AKIA", "AWS access key", 16, upperCase},
	{"ASIA", "AWS access key", 16, upperCase},
	{"ABSK", "Amazon Bedrock API key", 100, mixedBase64},
	{"AIza", "Google API key", 35, anyWord},
	{"GOCSPX-", "Google OAuth client secret", 24, anyWord},
	{"ya29.", "Google OAuth token", 40, dotted},
	{"1//0", "Google OAuth token", 80, notInBase64},
	{"LTAI", "Alibaba Cloud access key", 16, notInBase64},
	{"dop_v1_", "DigitalOcean token", 60, anyWord},
	{"doo_v1_", "DigitalOcean token", 60, anyWord},
	{"dor_v1_", "DigitalOcean token", 60, anyWord},
	{"HRKU-", "Heroku API key", 32, anyWord},
	{"nfp_", "Netlify token", 32, mixedCase},
	{"vcp_", "Vercel token", 24, mixedCase},
	{"vercel_blob_rw_", "Vercel token", 30, anyWord},
	{"fo1_", "Fly.io token", 40, mixedCase},
	{"fm2_", "Fly.io token", 80, mixedBase64},
	{"rnd_", "Render API key", 24, mixedCase},
	{"pul-", "Pulumi token", 40, hexadecimal},
	{"tskey-", "Tailscale key", 30, anyWord},

	// Data.
	{"sbp_", "Supabase token", 40, anyWord},
	{"sb_secret_", "Supabase secret key", 24, anyWord},
	{"pscale_", "PlanetScale credential", 36, dotted},
	{"dapi", "Databricks token", 32, hexadecimal},
	{"napi_", "Neon API key", 64, lowerCase},
	{"AVNS_", "Aiven password", 16, mixedCase},

	// Code, packages and builds.
	{"ghp_", "GitHub token", 30, anyWord},
	{"gho_", "GitHub token", 30, anyWord},
	{"ghu_", "GitHub token", 30, anyWord},
	{"ghs_", "GitHub token", 30, anyWord},
	{"ghr_", "GitHub token", 30, anyWord},
	{"github_pat_", "GitHub token", 40, anyWord},
	{"glpat-", "GitLab token", 20, anyWord},
	{"glptt-", "GitLab token", 20, anyWord},
	{"gldt-", "GitLab token", 20, anyWord},
	{"glrt-", "GitLab token", 20, anyWord},
	{"ATATT3", "Atlassian token", 100, mixedBase64},
	{"ATBB", "Bitbucket app password", 28, notInBase64},
	{"npm_", "npm token", 36, mixedCase},
	{"pypi-Ag", "PyPI token", 50, anyWord},
	{"rubygems_", "RubyGems API key", 48, hexadecimal},
	{"oy2", "NuGet API key", 43, lowerCase},
	{"dckr_pat_", "Docker Hub token", 24, anyWord},
	{"dckr_oat_", "Docker Hub token", 24, anyWord},
	{"AKCp", "Artifactory API key", 60, notInBase64},
	{"CCIPAT_", "CircleCI token", 40, anyWord},
	{"CCIPRJ_", "CircleCI token", 40, anyWord},
	{"bkua_", "Buildkite token", 40, anyWord},
	{"sqp_", "SonarQube token", 40, hexadecimal},
	{"squ_", "SonarQube token", 40, hexadecimal},
	{"sqa_", "SonarQube token", 40, hexadecimal},
	{"PMAK-", "Postman API key", 50, anyWord},

	// Stores of secrets.
	{"hvs.", "Vault token", 24, mixedCase},
	{"hvb.", "Vault token", 24, mixedCase},
	{"dp.", "Doppler token", 43, mixedDotted},
	{"ops_eyJ", "1Password token", 100, mixedBase64},
	{"AGE-SECRET-KEY-1", "age secret key", 58, upperCase},

	// Monitoring.
	{"sntrys_", "Sentry token", 40, mixedBase64},
	{"sntryu_", "Sentry token", 40, anyWord},
	{"glsa_", "Grafana token", 32, anyWord},
	{"glc_", "Grafana token", 32, mixedBase64},
	{"NRAK-", "New Relic API key", 27, anyWord},
	{"dt0c01.", "Dynatrace token", 80, dotted},
	{"phx_", "PostHog API key", 40, mixedCase},

	// Payments and shops.
	{"sk_live_", "Stripe live key", 16, anyWord},
	{"rk_live_", "Stripe live key", 16, anyWord},
	{"sk_test_", maskOnly, 0, anyWord},
	{"whsec_", "Stripe webhook secret", 24, anyWord},
	{"pdl_live_apikey_", "Paddle API key", 48, anyWord},
	{"sq0atp-", "Square token", 22, anyWord},
	{"sq0csp-", "Square secret", 40, anyWord},
	{"EAAA", "Square token", 56, notInBase64},
	{"shpat_", "Shopify token", 32, anyWord},
	{"shpca_", "Shopify token", 32, anyWord},
	{"shppa_", "Shopify token", 32, anyWord},
	{"shpss_", "Shopify secret", 32, anyWord},

	// Messages.
	{"xoxb-", "Slack token", 20, anyWord},
	{"xoxp-", "Slack token", 20, anyWord},
	{"xoxa-", "Slack token", 20, anyWord},
	{"xoxr-", "Slack token", 20, anyWord},
	{"xoxs-", "Slack token", 20, anyWord},
	{"xoxc-", "Slack token", 20, anyWord},
	{"xoxe-", "Slack token", 20, anyWord},
	{"xapp-", "Slack token", 20, anyWord},
	{"SG.", "SendGrid API key", 60, mixedDotted},
	{"key-", "Mailgun API key", 32, hexadecimal},
	{"xkeysib-", "Brevo API key", 60, anyWord},
	{"re_", "Resend API key", 30, mixedCase},
	{"SK", "Twilio API key", 32, hexadecimal},
	{"EAA", "Meta access token", 90, notInBase64},

	// Work tools.
	{"ntn_", "Notion token", 40, mixedCase},
	{"secret_", "Notion token", 43, mixedCase},
	{"lin_api_", "Linear API key", 36, anyWord},
	{"figd_", "Figma token", 36, anyWord},
	{"pat-na1-", "HubSpot token", 32, anyWord},
	{"pat-eu1-", "HubSpot token", 32, anyWord},
	{"pat", "Airtable token", 79, mixedDotted},
	{"CFPAT-", "Contentful token", 40, anyWord},
	{"sk.eyJ", "Mapbox secret token", 50, dotted},
	{"sl.", "Dropbox token", 120, mixedDotted},

	{"eyJ", maskOnly, 0, dotted},
}

// markedFormat is a credential with a mark in its middle.
type markedFormat struct {
	mark string
	kind string
	// before and after are the least numbers of characters on each side, which must fit the functions.
	before, after         int
	fitsBefore, fitsAfter func(byte) bool
}

var markedFormats = []markedFormat{
	{":AA", "Telegram bot token", 8, 32, isDigit, isWord},
	{"-us", "Mailchimp API key", 32, 1, isHex, isDigit},
	{".atlasv1.", "Terraform Cloud token", 14, 60, isAlnum, isWord},
	{"Q~", "Microsoft Entra client secret", 4, 31, isEntraCharacter, isEntraCharacter},
}

func isEntraCharacter(c byte) bool { return isWord(c) || c == '~' || c == '.' }

// webhooks are the URLs whose path is a password. The start of each is what Mask leaves in view.
var webhooks = []struct{ start, kind string }{
	{"hooks.slack.com/", "Slack webhook"},
	{"discord.com/api/webhooks/", "Discord webhook"},
	{"discord.com/api/v10/webhooks/", "Discord webhook"},
	{"discordapp.com/api/webhooks/", "Discord webhook"},
	{"webhook.office.com/", "Microsoft Teams webhook"},
	{"outlook.office.com/webhook/", "Microsoft Teams webhook"},
	{"/open-apis/bot/v2/hook/", "Lark webhook"},
	{"api.vercel.com/v1/integrations/deploy/", "Vercel deploy hook"},
	{".g.alchemy.com/v2/", "Alchemy API key"},
	{".infura.io/v3/", "Infura API key"},
	{"api.telegram.org/", maskOnly},
	{"hooks.zapier.com/", maskOnly},
}
