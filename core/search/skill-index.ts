import MiniSearch from 'minisearch'

export interface Searchable { name: string; description: string; whenToUse?: string; body?: string }
export interface SkillIndex<S extends Searchable = Searchable> { skills: readonly S[]; engine: MiniSearch }

export function termsOf(text: string): string[] {
  return [...text.toLowerCase().matchAll(/[a-z0-9]+|\p{Script=Han}(?=(\p{Script=Han}))/gu)].map(([word, next = '']) => word + next)
}

export function buildIndex<S extends Searchable>(skills: readonly S[]): SkillIndex<S> {
  const engine = new MiniSearch({ fields: ['name', 'description', 'body'], tokenize: termsOf })
  engine.addAll(skills.map(({ name, description, body }, id) => ({ id, name, description, body })))
  return { skills, engine }
}
