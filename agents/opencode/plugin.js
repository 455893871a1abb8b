// Version 1 calls server, in the terminal's process. Version 2 calls setup, in a service that all terminals share.

// A subagent has a session of its own, and what it asks and runs is shown on its root's.
const parents = new Map()
const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)

// turns holds each session's latest turn, oldest first. A turn with no rest is running.
const turns = new Map()

function update(id) {
  const turn = turns.get(id)
  const [asked] = turn.asks.values()
  const busy = turn.asks.size > 0 ? { state: "asking", detail: asked } : { state: "working", detail: turn.detail }
  show(id, { ...turn.place, ...(turn.rest ?? busy) })
}

// Nothing says that a session was closed, so only the latest of those at rest are kept.
function begin(id, place, kept) {
  if (parents.has(id) || (turns.has(id) && !turns.get(id).rest)) return
  turns.delete(id)
  const resting = [...turns.keys()].filter((other) => turns.get(other).rest).reverse()
  for (const old of resting.slice(kept)) {
    turns.delete(old)
    hide(old)
  }
  turns.set(id, { place, asks: new Map(), calls: new Map() })
  update(id)
}

// Changes the running turn that a session belongs to, if there is one.
function change(id, edit) {
  const turn = turns.get(rootOf(id))
  if (!turn || turn.rest) return
  edit(turn)
  update(rootOf(id))
}

function end(id, rest) {
  if (!parents.has(id)) change(id, (turn) => (turn.rest = rest ?? turn.ending ?? { state: "done" }))
}

const interrupted = { state: "idle", interrupted: true }
const failed = (status) => ({ state: "failed", http_status: status })
const asked = (id, request, call) => change(id, (turn) => turn.asks.set(request, turn.calls.get(call)))
const answered = (id, request) => change(id, (turn) => turn.asks.delete(request))

function returned(id, call) {
  change(id, (turn) => {
    turn.calls.delete(call)
    turn.detail = undefined
  })
}

// Returns why the call is refused, if it is.
const refusalOf = safely(async (id, call, folder, tool, input) => {
  const answer = await askGuard(rootOf(id), turns.get(rootOf(id))?.place.folder ?? folder, tool, input, false)
  if (answer.decision === "deny") return answer.reason
  change(id, (turn) => {
    turn.calls.set(call, answer.detail)
    turn.detail = answer.detail
  })
})

async function guard(...call) {
  const refusal = await refusalOf(...call)
  if (refusal) throw new Error(refusal)
}

function onVersion1({ type, properties: data }, folder) {
  const id = data.sessionID
  switch (type) {
    case "session.created":
    case "session.updated":
      return data.info.parentID && parents.set(data.info.id, data.info.parentID)
    case "session.deleted":
      turns.delete(data.info.id)
      return hide(data.info.id)
    case "session.status":
      if (data.status.type === "idle") return end(id)
      // More work after an error or a refusal shows that it did not end the turn.
      change(id, (turn) => parents.has(id) || (turn.ending = undefined))
      return begin(id, { folder, headless: process.argv.includes("run") }, 0)
    case "session.error": {
      const ending = data.error?.name === "MessageAbortedError" ? interrupted : failed(data.error?.data?.statusCode)
      return parents.has(id) || change(id, (turn) => (turn.ending = ending))
    }
    case "permission.asked":
      return asked(id, data.id, data.tool?.callID)
    case "question.asked":
      return asked(id, data.id)
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      if (data.reply === "reject" || type === "question.rejected") change(id, (turn) => (turn.ending = interrupted))
      return answered(id, data.requestID)
  }
}

const folders = new Map()

function onVersion2({ type, data, location }, folder) {
  const id = data.sessionID
  switch (type) {
    case "session.created":
      return data.parentID ? parents.set(id, data.parentID) : folders.set(id, data.location?.directory)
    case "session.deleted":
      turns.delete(id)
      return hide(id)
    case "session.execution.started":
      return begin(id, { folder: folders.get(id) ?? location?.directory ?? folder, daemon: true }, 20)
    case "session.execution.succeeded":
      return end(id)
    case "session.execution.interrupted":
      return end(id, interrupted)
    case "session.execution.failed":
      return end(id, data.error?.type === "aborted" ? interrupted : failed(data.error?.status))
    case "session.tool.success":
    case "session.tool.failed":
      return returned(id, data.id)
    case "permission.asked":
      return asked(id, data.id, data.source?.id)
    case "permission.replied":
      return answered(id, data.requestID)
    case "form.created":
      return asked(data.form.sessionID, data.form.id)
    case "form.replied":
    case "form.cancelled":
      return answered(id, data.id)
  }
}

export default {
  id: "telltale",
  server: async ({ directory }) => ({
    event: safely(({ event }) => void onVersion1(event, directory)),
    "tool.execute.before": (call, output) => guard(call?.sessionID, call?.callID, directory, call?.tool, output?.args),
    "tool.execute.after": safely((call) => returned(call.sessionID, call.callID)),
  }),
  setup: safely(async (ctx) => {
    const folder = ctx.location.directory
    await ctx.tool.hook("execute.before", (call) => guard(call?.sessionID, call?.id, folder, call?.tool, call?.input))
    safely(async () => {
      for await (const event of ctx.event.subscribe()) await safely(onVersion2)(event, folder)
    })()
  }),
}
