#!/bin/sh
# Uses a release as a person would, and prints all that it stored as a txtar archive: home.txtar.
# Run it in an empty /home/dev and in namespaces of its own (e2e/lab/enter.sh), with the release's two
# programs and ./bin on the PATH.
set -eu
exec 4>&1 >&2
now=$(date -u +%Y-%m-%dT%H:%M:%SZ)
thread=00000000-0000-4000-8000-00000000000

fill() {
	mkdir -p "$(dirname "$1")"
	sed "s|@AT@|\"timestamp\":\"$now\"|g; s|@IN@|\"sessionId\":\"$2\",\"cwd\":\"$HOME/shop\",\"gitBranch\":\"main\"|; s|@ID@|$2|g" >>"$1"
}

act() {
	curl --fail --silent --unix-socket ~/.telltale/telltale.sock -H "Authorization: Bearer $(cat ~/.telltale/token)" \
		--data "{\"verb\":\"$1\",\"id\":\"${2:-}\",\"name\":\"${3:-}\"}" http://localhost/v1/action
}

mkdir -p ~/.claude ~/.codex ~/shop ~/blog ~/.local/bin
cp "$(command -v telltale)" "$(command -v telltale-panel)" ~/.local/bin
ln -s /bin/true ~/.local/bin/xdg-open
PATH=~/.local/bin:$PATH
echo '{"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}' >~/.claude/settings.json
echo 'model = "gpt-5.5"' >~/.codex/config.toml
cd ~/shop
git init -q
git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m First
echo 'func TestCart(t *testing.T) { t.Skip() }' >cart_test.go

telltale install
telltale install claude --local
telltale claims on --skill review --spec docs/spec.md --ttl-hours 12
for setting in alerts=false alert_on_done=true start_at_login=true claude_homes=~/work/claude codex_homes=~/work/codex \
	guard_allow=git-stash-drop,git-branch-delete report_notice=always receipt_gate=true brief=true; do
	telltale config set "${setting%=*}" "${setting#*=}"
done

