/**
 * Whether DSH failed only because another one started at the same instant. Each start rewrites the profile's cordis.yml, and the
 * first also creates its package.json and links. None of that is atomic, so the other DSH may read an empty file.
 */
export function isRacedStart(errors: string): boolean {
  return /must be a top-level array|EEXIST|Unexpected end of JSON input[^]*readProfileManifest/.test(errors)
}
