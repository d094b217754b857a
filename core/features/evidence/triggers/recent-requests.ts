import { readActivity } from '../../../library/activity/activity.ts'
import { findProject } from '../../../library/skills/roots.ts'
import type { Desk } from '../../../store/desk.ts'

const MOST_REQUESTS = 100

/** Gives the latest requests, newest first. With a project, those that were made in another are left out. */
export type RecentRequests = (project: string | undefined) => string[]

/** Reads the person's requests from the activity log. So they are masked and cut to a line, none is of a recipe, and Purge erases them. */
export function readRecentRequests(desk: Desk): RecentRequests {
  const lines = readActivity(desk).filter(({ task, outcome }) => task && outcome !== 'scheduled-turn')
  const turns = [...new Map(lines.map((line) => [`${line.sessionId} ${line.turn}`, line])).values()].reverse()
  const projects = new Map([...new Set(turns.map(({ cwd }) => cwd))].map((cwd) => [cwd, cwd && findProject(cwd)]))
  return (project) => {
    const made = turns.filter(({ cwd }) => project === undefined || (projects.get(cwd) ?? project) === project)
    return [...new Set(made.map(({ task }) => task!))].slice(0, MOST_REQUESTS)
  }
}
