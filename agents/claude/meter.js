// Written by Telltale, which removes it when its setting claude_limits is turned off.
// After each reply it notes the account's limits and the size of the context window. It reads no conversation.
const script = "SCRIPT"
const output = "OUTPUT"
const sessionsKept = 64

export function register(on) {
  on('session.measure', async ($, measure, next) => {
    try {
      const id = await $.session.id()
      let others = []
      try {
        others = JSON.parse(await $.fs.read(output)).sessions.filter((session) => session.id !== id)
      } catch {
        // There is no file yet, or another session is writing it.
      }
      const limits = (measure.rateLimits ?? []).map(({ kind, percentUsed, resetsAt }) => ({ kind, percentUsed, resetsAt }))
      const sessions = [{ id, window: measure.context?.window, limits }, ...others].slice(0, sessionsKept)
      // A session can keep this loaded after its removal. The read then throws, and no file is left behind.
      await $.fs.read(script)
      await $.fs.write(output, JSON.stringify({ version: 1, sessions }))
    } catch {
      // A reading that is lost must not disturb the session.
    }
    return next(measure)
  })
}
