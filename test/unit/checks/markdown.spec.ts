import assert from 'node:assert/strict'
import type { Nodes } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { Markdown } from '../../../core/text/markdown.ts'
import { splitStrictly } from '../../../core/text/front-matter/front-matter.ts'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'

function urlsIn(node: Nodes): string[] {
  return [...'url' in node ? [node.url] : [], ...'children' in node ? node.children.flatMap(urlsIn) : []]
}

describeWithCorpus('finding links without parsing the whole body', () => {
  it('gives the same relative links as the full Markdown parser on every real skill', () => {
    const relative = (urls: string[]) => urls.filter((url) => url !== '' && !/^(?:https?|mailto):/.test(url)).sort()
    let count = 0
    for (const { id, text } of corpusSkills().filter((skill) => /\][(:]/.test(skill.text))) {
      const body = text.slice(splitStrictly(text)?.bodyStart)
      const markdown = new Markdown(body)
      const ours = relative([...markdown.destinations()].filter((each) => markdown.isLink(each)).map(({ written }) => written))
      assert.deepEqual(ours, relative(urlsIn(fromMarkdown(body))), id)
      count += ours.length
    }
    assert.ok(count > 1000)
  })
})
