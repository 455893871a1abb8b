export default function (pi) {
  let running = false
  let dialogs = 0
  let detail
  let lastStop
  // rest is how the last turn ended.
  let rest = { state: "idle" }
  let context

  const on = (event, handler) => pi.on(event, safely(handler))
  const idOf = (ctx) => ctx.sessionManager.getSessionId()

  // A dialog outside a turn is one that the user has opened, and waits for nobody.
  function update(ctx) {
    const now = running ? { state: dialogs > 0 ? "asking" : "working", detail } : rest
    show(idOf(ctx), { folder: ctx.cwd, headless: !ctx.hasUI, context, ...now })
  }

  on("session_start", (_, ctx) => {
    running = false
    rest = { state: "idle" }
    context = undefined
    update(ctx)
  })
  on("session_shutdown", (_, ctx) => hide(idOf(ctx)))
  on("agent_start", (_, ctx) => {
    running = true
    detail = lastStop = undefined
    update(ctx)
  })
  // A retry follows agent_end too, so only agent_settled ends the turn.
  on("agent_end", (event) => {
    lastStop = event.messages.findLast((message) => message.role === "assistant")?.stopReason
  })
  on("agent_settled", (event, ctx) => {
    running = false
    if (event.aborted || lastStop === "aborted") rest = { state: "idle", interrupted: true }
    else rest = { state: lastStop === "error" ? "failed" : "done" }
    const usage = ctx.getContextUsage?.()
    context = usage?.tokens ? { tokens: usage.tokens, window: usage.contextWindow } : undefined
    update(ctx)
  })
  on("ui_prompt_start", (_, ctx) => {
    dialogs++
    update(ctx)
  })
  on("ui_prompt_end", (_, ctx) => {
    dialogs = Math.max(0, dialogs - 1)
    update(ctx)
  })
  on("tool_execution_end", (_, ctx) => {
    detail = undefined
    update(ctx)
  })
  on("tool_call", async (event, ctx) => {
    const answer = await askGuard(idOf(ctx), ctx.cwd, event.toolName, event.input, ctx.hasUI)
    detail = answer.detail
    update(ctx)
    if (answer.decision === "deny") return { block: true, reason: answer.reason }
    if (answer.decision !== "ask") return
    const allowed = await safely(() => ctx.ui.confirm("Allow this?", answer.reason))()
    if (!allowed) return { block: true, reason: "The user did not allow this." }
  })
}
