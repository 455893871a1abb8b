import { spawn } from "node:child_process"
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs"

// The guard answers in milliseconds, and gives up by itself before this.
const guardTimeout = 5000

// A throw would block the agent's tool, so every handler goes through this.
const safely = (handler) => async (...args) => {
  try {
    return await handler(...args)
  } catch {}
}

const written = new Map()
const fileOf = (session) => `${telltale.folder}/${telltale.agent}-${process.pid}-${encodeURIComponent(session)}.json`

// Writes a session's file, unless it says this already.
function show(session, fields) {
  const text = JSON.stringify({ version: 1, agent: telltale.agent, session, pid: process.pid, ...fields })
  if (written.get(session) === text) return
  try {
    // Only the last folder is made, so that a Telltale that was removed stays removed.
    mkdirSync(telltale.folder, { mode: 0o700 })
  } catch {}
  try {
    writeFileSync(fileOf(session) + ".new", text, { mode: 0o600 })
    renameSync(fileOf(session) + ".new", fileOf(session))
    written.set(session, text)
  } catch {}
}

function hide(session) {
  written.delete(session)
  try {
    rmSync(fileOf(session), { force: true })
  } catch {}
}

process.once("exit", () => [...written.keys()].forEach(hide))

// Resolves to {decision, reason, detail}, or to {} if Telltale is gone, slow or broken.
function askGuard(session, folder, tool, input, canAsk) {
  return new Promise((resolve) => {
    const payload = JSON.stringify({
      hook_event_name: "PreToolUse", session_id: session, cwd: folder, tool_name: tool, tool_input: input, can_ask: canAsk,
    })
    const child = spawn(telltale.hook[0], telltale.hook.slice(1), { stdio: ["pipe", "pipe", "ignore"] })
    let reply = ""
    const finish = () => {
      clearTimeout(timer)
      resolve(reply)
    }
    const timer = setTimeout(() => {
      finish()
      child.kill("SIGKILL")
      child.stdout?.destroy()
    }, guardTimeout)
    child.on("error", finish).on("close", finish)
    child.stdout.setEncoding("utf8").on("data", (text) => (reply += text))
    child.stdin.on("error", () => {}).end(payload)
  }).then((reply) => ({ ...JSON.parse(reply) })).catch(() => ({}))
}