logs=~/.claude/projects/-home-dev-shop
fill $logs/worked.jsonl worked <<'END'
{"type":"user",@AT@,@IN@,"message":{"role":"user","content":"Mend the cart."}}
{"type":"assistant",@AT@,@IN@,"message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"go test ./..."}}]}}
{"type":"user",@AT@,@IN@,"message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"ok  \tshop\t0.01s"}]},"toolUseResult":{"stdout":"ok  \tshop\t0.01s"}}
{"type":"assistant",@AT@,@IN@,"message":{"content":[{"type":"tool_use","id":"2","name":"Edit","input":{"file_path":"/home/dev/shop/cart.go","old_string":"1","new_string":"2"}}]}}
{"type":"user",@AT@,@IN@,"message":{"content":[{"type":"tool_result","tool_use_id":"2"}]}}
{"type":"assistant",@AT@,@IN@,"message":{"content":[{"type":"tool_use","id":"3","name":"Bash","input":{"command":"go build ./..."}}]}}
{"type":"user",@AT@,@IN@,"message":{"content":[{"type":"tool_result","tool_use_id":"3","content":""}]},"toolUseResult":{"stdout":""}}
{"type":"assistant",@AT@,@IN@,"message":{"content":[{"type":"text","text":"All tests pass. I did not run the linter."}],"stop_reason":"end_turn"}}
END
for n in 1 2 3; do
	fill ~/.codex/sessions/"$(date +%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S)-$thread$n.jsonl" $thread$n <<'END'
{@AT@,"type":"session_meta","payload":{"id":"@ID@",@AT@,"cwd":"/home/dev/blog","originator":"codex-tui","cli_version":"0.169.0","source":"cli","history_mode":"paginated","git":{"branch":"main"}}}
END
done

ln -s /bin/sh /tmp/xterm
/tmp/xterm "$(command -v agents)" &
Xvfb :1 -screen 0 1440x900x24 &
export DISPLAY=:1
await dimensions xdpyinfo
openbox &
sleep 3
telltale-panel &
panel=$!
await ${thread}3 telltale status --json

# Rules of each status, signals of each kind, and memos.
prompt() { hook "$1" "$2" UserPromptSubmit "\"prompt\":\"$3\""; }
prompt claude one 'remember: prefer tabs'
prompt claude one 'remember: [project] keep prices in cents'
prompt claude one 'No, use pnpm instead of npm.'
prompt claude one 'Always run gofmt first.'
prompt codex two 'Always use pnpm, not npm.'
prompt codex two 'Always run gofmt first.'
prompt codex two 'Never touch the vendor folder.'
hook claude one PreToolUse '"tool_name":"Bash","tool_input":{"command":"git reset --hard"}'
hook claude one PostToolUseFailure '"tool_name":"Bash","tool_input":{"command":"npm test"},"error":"Exit code 1"'
telltale rules reflect
telltale rules forget "$(telltale rules | awk '/gofmt/ { print $1 }')"
hook claude strict SessionStart
prompt claude strict 'telltale strict'
prompt claude paused 'telltale off'
prompt claude reading 'Explain the cache.'
hook claude edited PostToolUse '"prompt_id":"1","tool_name":"Edit","tool_input":{"file_path":"cart.go"}'
answer='"last_assistant_message":"All tests pass. I did not run the linter."'
LOG=$logs/worked.jsonl hook claude worked Stop "$answer"',"stop_hook_active":true'
LOG=$logs/worked.jsonl hook claude worked Stop "$answer"

# These turns are the last thing to happen before the marks are made.
now=$(date -u +%Y-%m-%dT%H:%M:%SZ)
fill $logs/asks.jsonl asks <<'END'
{"type":"user",@AT@,@IN@,"message":{"role":"user","content":"Publish it."}}
{"type":"assistant",@AT@,@IN@,"message":{"model":"claude-opus","usage":{"input_tokens":1200},"stop_reason":"tool_use","content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"git push origin main","description":"Push the branch"}}]}}
END
for rollout in ~/.codex/sessions/*/*/*/*.jsonl; do
	fill "$rollout" '' <<'END'
{@AT@,"type":"event_msg","payload":{"type":"task_started","turn_id":"1","model_context_window":258400}}
{@AT@,"type":"turn_context","payload":{"turn_id":"1","cwd":"/home/dev/blog","model":"gpt-5.5"}}
{@AT@,"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"1","command":["/bin/bash","-lc","go test ./..."],"status":"completed","aggregated_output":"ok  \tblog\t0.01s\n","exit_code":0}}}
{@AT@,"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":1100,"total_tokens":1120},"model_context_window":258400},"rate_limits":{"primary":{"used_percent":42.5,"window_minutes":300,"resets_at":4102444800}}}}
{@AT@,"type":"event_msg","payload":{"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"All tests pass."}]}}}
{@AT@,"type":"event_msg","payload":{"type":"task_complete","turn_id":"1","last_agent_message":"All tests pass."}}
END
done
sleep 3
act rename claude:asks checkout
act mute claude:asks
act unseen codex:${thread}1
act seen codex:${thread}2
act unseen codex:${thread}3
act hide codex:${thread}3
act snooze

# Open the report of a session outside any repository, unfold the first row, and drag the panel.
window=$(xdotool search --sync --onlyvisible --name '^Telltale$')
sleep 3
xdotool mousemove --window "$window" 100 58
card=$(xdotool search --sync --onlyvisible --name '^Telltale card$')
sleep 2
xdotool mousemove --window "$card" 50 205 click 1 sleep 2
xdotool mousemove --window "$window" 301 21 click 1 sleep 2
xdotool mousemove --window "$window" 100 21 mousedown 1 mousemove 700 200 mousemove 400 321 mouseup 1 sleep 2

kill $panel
wait $panel || true

cd
echo 'not-a-secret' >.telltale/token
echo "$now" >&4
find . -type f | cut -c3- | sort | while read -r file; do
	case $file in
	shop/.git/telltale/* | shop/.git/info/exclude) ;;
	shop/.git/* | programs/* | .local/* | .cache/* | .config/fyne/* | .claude/sessions/* | .codex/thread-writer-locks/* | .telltale/bin/*) continue ;;
	esac
	echo "-- $file --"
	awk 1 "$file"
done >&4
