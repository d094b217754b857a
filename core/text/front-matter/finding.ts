import type { Edit, Span } from '../text-edits.ts'
import { type CheckCode, type Severity, SEVERITY_OF } from './codes.ts'

export interface Fix {
  title: string
  edits: Edit[]
}

/** What a check found. An error means that DSH will not load the file. */
export interface Finding extends Span {
  code: CheckCode
  severity: Severity
  message: string
  /** The only correct fix for an error. Fix All applies it without asking. */
  fix?: Fix
  /** Possible fixes, for the person to choose from. */
  choices?: Fix[]
  /** Another file that the message mentions. */
  relatedPath?: string
  /** The relative path of a file that the skill names and does not have. */
  missingPath?: string
  /** Findings with the same code and cause are reported as one. */
  cause?: string
  /** The further places that have the same cause. */
  repeats?: Span[]
}

export type Remedies = Pick<Finding, 'fix' | 'choices' | 'relatedPath' | 'missingPath' | 'cause'>

export function finding(code: CheckCode, { start, end }: Span, message: string, remedies?: Remedies): Finding {
  return { code, severity: SEVERITY_OF[code], message, start, end, ...remedies }
}

export function replacing(title: string, { start, end }: Span, text: string): Fix {
  return { title, edits: [{ start, end, text }] }
}

const EXCERPT_LENGTH = 60

/** A user's text as a message quotes it: one short line. */
export function excerpt(text: string): string {
  const line = text
    .slice(0, EXCERPT_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .toWellFormed()
  return text.length > EXCERPT_LENGTH ? `${line}…` : line
}

/** Removes the opening "DSH will not load this skill:" from an error message, for callers that have already said so. */
export function causeOf(message: string): string {
  return message.replace(/^DSH[^:：]{0,40}[:：]\s*/, '')
}
